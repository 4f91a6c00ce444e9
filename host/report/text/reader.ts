// Reads the values of Wasm's binary format, and spells those that need no names.
import { WindlassError } from "../../runtime/errors.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Reader {
  constructor(
    readonly bytes: Uint8Array,
    public at: number,
    readonly end: number,
  ) {}

  get isDone(): boolean {
    return this.at >= this.end;
  }

  refuse(reason: string, offset = this.at - 1): never {
    throw new WindlassError(`at offset ${offset} (0x${offset.toString(16)}): ${reason}`);
  }

  peek(): number {
    return this.isDone ? this.refuse("the bytes end too early", this.at) : this.bytes[this.at];
  }

  byte(): number {
    const byte = this.peek();
    this.at++;
    return byte;
  }

  /** Takes the next byte if it is this one. */
  takes(byte: number): boolean {
    return this.peek() === byte && ++this.at > 0;
  }

  unsigned(): number {
    return this.peek() < 0x80 ? this.byte() : Number(this.integer(32, false));
  }

  /** LEB128. */
  integer(bits: number, isSigned: boolean): bigint {
    let [value, shift, byte] = [0n, 0, 0x80];
    for (; byte > 0x7f && shift < bits; shift += 7) value |= BigInt((byte = this.byte()) & 0x7f) << BigInt(shift);
    if (isSigned) value = BigInt.asIntN(shift, value);
    const fits = byte < 0x80 && value === (isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
    return fits ? value : this.refuse("a number is too large or too long");
  }

  /** A reader of the next bytes, which this one passes over. By default their number comes first. */
  part(length = this.unsigned()): Reader {
    if (length > this.end - this.at) this.refuse("the bytes end too early", this.end);
    return new Reader(this.bytes, this.at, (this.at += length));
  }

  rest(): Uint8Array {
    return this.bytes.subarray(this.at, this.end);
  }

  name(): string {
    return decoder.decode(this.part().rest());
  }

  /** It grows item by item, so a count that the bytes only claim costs nothing. */
  list<Item>(readItem: (index: number) => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.unsigned(); left; left--) items.push(readItem(items.length));
    return items;
  }

  /** A float's text, from which a parser gets the same bits. */
  float(size: 4 | 8): string {
    const { buffer } = Uint8Array.from(this.part(size).rest());
    const view = new DataView(buffer);
    const value = size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
    const sign = view.getInt8(size - 1) < 0 ? "-" : "";
    if (Number.isFinite(value)) return sign + (size === 4 ? shortestSingle(Math.abs(value)) : Math.abs(value));
    const width = size === 4 ? 23 : 52;
    const payload = BigInt.asUintN(width, size === 4 ? BigInt(view.getUint32(0, true)) : view.getBigUint64(0, true));
    return sign + (!payload ? "inf" : payload === 1n << BigInt(width - 1) ? "nan" : `nan:0x${payload.toString(16)}`);
  }
}

function shortestSingle(value: number): number {
  for (let digits = 1; ; digits++) {
    const near = Number(value.toPrecision(digits));
    // A parser rounds once, and this twice, so the digits must not lie halfway between two floats.
    if ([1 - 2 ** -50, 1 + 2 ** -50].every((nudge) => Math.fround(near * nudge) === value)) return near;
  }
}

const escapeOf = (byte: number): string =>
  byte < 0x20 || byte > 0x7e || byte === 0x22 || byte === 0x5c
    ? `\\${byte.toString(16).padStart(2, "0")}`
    : String.fromCharCode(byte);

/** A string of the text format, in ASCII. */
export const stringOf = (bytes: Uint8Array): string => `"${Array.from(bytes, escapeOf).join("")}"`;
