// Decides, before any work is done, whether the files that the command would write may be written. A flag whose file
// name was forgotten takes the next word for it, which is likely to be a source file or another flag.
import * as fs from "node:fs";
import { extname } from "node:path";
import { InvalidArgumentError } from "commander";
import { WindlassError } from "../runtime/errors.js";
import { behindLinks, isOpenStream, isStandardOutput, refusal, STANDARD } from "./files.js";
import { type Format, REPORT } from "./formats.js";

/** These say nothing of what a file holds, and are what scripts call their results. */
const SCRATCH_EXTENSIONS = ["", ".out", ".tmp", ".opt"];
/** Enough for the comments at the top of a file. */
const BYTES_LOOKED_AT = 1 << 16;
const [STDIN, STDOUT] = [0, 1];

/** Reads the value of a flag that takes the name of a file. */
export function parseFileName(word: string): string {
  if (!word) throw new InvalidArgumentError("The name of the file is empty.");
  if (word === STANDARD || !word.startsWith("-")) return word;
  throw new InvalidArgumentError(`The name of the file is missing. For a file of this name, write ./${word}`);
}

/** The result may replace the input, an earlier result, or a scratch file. */
export function checkOutput(output: string, input: string, format: Format): void {
  if (fileWrittenAt(output) !== fileReadAt(input)) checkReplaceable(output, "-o", format, SCRATCH_EXTENSIONS);
}

/** The report may replace only a page. */
export function checkReport(report: string, input: string, output: string): void {
  if (isStandardOutput(report) && isStandardOutput(output))
    throw new WindlassError("the report and the result cannot both go to standard output; name a file with -o");
  const file = fileWrittenAt(report);
  if (!file) return;
  if (file === fileReadAt(input))
    throw new WindlassError(`the report would overwrite the input, ${input === STANDARD ? report : input}`);
  if (file === fileWrittenAt(output)) throw new WindlassError(`the result would overwrite the report, ${report}`);
  checkReplaceable(report, "--html", REPORT, []);
}

/** Nothing may replace the declarations. */
export function checkDeclarations(path: string, input: string, outputs: readonly (string | undefined)[]): void {
  if (path === STANDARD && input === STANDARD)
    throw new WindlassError("the module and the declarations cannot both come from standard input");
  const file = fileReadAt(path);
  const clash = file && outputs.find((output) => output !== undefined && fileWrittenAt(output) === file);
  if (clash) throw new WindlassError(`writing ${clash} would overwrite the declarations`);
}

function checkReplaceable(path: string, flag: string, format: Format, otherExtensions: readonly string[]): void {
  if (isOpenStream(path)) return;
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (!old?.isFile() || !old.size) return;
    const extension = extname(behindLinks(path)).toLowerCase();
    if ([...format.extensions, ...otherExtensions].includes(extension) || format.start.test(startOf(path))) return;
  } catch (error) {
    throw refusal(`write ${path}`, error);
  }
  throw new WindlassError(
    `${flag} would overwrite ${path}, which is not ${format.name}; name another file, or remove that one first`,
  );
}

function startOf(path: string): string {
  const bytes = Buffer.alloc(BYTES_LOOKED_AT);
  const descriptor = fs.openSync(path, "r");
  try {
    return bytes.toString("latin1", 0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}

// These give the same string for all the names of one regular file, and nothing for a pipe or a device.

function identify(stats: fs.BigIntStats): string | undefined {
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

function fileReadAt(path: string): string | undefined {
  try {
    return identify(path === STANDARD ? fs.fstatSync(STDIN, { bigint: true }) : fs.statSync(path, { bigint: true }));
  } catch (error) {
    throw refusal(`read ${path}`, error);
  }
}

function fileWrittenAt(path: string): string | undefined {
  try {
    if (isStandardOutput(path)) return identify(fs.fstatSync(STDOUT, { bigint: true }));
    const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? identify(stats) : behindLinks(path);
  } catch (error) {
    throw refusal(`write ${path}`, error);
  }
}
