import { codes, engineSize, engineText, unpackerBytes } from "#engine";
import { Packing } from "../../assembly/abi/packing.js";

/** The engine's Wasm, from the text in which the package carries it. */
export function unpackEngine(): Uint8Array<ArrayBuffer> {
  const end = Packing.TextStart + engineText.length;
  const pages = ((end + engineSize + Packing.LongestPhrase) >> 16) + 1;
  const memory = new WebAssembly.Memory({ initial: pages + 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unpackerBytes)), {
    env: { memory },
  });
  const { buffer } = memory;
  new Uint16Array(buffer).set(codes);
  new TextEncoder().encodeInto(engineText, new Uint8Array(buffer, Packing.TextStart));
  (exports.unpack as (end: number, spare: number) => void)(end, pages << 16);
  return new Uint8Array(buffer, end, engineSize);
}
