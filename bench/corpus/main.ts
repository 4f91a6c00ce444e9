// Puts windlass in the place of LLVM's passes in the compilation of real programs. README.md has the method.
import { availableParallelism } from "node:os";
import { basename, resolve } from "node:path";
import { Command, Option } from "commander";
import type { PassName } from "windlass";
import type { TargetName } from "windlass/llvm";
import { parsePasses, parseSettings } from "../../host/cli/settings.js";
import { Case, programsFor } from "./case.js";
import { mapLimited } from "./commands.js";
import { measurePassTime, type PassTime } from "./pass-time.js";
import { type Builds, compare, nativeTimes, type Verdict } from "./quality.js";
import { everyRecipe } from "./recipes.js";
import { STAGE_NAMES, type StageName } from "./stages.js";
import { geometricMean, sum } from "./statistics.js";
import { type Level, LEVELS, TARGETS } from "./toolchain.js";

interface Flags {
  readonly stage?: StageName[];
  readonly target?: TargetName[];
  readonly level?: Level[];
  readonly passes?: readonly PassName[];
  readonly set?: string[];
  readonly everyPolicy?: boolean;
  readonly quick?: boolean;
  readonly native?: boolean;
  readonly time?: boolean;
  readonly jobs: number;
}

const QUICK: readonly (readonly [StageName, program: string, Level])[] = [
  ["constants", "mixers.c", "o2"],
  ["ssa", "numeric.c", "jit"],
  ["ssa", "compress.c", "o2"],
  ["ssa", "graph.cpp", "o2"],
  ["post-ra", "interpreter.c", "o2"],
];

function selectCases(programs: string[], flags: Flags): Case[] {
  const cases: Case[] = [];
  for (const stage of flags.stage ?? (flags.time ? (["ssa"] as const) : STAGE_NAMES)) {
    const sources = programs.length ? programs.map((path) => resolve(path)) : programsFor(stage);
    for (const target of flags.target ?? (flags.native ? (["x86_64"] as const) : TARGETS)) {
      for (const level of flags.level ?? LEVELS) {
        cases.push(...sources.map((source) => new Case(source, target, level, stage)));
      }
    }
  }
  const isQuick = ({ stage, source, level }: Case): boolean =>
    QUICK.some((entry) => entry.join() === [stage, basename(source), level].join());
  return flags.quick ? cases.filter(isQuick) : cases;
}

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(44) + cells.map((cell) => cell.padStart(14)).join(""));
}

/** Prints each case's cost over that with LLVM's passes, and geometric means for each stage, target and level. */
function printRatios(title: string, rows: [Case, Record<keyof Builds, number>][], digits = 0): void {
  console.log();
  printRow(title, "LLVM", "none/LLVM", "windlass/LLVM");
  const ratios = (group: typeof rows): string[] =>
    (["none", "windlass"] as const).map((variant) =>
      geometricMean(group.map(([, costs]) => costs[variant] / costs.llvm)).toFixed(4),
    );
  for (const row of rows) printRow(row[0].name, row[1].llvm.toFixed(digits), ...ratios([row]));
  const groupings: ((subject: Case) => string)[] = [
    ({ stage, target, level }): string => `${stage} ${target} ${level}`,
    ({ stage }): string => stage,
  ];
  for (const groupOf of groupings) {
    for (const group of new Set(rows.map(([subject]) => groupOf(subject)))) {
      printRow(`mean: ${group}`, "", ...ratios(rows.filter(([subject]) => groupOf(subject) === group)));
    }
  }
}

async function reportQuality(cases: Case[], flags: Flags): Promise<void> {
  const recipe = { passes: flags.passes, options: parseSettings(flags.set ?? []) };
  const verdicts = await mapLimited(cases, flags.jobs, (subject) => compare(subject, recipe));
  const correct = verdicts.flatMap((verdict, at) =>
    verdict.kind === "correct" ? [[cases[at], verdict.builds] as const] : [],
  );
  const costs = (key: "executed" | "codeBytes"): [Case, Record<keyof Builds, number>][] =>
    correct.map(([subject, { none, llvm, windlass }]) => [
      subject,
      { none: none[key], llvm: llvm[key], windlass: windlass[key] },
    ]);
  printRatios("Executed instructions", costs("executed"));
  printRatios("Bytes of code", costs("codeBytes"));
  if (flags.native) {
    const runnable = correct.filter(([{ target }]) => target === "x86_64");
    printRatios(
      "Native run time, in ms",
      runnable.map(([subject, builds]) => [subject, nativeTimes(builds)]),
      2,
    );
  }
  reportVerdicts(verdicts.map((verdict, at) => [cases[at].name, verdict]));
}

