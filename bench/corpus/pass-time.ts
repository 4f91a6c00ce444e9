// The time of LLVM's passes beside that of `fn.run`, on the same files. Reading and printing count on neither side.
import { readFileSync } from "node:fs";
import type { PassName } from "windlass";
import type { Case } from "./case.js";
import { command } from "./commands.js";
import { readModule, STAGES } from "./stages.js";
import { median, sum } from "./statistics.js";
import { llc } from "./toolchain.js";

const LLVM_ROUNDS = 3;
const ROUNDS = 7;

export interface PassTime {
  readonly instructions: number;
  readonly llvmNanoseconds: number;
  readonly windlassNanoseconds: number;
}

function countInstructions(subject: Case, text: string): number {
  const [functions, instruction] =
    subject.stage === "constants"
      ? [/^define .*?^\}$/gms, /^ {2}[%a-z]/gm]
      : [/^body:.*?^\.\.\.$/gms, /^ {4,}(?!successors:|liveins:)[^\s;}]/gm];
  return sum(Array.from(text.matchAll(functions), ([body]) => body.match(instruction)?.length ?? 0));
}

/** An analysis that LLVM repeats has a further, numbered row for each repeat. Those are left out, in LLVM's favour. */
async function timeLlvm(subject: Case, input: string): Promise<number> {
  const { llvmPasses, timers } = STAGES[subject.stage];
  const { stderr } =
    subject.stage === "constants"
      ? await command(["opt-22", `-passes=${llvmPasses.join()}`, "-time-passes", "-disable-output", input])
      : await llc(subject.target, `-run-pass=${llvmPasses.join()}`, "-time-passes", input, "-o", "-");
  const wallTimes = new Map<string, number>();
  for (const [, seconds, name] of stderr.matchAll(/(\d+\.\d+) \([ \d.]+%\) {2}([A-Za-z].*)/g)) {
    wallTimes.set(name.trim(), Number(seconds) * 1e9);
  }
  if (!wallTimes.has(timers[0])) throw new Error(`-time-passes has no row "${timers[0]}"`);
  // `opt` counts analyses within the pass that asks for them, and among them the setting up of the target.
  return sum(timers.map((name) => wallTimes.get(name) ?? 0)) - (wallTimes.get("TargetIRAnalysis") ?? 0);
}

function timeWindlass(subject: Case, text: string, passes: readonly PassName[]): number {
  const module = readModule(subject.stage, text, subject.name);
  const start = process.hrtime.bigint();
  for (const fn of module.functions) fn.run(passes);
  const elapsed = Number(process.hrtime.bigint() - start);
  module.dispose();
  return elapsed;
}

/** Lets V8 optimize the engine, so that a time does not depend on what ran before. */
export async function warmUp(subject: Case): Promise<void> {
  const text = readFileSync(await subject.input(), "utf8");
  for (let round = 0; round < ROUNDS; round++) timeWindlass(subject, text, STAGES[subject.stage].counterparts);
}

/** Medians of several rounds. `passes` defaults to those that do the work of LLVM's. */
export async function measurePassTime(subject: Case, passes?: readonly PassName[]): Promise<PassTime> {
  const input = await subject.input();
  const text = readFileSync(input, "utf8");
  const llvm: number[] = [];
  while (llvm.length < LLVM_ROUNDS) llvm.push(await timeLlvm(subject, input));
  const names = passes ?? STAGES[subject.stage].counterparts;
  const windlass = Array.from({ length: ROUNDS }, () => timeWindlass(subject, text, names));
  return {
    instructions: countInstructions(subject, text),
    llvmNanoseconds: median(llvm),
    windlassNanoseconds: median(windlass),
  };
}
