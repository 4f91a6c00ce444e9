// Generating Csmith's programs, and joining several in one file: starting LLVM costs more than compiling one of them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { command } from "../commands.js";

export interface Program {
  readonly seed: number;
  /** Its names start with `pSEED_`. */
  readonly code: string;
  /** What it prints when GCC compiles it without optimizing. */
  readonly expected: string;
}

export const INCLUDE_FLAGS = ["-I", fileURLToPath(new URL(".", import.meta.url))];

const MOST_STEPS = 200_000;
const FEWEST_LOOPS = 3;
const SHAPE = [
  ["--max-funcs", "4"],
  ["--max-block-depth", "4"],
  ["--max-expr-complexity", "6"],
  ["--max-array-dim", "2"],
  ["--max-array-len-per-dim", "6"],
  ["--max-struct-fields", "5"],
  ["--no-argc", "--concise", "--no-hash-value-printf"],
].flat();

async function generate(seed: number, folder: string): Promise<Omit<Program, "expected">> {
  const { stdout } = await command(["csmith", "--seed", String(seed), ...SHAPE], { cwd: folder });
  const code = stdout
    .replace('#include "csmith.h"', "")
    // With static globals, LLVM computes most of a program before the back end sees it.
    .replace(/^static (?=[^=(]*\bg_\d+)/gm, "")
    .replace(/^static (?=.*\bfunc_1\()/gm, "__attribute__((noinline)) $&")
    .replace(/\b(?:g_\d+|func_\d+|[SU]\d+|main|__undefined)\b/g, `p${seed}_$&`)
    .replace(/^int p\d+_main/m, "__attribute__((noinline, minsize)) $&");
  return { seed, code };
}

/** NaN for a program's `main`, which only adds up the globals. */
export const seedOfFunction = (name: string): number => Number(/^p(\d+)_func/.exec(name)?.[1]);

function joinPrograms(programs: readonly Pick<Program, "code">[], main: string): string {
  return ['#include "runtime.h"', ...programs.map(({ code }) => code), main, ""].join("\n");
}

/** A C file that runs each of the programs in turn. */
export function batchSource(programs: readonly Program[]): string {
  return joinPrograms(programs, `int main(void) {\n${programs.map(({ seed }) => `  p${seed}_main();\n`).join("")}}`);
}

/** The programs of these seeds, less those that have few loops and those that do not end soon. */
export async function usablePrograms(seeds: readonly number[], folder: string): Promise<Program[]> {
  const candidates: Omit<Program, "expected">[] = [];
  for (const seed of seeds) {
    const candidate = await generate(seed, folder);
    // Loops that fill or add up arrays count with i, j and k, and are not among these.
    const loops = candidate.code.match(/\bfor \(\w+_\d/g)?.length ?? 0;
    if (loops >= FEWEST_LOOPS) candidates.push(candidate);
  }
  const cases = candidates.map(({ seed }) => `case ${seed}: return p${seed}_main();`).join("\n");
  const main = `int atoi(const char *);\nint main(int count, char **words) { switch (atoi(words[1])) {\n${cases}\n} }`;
  const [source, reference] = [join(folder, "reference.c"), join(folder, "reference")];
  writeFileSync(source, joinPrograms(candidates, main));
  await command(["gcc", "-w", `-DMOST_STEPS=${MOST_STEPS}`, ...INCLUDE_FLAGS, source, "-o", reference]);
  const programs: Program[] = [];
  for (const candidate of candidates) {
    const { stdout } = await command([reference, String(candidate.seed)]);
    if (stdout) programs.push({ ...candidate, expected: stdout });
  }
  return programs;
}
