import { createEngine, type PassName, type PassOptions } from "windlass";
import { readIr } from "windlass/llvm";

export const engine = createEngine();
export const LIKE_LLVM: PassOptions = { "const-hoist": { policy: "llvm" } };

/** A file of LLVM IR after these passes, which run under the verifier. */
export function optimized(text: string, passes: readonly PassName[] = ["const-hoist"], options?: PassOptions): string {
  const module = readIr(engine, text, { fileName: "in.ll" });
  try {
    for (const fn of module.functions) fn.run(passes, { ...options, verify: true });
    return module.print();
  } finally {
    module.dispose();
  }
}
