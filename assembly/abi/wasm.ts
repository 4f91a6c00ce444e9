// What the Wasm door's two halves agree on.

/** The register classes of the Wasm target. */
export const enum ValueClass {
  None,
  I32,
  I64,
  F32,
  F64,
  V128,
  FuncRef,
  ExternRef,
  Count,
}

/** The first opcodes of the Wasm target: those that building or emitting knows by heart. */
export const enum WasmOp {
  None,
  /** The constant of a numeric class has that class's number. */
  I32Const,
  I64Const,
  F32Const,
  F64Const,
  V128Const,
  Phi,
  Copy,
  Param,
  /** These two exist only until SSA form is built. The variable is their first input. */
  GetVariable,
  SetVariable,
  Br,
  BrIf,
  BrTable,
  Return,
  Unreachable,
  Call,
  PureCall,
  CallIndirect,
  GlobalGet,
  GlobalSet,
  Select,
  TypedSelect,
  Shuffle,
  RefNull,
  RefIsNull,
  RefFunc,
  MemorySize,
  MemoryGrow,
  MemoryInit,
  DataDrop,
  MemoryCopy,
  MemoryFill,
  TableGet,
  TableSet,
  TableInit,
  ElemDrop,
  TableCopy,
  TableGrow,
  TableSize,
  TableFill,
  Fence,
  /** Zero-extensions, which Wasm lacks. They are written as a mask and an `and`. */
  I32Extend8U,
  I32Extend16U,
  I64Extend8U,
  I64Extend16U,
  I64Extend32U,
}

/** The tag of an access is its flags, with the number of its region above them. */
export const enum AccessTag {
  Flags = 0xff,
  RegionShift = 8,
}

/**
 * A word for each opcode: up to three bytes that start the instruction, and their number in the top byte.
 * The instruction's immediate and symbol operands follow those bytes, and its register operands go on the stack.
 */
export const enum Encoding {
  LengthShift = 24,
}

/** The words of the record that emitting a function returns. */
export const enum Emitted {
  /** The addresses of the function's entry in the code section, without its size. */
  Start,
  End,
  Locals,
  LongestTable,
  Count,
}
