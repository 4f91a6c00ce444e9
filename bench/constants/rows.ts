// The lines of `npm run bench` that set const-hoist beside LLVM's pass.
import { writeFileSync } from "node:fs";
import { cached } from "../corpus/cache.js";
import { Case, programsFor } from "../corpus/case.js";
import { mapLimited } from "../corpus/commands.js";
import { measurePassTime, warmUp } from "../corpus/pass-time.js";
import { sum } from "../corpus/statistics.js";
import { isInstalled } from "../corpus/toolchain.js";
import type { Row } from "../row.js";
import { distinctConstants } from "./shapes.js";

class DistinctConstants extends Case {
  constructor(private readonly count: number) {
    super("distinct", "aarch64", "o2", "constants");
  }

  override input(): Promise<string> {
    const text = distinctConstants(this.count);
    return cached("distinct.ll", text, async (path) => writeFileSync(path, text));
  }
}

async function row(what: string, cases: readonly Case[]): Promise<Row> {
  for (const subject of cases) await warmUp(subject);
  const times = await mapLimited(cases, 1, (subject) => measurePassTime(subject));
  const instructions = sum(times.map((time) => time.instructions));
  return {
    what: `const-hoist with its analyses, on ${what}`,
    unit: "ns an instruction",
    windlass: sum(times.map((time) => time.windlassNanoseconds)) / instructions,
    peer: { name: "LLVM 22", value: sum(times.map((time) => time.llvmNanoseconds)) / instructions },
  };
}

/** Without LLVM there are no files to measure, and so no rows. */
export async function rows(): Promise<Row[]> {
  if (!isInstalled()) return [];
  const casesOf = (sources: string[]): Case[] =>
    sources.map((source) => new Case(source, "aarch64", "o2", "constants"));
  return [
    await row("ordinary programs", casesOf(programsFor("ssa"))),
    await row("programs full of constants", casesOf(programsFor("constants"))),
    await row("10,000 distinct constants", [new DistinctConstants(10_000)]),
    await row("100,000 distinct constants", [new DistinctConstants(100_000)]),
  ];
}
