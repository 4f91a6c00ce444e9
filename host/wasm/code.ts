// One function's way from SSA form to bytes, within the limits that Wasm engines set.
import { Emitted } from "../../assembly/abi/wasm.js";
import type { Core } from "../core.js";
import { LimitError } from "../errors.js";
import type { RunOptions } from "../passes/table.js";
import { restoreFunction, saveFunction } from "../snapshot.js";
import type { Unit } from "../unit.js";
import type { WasmExports } from "./exports.js";
import { LONGEST_TABLE, MOST_FUNCTION_BYTES, MOST_LOCALS } from "./limits.js";
import type { FunctionPart, Symbolic } from "./parts.js";
import { wasmTarget } from "./target.js";

/** Passes cannot take a function with fewer instructions past a limit. */
const LARGE = 10_000;

/** Hoisting and sharing keep more values alive. A function that they would take past a limit stays as it was written. */
export function optimize(part: FunctionPart, passes: readonly string[], options: RunOptions | undefined): void {
  const unit = part.unit as Unit;
  const saved = (unit.open() as WasmExports).wasmNewestInstr() >= LARGE && saveFunction(unit.core);
  unit.run(passes, options);
  if (!saved) return;
  setIndices(unit.core, part.parts.symbols);
  if (excessOf(unit.core, emit(part))) restoreFunction(unit.core, saved);
}

/** Tells the engine the index in the module of each function, table and global. */
export function setIndices(core: Core, symbols: readonly Symbolic[]): void {
  const indices = (core.exports as WasmExports).wasmIndices(symbols.length) >> 2;
  for (let at = 0; at < symbols.length; at++) core.words[indices + at] = symbols[at].index;
}

/** The function's locals and instructions, as a view that holds until the engine is next called. */
export function codeOf(part: FunctionPart): Uint8Array {
  const { core } = part.unit as Unit;
  const record = emit(part);
  const excess = excessOf(core, record);
  if (excess) throw new LimitError(`the function "${part.name}" has ${excess}`);
  const { words } = core;
  return new Uint8Array(words.buffer, words[record + Emitted.Start], sizeOf(words, record));
}

/** Returns the index in the engine's words of an `Emitted` record. */
function emit({ unit, type }: FunctionPart): number {
  const { core } = unit as Unit;
  const engine = (unit as Unit).open() as WasmExports;
  const { encodings } = wasmTarget();
  let table = core.loaded.get(encodings);
  if (table === undefined) core.loaded.set(encodings, (table = core.store(encodings)));
  try {
    return engine.wasmEmit(type.params.length, table) >> 2;
  } finally {
    engine.endRun();
  }
}

const sizeOf = (words: Int32Array, record: number): number =>
  words[record + Emitted.End] - words[record + Emitted.Start];

const past = (count: number, most: number, what: string): string | false =>
  count > most && `${count} ${what}, and Wasm engines allow ${most}`;

function excessOf({ words }: Core, record: number): string | false {
  return (
    past(words[record + Emitted.Locals], MOST_LOCALS, "locals") ||
    past(words[record + Emitted.LongestTable], LONGEST_TABLE, "ways into one cycle of blocks") ||
    past(sizeOf(words, record), MOST_FUNCTION_BYTES, "bytes of code")
  );
}
