// Compares the policy `llvm` with LLVM's own pass: npx tsx bench/constants/agreement.ts [FILE.c|FILE.cpp|FILE.ll]...
// It counts bases and offset additions in both outputs, and lists the functions in which the numbers differ.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Case, programsFor } from "../corpus/case.js";
import { command } from "../corpus/commands.js";
import { optimize } from "../corpus/stages.js";
import { sum } from "../corpus/statistics.js";
import { LEVELS, TARGETS } from "../corpus/toolchain.js";

interface Tally {
  readonly name: string;
  readonly bases: number;
  readonly offsets: number;
}

/** Both tools give these names to what they add. */
function tally(text: string): Tally[] {
  return Array.from(text.matchAll(/^define [^@]*@("[^"]*"|[^(]*).*?^\}$/gms), ([body, name]) => ({
    name,
    bases: body.match(/^ +%const\d* = bitcast /gm)?.length ?? 0,
    offsets: body.match(/^ +%const_mat\d* = add /gm)?.length ?? 0,
  }));
}

async function inputsOf(paths: readonly string[]): Promise<string[]> {
  const files = paths.filter((path) => path.endsWith(".ll"));
  for (const source of paths.filter((path) => !path.endsWith(".ll"))) {
    for (const target of TARGETS)
      for (const level of LEVELS) files.push(await new Case(resolve(source), target, level, "constants").input());
  }
  return files;
}

const describe = (tallies: Tally[]): string =>
  `${sum(tallies.map(({ bases }) => bases))} bases, ${sum(tallies.map(({ offsets }) => offsets))} offsets`;

async function compare(files: readonly string[], useFrequency: boolean): Promise<void> {
  console.log(`\n${useFrequency ? "With" : "Without"} block frequencies:`);
  const recipe = { passes: ["const-hoist"], options: { "const-hoist": { policy: "llvm", useFrequency } } } as const;
  const opt = ["opt-22", "-S", "-passes=consthoist", `-consthoist-with-block-frequency=${useFrequency}`];
  const all = { llvm: [] as Tally[], windlass: [] as Tally[] };
  let differing = 0;
  for (const file of files) {
    const ours = tally(optimize("constants", readFileSync(file, "utf8"), file, () => recipe).text);
    tally((await command([...opt, file])).stdout).forEach((llvm, at) => {
      all.llvm.push(llvm);
      all.windlass.push(ours[at]);
      if (describe([llvm]) === describe([ours[at]])) return;
      differing++;
      console.log(`  ${file}: ${llvm.name}: LLVM ${describe([llvm])}; windlass ${describe([ours[at]])}`);
    });
  }
  console.log(`  LLVM ${describe(all.llvm)}; windlass ${describe(all.windlass)}`);
  console.log(`  ${differing} of ${all.llvm.length} functions differ`);
}

const paths = process.argv.slice(2);
const files = await inputsOf(paths.length ? paths : [...programsFor("constants"), ...programsFor("ssa")]);
await compare(files, false);
await compare(files, true);