async function reportEveryPolicy(cases: Case[], flags: Flags): Promise<void> {
  const named: [string, Verdict][] = [];
  printRow("Geometric means, over LLVM's", "instructions", "bytes of code");
  for (const stage of new Set(cases.map((subject) => subject.stage))) {
    const own = cases.filter((subject) => subject.stage === stage);
    for (const [name, recipe] of everyRecipe(stage)) {
      const verdicts = await mapLimited(own, flags.jobs, (subject) => compare(subject, recipe));
      verdicts.forEach((verdict, at) => named.push([`${own[at].name}, ${name}`, verdict]));
      const builds = verdicts.flatMap((verdict) => (verdict.kind === "correct" ? [verdict.builds] : []));
      const means = (["executed", "codeBytes"] as const).map((cost) =>
        geometricMean(builds.map(({ windlass, llvm }) => windlass[cost] / llvm[cost])).toFixed(4),
      );
      printRow(`${stage}: ${name}`, ...means);
    }
  }
  reportVerdicts(named);
}

function reportVerdicts(named: [string, Verdict][]): void {
  const counts = { correct: 0, wrong: 0, skipped: 0 };
  console.log();
  for (const [name, verdict] of named) {
    counts[verdict.kind]++;
    if (verdict.kind !== "correct") console.log(`${name}: ${verdict.kind}: ${verdict.reason}`);
  }
  console.log(`${counts.correct} correct, ${counts.wrong} wrong, ${counts.skipped} skipped`);
  // A broken toolchain skips everything, which must not pass for success.
  if (counts.wrong || counts.skipped * 10 > named.length) process.exitCode = 1;
}

async function reportPassTime(cases: Case[], flags: Flags): Promise<void> {
  await mapLimited(cases, flags.jobs, (subject) => subject.input());
  printRow("Nanoseconds an instruction", "instructions", "LLVM", "windlass", "LLVM/windlass");
  const print = (name: string, times: PassTime[]): void => {
    const [count, llvm, windlass] = (["instructions", "llvmNanoseconds", "windlassNanoseconds"] as const).map((key) =>
      sum(times.map((time) => time[key])),
    );
    printRow(name, String(count), ...[llvm / count, windlass / count, llvm / windlass].map((cell) => cell.toFixed(1)));
  };
  const times = await mapLimited(cases, 1, (subject) => measurePassTime(subject, flags.passes));
  times.forEach((time, at) => print(cases[at].name, [time]));
  print("all", times);
}

await new Command("corpus")
  .description("Build real programs with windlass in the place of LLVM's passes, run them and compare.")
  .argument("[programs...]", "C or C++ files (default: those of bench/programs and bench/constants)")
  .addOption(new Option("--stage <names...>").choices(STAGE_NAMES))
  .addOption(new Option("--target <names...>").choices(TARGETS))
  .addOption(new Option("--level <names...>").choices(LEVELS))
  .option("-p, --passes <list>", "the passes to run, separated by commas; goes with one --stage", parsePasses)
  .option("--set <pass.option=value...>", "options of the passes, as for windlass opt")
  .addOption(
    new Option("--every-policy", "run each pass, and each with one option changed").conflicts([
      "passes",
      "set",
      "native",
      "time",
    ]),
  )
  .option("--quick", "only a few programs on each target")
  .addOption(
    new Option("--native", "also time the x86-64 programs on this machine")
      .conflicts("time")
      .hideHelp(process.arch !== "x64"),
  )
  .option("--time", "time the passes themselves, and run nothing")
  .option("-j, --jobs <count>", "how many builds run at once", Number, availableParallelism())
  .action(async (programs: string[], flags: Flags, program: Command) => {
    const cases = selectCases(programs, flags);
    if (!cases.length || !(flags.jobs >= 1)) program.error("error: these options leave nothing to do");
    await (flags.time ? reportPassTime : flags.everyPolicy ? reportEveryPolicy : reportQuality)(cases, flags);
  })
  .parseAsync();
