#!/usr/bin/env node
import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { SourceError, WindlassError } from "../errors.js";
import { TARGET_NAMES } from "../llvm/targets/names.js";
import { opt } from "./opt.js";
import { describePasses } from "./settings.js";

const program = new Command("windlass").description(manifest.description).version(manifest.version);

program
  .command("opt")
  .description("optimize a file of LLVM 22 MIR or IR text")
  .version(manifest.version)
  .argument("<input>", "a .mir or .ll file, or - for standard input")
  .option("-o, --output <file>", "where the result goes (default: standard output)")
  .option(
    "-p, --passes <list>",
    'the passes to run, with commas between, or "none" (default: the best pipeline for the input)',
  )
  .addOption(new Option("--target <name>", "the target (default: that of the file's triple)").choices(TARGET_NAMES))
  .option(
    "--set <pass.option=value>",
    "set an option of a pass; may be repeated",
    (setting: string, all: string[] = []) => [...all, setting],
  )
  .option("--stats", "print what each pass did to standard error")
  .addHelpText("after", describePasses)
  .action(opt);

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`windlass: error: cannot write the output: ${error.message}\n`);
  process.exitCode = 1;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof WindlassError)) throw error;
  process.stderr.write(`${error instanceof SourceError ? "" : "windlass: error: "}${error.message}\n`);
  process.exitCode = 1;
}
