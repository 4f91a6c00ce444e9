// The lines of `npm run bench` in which LLVM is the peer.
import type { Row } from "../row.js";
import { Case, programsFor } from "./case.js";
import { mapLimited } from "./commands.js";
import { measureLargeFile } from "./large-file.js";
import { measurePassTime, warmUp } from "./pass-time.js";
import { sum } from "./statistics.js";
import { isInstalled, LEVELS } from "./toolchain.js";

/** Without LLVM there are no files to measure, and so no rows. */
export async function rows(): Promise<Row[]> {
  if (!isInstalled()) return [];
  const cases = programsFor("ssa").flatMap((source) => LEVELS.map((level) => new Case(source, "x86_64", level, "ssa")));
  for (const subject of cases) await warmUp(subject);
  const times = await mapLimited(cases, 1, (subject) => measurePassTime(subject));
  const instructions = sum(times.map((time) => time.instructions));
  const large = await measureLargeFile();
  return [
    {
      what: "licm and cse with their analyses, on real programs",
      unit: "ns an instruction",
      windlass: sum(times.map((time) => time.windlassNanoseconds)) / instructions,
      peer: { name: "LLVM 22", value: sum(times.map((time) => time.llvmNanoseconds)) / instructions },
    },
    {
      what: `windlass opt on ${Math.round(large.bytes / 1e6)} MB of MIR, start to exit`,
      unit: "ms",
      windlass: large.windlassMilliseconds,
      peer: { name: "llc-22", value: large.llcMilliseconds },
    },
  ];
}
