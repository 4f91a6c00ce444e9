// A request to the engine, as assembly/abi/tape.ts lays it out. It lives on JavaScript's heap until it is compiled, so a
// module that is dropped leaves nothing behind.
import { type Declaration, Header } from "../../assembly/abi/tape.js";

export const headerOf = (kind: number, length: number): number => kind | (length << Header.LengthShift);

/** The halves of a whole number that fits 64 bits, the low one first. */
export function halvesOf(value: number | bigint): [number, number] {
  if (typeof value === "number") return [value | 0, Math.floor(value / 2 ** 32) | 0];
  return [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];
}

export class Request {
  readonly words: number[] = [];
  /** How many records it has, and so the symbol of the next. */
  count = 0;
  names = "";
  readonly tapes: number[][] = [];
  tapeWords = 0;
  readonly data: Uint8Array[] = [];

  /** Returns the record's symbol. */
  add(kind: Declaration, fields: readonly number[]): number {
    const { words } = this;
    words.push(headerOf(kind, 1 + fields.length));
    for (let at = 0; at < fields.length; at++) words.push(fields[at]);
    return this.count++;
  }

  /** The same for a record with a name, and for an import with that of its module. */
  addNamed(kind: Declaration, from: string | undefined, name: string, fields: readonly number[]): number {
    this.names += from === undefined ? name : from + name;
    return this.add(kind, [from === undefined ? -1 : from.length, name.length, ...fields]);
  }
}
