// Two optimizations of the engine's Wasm that neither AssemblyScript nor V8 makes.
import binaryen from "assemblyscript/binaryen";
import { threadConditions } from "./conditions.js";
import { shareLoads } from "./loads.js";
import { childrenOf, parse, print } from "./tree.js";

const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt, SIMD128 } = binaryen.Features;
const FEATURES = BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt | SIMD128;

/** binaryen's passes, for the jumps and locals that the two leave behind. */
const CLEAN_UP = `
  dce remove-unused-names remove-unused-brs vacuum merge-blocks ssa-nomerge simplify-locals-nostructure vacuum
  reorder-locals remove-unused-brs merge-locals coalesce-locals simplify-locals vacuum reorder-locals coalesce-locals
  reorder-locals code-folding merge-blocks remove-unused-brs remove-unused-names merge-blocks precompute
  optimize-instructions rse vacuum`
  .trim()
  .split(/\s+/);

export function tighten(bytes: Uint8Array, keepsNames: boolean): Uint8Array {
  const tree = parse(binaryen.readBinaryWithFeatures(bytes, FEATURES).emitText());
  for (const func of childrenOf(tree).filter(([name]) => name === "func")) {
    threadConditions(func);
    shareLoads(func);
  }
  const module = binaryen.parseText(print(tree));
  module.setFeatures(FEATURES);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setTrapsNeverHappen(true);
  binaryen.setDebugInfo(keepsNames);
  // The functions of one file are alike, so gzip does better with them side by side.
  module.runPasses([...CLEAN_UP, ...CLEAN_UP, "reorder-functions-by-name"]);
  if (!module.validate()) throw new Error("the tightened engine is not valid Wasm");
  return module.emitBinary();
}
