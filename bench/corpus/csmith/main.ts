// The Csmith campaign: random C programs through the three targets and the three stages. ../README.md has the method.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { mapLimited } from "../commands.js";
import { STAGE_NAMES, type StageName } from "../stages.js";
import { TARGETS } from "../toolchain.js";
import { BATCH_SIZE, testBatch, type Trial } from "./batch.js";

interface Flags {
  readonly from: number;
  readonly to: number;
  readonly stage?: StageName[];
  readonly log?: string;
  readonly jobs: number;
}

interface LogLine {
  readonly batch: number;
  readonly trials: Trial[];
}

function multipleOf(step: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) % step) throw new InvalidArgumentError(`Give a multiple of ${step}.`);
    return Number(text);
  };
}

function readLog(path: string | undefined): Map<number, Trial[]> {
  const lines = path && existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line) as LogLine).map(({ batch, trials }) => [batch, trials]));
}

function printTotals(trials: Trial[], stages: readonly StageName[]): void {
  for (const { seed, target, verdict, reason } of trials) {
    if (reason) console.log(`seed ${seed}, ${target}: ${verdict}: ${reason}`);
  }
  const count = (some: Trial[], wanted: Trial["verdict"]): number =>
    some.filter(({ verdict }) => verdict === wanted).length;
  for (const target of TARGETS) {
    const own = trials.filter((trial) => trial.target === target);
    const changes = stages.map((stage) => `${stage} ${own.filter((trial) => trial.changedBy.includes(stage)).length}`);
    const verdicts = (["correct", "wrong", "skipped"] as const).map((verdict) => `${count(own, verdict)} ${verdict}`);
    console.log(`${target}: ${verdicts.join(", ")}; programs changed by ${changes.join(", ")}`);
  }
  console.log(`${new Set(trials.map(({ seed }) => seed)).size} programs`);
  if (count(trials, "wrong") || count(trials, "skipped") * 10 >= trials.length) process.exitCode = 1;
}

async function campaign({ from, to, stage, log, jobs }: Flags): Promise<void> {
  const stages = STAGE_NAMES.filter((name) => !stage || stage.includes(name));
  const logged = readLog(log);
  const batches = Array.from({ length: (to - from) / BATCH_SIZE }, (_, at) => from / BATCH_SIZE + at);
  const results = await mapLimited(batches, jobs, async (batch) => {
    const known = logged.get(batch);
    if (known?.every(({ verdict }) => verdict !== "wrong")) return known;
    const trials = await testBatch(batch, stages);
    if (log) appendFileSync(log, `${JSON.stringify({ batch, trials } satisfies LogLine)}\n`);
    console.error(`seeds ${batch * BATCH_SIZE} to ${(batch + 1) * BATCH_SIZE - 1} are done`);
    return trials;
  });
  printTotals(results.flat(), stages);
}

await new Command("csmith")
  .description("Compile random C programs with windlass at every stage, and check what they print.")
  .option("--from <seed>", "the first seed", multipleOf(BATCH_SIZE), 0)
  .option("--to <seed>", "the seed after the last", multipleOf(BATCH_SIZE), 2100)
  .addOption(new Option("--stage <names...>", "run windlass at these stages only").choices(STAGE_NAMES))
  .option("--log <file>", "record each batch here, and leave out those that are recorded without a fault")
  .option("-j, --jobs <count>", "how many batches run at once", multipleOf(1), availableParallelism())
  .action(campaign)
  .parseAsync();
