// A Wasm module as the command's input.
import { isUtf8 } from "node:buffer";
import { SourceError, WindlassError } from "../runtime/errors.js";
import { optimize, type SkippedFunction } from "../wasm/optimize.js";
import { DeclarationsFile } from "./declarations.js";
import { isStandardOutput, nameOfInput, readInput, STANDARD } from "./files.js";
import { WASM } from "./formats.js";
import type { Input, OptFlags } from "./job.js";

/** A file that is named like Wasm and is none gets the errors of Wasm. */
export const isWasm = (bytes: Buffer, fileName: string): boolean =>
  WASM.start.test(bytes.toString("latin1", 0, 4)) || fileName.endsWith(".wasm");

export async function wasmInput(bytes: Buffer, fileName: string, flags: OptFlags): Promise<Input> {
  if (flags.target) throw new WindlassError(`--target is for LLVM's files, and ${fileName} is a Wasm module`);
  if (isStandardOutput(flags.output ?? STANDARD) && process.stdout.isTTY)
    throw new WindlassError("Wasm's bytes would garble the terminal; name a file with -o");
  const file = flags.declare === undefined ? undefined : await readDeclarations(flags.declare);
  return {
    format: WASM,
    optimize({ engine, passes, options, stopwatch, warn }) {
      const onSkip = ({ index, name, reason }: SkippedFunction): void =>
        warn(`function ${index}${name ? ` (${JSON.stringify(name)})` : ""} is copied as it is, since ${reason}`);
      const request = { ...file?.declarations, effort: flags.effort, passes, options, onSkip };
      try {
        return { bytes: stopwatch.time("(write)", () => optimize(engine, bytes, request)), target: "wasm" };
      } catch (caught) {
        const error = file?.placed(caught) ?? caught;
        const isAboutModule = error instanceof WindlassError && !(error instanceof SourceError);
        throw isAboutModule ? new WindlassError(`${fileName}: ${error.message}`) : error;
      }
    },
  };
}

async function readDeclarations(path: string): Promise<DeclarationsFile> {
  const bytes = await readInput(path);
  if (!isUtf8(bytes)) throw new WindlassError(`${nameOfInput(path)} is not UTF-8, as JSON must be`);
  return new DeclarationsFile(new TextDecoder().decode(bytes), nameOfInput(path));
}
