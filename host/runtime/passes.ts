// Checking which passes and options a user asks for, and handing the options to the engine.
import { listOf, WindlassError } from "./errors.js";
import { encodeOption, layoutOf, type OptionLayout, PASS_NAMES } from "./pass-layout.js";
import type { PassName, RunOptions, Stage } from "./pass-table.js";
import type { Runtime } from "./runtime.js";
import { type Check, flag, oneOf, shape, whole } from "./shape.js";

const STAGE_NAMES: Record<Stage, string> = {
  ssa: "machine code in SSA form",
  immediates: "LLVM IR",
  allocated: "machine code after register allocation",
  wasm: "Wasm",
  neither: "machine code that has left SSA form but still has virtual registers",
};

function checkOf({ choices, initial }: OptionLayout): Check {
  return choices ? oneOf(...Object.keys(choices)) : typeof initial === "boolean" ? flag : whole(0, 2 ** 31 - 1);
}

function checkOfPass(pass: PassName): Check {
  return shape(Object.fromEntries(layoutOf(pass).options.map(([name, option]) => [name, checkOf(option)])));
}

let optionsShape: Check | undefined;

export const checkOptions: Check = (value, path) => {
  optionsShape ??= shape({ ...Object.fromEntries(PASS_NAMES.map((pass) => [pass, checkOfPass(pass)])), verify: flag });
  optionsShape(value, path);
};

export function checkPassNames(passes: readonly string[]): asserts passes is readonly PassName[] {
  if (!Array.isArray(passes)) throw new WindlassError('the passes must be an array, such as ["licm", "cse"]');
  for (let at = 0; at < passes.length; at++) {
    if (PASS_NAMES.includes(passes[at] as PassName)) continue;
    throw new WindlassError(`there is no pass "${passes[at]}"; the passes are ${listOf(PASS_NAMES)}`);
  }
}

/** Throws if these are no passes. Returns why they cannot run on code that is at `stages`, if they cannot. */
export function stageMismatch(passes: readonly string[], stages: readonly Stage[]): string | undefined {
  checkPassNames(passes);
  // Most runs come before V8 has optimized these checks, and then closures and iterators are dear.
  for (let at = 0; at < passes.length; at++)
    if (!applies(passes[at], stages)) return explainMismatch(passes[at], stages);
  return undefined;
}

const applies = (pass: PassName, stages: readonly Stage[]): boolean => stages.includes(layoutOf(pass).stage);

function explainMismatch(misfit: PassName, stages: readonly Stage[]): string {
  const others = PASS_NAMES.filter((name) => applies(name, stages));
  const advice = others.length ? `the passes that do: ${listOf(others)}` : "no pass does";
  return `the pass "${misfit}" does not apply to ${STAGE_NAMES[stages[0]]}; ${advice}`;
}

/** The engine starts with the defaults and keeps what it is given, so a run without options mostly writes nothing. */
export function setOptions(runtime: Runtime, options: RunOptions | undefined): void {
  if (options === undefined && !runtime.hasOptions) return;
  runtime.hasOptions = options !== undefined;
  for (const pass of PASS_NAMES) {
    const layout = layoutOf(pass);
    const row = runtime.exports.optionsAddress(layout.number) >> 2;
    const given = options?.[pass] as Record<string, unknown> | undefined;
    for (const [name, option] of layout.options)
      runtime.words[row + option.number] = encodeOption(option, given?.[name]);
  }
}
