// The tables of `--stats` and `--time-passes`.
import type { RunResult } from "../runtime/pass-table.js";
import { hyphenated } from "./settings.js";

export function formatStats(results: readonly Partial<RunResult>[]): string {
  const sums = new Map([
    ["functions", results.length],
    ["functions changed", results.filter(({ changed }) => changed).length],
  ]);
  for (const { changed: _, ...passes } of results) {
    for (const [pass, counters] of Object.entries(passes)) {
      for (const [counter, count] of Object.entries(counters)) {
        const name = `${pass}.${hyphenated(counter)}`;
        sums.set(name, (sums.get(name) ?? 0) + count);
      }
    }
  }
  return Array.from(sums, ([name, sum]) => `${String(sum).padStart(8)} ${name}\n`).join("");
}

/** Adds up the time of each phase. */
export class Stopwatch {
  readonly #sums = new Map<string, number>();
  #started = 0;

  start(): void {
    this.#started = performance.now();
  }

  stop(phase: string): void {
    this.#sums.set(phase, performance.now() - this.#started + (this.#sums.get(phase) ?? 0));
  }

  time<Result>(phase: string, work: () => Result): Result {
    this.start();
    const result = work();
    this.stop(phase);
    return result;
  }

  format(): string {
    const total = [...this.#sums.values()].reduce((sum, time) => sum + time, 0);
    const line = ([phase, time]: [string, number]): string =>
      `${time.toFixed(2).padStart(10)} ms ${((100 * time) / total).toFixed(1).padStart(5)}%  ${phase}\n`;
    return [...this.#sums].map(line).join("") + line(["total", total]);
  }
}
