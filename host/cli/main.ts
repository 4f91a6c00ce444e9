#!/usr/bin/env node
import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { SourceError, WindlassError } from "../runtime/errors.js";
import { TARGET_NAMES } from "../llvm/targets/names.js";
import { parseFileName } from "./destinations.js";
import { opt } from "./opt.js";
import { describePasses } from "./settings.js";

const program = new Command("windlass")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("To optimize a file: windlass opt <input> -o <output>");

program
  .command("opt")
  .description("optimize a Wasm module, or a file of LLVM 22 MIR or IR text")
  .version(manifest.version)
  .showHelpAfterError(false)
  .argument("<input>", "a .wasm, .mir or .ll file, or - for standard input")
  .option("-o, --output <file>", "where the result goes (default: standard output)", parseFileName)
  .option(
    "-p, --passes <list>",
    'the passes to run, with commas between, or "none" (default: the best pipeline for the input)',
  )
  .option("--declare <file>", "for Wasm: a JSON file with the options imports, cells and inBounds", parseFileName)
  .addOption(
    new Option("--effort <level>", 'for Wasm: "quick" leaves out the passes that take longest (default: full)')
      .choices(["quick", "full"])
      .conflicts("passes"),
  )
  .addOption(
    new Option("--target <name>", "for LLVM: the target (default: that of the file's triple)").choices(TARGET_NAMES),
  )
  .option(
    "--set <pass.option=value>",
    "set an option of a pass; may be repeated",
    (setting: string, all: string[] = []) => [...all, setting],
  )
  .option("--verify", "check each function before the first pass and after every pass")
  .optionsGroup("Seeing what the passes did (text goes to standard error):")
  .option("--stats", "print each pass's counters")
  .option("--remarks", "print what became of each instruction, or why nothing did")
  .addOption(
    new Option("--remarks-format <format>", "print remarks as lines of text, or as one JSON object a line")
      .choices(["text", "json"])
      .implies({ remarks: true }),
  )
  .option("--html <file>", "write a report: before and after, remarks, loops and control flow", parseFileName)
  .option("--print-after <list>", 'print each function after these passes, or "all"')
  .option("--filter <regexp>", "limit the remarks, the report and --print-after to functions whose names match")
  .option("--time-passes", "print how long each pass took")
  .addHelpText("after", describePasses)
  .action(opt);

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`windlass: error: cannot write the output: ${error.message}\n`);
  process.exitCode = 1;
});

process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof WindlassError)) throw error;
  process.stderr.write(`${error instanceof SourceError ? "" : "windlass: error: "}${error.message}\n`);
  process.exitCode = 1;
}
