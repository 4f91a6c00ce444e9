// `npm run bench:published`: the run time of published JITs' code after windlass and after binaryen.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { PROGRAMS } from "./programs.js";
import type { Optimizer, Round } from "./runner.js";

const OPTIMIZERS: readonly Optimizer[] = ["none", "binaryen -O3", "windlass", "declared"];
const { rounds } = parseArgs({ options: { rounds: { type: "string", default: "150" } } }).values;

async function answerOf(runner: ChildProcess): Promise<Round> {
  const [answer] = await once(runner, "message");
  return answer;
}

/** The best round of each optimizer. They take turns, so a busy moment of the machine cannot favour one. */
async function race(name: string): Promise<Round[]> {
  const runners: ChildProcess[] = [];
  for (const optimizer of OPTIMIZERS) {
    const execArgv = [...process.execArgv, "--no-liftoff"];
    runners.push(fork(new URL("runner.ts", import.meta.url), [name, optimizer], { execArgv }));
    runners[runners.length - 1].on("exit", (status) => {
      if (status) throw new Error(`"${name}" has failed after ${optimizer}`);
    });
    await answerOf(runners[runners.length - 1]);
  }
  const best: Round[] = [];
  for (let left = Number(rounds); left > 0; left--) {
    let expected: string | undefined;
    for (const [at, runner] of runners.entries()) {
      runner.send("run");
      const round = await answerOf(runner);
      if (round.digest !== (expected ??= round.digest))
        throw new Error(`"${name}" has another result after ${OPTIMIZERS[at]}`);
      if (!best[at] || round.milliseconds < best[at].milliseconds) best[at] = round;
    }
  }
  for (const runner of runners) runner.disconnect();
  return best;
}

const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);
const ratios: number[][] = [];
printRow(["Program", ...OPTIMIZERS.slice(1), "Bytes, declared"]);
printRow(["---", ...Array<string>(4).fill("---:")]);
for (const name of Object.keys(PROGRAMS)) {
  const [untouched, binaryen, windlass, declared] = await race(name);
  const times = [binaryen, windlass, declared].map(({ milliseconds }) => milliseconds / untouched.milliseconds);
  ratios.push(times);
  printRow([name, ...[...times, declared.bytes / untouched.bytes].map((ratio) => ratio.toFixed(2))]);
}
const mean = (column: number): number =>
  ratios.reduce((product, row) => product * row[column], 1) ** (1 / ratios.length);
printRow(["Geometric mean", ...[0, 1, 2].map((column) => mean(column).toFixed(2)), ""]);
