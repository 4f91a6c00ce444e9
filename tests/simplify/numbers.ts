// Wasm's operations as V8 runs them, and the numbers at which operations tend to go wrong.
// Every number is a bigint: an integer with its sign, or the bits of a float as an integer of that width.
import { computations } from "../../host/machine/target/computes.js";
import { type Expression, inputTypeOf, resultTypeOf } from "../../tools/generate/rule-syntax.js";
import type { Random } from "../differential/random.js";
import { AS_WRITTEN, start } from "../wasm/support.js";

export const widthOf = (type: string): number => Number(type.slice(1));
export const isFloat = (type: string): boolean => type[0] === "f";
export const normalized = (value: bigint, type: string): bigint => BigInt.asIntN(widthOf(type), value);

export function bitsOf(value: number, type: string): bigint {
  if (type === "f32") return BigInt(new Int32Array(Float32Array.of(value).buffer)[0]);
  return new BigInt64Array(Float64Array.of(value).buffer)[0];
}

export function isNan(bits: bigint, type: string): boolean {
  return isFloat(type) && BigInt.asUintN(widthOf(type) - 1, bits) > bitsOf(Infinity, type);
}

const around = (powers: number[]) =>
  powers.flatMap((power) => [-1n, 0n, 1n].map((step) => (1n << BigInt(power)) + step));
const INTEGERS = [...around([0, 2, 3, 4, 5, 6, 7, 8, 15, 16, 31, 32, 63]), 24n, 48n, 56n, 0x20000020000001n];
// prettier-ignore
const FLOATS = [
  0, 0.5, 0.75, 1, 1.5, 2.5, 3, 2 ** 24 + 1, 2 ** 31 - 0.5, 2 ** 31, 2 ** 31 + 1, 2 ** 32 - 0.5, 2 ** 32, 2 ** 52, 2 ** 53,
  2 ** 63, 2 ** 64, 1e-45, 5e-324, 3.4e38, 1.7e308, Infinity,
];

function listEdges(type: string): bigint[] {
  if (!isFloat(type)) return [...new Set(INTEGERS.flatMap((it) => [it, -it]).map((it) => normalized(it, type)))];
  // The last two are a NaN that signals, and a quiet one with a payload.
  const sign = -1n << BigInt(widthOf(type) - 1);
  const positive = [
    ...FLOATS.map((it) => bitsOf(it, type)),
    bitsOf(NaN, type) & ~sign,
    bitsOf(Infinity, type) + 1n,
    ~sign,
  ];
  return [...new Set(positive.flatMap((it) => [it, it | sign]))];
}

export const EDGES: Record<string, bigint[]> = Object.fromEntries(
  ["i32", "i64", "f32", "f64"].map((type) => [type, listEdges(type)]),
);

export function anyNumber(random: Random, type: string): bigint {
  if (random.chance(70)) return random.pick(EDGES[type]);
  if (!isFloat(type) && random.chance(50)) return BigInt(random.below(40) - 4);
  const noise = [0, 1, 2].reduce((bits) => (bits << 24n) | BigInt(random.below(1 << 24)), 0n);
  return normalized(random.chance(50) ? noise : noise << BigInt(random.below(40)), type);
}

/** From an i64 that holds a number, and back. `f` is a function's builder. */
export function fromBits(f: any, bits: unknown, type: string) {
  const integer = widthOf(type) === 32 ? f.i32.wrap_i64(bits) : bits;
  return isFloat(type) ? f[type][`reinterpret_i${widthOf(type)}`](integer) : integer;
}

export function toBits(f: any, value: unknown, type: string) {
  const integer = isFloat(type) ? f[`i${widthOf(type)}`][`reinterpret_${type}`](value) : value;
  return widthOf(type) === 32 ? f.i64.extend_i32_s(integer) : integer;
}

/** The builder has no zero-extensions. */
export function apply(f: any, type: string, name: string, inputs: any[]) {
  if (name === "select") return f.select(...inputs);
  if (name === "test") return f.select(f.i32.const(3), f.i32.const(5), inputs[0]);
  const kept = /^extend(\d+)_u$/.exec(name)?.[1];
  return kept ? f[type].and(inputs[0], f[type].const(2 ** Number(kept) - 1)) : f[type][name](...inputs);
}

const UNARY =
  /^(eqz|clz|ctz|popcnt|neg|abs|sqrt|ceil|floor|nearest|trunc|extend|wrap|convert|reinterpret|promote|demote)/;

/** All but constants, selects and branches. */
export const OPERATIONS = [...computations().keys()]
  .filter((full) => /\.(?!const)/.test(full))
  .map((full) => {
    const [type, name] = full.split(".");
    const term: Expression = { type, name, inputs: [] };
    return { full, type, name, from: inputTypeOf(term, 0), to: resultTypeOf(term), count: UNARY.test(name) ? 1 : 2 };
  });

/** By full name. Each takes two numbers. */
export const v8 = start((module) => {
  for (const { full, type, name, from, to, count } of OPERATIONS) {
    module.exportFunction(full, ["i64", "i64"], ["i64"], (f, ...given) => {
      const inputs = given.slice(0, count).map((bits) => fromBits(f, bits, from));
      f.return(toBits(f, apply(f, type, name, inputs), to));
    });
  }
}, AS_WRITTEN);

export function outcomeOf<Result>(action: () => Result): Result | string {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    return error.message;
  }
}
