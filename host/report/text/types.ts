// The text of Wasm's types.
import { Heap, LimitsFlag } from "../../../assembly/abi/wasm.js";
import { type Names, Space } from "./names.js";
import type { Reader } from "./reader.js";

/** Their bytes count down from 0x7f. The last two are for fields. */
const PLAIN = ["i32", "i64", "f32", "f64", "v128", undefined, undefined, "i8", "i16"];
/** In the order of `Heap`. */
const HEAPS = "exn array struct i31 eq any extern func none noextern nofunc noexn".split(" ");
const [NULLABLE, NON_NULL] = [0x63, 0x64];
const [SUB, SUB_FINAL, FUNC, STRUCT, ARRAY] = [0x50, 0x4f, 0x60, 0x5f, 0x5e];

export interface Signature {
  readonly params: readonly string[];
  readonly results: readonly string[];
}

/** `(keyword a b)`, or nothing for no items. It starts with a blank. */
export const group = (keyword: string, items: readonly string[]): string =>
  items.length ? ` (${keyword} ${items.join(" ")})` : "";

/** A type's index is a signed number that is not negative, and the other types are single bytes that would be. */
export const isIndexNext = (reader: Reader): boolean => (reader.peek() & 0xc0) !== 0x40;

export const readTypeIndex = (reader: Reader, names: Names): string =>
  names.use(Space.Type, Number(reader.integer(33, true)));

export function readHeap(reader: Reader, names: Names): string {
  if (isIndexNext(reader)) return readTypeIndex(reader, names);
  return HEAPS[reader.byte() - Heap.FirstByte] ?? reader.refuse("a type is unknown");
}

export const referenceTo = (heap: string, isNullable: boolean): string => `(ref ${isNullable ? "null " : ""}${heap})`;

export function readType(reader: Reader, names: Names): string {
  const byte = reader.byte();
  if (byte === NULLABLE || byte === NON_NULL) return referenceTo(readHeap(reader, names), byte === NULLABLE);
  const shorthand = HEAPS[byte - Heap.FirstByte]?.replace(/^no(?:ne)?/, "null").concat("ref");
  return PLAIN[0x7f - byte] ?? shorthand ?? reader.refuse("a type is unknown");
}

/** That of a global, or of a field. */
export function readMutable(reader: Reader, names: Names): string {
  const type = readType(reader, names);
  return [type, `(mut ${type})`][reader.byte()] ?? reader.refuse("a flag is unknown");
}

export function readLimits(reader: Reader): { text: string; maximum?: bigint } {
  const flags = reader.byte();
  if (flags >= 2 * LimitsFlag.Address64) reader.refuse("a flag is unknown");
  const minimum = reader.integer(64, false);
  const maximum = flags & LimitsFlag.HasMaximum ? reader.integer(64, false) : undefined;
  const words = [
    flags & LimitsFlag.Address64 ? "i64" : [],
    minimum,
    maximum ?? [],
    flags & LimitsFlag.Shared ? "shared" : [],
  ];
  return { text: words.flat().join(" "), maximum };
}

export function readDefinedType(reader: Reader, names: Names): { text: string; signature?: Signature } {
  const isFinal = reader.takes(SUB_FINAL);
  if (!isFinal && !reader.takes(SUB)) return readComposite(reader, names);
  const parents = reader.list(() => `${names.use(Space.Type, reader.unsigned())} `);
  const { text, signature } = readComposite(reader, names);
  return { text: `(sub ${isFinal ? "final " : ""}${parents.join("")}${text})`, signature };
}

function readComposite(reader: Reader, names: Names): { text: string; signature?: Signature } {
  const form = reader.byte();
  if (form === ARRAY) return { text: `(array ${readMutable(reader, names)})` };
  if (form === STRUCT)
    return { text: `(struct${reader.list(() => ` (field ${readMutable(reader, names)})`).join("")})` };
  if (form !== FUNC) reader.refuse("a type is unknown");
  const [params, results] = [0, 1].map(() => reader.list(() => readType(reader, names)));
  return { text: `(func${group("param", params)}${group("result", results)})`, signature: { params, results } };
}
