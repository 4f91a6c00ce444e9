// One function's way from SSA form to bytes, within the limits that Wasm engines set.
import { Emitted } from "../../assembly/abi/wasm.js";
import { LimitError } from "../runtime/errors.js";
import type { RunOptions } from "../runtime/pass-table.js";
import { restoreFunction, saveFunction } from "../machine/snapshot.js";
import type { MachineFunction } from "../machine/function.js";
import { runFunction } from "../machine/run.js";
import type { Bytes } from "./bytes.js";
import type { WasmExports } from "./exports.js";
import { LONGEST_TABLE, MOST_FUNCTION_BYTES, MOST_LOCALS } from "./limits.js";
import type { FunctionPart, Parts } from "./parts.js";
import { wasmTarget } from "./target.js";

/** Passes cannot take a function with fewer instructions past a limit. */
const LARGE = 10_000;

/** Hoisting and sharing keep more values alive. A function that they would take past a limit stays as it was written. */
export function optimize(part: FunctionPart, passes?: readonly string[], options?: RunOptions): void {
  const unit = part.unit as MachineFunction;
  const saved = (unit.open() as WasmExports).wasmNewestInstr() >= LARGE && saveFunction(unit.runtime);
  runFunction(unit, passes, options);
  if (!saved) return;
  setIndices(part.parts);
  const record = emit(part);
  if (excessOf(unit.runtime.words, record)) restoreFunction(unit.runtime, saved);
}

/** Tells the engine the index in the module of each function, table and global. */
export function setIndices({ runtime, symbols }: Parts): void {
  const indices = (runtime.exports as WasmExports).wasmIndices(symbols.length) >> 2;
  const { words } = runtime;
  for (let at = 0; at < symbols.length; at++) words[indices + at] = symbols[at].index;
}

/** Writes the function's locals and instructions, after their size. */
export function writeCode(part: FunctionPart, out: Bytes): void {
  const record = emit(part);
  const { words, bytes } = part.parts.runtime;
  const excess = excessOf(words, record);
  if (excess) throw new LimitError(`the function "${part.name}" has ${excess}`);
  out.sized(bytes, words[record + Emitted.Start], words[record + Emitted.End]);
}

/** Returns the index in the engine's words of an `Emitted` record. */
function emit({ unit, type, parts: { runtime } }: FunctionPart): number {
  const engine = (unit as MachineFunction).open() as WasmExports;
  const encodings = (runtime.wasmEncodings ||= runtime.store(wasmTarget().encodings));
  try {
    return engine.wasmEmit(type.params.length, encodings) >> 2;
  } catch (error) {
    engine.endRun(false);
    throw error;
  }
}

const past = (count: number, most: number, what: string): string => `${count} ${what}, and Wasm engines allow ${most}`;

function excessOf(words: Int32Array, record: number): string | undefined {
  const locals = words[record + Emitted.Locals];
  const ways = words[record + Emitted.LongestTable];
  const size = words[record + Emitted.End] - words[record + Emitted.Start];
  if (locals > MOST_LOCALS) return past(locals, MOST_LOCALS, "locals");
  if (ways > LONGEST_TABLE) return past(ways, LONGEST_TABLE, "ways into one cycle of blocks");
  return size > MOST_FUNCTION_BYTES ? past(size, MOST_FUNCTION_BYTES, "bytes of code") : undefined;
}
