// `npm run bench`: measures the package in dist/, prints Markdown tables, and draws the chart of docs/performance.md.
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { Command, Option } from "commander";
import { drawChart } from "./chart.js";
import { measurePasses, SIZES } from "./passes.js";
import { formatFigure, type Row } from "./row.js";
import { FUNCTION_SIZE, measureThroughput } from "./workers.js";

const MACHINE = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`;

/** Each is loaded in its turn, so that one peer's code and garbage do not burden the measurements before it. */
const SOURCES: (() => Promise<{ rows(): Promise<Row[]> }>)[] = [
  () => import("./corpus/rows.js"),
  () => import("./constants/rows.js"),
  () => import("./jit/rows.js"),
  () => import("./memory.js"),
];

function printTable(title: string, head: string[], body: string[][]): void {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, at) => (at ? cell.padStart(widths[at]) : cell.padEnd(widths[at]))).join(" | ")} |`;
  const rule = widths.map((width, at) => (at ? ":" : "-").padStart(width, "-"));
  console.log(`\n${title}\n\n${[head, rule, ...body].map(line).join("\n")}`);
}

const PARTS = {
  passes(): void {
    printTable(
      "Nanoseconds for each instruction, analyses included, by the size of the function:",
      ["Step", ...SIZES.map((size) => `${formatFigure(size)} instructions`)],
      measurePasses().map(([step, times]) => [step, ...times.map((time) => time.toFixed(1))]),
    );
  },

  async workers(): Promise<void> {
    const rates = [await measureThroughput(1), await measureThroughput(2)];
    printTable(
      `Functions of ${FUNCTION_SIZE} instructions built, optimized and read back, with one engine in each worker:`,
      ["Workers", "Functions a second", "Ratio"],
      rates.map((rate, at) => [`${at + 1}`, formatFigure(rate), (rate / rates[0]).toFixed(2)]),
    );
  },

  async peers(chart: string): Promise<void> {
    const rows: Row[] = [];
    for (const load of SOURCES) rows.push(...(await (await load()).rows()));
    printTable(
      "Beside the peers that are installed. Lower is better:",
      ["What", "Unit", "windlass", "Peer", "Its figure", "Ratio"],
      rows.map(({ what, unit, windlass, peer }) => [
        what,
        unit,
        formatFigure(windlass),
        ...(peer ? [peer.name, formatFigure(peer.value), formatFigure(peer.value / windlass)] : ["", "", ""]),
      ]),
    );
    const compared = rows.filter((row): row is Required<Row> => row.peer !== undefined);
    if (!compared.length) return;
    writeFileSync(chart, drawChart(compared, MACHINE));
    console.log(`\nThe chart is in ${chart}.`);
  },
};

const names = Object.keys(PARTS) as (keyof typeof PARTS)[];
const { only, chart } = new Command("npm run bench --")
  .addOption(new Option("--only <parts...>", "the tables to make").choices(names).default(names))
  .option("--chart <file>", "where the chart goes", "docs/benchmark.svg")
  .parse()
  .opts<{ only: typeof names; chart: string }>();

console.log(MACHINE);
for (const name of only) await PARTS[name](chart);
