// Takes a module's bytes apart and puts them together, with no code of the product.
export type Bytes = Uint8Array<ArrayBuffer>;

export interface Section {
  readonly id: number;
  readonly contents: Uint8Array;
}

export const CUSTOM = 0;
export const CODE = 10;

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) | 0x80, ...unsigned(Math.floor(value / 0x80))];
}

export const joined = (...parts: ArrayLike<number>[]): Bytes =>
  new Uint8Array(Buffer.concat(parts.map((part) => new Uint8Array(part))));
export const sized = (part: ArrayLike<number>): Bytes => joined(unsigned(part.length), part);
export const listed = (items: ArrayLike<number>[]): Bytes => joined(unsigned(items.length), joined(...items));

export class Reader {
  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  number(): number {
    const byte = this.bytes[this.at++];
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * this.number();
  }

  sized(): Uint8Array {
    const size = this.number();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  list<Item>(item: () => Item): Item[] {
    return Array.from({ length: this.number() }, item);
  }
}

export function sectionsOf(bytes: Uint8Array): Section[] {
  const reader = new Reader(bytes, 8);
  const sections = [];
  while (reader.at < bytes.length) sections.push({ id: reader.number(), contents: reader.sized() });
  return sections;
}

export function moduleOf(sections: readonly Section[]): Bytes {
  return joined([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], ...sections.flatMap(({ id, contents }) => [[id], sized(contents)]));
}

export function custom(name: string, contents: ArrayLike<number> = []): Section {
  return { id: CUSTOM, contents: joined(sized(Buffer.from(name)), contents) };
}

/** The names and contents of the custom sections, in order. */
export function customSectionsOf(bytes: Uint8Array): [string, Uint8Array][] {
  return sectionsOf(bytes)
    .filter(({ id }) => id === CUSTOM)
    .map(({ contents }) => new Reader(contents))
    .map((reader) => [Buffer.from(reader.sized()).toString(), reader.bytes.subarray(reader.at)]);
}

/** They are views of `bytes`. */
export function bodiesOf(bytes: Uint8Array): Uint8Array[] {
  const code = sectionsOf(bytes).find(({ id }) => id === CODE);
  const reader = new Reader(code?.contents ?? Uint8Array.of(0));
  return reader.list(() => reader.sized());
}

export function withBodies(bytes: Uint8Array, bodies: ArrayLike<number>[]): Bytes {
  const code = { id: CODE, contents: listed(bodies.map(sized)) };
  return moduleOf(sectionsOf(bytes).map((section) => (section.id === CODE ? code : section)));
}

const [NOP, END] = [0x01, 0x0b];
const LEAST_PADDING = 2000;

/** A body that gains nothing keeps its bytes, and would test nothing. With so many `nop`s, any new body is better. */
export function padded(bytes: Uint8Array): Bytes {
  const pad = (body: Uint8Array) =>
    joined(body.subarray(0, -1), new Uint8Array(LEAST_PADDING + 8 * body.length).fill(NOP), [END]);
  return withBodies(bytes, bodiesOf(bytes).map(pad));
}

export function isPadded(body: Uint8Array): boolean {
  return body.length > LEAST_PADDING && body.subarray(-LEAST_PADDING, -1).every((byte) => byte === NOP);
}
