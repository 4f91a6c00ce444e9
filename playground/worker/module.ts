// A Wasm module, from a file or from the text format, through `optimize`.
import { SourceError } from "windlass/llvm";
import { optimize, type SkippedFunction } from "windlass/wasm";
import { DeclarationsFile } from "../../host/cli/declarations.js";
import { counted } from "../../host/report/figures.js";
import type { Result } from "../messages.js";
import { DECLARATIONS_NAME } from "./faults.js";
import type { Session } from "./session.js";

const TEXT_NAME = "input.wat";
const FEATURES = `exceptions threads function_references tail_call annotations code_metadata gc memory64 multi_memory
  extended_const relaxed_simd`.split(/\s+/);

/** It is loaded only when a text needs it. */
let parser: ReturnType<typeof import("wabt")> | undefined;

async function assemble(text: string): Promise<Uint8Array> {
  const wabt = await (parser ??= import("wabt").then(({ default: start }) => start()));
  const features = Object.fromEntries(FEATURES.map((feature) => [feature, true]));
  let module: ReturnType<typeof wabt.parseWat> | undefined;
  try {
    module = wabt.parseWat(TEXT_NAME, new TextEncoder().encode(text), features);
    // Its types leave out that this too takes the features.
    (module.validate as (features: object) => void).call(module, features);
    return module.toBinary({ write_debug_names: true }).buffer;
  } catch (error) {
    const [, line, column, reason] = /:(\d+):(\d+): error: (.*)/.exec((error as Error).message) ?? [];
    throw reason ? new SourceError(reason, TEXT_NAME, Number(line), Number(column)) : error;
  } finally {
    module?.destroy();
  }
}

export async function optimizeModule(session: Session): Promise<Result> {
  const { job, engine } = session;
  const input = job.bytes ?? (await assemble(job.text));
  const file = new DeclarationsFile(job.declarations.trim() ? job.declarations : "{}", DECLARATIONS_NAME);
  const { offered, passes } = session.planFor(["wasm", "ssa"]);
  const notes: string[] = [];
  const onSkip = ({ index, name, reason }: SkippedFunction): void =>
    void notes.push(`Function ${name ?? index} is copied as it is, since ${reason}.`);
  try {
    const bytes = optimize(engine, input, { ...file.declarations, passes, onSkip });
    if (session.unrecorded)
      notes.unshift(
        `To save time, the view leaves out the last ${counted(session.unrecorded, "function")}. All are optimized.`,
      );
    return { passes: offered, notes, module: { bytes, sizeBefore: input.length } };
  } catch (error) {
    throw file.placed(error);
  }
}
