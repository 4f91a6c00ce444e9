// The programs of bench/stress, each of which goes wrong if a pass trusts some fact too far. They are built for every
// processor, and pass through windlass before stack colouring, at the usual place, and after register allocation.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { command } from "../../bench/corpus/commands.js";
import { canRun, processorsOf } from "../../bench/corpus/processors.js";
import type { Recipe } from "../../bench/corpus/recipes.js";
import { optimize, type StageName, STAGES } from "../../bench/corpus/stages.js";
import { compileToIr, emulate, LEVELS, link, llc, TARGETS } from "../../bench/corpus/toolchain.js";

const programs = fileURLToPath(new URL("../../bench/stress/", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "windlass-"));
afterAll(() => rmSync(folder, { recursive: true }));

const names = readdirSync(programs).map((file) => file.replace(".c", ""));
/** Starting LLVM costs more than compiling one of them, so they share a file. */
const ALL = [
  ...names.map(
    (name) => `#define main __attribute__((noinline)) ${name}_main\n#include "${programs}${name}.c"\n#undef main`,
  ),
  `int main(void) { ${names.map((name) => `${name}_main();`).join(" ")} }\n`,
].join("\n");

const EAGER: Recipe = {
  passes: ["licm", "sink", "promote", "unroll", "combine", "cse", "load-pre", "dse", "loop-sink", "sink", "dce"],
  options: { licm: { policy: "modern", hoistCheap: true, avoidSpeculation: false }, cse: { aggressive: true } },
};

/** LLVM's own passes move a reserved register's writes, so they give no reference, and do not run. */
const WITHOUT_LLVM = ["-disable-machine-licm", "-disable-postra-machine-licm", "-disable-machine-cse"];
const source = join(folder, "all.c");
let expected: string;

beforeAll(async () => {
  writeFileSync(source, ALL);
  await command(["gcc", "-w", source, "-o", join(folder, "reference")]);
  expected = (await command([join(folder, "reference")])).stdout;
});

describe.each(TARGETS)("%s", (target) => {
  const file = (name: string) => join(folder, `${target}-${name}`);

  async function step(stage: StageName, recipe: Recipe, ...flags: string[]) {
    await llc(target, ...flags, "-o", file("stopped.mir"));
    writeFileSync(
      file("next.mir"),
      optimize(stage, readFileSync(file("stopped.mir"), "utf8"), stage, () => recipe).text,
    );
  }

  describe.each(processorsOf(target))("$flags", (processor) => {
    async function check(...flags: string[]) {
      await llc(target, ...flags, "-filetype=obj", "-o", file("all.o"));
      await link(file("all.o"), target, false, file("all"));
      if (canRun(processor)) expect((await emulate(file("all"), target, 10, processor.cpu)).output).toBe(expected);
    }

    test.each(LEVELS)("at the level %s they print what they do under GCC", async (level) => {
      const { ssa, "post-ra": allocated } = STAGES;
      const [ir, next] = [file("all.ll"), file("next.mir")];
      await compileToIr(source, target, level, ir, processor.flags);
      await step("ssa", {}, ir, ...ssa.stop);
      await step("post-ra", {}, next, ...ssa.resume, ...allocated.stop);
      await check(next, ...allocated.resume);
      await step("ssa", EAGER, ir, "-save-temp-labels", "-stop-after=finalize-isel");
      await check(next, "-start-after=finalize-isel", ...WITHOUT_LLVM);
    });
  });
});
