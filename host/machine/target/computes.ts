// The operations that an opcode can be said to compute. Their names and meanings are WebAssembly's.
import { Computes, NumberType } from "../../../assembly/abi/computes.js";

const UNTYPED = ["select", "br_if", "br_table"] as const;
// prettier-ignore
const INTEGER = [
  "const", "eqz", "clz", "ctz", "popcnt", "extend8_s", "extend8_u", "extend16_s", "extend16_u",
  "add", "sub", "mul", "and", "or", "xor", "shl", "shr_s", "shr_u", "rotl", "rotr", "div_s", "div_u", "rem_s", "rem_u",
  "eq", "le_s", "le_u", "ge_s", "ge_u", "ne", "lt_s", "lt_u", "gt_s", "gt_u",
] as const;
const ONE_WIDTH = {
  "i64.extend32_s": Computes.Extend32Signed,
  "i64.extend32_u": Computes.Extend32Unsigned,
  "i32.wrap_i64": Computes.Wrap,
  "i64.extend_i32_s": Computes.WidenSigned,
  "i64.extend_i32_u": Computes.WidenUnsigned,
};
const FLOAT = {
  const: Computes.Constant,
  neg: Computes.Negate,
  abs: Computes.Absolute,
  sqrt: Computes.SquareRoot,
  add: Computes.Add,
  sub: Computes.Subtract,
  mul: Computes.Multiply,
  div: Computes.DivideSigned,
  eq: Computes.Equal,
  ne: Computes.NotEqual,
  lt: Computes.LessSigned,
  le: Computes.LessOrEqualSigned,
  gt: Computes.GreaterSigned,
  ge: Computes.GreaterOrEqualSigned,
};

/** An operation of WebAssembly, or a zero-extension named after its `extend8_s`. */
export type Computation =
  | (typeof UNTYPED)[number]
  | `${"i32" | "i64"}.${(typeof INTEGER)[number]}`
  | `${"f32" | "f64"}.${keyof typeof FLOAT}`
  | keyof typeof ONE_WIDTH;

const TYPES: Record<string, NumberType> = {
  i32: NumberType.I32,
  i64: NumberType.I64,
  f32: NumberType.F32,
  f64: NumberType.F64,
};

function listWords(): Map<string, number> {
  const all = new Map<string, number>(UNTYPED.map((name, at) => [name, Computes.Select + at]));
  const define = (name: string, operation: number): unknown =>
    all.set(name, operation | (TYPES[name.slice(0, 3)] << 8));
  const binary = INTEGER.indexOf("add");
  for (const bits of [32, 64]) {
    INTEGER.forEach((name, at) =>
      define(`i${bits}.${name}`, at < binary ? Computes.Constant + at : Computes.Add + at - binary),
    );
    for (const [name, operation] of Object.entries(FLOAT)) define(`f${bits}.${name}`, operation);
  }
  for (const [name, operation] of Object.entries(ONE_WIDTH)) define(name, operation);
  return all;
}

let words: Map<string, number> | undefined;

/** The engine's word for each name. */
export const computations = (): ReadonlyMap<string, number> => (words ??= listWords());

/** The names of the operations that make a constant, in the order of `NumberType` from 1. */
export const constantComputations = (): string[] => Object.keys(TYPES).map((type) => `${type}.const`);
