// Checking a request to run passes, and carrying it out.
import { Counter, Room } from "../assembly/abi/passes.js";
import type { Core } from "./core.js";
import { listOf, WindlassError } from "./errors.js";
import {
  type OptionDefinition,
  PASSES,
  type PassName,
  type RunOptions,
  type RunResult,
  type Stage,
} from "./passes/table.js";
import { type Check, flag, oneOf, shape, whole } from "./shape.js";

/** A pass with its tables laid out for a quick run. */
interface Runner {
  readonly pass: number;
  readonly stages: readonly Stage[];
  readonly options: Readonly<Record<string, OptionDefinition>>;
  readonly initial: Int32Array;
  /** By the engine's index. */
  readonly counterNames: string[];
  /** Frozen, since the results of all runs in which the pass counted nothing share it. */
  readonly zeros: Record<string, number>;
}

const STAGE_NAMES: Record<Stage, string> = {
  ssa: "machine code in SSA form",
  immediates: "LLVM IR",
  allocated: "machine code after register allocation",
  neither: "machine code that has left SSA form but still has virtual registers",
};

const encode = ({ choices, initial }: OptionDefinition, value: unknown = initial): number =>
  choices ? choices[value as string] : Number(value);

function checkOf({ choices, initial }: OptionDefinition): Check {
  return choices ? oneOf(...Object.keys(choices)) : typeof initial === "boolean" ? flag : whole(0, 2 ** 31 - 1);
}

const mapValues = <From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

const NAMES = Object.keys(PASSES);
const runners = new Map<string, Runner>();

/** None if there is no such pass. Each is laid out at its first use, since a cold start pays for all that is done early. */
function runnerOf(name: string): Runner | undefined {
  return runners.get(name) ?? (NAMES.includes(name) ? addRunner(name as PassName) : undefined);
}

function addRunner(name: PassName): Runner {
  const { pass, stages, options, counters } = PASSES[name];
  const runner: Runner = { pass, stages, options, initial: new Int32Array(Room.Options), counterNames: [], zeros: {} };
  for (const key in options) runner.initial[runner.options[key].option] = encode(runner.options[key]);
  for (const key in counters) {
    runner.counterNames[(counters as Record<string, number>)[key]] = key;
    runner.zeros[key] = 0;
  }
  Object.freeze(runner.zeros);
  runners.set(name, runner);
  return runner;
}

let optionsShape: Check | undefined;

export const checkOptions: Check = (value, path) => {
  optionsShape ??= shape({
    ...mapValues(PASSES, ({ options }) => shape(mapValues<OptionDefinition, Check>(options, checkOf))),
    verify: flag,
  });
  optionsShape(value, path);
};

export function checkPassNames(passes: readonly string[]): asserts passes is readonly PassName[] {
  if (!Array.isArray(passes)) throw new WindlassError('the passes must be an array, such as ["licm", "cse"]');
  for (const name of passes as string[]) {
    if (!runnerOf(name)) throw new WindlassError(`there is no pass "${name}"; the passes are ${listOf(NAMES)}`);
  }
}

function appliesTo(name: string, stages: readonly Stage[]): boolean {
  const accepted = runnerOf(name)?.stages;
  if (accepted) for (let at = 0; at < stages.length; at++) if (accepted.includes(stages[at])) return true;
  return false;
}

/** Throws if these are no passes. Returns why they cannot run on code that is at `stages`, if they cannot. */
export function stageMismatch(passes: readonly string[], stages: readonly Stage[]): string | undefined {
  let fitting = 0;
  if (Array.isArray(passes)) {
    while (fitting < passes.length && appliesTo(passes[fitting] as string, stages)) fitting++;
    if (fitting === passes.length) return undefined;
  }
  checkPassNames(passes);
  const others = NAMES.filter((name) => appliesTo(name, stages));
  const advice = others.length ? `the passes that do: ${listOf(others)}` : "no pass does";
  return `the pass "${passes[fitting]}" does not apply to ${STAGE_NAMES[stages[0]]}; ${advice}`;
}

function setOptions(core: Core, runner: Runner, given: object): void {
  for (const [key, value] of Object.entries(given)) {
    if (value !== undefined) core.words[core.options + runner.options[key].option] = encode(runner.options[key], value);
  }
}

/**
 * Runs checked passes on the open function. With `skip`, it only reports that they did nothing.
 * Without `counts`, the result has only `changed`.
 */
export function runPasses(
  core: Core,
  passes: readonly PassName[],
  options: RunOptions | undefined,
  skip: boolean,
  counts: boolean,
  afterEach?: (name: PassName) => void,
): RunResult {
  const result: Record<string, unknown> = { changed: false };
  let hasFinished = false;
  try {
    // Most runs come before V8 has optimized this, and then an iterator costs as much as a small pass.
    for (let at = 0; at < passes.length; at++) {
      const name = passes[at];
      const runner = runnerOf(name) as Runner;
      let sums = counts && ((result[name] ??= runner.zeros) as Record<string, number>);
      if (skip) continue;
      core.words.set(runner.initial, core.options);
      if (options?.[name]) setOptions(core, runner, options[name]);
      core.observer?.beforePass(name);
      let counted = core.exports.runPass(runner.pass);
      afterEach?.(name);
      core.observer?.afterPass(name);
      if (counted & (1 << Counter.Edits)) result.changed = true;
      if (counted && sums === runner.zeros) sums = result[name] = { ...sums };
      for (; sums && counted; counted &= counted - 1) {
        const counter = 31 - Math.clz32(counted & -counted);
        const counterName = runner.counterNames[counter];
        if (counterName) sums[counterName] += core.words[core.counters + counter];
      }
    }
    hasFinished = true;
  } finally {
    core.exports.endRun();
    core.observer?.afterRun(hasFinished);
  }
  return result as unknown as RunResult;
}
