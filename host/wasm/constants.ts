// Constants. A function has each of them once, at its start, so passes need neither move nor merge them.
import { ValueClass } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../errors.js";
import { type Body, building, ValuePart } from "./body.js";
import { describe } from "./parts.js";
import { VALUE_TYPES } from "./value-types.js";

const WANTED = [
  "a whole number that fits 32 bits",
  "a safe integer, or a bigint that fits 64 bits",
  "a number",
  "a number",
  "a typed array of 16 bytes",
];

const view = new DataView(new ArrayBuffer(8));

const fits32 = (value: unknown): value is number =>
  typeof value === "number" && ((value | 0) === value || value >>> 0 === value);

/** The bits of a constant, from the lowest word. */
export function wordsOf(type: ValueClass, value: unknown, user: string): number[] {
  if (type === ValueClass.I32 && fits32(value)) return [value | 0, value >> 31];
  if (type === ValueClass.I64 && typeof value === "number" && Number.isSafeInteger(value)) {
    return [value | 0, Math.floor(value / 2 ** 32)];
  }
  if (type === ValueClass.V128 && ArrayBuffer.isView(value) && value.byteLength === 16) {
    const bytes = new DataView(value.buffer, value.byteOffset, 16);
    return [0, 4, 8, 12].map((at) => bytes.getInt32(at, true));
  }
  if (type === ValueClass.F32 && typeof value === "number") {
    view.setFloat32(0, value);
    return [view.getInt32(0), view.getInt32(0) >> 31];
  }
  if (type === ValueClass.F64 && typeof value === "number") {
    view.setFloat64(0, value);
  } else if (type === ValueClass.I64 && typeof value === "bigint" && value >= -(2n ** 63n) && value < 2n ** 64n) {
    view.setBigInt64(0, value);
  } else {
    throw new WindlassError(`${user} needs ${WANTED[type - 1] ?? "nothing"}, but was given ${describe(value)}`);
  }
  return [view.getInt32(4), view.getInt32(0)];
}

export function integer(body: Body, bits: number): ValuePart {
  let value = body.integers.get(bits);
  if (value === undefined) {
    const id = body.engine.wasmConstant(ValueClass.I32, bits, bits >> 31);
    body.integers.set(bits, (value = new ValuePart(id, ValueClass.I32, body.constantScope, bits)));
  }
  return value;
}

export function i32Constant(value: unknown): ValuePart {
  return integer(building(), fits32(value) ? value | 0 : wordsOf(ValueClass.I32, value, "i32.const")[0]);
}

export function constantOf(type: ValueClass): (value: unknown) => ValuePart {
  const user = `${VALUE_TYPES[type - 1]}.const`;
  return (given) => {
    const body = building();
    const words = wordsOf(type, given, user);
    // A map takes the two zeros for one key.
    const key = type === ValueClass.V128 ? words.join() : Object.is(given, -0) ? "-0" : (given as number | bigint);
    const known = ((body.otherConstants ??= [])[type] ??= new Map());
    let value = known.get(key);
    if (value === undefined) {
      const id = type === ValueClass.V128 ? vector(body, words) : body.engine.wasmConstant(type, words[0], words[1]);
      known.set(key, (value = new ValuePart(id, type, body.constantScope, 0)));
    }
    return value;
  };
}

function vector(body: Body, words: readonly number[]): number {
  const [{ id }] = body.begin([ValueClass.V128]);
  for (const word of words) body.immediate(word);
  body.engine.wasmEndConstant(ValueClass.V128);
  return id;
}
