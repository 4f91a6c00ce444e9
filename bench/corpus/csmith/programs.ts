// Generating Csmith's programs, and joining several in one file: starting LLVM costs more than compiling one of them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, inScratchFolder } from "../cache.js";
import { command } from "../commands.js";

export interface Program {
  readonly seed: number;
  /** Its names start with `pSEED_`. */
  readonly code: string;
  /** What it prints when GCC compiles it without optimizing. */
  readonly expected: string;
}

export const INCLUDE_FLAGS = ["-I", fileURLToPath(new URL(".", import.meta.url))];

export const RUNTIME = readFileSync(new URL("runtime.h", import.meta.url), "utf8");

const MOST_STEPS = 200_000;
const FEWEST_LOOPS = 3;
/** The few programs above this size would take as long as all the others. */
const MOST_CHARACTERS = 20_000;
const SHAPE = [
  ["--max-funcs", "3"],
  ["--max-block-size", "3"],
  ["--max-block-depth", "4"],
  ["--max-expr-complexity", "5"],
  ["--max-array-dim", "2"],
  ["--max-array-len-per-dim", "5"],
  ["--max-struct-fields", "4"],
  ["--no-argc", "--concise", "--no-hash-value-printf"],
].flat();

async function generate(seed: number, folder: string): Promise<Omit<Program, "expected">> {
  // Csmith leaves a file in its working directory.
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

/** A C file that runs each of the programs in turn. It names them on standard error, to show which one crashed. */
export function batchSource(programs: readonly Program[]): string {
  const calls = programs.map(({ seed }) => `  fputs("p${seed}_main ", stderr);\n  p${seed}_main();\n`);
  return joinPrograms(programs, `#include <stdio.h>\nint main(void) {\n${calls.join("")}}`);
}

/** The programs of these seeds, less those that have few loops, are very long or do not end soon. */
export async function usablePrograms(seeds: readonly number[]): Promise<Program[]> {
  const inputs = [seeds, SHAPE, RUNTIME, MOST_STEPS, FEWEST_LOOPS, MOST_CHARACTERS];
  const record = await cached("csmith.json", inputs, async (path) =>
    writeFileSync(path, JSON.stringify(await inScratchFolder((folder) => select(seeds, folder)))),
  );
  return JSON.parse(readFileSync(record, "utf8")) as Program[];
}

async function select(seeds: readonly number[], folder: string): Promise<Program[]> {
  const candidates: Omit<Program, "expected">[] = [];
  for (const seed of seeds) {
    const candidate = await generate(seed, folder);
    // Loops that fill or add up arrays count with i, j and k, and are not among these.
    const loops = candidate.code.match(/\bfor \(\w+_\d/g)?.length ?? 0;
    if (loops >= FEWEST_LOOPS && candidate.code.length <= MOST_CHARACTERS) candidates.push(candidate);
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
