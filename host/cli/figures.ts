// The tables of `--stats` and `--time-passes`.
import { layoutOf } from "../runtime/pass-layout.js";
import type { PassName } from "../runtime/pass-table.js";
import type { Runtime } from "../runtime/runtime.js";
import { hyphenated } from "./settings.js";

/** Adds up the passes' counters. */
export class Statistics {
  readonly #sums = new Map<PassName, number[]>();
  /** The same for the function at hand, which may yet keep its old code. */
  readonly #pending: [PassName, number[]][] = [];
  #functions = 0;
  #changed = 0;
  #hasChanged = false;

  addPass({ words, countersAt }: Runtime, pass: PassName, hasChanged: boolean): void {
    this.#pending.push([pass, layoutOf(pass).counters.map(([, number]) => words[countersAt + number])]);
    this.#hasChanged ||= hasChanged;
  }

  /** Only a Wasm function says whether it `isUndone`. One that is not has a new body, whatever the passes did. */
  endFunction(isUndone?: boolean): void {
    for (const [pass, counts] of this.#pending.splice(0)) {
      const sums = this.#sums.get(pass);
      this.#sums.set(
        pass,
        counts.map((count, at) => (sums?.[at] ?? 0) + (isUndone ? 0 : count)),
      );
    }
    this.#functions++;
    if (isUndone === undefined ? this.#hasChanged : !isUndone) this.#changed++;
    this.#hasChanged = false;
  }

  format(): string {
    const line = (sum: number, name: string): string => `${String(sum).padStart(8)} ${name}\n`;
    const counters = [...this.#sums].flatMap(([pass, sums]) =>
      layoutOf(pass).counters.map(([name], at) => line(sums[at], `${pass}.${hyphenated(name)}`)),
    );
    return line(this.#functions, "functions") + line(this.#changed, "functions changed") + counters.join("");
  }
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
