/** An engine as the package carries it. assembly/abi/packing.ts has the format of its text. */
export interface PackedEngine {
  /** The bytes of the module that unpacks it. */
  readonly unpacker: readonly number[];
  readonly size: number;
  readonly text: string;
}

/** The unpacker's tables take three, and the last page of the bytes is one more. */
const SPARE_PAGES = 4;

export function unpackEngine({ unpacker, size, text }: PackedEngine): Uint8Array<ArrayBuffer> {
  // The first byte has a zero before it, as its context.
  const start = text.length + 1;
  const memory = new WebAssembly.Memory({ initial: ((start + size) >> 16) + SPARE_PAGES });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unpacker)), { env: { memory } });
  new TextEncoder().encodeInto(text, new Uint8Array(memory.buffer));
  (exports.unpack as (start: number, end: number) => void)(start, start + size);
  return new Uint8Array(memory.buffer, start, size);
}
