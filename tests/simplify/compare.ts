// The property: a program of programs.ts gives the same results, traps and memory under V8 with and without passes.
import { createContext, Script } from "node:vm";
import type { PassName } from "windlass";
import { Random } from "../differential/random.js";
import { compile, instantiate } from "../wasm/support.js";
import { anyNumber, outcomeOf } from "./numbers.js";
import { addPrograms } from "./programs.js";

const RUNS = 24;
/** Undefined is the default pipeline. */
export const PIPELINES: readonly (PassName[] | undefined)[] = [
  ["fold"],
  ["prove"],
  ["narrow"],
  ["unbox"],
  ["split"],
  ["fold", "narrow", "prove", "unbox", "prove", "narrow"],
  undefined,
];

const memory = new WebAssembly.Memory({ initial: 1 });
/** A wrong pass can make a loop endless, and only a script's timeout can stop one. */
const sandbox = createContext({ task: undefined });
const runTask = new Script("task()");

export const build = (seeds: readonly number[], passes: PassName[] | undefined) =>
  compile((module) => addPrograms(module, seeds), { passes, options: { verify: true } });

/** A line for each seed. */
export function observe(bytes: Uint8Array<ArrayBuffer>, seeds: readonly number[]): string[] {
  const exports = instantiate(bytes, { memory });
  const words = new BigInt64Array(memory.buffer, 0, 12);
  sandbox.task = () =>
    seeds.map((seed) => {
      const random = new Random(~seed);
      words.fill(0x0180ff7f00fe8102n);
      const number = () => anyNumber(random, random.pick(["i32", "i32", "i64", "f64"]));
      const results = Array.from({ length: RUNS }, () => outcomeOf(() => exports[seed](number(), number(), number())));
      return `${results.join()} ${words.join()}`;
    });
  return runTask.runInContext(sandbox, { timeout: 10_000 });
}

/** Describes the first difference, if there is one. */
export function findDifference(seeds: readonly number[], pipelines = PIPELINES): string | undefined {
  const expected = observe(build(seeds, []), seeds);
  for (const passes of pipelines) {
    const at = observe(build(seeds, passes), seeds).findIndex((line, index) => line !== expected[index]);
    if (at >= 0) return `program ${seeds[at]} differs after [${passes ?? "default"}]`;
  }
  return undefined;
}

export const seedsFrom = (first: number, length: number): number[] => Array.from({ length }, (_, at) => first + at);
