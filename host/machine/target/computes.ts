// The operations that an opcode can be said to compute. Their names and meanings are WebAssembly's.
import { Computes, NumberType } from "../../../assembly/abi/computes.js";

const UNTYPED = { select: Computes.Select, br_if: Computes.BranchIf, br_table: Computes.BranchTable };
const ANY_NUMBER = {
  const: Computes.Constant,
  add: Computes.Add,
  sub: Computes.Subtract,
  mul: Computes.Multiply,
  eq: Computes.Equal,
  ne: Computes.NotEqual,
};
const INTEGER = {
  ...ANY_NUMBER,
  eqz: Computes.IsZero,
  clz: Computes.LeadingZeros,
  ctz: Computes.TrailingZeros,
  popcnt: Computes.CountOnes,
  extend8_s: Computes.Extend8Signed,
  extend8_u: Computes.Extend8Unsigned,
  extend16_s: Computes.Extend16Signed,
  extend16_u: Computes.Extend16Unsigned,
  and: Computes.And,
  or: Computes.Or,
  xor: Computes.Xor,
  shl: Computes.ShiftLeft,
  shr_s: Computes.ShiftRightSigned,
  shr_u: Computes.ShiftRightUnsigned,
  rotl: Computes.RotateLeft,
  rotr: Computes.RotateRight,
  div_s: Computes.DivideSigned,
  div_u: Computes.DivideUnsigned,
  rem_s: Computes.RemainderSigned,
  rem_u: Computes.RemainderUnsigned,
  le_s: Computes.LessOrEqualSigned,
  le_u: Computes.LessOrEqualUnsigned,
  ge_s: Computes.GreaterOrEqualSigned,
  ge_u: Computes.GreaterOrEqualUnsigned,
  lt_s: Computes.LessSigned,
  lt_u: Computes.LessUnsigned,
  gt_s: Computes.GreaterSigned,
  gt_u: Computes.GreaterUnsigned,
  trunc_f32_s: Computes.TruncateF32Signed,
  trunc_f32_u: Computes.TruncateF32Unsigned,
  trunc_f64_s: Computes.TruncateF64Signed,
  trunc_f64_u: Computes.TruncateF64Unsigned,
  trunc_sat_f32_s: Computes.SaturateF32Signed,
  trunc_sat_f32_u: Computes.SaturateF32Unsigned,
  trunc_sat_f64_s: Computes.SaturateF64Signed,
  trunc_sat_f64_u: Computes.SaturateF64Unsigned,
};
const FLOAT = {
  ...ANY_NUMBER,
  neg: Computes.Negate,
  abs: Computes.Absolute,
  sqrt: Computes.SquareRoot,
  ceil: Computes.Ceiling,
  floor: Computes.Floor,
  trunc: Computes.Truncate,
  nearest: Computes.Nearest,
  div: Computes.DivideSigned,
  min: Computes.Minimum,
  max: Computes.Maximum,
  copysign: Computes.CopySign,
  lt: Computes.LessSigned,
  le: Computes.LessOrEqualSigned,
  gt: Computes.GreaterSigned,
  ge: Computes.GreaterOrEqualSigned,
  convert_i32_s: Computes.ConvertI32Signed,
  convert_i32_u: Computes.ConvertI32Unsigned,
  convert_i64_s: Computes.ConvertI64Signed,
  convert_i64_u: Computes.ConvertI64Unsigned,
};
const BY_TYPE = {
  i32: { ...INTEGER, wrap_i64: Computes.Wrap, reinterpret_f32: Computes.Reinterpret },
  i64: {
    ...INTEGER,
    extend32_s: Computes.Extend32Signed,
    extend32_u: Computes.Extend32Unsigned,
    extend_i32_s: Computes.WidenSigned,
    extend_i32_u: Computes.WidenUnsigned,
    reinterpret_f64: Computes.Reinterpret,
  },
  f32: { ...FLOAT, demote_f64: Computes.Demote, reinterpret_i32: Computes.Reinterpret },
  f64: { ...FLOAT, promote_f32: Computes.Promote, reinterpret_i64: Computes.Reinterpret },
};

type ByType = typeof BY_TYPE;

/** An operation of WebAssembly, or a zero-extension named after its `extend8_s`. */
export type Computation =
  keyof typeof UNTYPED | { [Type in keyof ByType]: `${Type}.${keyof ByType[Type] & string}` }[keyof ByType];

function listWords(): Map<string, number> {
  const all = new Map<string, number>(Object.entries(UNTYPED));
  Object.entries(BY_TYPE).forEach(([type, operations], at) => {
    for (const [name, operation] of Object.entries(operations)) {
      all.set(`${type}.${name}`, operation | ((NumberType.I32 + at) << 8));
    }
  });
  return all;
}

let words: Map<string, number> | undefined;

/** The engine's word for each name. */
export const computations = (): ReadonlyMap<string, number> => (words ??= listWords());

/** The names of the operations that make a constant, in the order of `NumberType` from 1. */
export const constantComputations = (): string[] => Object.keys(BY_TYPE).map((type) => `${type}.const`);
