// Checking a request to run passes, and carrying it out.
import { Outcome, Room } from "../assembly/abi/passes.js";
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

type Counts = Record<string, number>;

/** A pass with its tables laid out for a quick run. */
interface Runner {
  readonly pass: number;
  readonly stages: readonly Stage[];
  readonly options: Readonly<Record<string, OptionDefinition>>;
  readonly counters: (counts: Int32Array) => Counts;
  /** Frozen, since the results of all runs in which the pass counted nothing share it. */
  zeros: Counts | undefined;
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

const NO_COUNTS = new Int32Array(Room.Counters);
const NAMES = Object.keys(PASSES);
const runners = new Map<string, Runner>();

/** None if there is no such pass. Each is laid out at its first use, since a cold start pays for all that is done early. */
function runnerOf(name: string): Runner | undefined {
  return runners.get(name) ?? (NAMES.includes(name) ? addRunner(name as PassName) : undefined);
}

function addRunner(name: PassName): Runner {
  const { pass, stages, options, counters } = PASSES[name];
  const runner = { pass, stages, options, counters, zeros: undefined };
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
  return !!accepted && (accepted[0] === stages[0] || stages.some((stage) => accepted.includes(stage)));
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

/** The engine keeps each pass's options from one run to the next, so the defaults are written only once. */
function setOptions(core: Core, { pass, options }: Runner, given: Record<string, unknown> | undefined): void {
  const row = core.exports.optionsAddress(pass) >> 2;
  for (const key in options) core.words[row + options[key].option] = encode(options[key], given?.[key]);
  core.hasDefaults[pass] = Number(!given);
}

function addUp(earlier: Counts, later: Counts): Counts {
  for (const key in later) later[key] += earlier[key];
  return later;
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
  const { exports, observer } = core;
  const result: Record<string, unknown> = { changed: false };
  let hasFinished = false;
  try {
    // Most runs come before V8 has optimized this, and then an iterator costs as much as a small pass.
    for (let at = 0; at < passes.length; at++) {
      const name = passes[at];
      const runner = runnerOf(name) as Runner;
      let outcome = Outcome.Nothing;
      if (!skip) {
        const given = options?.[name] as Record<string, unknown> | undefined;
        if (given || !core.hasDefaults[runner.pass]) setOptions(core, runner, given);
        observer?.beforePass(name);
        outcome = exports.runPass(runner.pass);
        afterEach?.(name);
        observer?.afterPass(name);
      }
      if (outcome === Outcome.Changed) result.changed = true;
      if (!counts) continue;
      const earlier = result[name] as Counts | undefined;
      if (!outcome) result[name] = earlier ?? (runner.zeros ??= Object.freeze(runner.counters(NO_COUNTS)));
      else result[name] = earlier ? addUp(earlier, runner.counters(core.counters)) : runner.counters(core.counters);
    }
    hasFinished = true;
  } finally {
    exports.endRun(hasFinished);
    observer?.afterRun(hasFinished);
  }
  return result as unknown as RunResult;
}
