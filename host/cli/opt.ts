import { createEngine } from "../engine.js";
import { readMir, type TargetName } from "../llvm/index.js";
import type { RunResult } from "../passes/table.js";
import { readInput, STANDARD, writeOutput } from "./files.js";
import { hyphenated, parsePasses, parseSettings } from "./settings.js";

export interface OptFlags {
  readonly output?: string;
  readonly passes?: string;
  readonly target?: TargetName;
  readonly set?: readonly string[];
  readonly stats?: boolean;
}

export async function opt(input: string, flags: OptFlags): Promise<void> {
  const passes = flags.passes === undefined ? undefined : parsePasses(flags.passes);
  const options = parseSettings(flags.set ?? []);
  const text = await readInput(input);
  const module = readMir(createEngine(), text, {
    target: flags.target,
    fileName: input === STANDARD ? "<stdin>" : input,
  });
  const results = module.functions.map((fn) => (passes ? fn.run(passes, options) : fn.run(undefined, options)));
  writeOutput(flags.output ?? STANDARD, module.print());
  if (flags.stats) process.stderr.write(formatStats(results));
}

function formatStats(results: Partial<RunResult>[]): string {
  const sums = new Map([
    ["functions", results.length],
    ["functions changed", results.filter(({ changed }) => changed).length],
  ]);
  for (const { changed: _, ...passes } of results) {
    for (const [pass, counters] of Object.entries(passes)) {
      for (const [counter, count] of Object.entries(counters)) {
        const name = `${pass}.${hyphenated(counter)}`;
        sums.set(name, (sums.get(name) ?? 0) + count);
      }
    }
  }
  return Array.from(sums, ([name, sum]) => `${String(sum).padStart(8)} ${name}\n`).join("");
}
