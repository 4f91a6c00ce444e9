// Nanoseconds for each instruction: of building, of each pass with its analyses, and of reading back.
import { Bench } from "tinybench";
import { createEngine } from "windlass";
import { buildKernel } from "./kernel.js";
import { PASS_CASES, type PassCase } from "./pass-cases.js";
import type { Writer } from "./writer.js";

/** A JIT's usual function, and a large one. */
export const SIZES = [60, 6000];
/** Each sample takes this many instructions, in as many functions as that needs, so that the clock costs nothing. */
const BATCH = 6000;

const finish = (fn: Writer["fn"]): void => void fn.run([]);
const onFinished = (name: string, run: PassCase["run"]): PassCase => ({
  name,
  isAllocated: false,
  prepare: finish,
  run,
});

const CASES = [
  ...PASS_CASES,
  onFinished("licm and cse", (fn) => fn.run(["licm", "cse"])),
  onFinished("default pipeline", (fn) => fn.run()),
  onFinished("read back", (fn) => fn.read()),
];

function measureAt(size: number): Map<string, number> {
  const engine = createEngine();
  const bench = new Bench({ time: 15, iterations: 40, warmupTime: 15, warmupIterations: 20, throws: true });
  const instructions = new Map<string, number>();
  let batch: Writer[] = [];
  const build = (isAllocated: boolean): void => {
    batch = Array.from({ length: BATCH / size }, () => buildKernel(engine, size, isAllocated));
  };
  const add = (name: string, work: () => void, beforeEach?: () => void): void => {
    const afterEach = (): void => {
      instructions.set(name, batch.length * batch[0].instructions);
      for (const { fn } of batch) fn.dispose();
    };
    bench.add(name, work, { async: false, beforeEach, afterEach });
  };
  const onBatch = (work: PassCase["run"]): void => batch.forEach(({ fn }) => work(fn));

  add("build and check", () => (build(false), onBatch(finish)));
  for (const { name, isAllocated, prepare, run } of CASES) {
    add(
      name,
      () => onBatch(run),
      () => (build(isAllocated), onBatch(prepare)),
    );
  }
  return new Map(
    bench.runSync().map(({ name, result }) => {
      if (result.state !== "completed") throw new Error(`the benchmark "${name}" is ${result.state}`);
      return [name, (result.latency.p50 * 1e6) / instructions.get(name)!];
    }),
  );
}

/** For each step, its median at each of `SIZES`. */
export function measurePasses(): [step: string, nanoseconds: number[]][] {
  const columns = SIZES.map(measureAt);
  return [...columns[0].keys()].map((name) => [name, columns.map((column) => column.get(name)!)]);
}
