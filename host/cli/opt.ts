// The command `windlass opt`.
import { createEngine } from "../machine/engine.js";
import { Recorder } from "../report/recorder.js";
import { formatRemark, type Remark } from "../report/remark.js";
import { runtimeOf } from "../runtime/engine.js";
import { PASSES } from "../runtime/pass-table.js";
import { checkDeclarations, checkOutput, checkReport } from "./destinations.js";
import { Statistics, Stopwatch } from "./figures.js";
import { nameOfInput, readInput, STANDARD, writeOutput } from "./files.js";
import type { Input, OptFlags } from "./job.js";
import { llvmInput } from "./llvm.js";
import { Progress } from "./progress.js";
import { parseFilter, parsePasses, parseSettings } from "./settings.js";
import { isWasm, wasmInput } from "./wasm.js";
import { Watcher } from "./watcher.js";

/** Reading this many bytes takes long enough to say so. */
const LONG_INPUT = 8 << 20;

export async function opt(path: string, flags: OptFlags): Promise<void> {
  const progress = new Progress(process.stderr);
  try {
    await optimizeFile(path, flags, progress);
  } finally {
    progress.erase();
  }
}

async function optimizeFile(path: string, flags: OptFlags, progress: Progress): Promise<void> {
  const { output = STANDARD, html, printAfter = "none" } = flags;
  const passes = flags.passes === undefined ? undefined : parsePasses(flags.passes);
  const options = { ...parseSettings(flags.set ?? []), verify: flags.verify };
  const printed = printAfter === "all" ? Object.keys(PASSES) : parsePasses(printAfter);
  const filter = parseFilter(flags.filter ?? "");
  const fileName = nameOfInput(path);
  const input = await openInput(path, flags, progress);

  const engine = createEngine();
  const runtime = runtimeOf(engine);
  const recorder = flags.remarks || html !== undefined ? new Recorder(runtime, { filter }) : undefined;
  const [statistics, stopwatch] = [new Statistics(), new Stopwatch()];
  const watcher = new Watcher(runtime, { recorder, statistics, stopwatch, progress, filter, printed });
  runtime.observer = watcher;
  const warn = (message: string): void => progress.say(`windlass: warning: ${message}\n`);
  const announce = watcher.announce.bind(watcher);
  const { bytes, target } = input.optimize({ engine, passes, options, stopwatch, announce, warn });
  if (flags.filter !== undefined && !watcher.hasMatched) warn(`no function's name matches "${flags.filter}"`);

  if (recorder && flags.remarks) {
    const asText = (remark: Remark): string => formatRemark(remark).replace(/^(?=offset )/, () => `${fileName}: `);
    const format = flags.remarksFormat === "json" ? JSON.stringify : asText;
    const lines = recorder.remarks().map((remark) => `${format(remark)}\n`);
    progress.say(lines.join(""));
  }
  if (recorder && html !== undefined) {
    progress.show(`writing ${html}`);
    const { htmlReport } = await import("../report/html.js");
    const page = htmlReport(recorder, { title: `${fileName} (${target})` });
    progress.erase();
    writeOutput(html, page);
  }
  progress.erase();
  writeOutput(output, bytes);
  if (flags.stats) progress.say(statistics.format());
  if (flags.timePasses) progress.say(stopwatch.format());
}

/** Reads the input, and makes sure before any work is done that the results may be written. */
async function openInput(path: string, flags: OptFlags, progress: Progress): Promise<Input> {
  const { output = STANDARD, html, declare } = flags;
  const fileName = nameOfInput(path);
  if (declare !== undefined) checkDeclarations(declare, path, [output, html]);
  const bytes = await readInput(path);
  const input = isWasm(bytes, fileName) ? await wasmInput(bytes, fileName, flags) : llvmInput(bytes, fileName, flags);
  checkOutput(output, path, input.format);
  if (html !== undefined) checkReport(html, path, output);
  progress.show(`reading ${fileName}`, bytes.length > LONG_INPUT);
  return input;
}
