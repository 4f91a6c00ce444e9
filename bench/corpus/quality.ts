// Whether a program is still right after windlass, and how its cost compares with that after LLVM's passes.
import { spawnSync } from "node:child_process";
import { WindlassError } from "windlass";
import type { Build, Case } from "./case.js";
import { CommandError } from "./commands.js";
import type { Recipe } from "./recipes.js";

export interface Builds {
  readonly none: Build;
  readonly llvm: Build;
  readonly windlass: Build;
}

export type Verdict =
  | { readonly kind: "correct"; readonly builds: Builds }
  /** A case is skipped when LLVM fails on it alone, as when it cannot read its own MIR back. */
  | { readonly kind: "wrong" | "skipped"; readonly reason: string };

export async function compare(subject: Case, recipe: Recipe): Promise<Verdict> {
  let blame: "wrong" | "skipped" = "skipped";
  try {
    const none = await subject.withoutPasses();
    const llvm = await subject.withLlvm();
    if (llvm.output !== none.output) return { kind: "skipped", reason: "LLVM's passes change what it prints" };
    blame = "wrong";
    const windlass = await subject.withWindlass(recipe);
    if (windlass.output === none.output) return { kind: "correct", builds: { none, llvm, windlass } };
    return { kind: "wrong", reason: `${windlass.program} prints\n${windlass.output}in place of\n${none.output}` };
  } catch (error) {
    if (error instanceof CommandError || error instanceof WindlassError) return { kind: blame, reason: error.message };
    throw error;
  }
}

/** The programs end within milliseconds, so fewer rounds show only the noise of starting a process. */
const NATIVE_ROUNDS = 301;

/** The shortest run of each build on this machine, in milliseconds. They take turns, so that drift hits all alike. */
export function nativeTimes(builds: Builds): Record<keyof Builds, number> {
  const best = { none: Infinity, llvm: Infinity, windlass: Infinity };
  for (let round = 0; round < NATIVE_ROUNDS; round++) {
    for (const variant of ["none", "llvm", "windlass"] as const) {
      const start = performance.now();
      const { status } = spawnSync(builds[variant].program, { stdio: "ignore" });
      if (status !== 0) throw new Error(`${builds[variant].program} failed when run natively`);
      best[variant] = Math.min(best[variant], performance.now() - start);
    }
  }
  return best;
}
