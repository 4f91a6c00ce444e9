import { bytesByRank, engineText, unpackerBytes } from "#engine";
import { Packing } from "../assembly/abi/packing.js";

/** The engine's Wasm, from the text in which the package carries it. */
export function unpackEngine(): Uint8Array<ArrayBuffer> {
  const end = Packing.TextStart + engineText.length;
  const memory = new WebAssembly.Memory({ initial: (end >> 16) + 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unpackerBytes)), {
    env: { memory },
  });
  const bytes = new Uint8Array(memory.buffer);
  bytes.set(bytesByRank);
  new TextEncoder().encodeInto(engineText, bytes.subarray(Packing.TextStart));
  return bytes.subarray(Packing.TextStart, (exports.unpack as (end: number) => number)(end));
}
