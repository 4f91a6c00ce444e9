// Wasm's text format, by way of binaryen.
import binaryen from "binaryen";
import type { Bytes } from "./sections.js";

const features = binaryen.Features as unknown as Record<string, number>;
const maskOf = (names: string): number => names.split(" ").reduce((mask, name) => mask | features[name], 0);

const OF_NODE_20 = maskOf(
  "Atomics MutableGlobals NontrappingFPToInt SIMD128 BulkMemory BulkMemoryOpt CallIndirectOverlong SignExt " +
    "ExceptionHandling TailCall ReferenceTypes Multivalue",
);
const OF_WASM_3 = OF_NODE_20 | maskOf("GC Memory64 RelaxedSIMD ExtendedConst MultiMemory");

/** Without typed references in the text there are none in the bytes. */
export function assemble(fields: string, keepsNames = false): Bytes {
  const isTyped = /\(ref |anyref|eqref|arrayref|i31|struct/.test(fields);
  const module = (binaryen.parseText as any)(`(module ${fields})`, OF_WASM_3) as binaryen.Module;
  module.setFeatures(isTyped ? OF_WASM_3 : OF_WASM_3 & ~features.GC);
  binaryen.setDebugInfo(keepsNames);
  const bytes = module.emitBinary();
  binaryen.setDebugInfo(false);
  module.dispose();
  return bytes as Bytes;
}

/** By function of the module's own: its text, for counting instructions. */
export function disassemble(bytes: Uint8Array): string[] {
  const module = (binaryen as any).readBinaryWithFeatures(bytes, OF_WASM_3) as binaryen.Module;
  const text = module.emitText();
  module.dispose();
  return text.split(/^ \(func /m).slice(1);
}
