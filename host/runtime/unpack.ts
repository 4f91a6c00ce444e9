import { Packing } from "../../assembly/abi/packing.js";

/** An engine as the package carries it. */
export interface PackedEngine {
  readonly codes: readonly number[];
  /** The bytes of the module that unpacks it. */
  readonly unpacker: readonly number[];
  readonly size: number;
  readonly text: string;
}

export function unpackEngine({ codes, unpacker, size, text }: PackedEngine): Uint8Array<ArrayBuffer> {
  const end = Packing.TextStart + text.length;
  const pages = ((end + size + Packing.LongestPhrase) >> 16) + 1;
  const memory = new WebAssembly.Memory({ initial: pages + 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unpacker)), {
    env: { memory },
  });
  const { buffer } = memory;
  new Uint16Array(buffer).set(codes);
  new TextEncoder().encodeInto(text, new Uint8Array(buffer, Packing.TextStart));
  (exports.unpack as (end: number, spare: number) => void)(end, pages << 16);
  return new Uint8Array(buffer, end, size);
}
