// The command `windlass opt`.
import { createEngine } from "../machine/engine.js";
import { runtimeOf } from "../runtime/engine.js";
import type { MachineFunction } from "../machine/function.js";
import { looksLikeIr } from "../llvm/ir/module.js";
import { type LlvmFunction, readIr, readMir, type TargetName } from "../llvm/index.js";
import { PASSES } from "../runtime/pass-table.js";
import { Recorder } from "../report/recorder.js";
import { formatRemark } from "../report/remark.js";
import { checkOutput, checkReport } from "./destinations.js";
import { formatStats, Stopwatch } from "./figures.js";
import { readInput, STANDARD, writeOutput } from "./files.js";
import { decode, IR, MIR } from "./formats.js";
import { Progress } from "./progress.js";
import { parseFilter, parsePasses, parseSettings } from "./settings.js";

export interface OptFlags {
  readonly output?: string;
  readonly passes?: string;
  readonly target?: TargetName;
  readonly set?: readonly string[];
  readonly verify?: boolean;
  readonly stats?: boolean;
  readonly remarks?: boolean;
  readonly remarksFormat?: "text" | "json";
  readonly html?: string;
  readonly printAfter?: string;
  readonly filter?: string;
  readonly timePasses?: boolean;
}

/** Reading this many characters takes long enough to say so. */
const LONG_INPUT = 8 << 20;

export async function opt(input: string, flags: OptFlags): Promise<void> {
  const progress = new Progress(process.stderr);
  try {
    await optimize(input, flags, progress);
  } finally {
    progress.erase();
  }
}

async function optimize(input: string, flags: OptFlags, progress: Progress): Promise<void> {
  const { output = STANDARD, html, printAfter = "none" } = flags;
  const passes = flags.passes === undefined ? undefined : parsePasses(flags.passes);
  const options = { ...parseSettings(flags.set ?? []), verify: flags.verify };
  const printed: readonly string[] = printAfter === "all" ? Object.keys(PASSES) : parsePasses(printAfter);
  const filter = parseFilter(flags.filter ?? "");
  const say = (text: string): void => {
    progress.erase();
    process.stderr.write(text);
  };

  const fileName = input === STANDARD ? "<stdin>" : input;
  const { text, encoding } = decode(await readInput(input), fileName);
  const isIr = input.endsWith(".ll") || (!input.endsWith(".mir") && looksLikeIr(text));
  checkOutput(output, input, isIr ? IR : MIR);
  if (html !== undefined) checkReport(html, input, output);
  progress.show(`reading ${fileName}`, text.length > LONG_INPUT);
  const engine = createEngine();
  const stopwatch = new Stopwatch();
  const read = isIr ? readIr : readMir;
  const module = stopwatch.time("(read)", () => read(engine, text, { target: flags.target, fileName }));
  const { functions } = module;
  if (flags.filter !== undefined && !functions.some(({ name }) => filter(name)))
    say(`windlass: warning: no function's name matches "${flags.filter}"\n`);

  const runtime = runtimeOf(engine);
  const recorder = flags.remarks || html !== undefined ? new Recorder(runtime, { filter }) : undefined;
  let current: LlvmFunction;
  runtime.observer = {
    built() {},
    watches: () => false,
    stack: () => new Error(),
    beforeWasmFunction() {},
    beforeRun: (func: MachineFunction) => recorder?.beforeRun(func),
    beforePass() {
      recorder?.beforePass();
      stopwatch.start();
    },
    afterPass(pass, hasChanged) {
      stopwatch.stop(pass);
      recorder?.afterPass(pass, hasChanged);
      if (printed.includes(pass) && filter(current.name)) say(`# ${current.name} after ${pass}\n${current.print()}\n`);
    },
    afterRun: (hasFinished) => recorder?.afterRun(hasFinished),
  };
  const results = functions.map((fn, done) => {
    progress.show(`optimizing ${done + 1} of ${functions.length}: ${(current = fn).name}`);
    return fn.run(passes, options);
  });
  if (recorder && flags.remarks) {
    const format = flags.remarksFormat === "json" ? JSON.stringify : formatRemark;
    say(
      recorder
        .remarks()
        .map((remark) => `${format(remark)}\n`)
        .join(""),
    );
  }

  if (recorder && html !== undefined) {
    progress.show(`writing ${html}`);
    const { htmlReport } = await import("../report/html.js");
    const page = htmlReport(recorder, { title: `${fileName} (${module.target})` });
    progress.erase();
    writeOutput(html, page);
  }
  const optimized = stopwatch.time("(print)", () => module.print());
  progress.erase();
  writeOutput(output, Buffer.from(optimized, encoding));
  if (flags.stats) say(formatStats(results));
  if (flags.timePasses) say(stopwatch.format());
}
