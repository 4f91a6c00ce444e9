// One compilation in which windlass does the work of all three stages, and the run of its result.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TargetName } from "windlass/llvm";
import { cached } from "../cache.js";
import { canRun, processorsOf } from "../processors.js";
import { randomRecipe } from "../recipes.js";
import { optimize, type StageName, STAGES } from "../stages.js";
import { compileToIr, emulate, type Level, link, llc } from "../toolchain.js";
import { batchSource, INCLUDE_FLAGS, type Program, RUNTIME, seedOfFunction } from "./programs.js";

export interface Setup {
  readonly level: Level;
  readonly flags: readonly string[];
  readonly cpu: string;
}

/** `-O2` leaves the passes less to do, so it gets a third of the batches. Each processor comes to meet each level. */
export function setupOf(batch: number, target: TargetName): Setup {
  const processors = processorsOf(target).filter(canRun);
  const { flags, cpu } = processors[(batch + Math.floor(batch / 3)) % processors.length];
  return { level: batch % 3 === 1 ? "o2" : "jit", flags: batch % 7 === 3 ? [...flags, "-g"] : flags, cpu };
}

/** AArch64 would merge the globals of a whole batch, and spell out their joint type at every use. */
const NO_GLOBAL_MERGE = "-aarch64-enable-global-merge=false";
/**
 * With debug information, `llc` cannot read back a stack slot that two variables share. It also hands out the numbers
 * of instruction references anew, which can send it into an endless loop.
 */
const RESUMABLE_DEBUG = ["-no-stack-coloring", "-experimental-debug-variable-locations=false"];

const MOST_SECONDS = 10;

/** The path of the programs' LLVM IR. */
export function frontEnd(programs: readonly Program[], target: TargetName, setup: Setup): Promise<string> {
  const code = batchSource(programs);
  return cached(`csmith-${target}.ll`, [code, RUNTIME, setup], async (path) => {
    const source = await cached("csmith.c", code, async (draft) => writeFileSync(draft, code));
    await compileToIr(source, target, setup.level, path, [...INCLUDE_FLAGS, ...setup.flags]);
  });
}

export interface Outcome {
  readonly output: string;
  /** For each stage, the seeds of the programs that its passes changed. */
  readonly changed: Partial<Record<StageName, number[]>>;
}

/**
 * Windlass runs only at `stages`. With `hasLlvmSsa`, LLVM's own passes of the stage `ssa` run too. Every step leaves its
 * file in `folder`.
 */
export async function compileAndRun(
  programs: readonly Program[],
  target: TargetName,
  setup: Setup,
  stages: readonly StageName[],
  folder: string,
  hasLlvmSsa: boolean,
): Promise<Outcome> {
  const file = (name: string): string => join(folder, name);
  const changed: Outcome["changed"] = {};
  const throughWindlass = (stage: StageName): string => {
    const input = file(`${stage}.${STAGES[stage].extension}`);
    if (!stages.includes(stage)) return input;
    const output = file(`${stage}-windlass.${STAGES[stage].extension}`);
    const result = optimize(stage, readFileSync(input, "utf8"), input, (name) =>
      randomRecipe(stage, seedOfFunction(name) || 0),
    );
    writeFileSync(output, result.text);
    changed[stage] = [...new Set(result.changed.map(seedOfFunction).filter(Number.isInteger))];
    return output;
  };
  const first = setup.flags.includes("-g") ? [NO_GLOBAL_MERGE, ...RESUMABLE_DEBUG] : [NO_GLOBAL_MERGE];
  const { constants, ssa, "post-ra": postRa } = STAGES;
  writeFileSync(file("programs.c"), batchSource(programs));
  copyFileSync(await frontEnd(programs, target, setup), file("constants.ll"));
  await llc(target, ...first, ...constants.resume, ...ssa.stop, throughWindlass("constants"), "-o", file("ssa.mir"));
  const resume = hasLlvmSsa ? [`-start-before=${ssa.llvmPasses[0]}`] : ssa.resume;
  await llc(target, NO_GLOBAL_MERGE, ...resume, ...postRa.stop, throughWindlass("ssa"), "-o", file("post-ra.mir"));
  await llc(
    target,
    NO_GLOBAL_MERGE,
    ...postRa.resume,
    "-filetype=obj",
    throughWindlass("post-ra"),
    "-o",
    file("programs.o"),
  );
  await link(file("programs.o"), target, false, file("programs"));
  return { output: (await emulate(file("programs"), target, MOST_SECONDS, setup.cpu)).output, changed };
}
