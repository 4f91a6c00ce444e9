// What an opcode computes, for the passes that fold constants and follow addresses. An opcode's word in
// `Field.Computes` holds an operation in its low byte, and a `NumberType` in the next.

export const enum Computes {
  Unknown,
  /** Its first input plus the immediate that follows. Any further input must be an immediate of 0. */
  AddImmediate,
  // The rest are Wasm's operations, in the order of their names in host/machine/target/computes.ts.
  Select,
  BranchIf,
  BranchTable,
  Constant,
  // One input.
  IsZero,
  LeadingZeros,
  TrailingZeros,
  CountOnes,
  Extend8Signed,
  Extend8Unsigned,
  Extend16Signed,
  Extend16Unsigned,
  Extend32Signed,
  Extend32Unsigned,
  Wrap,
  WidenSigned,
  WidenUnsigned,
  Negate,
  Absolute,
  SquareRoot,
  // Two inputs.
  Add,
  Subtract,
  Multiply,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRightSigned,
  ShiftRightUnsigned,
  RotateLeft,
  RotateRight,
  DivideSigned,
  DivideUnsigned,
  RemainderSigned,
  RemainderUnsigned,
  // Comparisons. Floating-point numbers use the signed ones.
  Equal,
  LessOrEqualSigned,
  LessOrEqualUnsigned,
  GreaterOrEqualSigned,
  GreaterOrEqualUnsigned,
  NotEqual,
  LessSigned,
  LessUnsigned,
  GreaterSigned,
  GreaterUnsigned,
}

export const enum NumberType {
  None,
  I32,
  I64,
  F32,
  F64,
  Count,
}
