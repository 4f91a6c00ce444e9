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

async function* inputs(paths: readonly string[]): AsyncGenerator<string> {
  for (const path of paths) {
    if (path.endsWith(".ll")) yield path;
    else {
      for (const target of TARGETS)
        for (const level of LEVELS) yield await new Case(resolve(path), target, level, "constants").input();
    }
  }
}

const describe = (tallies: Tally[]): string =>
  `${sum(tallies.map(({ bases }) => bases))} bases, ${sum(tallies.map(({ offsets }) => offsets))} offsets`;

const paths = process.argv.slice(2);
const all = { llvm: [] as Tally[], windlass: [] as Tally[] };
let differing = 0;
for await (const input of inputs(paths.length ? paths : [...programsFor("constants"), ...programsFor("ssa")])) {
  const recipe = { passes: ["const-hoist"], options: { "const-hoist": { policy: "llvm" } } } as const;
  const ours = tally(optimize("constants", readFileSync(input, "utf8"), input, recipe).text);
  const theirs = tally((await command(["opt-22", "-S", "-passes=consthoist", input])).stdout);
  theirs.forEach((llvm, at) => {
    all.llvm.push(llvm);
    all.windlass.push(ours[at]);
    if (describe([llvm]) === describe([ours[at]])) return;
    differing++;
    console.log(`${input}: ${llvm.name}: LLVM ${describe([llvm])}; windlass ${describe([ours[at]])}`);
  });
}
console.log(`LLVM:     ${describe(all.llvm)}\nwindlass: ${describe(all.windlass)}`);
console.log(`${differing} of ${all.llvm.length} functions differ`);
