// How long a kernel takes to compile and to run.
import type { Kernel } from "./kernels.js";
import { instantiate, type Variant, VARIANTS } from "./variants.js";

/** Each task's best time in microseconds. They alternate, so a busy moment of the machine cannot favour one. */
function bestTimes(tasks: readonly (() => unknown)[], rounds: number): number[] {
  const best = tasks.map(() => Infinity);
  while (rounds--) {
    tasks.forEach((task, at) => {
      const start = performance.now();
      task();
      best[at] = Math.min(best[at], 1000 * (performance.now() - start));
    });
  }
  return best;
}

/** From the first builder call to the module's bytes. */
export function compileTimes(kernel: Kernel, variants: readonly Variant[], rounds: number): number[] {
  return bestTimes(
    variants.map((variant) => () => VARIANTS[variant](kernel)),
    rounds,
  );
}

/** Throws unless all leave the same memory. */
export function runTimes(kernel: Kernel, variants: readonly Variant[], rounds: number): number[] {
  const programs = variants.map((variant) => instantiate(VARIANTS[variant](kernel)));
  const times = bestTimes(
    programs.map(({ run }) => run),
    rounds,
  );
  const stray = programs.findIndex(({ memory }) => !memory.equals(programs[0].memory));
  if (stray > 0) throw new Error(`"${variants[stray]}" and "${variants[0]}" leave different memories`);
  return times;
}
