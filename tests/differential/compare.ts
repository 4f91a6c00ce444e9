// Optimizes a program, and looks for a difference between what it did before and what it does after.
import { createEngine, type Engine } from "windlass";
import { build } from "./build.js";
import { interpret, type Outcome } from "./interpreter.js";
import { targetFor } from "./machine.js";
import type { BlockCode, Program } from "./program.js";

const FUEL = 48;
/** Passes add blocks and take some away, so the same run can need several times the fuel. */
const SLACK = 16;

export class Tally {
  functions = 0;
  changed = 0;
  /** By how the unoptimized run ended. */
  readonly executions: Record<string, number> = {};
  /** By `pass.counter`. */
  readonly counters: Record<string, number> = {};
}

export interface Difference {
  readonly what: string;
  /** "miscompile", or an error's message without its particulars. */
  readonly kind: string;
  readonly before?: string;
  readonly after?: string;
}

export let engine: Engine = createEngine();

export function findDifference(program: Program, tally = new Tally(), isShown = false): Difference | undefined {
  const fn = engine.createFunction(targetFor(program.variant), program.options);
  let before: string | undefined;
  try {
    build(fn, program.code);
    if (isShown) before = fn.print();
    let changed = false;
    for (const { passes, options } of program.runs) {
      const result = fn.run(passes, { ...options, verify: true });
      changed ||= result.changed;
      count(result, tally);
    }
    tally.functions++;
    tally.changed += Number(changed);
    const optimized = fn.read() as BlockCode[];
    for (const seed of changed ? program.inputs : program.inputs.slice(0, 1)) {
      const what = compare(program, optimized, seed, tally);
      if (what) return { what, kind: "miscompile", before, after: isShown ? fn.print() : undefined };
    }
    return undefined;
  } catch (error) {
    if (/has stopped/.test(error.message)) engine = createEngine();
    return { what: error.message, kind: error.message.replace(/`.*`|[%$]\w+|\d+/g, ""), before };
  } finally {
    fn.dispose();
  }
}

function count(result: object, { counters }: Tally): void {
  for (const pass in result) {
    for (const name in result[pass]) {
      if (result[pass][name]) counters[`${pass}.${name}`] = (counters[`${pass}.${name}`] ?? 0) + result[pass][name];
    }
  }
}

export function compare(
  { code, variant, options }: Program,
  optimized: BlockCode[],
  seed: number,
  tally: Tally,
): string | undefined {
  const run = (which: readonly BlockCode[], fuel: number): Outcome =>
    interpret(which, { seed, strictFp: options.strictFp, fuel, checksFacts: which === code });
  let before = run(code, FUEL);
  if (before.end === "broken") throw new Error(`the program itself is broken: ${before.state}`);
  const after = run(optimized, before.end === "endless" ? FUEL : FUEL * SLACK);
  if (before.end === "endless" && after.end !== "endless") before = run(code, FUEL * SLACK);
  tally.executions[before.end] = (tally.executions[before.end] ?? 0) + 1;
  if (before.end === "meaningless") return undefined;
  // Where traps are only to be avoided, a run that traps is free from its last event on.
  const isOpenEnded =
    (before.end === "trap" && variant.traps === "avoid") || (before.end === "endless" && after.end === "endless");
  const shared = Math.min(before.events.length, after.events.length);
  const parting = before.events.findIndex((event, at) => at < shared && event !== after.events[at]);
  if (parting >= 0) return `with the input ${seed}, event ${parting} differs`;
  if (isOpenEnded && after.end !== "broken") return undefined;
  const [expected, found] = [before, after].map(
    ({ end, state, events }) => `${end} (${state}) after ${events.length} events`,
  );
  return expected === found ? undefined : `with the input ${seed}, it ended in ${expected}, but now ends in ${found}`;
}

/** A failure as text, for a person to read and to turn into a test. */
export function describeFailure(program: Program): string {
  const { what, before, after } = findDifference(program, undefined, true) ?? { what: "no difference" };
  const unnamed = program.code.flatMap(({ block, instructions }) =>
    instructions.flatMap(({ opcode, tag }) =>
      tag?.unnamed ? `bb.${block.id}: ${opcode} can go to ${tag.unnamed.map((id) => `bb.${id}`)}` : [],
    ),
  );
  const settings = [{ ...program.variant, ...program.options }, ...program.runs].map((it) => JSON.stringify(it));
  return `${[what, ...settings, ...unnamed].map((line) => `# ${line}\n`).join("")}before:\n${before}${after ? `after:\n${after}` : ""}`;
}
