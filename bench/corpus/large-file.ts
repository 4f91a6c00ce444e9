// The command `windlass opt` beside `llc` on one large file of real code, from start to exit.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { TargetName } from "windlass/llvm";
import { cached, inScratchFolder } from "./cache.js";
import { Case, programsFor } from "./case.js";
import { command, mapLimited } from "./commands.js";
import { STAGES } from "./stages.js";
import { median, sum } from "./statistics.js";
import { LEVELS, llc } from "./toolchain.js";

const LEAST_BYTES = 21e6;
const ROUNDS = 3;
const WINDLASS = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** SSA MIR of over 20 MB: the programs of bench/programs at both levels, linked together as many times as it takes. */
export async function largeFile(target: TargetName): Promise<string> {
  const cases = programsFor("ssa").flatMap((source) => LEVELS.map((level) => new Case(source, target, level, "ssa")));
  const inputs = await mapLimited(cases, 1, (subject) => subject.input());
  // Linking shares declarations and metadata, so the whole is a little smaller than its parts.
  const copies = Math.ceil((1.05 * LEAST_BYTES) / sum(inputs.map((input) => statSync(input).size)));
  return cached(`large-${target}.mir`, [inputs, copies], (path) =>
    inScratchFolder(async (folder) => {
      const modules: string[] = [];
      for (const subject of cases) {
        const ir = await new Case(subject.source, target, subject.level, "constants").input();
        const internalize = ["-passes=internalize", "-internalize-public-api-list=main"];
        const { stdout } = await command(["opt-22", "-S", ...internalize, ir]);
        for (let copy = 0; copy < copies; copy++) {
          const module = join(folder, `${modules.length}.ll`);
          writeFileSync(module, stdout.replaceAll("@main(", `@main${modules.length}(`));
          modules.push(module);
        }
      }
      const linked = join(folder, "linked.bc");
      await command(["llvm-link-22", ...modules, "-o", linked]);
      await llc(target, ...STAGES.ssa.stop, linked, "-o", path);
    }),
  );
}

export interface LargeFileTime {
  readonly bytes: number;
  readonly llcMilliseconds: number;
  readonly windlassMilliseconds: number;
}

/** Medians of a few runs each, taken in turns. */
export async function measureLargeFile(target: TargetName = "x86_64"): Promise<LargeFileTime> {
  const input = await largeFile(target);
  const { llvmPasses, counterparts } = STAGES.ssa;
  return inScratchFolder(async (folder) => {
    const output = join(folder, "output.mir");
    const time = async (words: string[]): Promise<number> => {
      const start = performance.now();
      await command([...words, input, "-o", output]);
      return performance.now() - start;
    };
    const llcTimes: number[] = [];
    const windlassTimes: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      llcTimes.push(await time(["llc-22", `-run-pass=${llvmPasses.join()}`]));
      windlassTimes.push(await time([process.execPath, WINDLASS, "opt", "-p", counterparts.join()]));
    }
    const { size } = statSync(input);
    return { bytes: size, llcMilliseconds: median(llcTimes), windlassMilliseconds: median(windlassTimes) };
  });
}
