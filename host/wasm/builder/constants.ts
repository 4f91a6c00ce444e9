// Constants. One can be used anywhere in its function, wherever it was written.
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { WindlassError } from "../../runtime/errors.js";
import { halvesOf, headerOf } from "../request.js";
import { building, ValuePart } from "./body.js";
import { describe } from "./parts.js";
import { nameOfClass } from "./value-types.js";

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

const fits64 = (value: unknown): value is number | bigint =>
  typeof value === "bigint" ? value >= -(2n ** 63n) && value < 2n ** 64n : Number.isSafeInteger(value);

/** The bits of a constant, from the lowest word. */
export function wordsOf(type: ValueClass, value: unknown, user: string): number[] {
  if (type === ValueClass.I32 && fits32(value)) return [value | 0];
  if (type === ValueClass.I64 && fits64(value)) return halvesOf(value);
  if (type === ValueClass.F32 && typeof value === "number") return (view.setFloat32(0, value), [view.getInt32(0)]);
  if (type === ValueClass.F64 && typeof value === "number")
    return (view.setFloat64(0, value), [view.getInt32(4), view.getInt32(0)]);
  if (type === ValueClass.V128 && ArrayBuffer.isView(value) && value.byteLength === 16) {
    const bytes = new DataView(value.buffer, value.byteOffset, 16);
    return [0, 4, 8, 12].map((at) => bytes.getInt32(at, true));
  }
  throw new WindlassError(`${user} needs ${WANTED[type - 1]}, but was given ${describe(value)}`);
}

export function i32Constant(value: unknown): ValuePart {
  const body = building();
  const bits = fits32(value) ? value | 0 : wordsOf(ValueClass.I32, value, "i32.const")[0];
  return new ValuePart(body.tape.push(headerOf(Op.I32Const, 2), bits) - 2, ValueClass.I32, body.outermost);
}

/** The opcode of a constant is its class. */
export function constantOf(type: ValueClass): (value: unknown) => ValuePart {
  const user = `${nameOfClass(type)}.const`;
  return (given) => {
    const body = building();
    return new ValuePart(body.write(type, wordsOf(type, given, user)), type, body.outermost);
  };
}
