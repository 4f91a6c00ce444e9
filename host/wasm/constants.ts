// Constants. A function has each of them once, at its start, so passes need neither move nor merge them.
import { ValueClass } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../runtime/errors.js";
import { type Body, building, Constants, ValuePart } from "./body.js";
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

function scalar(body: Body, type: ValueClass, low: number, high: number): ValuePart {
  const slot = Math.imul(low + (high << 1), 0x9e3779b1) >>> (32 - Constants.SlotBits);
  const first = body.constants[slot];
  if (first?.low === low && first.high === high && first.valueClass === type) return first;
  const key = first && (type === ValueClass.I32 ? low : `${type} ${low} ${high}`);
  let value = key === undefined ? undefined : body.otherConstants?.get(key);
  if (value) return value;
  value = new ValuePart(body.engine.wasmConstant(type, low, high), type, body.constantScope, low, high);
  if (key === undefined) body.constants[slot] = value;
  else (body.otherConstants ??= new Map()).set(key, value);
  return value;
}

export function integer(body: Body, bits: number): ValuePart {
  return scalar(body, ValueClass.I32, bits, bits >> 31);
}

export function i32Constant(value: unknown): ValuePart {
  return integer(building(), fits32(value) ? value | 0 : wordsOf(ValueClass.I32, value, "i32.const")[0]);
}

export function constantOf(type: ValueClass): (value: unknown) => ValuePart {
  const user = `${VALUE_TYPES[type - 1]}.const`;
  return (given) => {
    const body = building();
    const words = wordsOf(type, given, user);
    return type === ValueClass.V128 ? vector(body, words) : scalar(body, type, words[0], words[1]);
  };
}

function vector(body: Body, words: readonly number[]): ValuePart {
  const known = (body.otherConstants ??= new Map());
  const key = words.join();
  if (!known.has(key)) {
    const [{ id }] = body.begin([ValueClass.V128]);
    for (const word of words) body.immediate(word);
    body.engine.wasmEndConstant(ValueClass.V128);
    known.set(key, new ValuePart(id, ValueClass.V128, body.constantScope, 0, 0));
  }
  return known.get(key) as ValuePart;
}
