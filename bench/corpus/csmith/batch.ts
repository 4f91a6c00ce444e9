// Testing one batch of seeds on every target, and narrowing a failure down to a program and a stage.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { TargetName } from "windlass/llvm";
import { CACHE, inScratchFolder } from "../cache.js";
import { CommandError } from "../commands.js";
import { STAGE_NAMES, type StageName } from "../stages.js";
import { TARGETS } from "../toolchain.js";
import { compileAndRun, type Outcome, type Setup, setupOf } from "./pipeline.js";
import { type Program, usablePrograms } from "./programs.js";

export const BATCH_SIZE = 50;
/** The time that `llc` takes to read MIR grows with the square of the debug information in it. */
const MOST_WITH_DEBUG = 2;

/** One program on one target. */
export interface Trial {
  readonly seed: number;
  readonly target: TargetName;
  /** `"skipped"`: it fails with LLVM alone too. */
  readonly verdict: "correct" | "wrong" | "skipped";
  readonly changedBy: readonly StageName[];
  readonly reason?: string;
}

class Tester {
  constructor(
    private readonly target: TargetName,
    private readonly setup: Setup,
    private readonly stages: readonly StageName[],
    private readonly folder: string,
  ) {}

  async test(programs: readonly Program[]): Promise<Trial[]> {
    if (!programs.length) return [];
    const outcome = await this.#attempt(programs, this.stages, this.folder);
    if (typeof outcome !== "string") {
      return programs.map(({ seed }) => ({
        seed,
        target: this.target,
        verdict: "correct",
        changedBy: STAGE_NAMES.filter((stage) => outcome.changed[stage]?.includes(seed)),
      }));
    }
    if (programs.length === 1) return [await this.#diagnose(programs, outcome)];
    // The program that the failure names last is most likely its cause. Otherwise, halving finds it.
    const named = Number([...outcome.matchAll(/p(\d+)_/g)].at(-1)?.[1]);
    const suspects = programs.filter(({ seed }) => seed === named);
    const first = suspects.length ? suspects : programs.slice(0, programs.length >> 1);
    const trials = await this.test(first);
    // One fault is enough: the batch runs again once it is mended.
    if (trials.some(({ verdict }) => verdict === "wrong")) return trials;
    trials.push(...(await this.test(programs.filter((program) => !first.includes(program)))));
    if (trials.some(({ verdict }) => verdict !== "correct")) return trials;
    // They fail only together.
    return [await this.#diagnose(programs, outcome), ...trials.slice(1)];
  }

  /** The outcome if it is right, and otherwise what went wrong. */
  async #attempt(
    programs: readonly Program[],
    stages: readonly StageName[],
    folder: string,
    hasLlvmSsa = false,
  ): Promise<Outcome | string> {
    try {
      const outcome = await compileAndRun(programs, this.target, this.setup, stages, folder, hasLlvmSsa);
      const lines = outcome.output.split(/(?<=\n)/);
      const at = programs.findIndex(({ expected }, index) => lines[index] !== expected);
      if (at < 0) return outcome;
      return `p${programs[at].seed}_main prints ${lines[at]?.trim()}, not ${programs[at].expected.trim()}`;
    } catch (error) {
      return error instanceof CommandError ? error.message : String(error);
    }
  }

  /** Where `llc` cannot resume a program, any change to its spills may bring the fault to light. */
  #attemptWithLlvm(programs: readonly Program[], earlier: readonly StageName[]): Promise<Outcome | string> {
    return inScratchFolder((folder) => this.#attempt(programs, earlier, folder, true));
  }

  /** Adds one stage at a time until the failure shows, and keeps the files of that compilation. */
  async #diagnose(programs: readonly Program[], failure: string): Promise<Trial> {
    const trial = { seed: programs[0].seed, target: this.target, changedBy: [] };
    const kept = join(CACHE, `csmith-${trial.seed}-${this.target}`);
    rmSync(kept, { recursive: true, force: true });
    mkdirSync(kept, { recursive: true });
    for (let count = 0; count <= this.stages.length; count++) {
      const outcome = await this.#attempt(programs, this.stages.slice(0, count), kept);
      if (typeof outcome !== "string") continue;
      if (!count) return { ...trial, verdict: "skipped", reason: outcome };
      const earlier = this.stages.slice(0, count - 1);
      if (this.stages[count - 1] === "ssa" && (await this.#attemptWithLlvm(programs, earlier)) === outcome)
        return { ...trial, verdict: "skipped", reason: `it fails with LLVM's own passes too: ${outcome}` };
      return {
        ...trial,
        verdict: "wrong",
        reason: `after the stage ${this.stages[count - 1]}, in ${kept}: ${outcome}`,
      };
    }
    return { ...trial, verdict: "wrong", reason: `it failed once, and not again: ${failure}` };
  }
}

export function testBatch(batch: number, stages: readonly StageName[]): Promise<Trial[]> {
  return inScratchFolder(async (folder) => {
    const seeds = Array.from({ length: BATCH_SIZE }, (_, at) => batch * BATCH_SIZE + at);
    const programs = await usablePrograms(seeds);
    const trials: Trial[] = [];
    for (const target of TARGETS) {
      const setup = setupOf(batch, target);
      const perFile = setup.flags.includes("-g") ? MOST_WITH_DEBUG : BATCH_SIZE;
      const tester = new Tester(target, setup, stages, folder);
      for (let at = 0; at < programs.length; at += perFile) {
        trials.push(...(await tester.test(programs.slice(at, at + perFile))));
      }
    }
    return trials;
  });
}
