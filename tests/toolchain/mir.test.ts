// What clang and llc really write: it is read whole, and the programs still work once windlass has changed them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { command } from "../../bench/corpus/commands.js";
import type { Recipe } from "../../bench/corpus/recipes.js";
import { optimize, type StageName, STAGES } from "../../bench/corpus/stages.js";
import { compileToIr, emulate, link, llc, TARGETS } from "../../bench/corpus/toolchain.js";
import { respell } from "../llvm/respell.js";

const folder = mkdtempSync(join(tmpdir(), "windlass-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** What each program's MIR must hold, or the test would not show what it claims to. */
const PROGRAMS = {
  "control.c": [/jumpTable:/, /INLINEASM /, /INLINEASM_BR /, /ir-block-address-taken/, /exposesReturnsTwice: true/],
  "data.c": [/load (acquire|monotonic)/, /volatile (dereferenceable )?load/, /thread_local/, /x float>/],
  "exceptions.cpp": [/landing-pad/, /EH_LABEL/],
};
const DEBUG_INFORMATION = [/DBG_VALUE/, /debug-location/, /fwdArgRegs/];
const FLAGS = ["-emit-call-site-info", "-save-temp-labels", "-aarch64-min-jump-table-entries=4"];
/** Once blocks have gone, llc cannot read the lists that it wrote. */
const CALL_SITES = /^callSites:\n(?: .*\n)+/gm;

const EAGER: Recipe = {
  passes: ["peel", "cse", "licm", "unswitch", "fold", "promote", "load-pre", "cse", "dse", "loop-sink", "sink", "dce"],
  options: { licm: { policy: "modern", hoistCheap: true, avoidSpeculation: false }, cse: { aggressive: true } },
};

describe.each(TARGETS)("%s", (target) => {
  const file = (name: string) => join(folder, `${target}-${name}`);
  const sourceOf = (program: string) => fileURLToPath(new URL(`programs/${program}`, import.meta.url));

  async function step(input: string, ...flags: string[]) {
    await llc(target, ...FLAGS, ...flags, input, "-o", file("step"));
    return readFileSync(file("step"), "utf8");
  }

  function expectReadWhole(text: string) {
    const { written, printed } = respell(text);
    expect(written.length).toBeGreaterThan(100);
    expect(printed).toEqual(written);
  }

  describe.each(Object.entries(PROGRAMS))("%s", (program, features) => {
    const ir = file(`${program}.ll`);
    let ssa: string;
    let expected: string;

    async function run(input: string, ...flags: string[]) {
      // After MIR, llc's own assembler no longer finds the label of an `asm goto`.
      await llc(target, ...FLAGS, ...flags, "-no-integrated-as", input, "-o", file("program.s"));
      await link(file("program.s"), target, program.endsWith(".cpp"), file("program"));
      return (await emulate(file("program"), target)).output;
    }

    function throughWindlass(stage: StageName, text: string, recipe: Recipe) {
      const result = optimize(stage, text, program, () => recipe);
      writeFileSync(file("windlass.mir"), result.text);
      return result.changed;
    }

    beforeAll(async () => {
      await compileToIr(sourceOf(program), target, "o2", ir, ["-g", "-fPIC"]);
      ssa = await step(ir, ...STAGES.ssa.stop);
      expected = await run(ir);
    });

    test("its SSA form is read whole", () => {
      for (const feature of [...features, ...DEBUG_INFORMATION]) expect(feature.test(ssa), String(feature)).toBe(true);
      expectReadWhole(ssa);
    });

    test.each([
      ["the default passes", {}],
      ["eager passes", EAGER],
    ])("it works after %s, and its debug information is sound", async (_, recipe) => {
      const changed = throughWindlass("ssa", ssa, recipe);
      if (recipe === EAGER) expect(changed).not.toEqual([]);
      const allocated = await step(file("windlass.mir"), ...STAGES.ssa.resume, ...STAGES["post-ra"].stop);
      expectReadWhole(allocated);
      throughWindlass("post-ra", allocated.replace(CALL_SITES, ""), {});
      expect(await run(file("windlass.mir"), ...STAGES["post-ra"].resume)).toBe(expected);
      const { stdout } = await command(["llvm-dwarfdump-22", "--verify", file("program")]);
      expect(stdout).toContain("No errors");
    });
  });

  test("code that is ready to emit is read whole, with its bundles and call-frame information", async () => {
    await compileToIr(sourceOf("control.c"), target, "o2", file("late.ll"), ["-g", "-fsanitize=kcfi"]);
    const late = await step(file("late.ll"), "-stop-after=livedebugvalues");
    expect(late).toMatch(/BUNDLE .*\{/);
    expect(late).toMatch(/CFI_INSTRUCTION/);
    expectReadWhole(late);
  });
});
