// One compilation in which windlass does the work of all three stages, and the run of its result.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TargetName } from "windlass/llvm";
import { optimize, type Recipe, type StageName, STAGES } from "../stages.js";
import { compileToIr, emulate, type Level, link, llc } from "../toolchain.js";
import { batchSource, INCLUDE_FLAGS, type Program, seedOfFunction } from "./programs.js";

export interface Setup {
  readonly level: Level;
  readonly flags: readonly string[];
  readonly ssa: Recipe;
}

const SSA_RECIPES: readonly Recipe[] = [
  {},
  { passes: ["licm", "cse"], options: { licm: { policy: "modern" }, cse: { policy: "modern" } } },
  {},
  // Hoisting and merging all that they may makes values spill, which gives the last stage work.
  {
    passes: ["cse", "licm", "load-pre", "cse", "dce"],
    options: { licm: { policy: "classic", classicConstLoads: true }, cse: { aggressive: true } },
  },
  { passes: ["licm", "loop-sink", "sink", "cse", "load-pre", "licm", "dce"] },
];

/** The periods have no common factor, so every combination comes up. */
export function setupOf(batch: number): Setup {
  return {
    level: batch % 2 ? "jit" : "o2",
    flags: batch % 7 === 3 ? ["-g"] : [],
    ssa: SSA_RECIPES[batch % SSA_RECIPES.length],
  };
}

export interface Outcome {
  readonly output: string;
  /** For each stage, the seeds of the programs that its passes changed. */
  readonly changed: Partial<Record<StageName, number[]>>;
}

/** Windlass runs only at `stages`. Every step leaves its file in `folder`. */
export async function compileAndRun(
  programs: readonly Program[],
  target: TargetName,
  setup: Setup,
  stages: readonly StageName[],
  folder: string,
): Promise<Outcome> {
  const file = (name: string): string => join(folder, name);
  const changed: Outcome["changed"] = {};
  const throughWindlass = (stage: StageName): string => {
    const input = file(`${stage}.${STAGES[stage].extension}`);
    if (!stages.includes(stage)) return input;
    const output = file(`${stage}-windlass.${STAGES[stage].extension}`);
    const result = optimize(stage, readFileSync(input, "utf8"), input, stage === "ssa" ? setup.ssa : {});
    writeFileSync(output, result.text);
    changed[stage] = [...new Set(result.changed.map(seedOfFunction).filter(Number.isInteger))];
    return output;
  };
  const { constants, ssa, "post-ra": postRa } = STAGES;
  writeFileSync(file("programs.c"), batchSource(programs));
  await compileToIr(file("programs.c"), target, setup.level, file("constants.ll"), [...INCLUDE_FLAGS, ...setup.flags]);
  await llc(target, ...constants.resume, ...ssa.stop, throughWindlass("constants"), "-o", file("ssa.mir"));
  await llc(target, ...ssa.resume, ...postRa.stop, throughWindlass("ssa"), "-o", file("post-ra.mir"));
  await llc(target, ...postRa.resume, "-filetype=obj", throughWindlass("post-ra"), "-o", file("programs.o"));
  await link(file("programs.o"), target, false, file("programs"));
  return { output: (await emulate(file("programs"), target)).output, changed };
}
