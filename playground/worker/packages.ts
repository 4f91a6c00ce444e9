// What a script can import: windlass as it is, except that all its work is done in the job's engine.
import * as eel from "eel-wasm";
import * as core from "windlass";
import * as llvm from "windlass/llvm";
import * as report from "windlass/report";
import * as wasm from "windlass/wasm";
import type { Session } from "./session.js";

export function packagesOf(session: Session, inWasm: Partial<typeof wasm> = {}): Record<string, object> {
  const createEngine = (): core.Engine => session.engine;
  return {
    windlass: { ...core, createEngine },
    "windlass/wasm": { ...wasm, createEngine, ...inWasm },
    "windlass/llvm": llvm,
    "windlass/report": { ...report, record: () => session },
    // The JIT of the README's example.
    "eel-wasm": eel,
  };
}

const MOST_NOTES = 100;

/** A `console` that adds its lines to `notes`. */
export function consoleFor(notes: string[]): Partial<Console> {
  const textOf = (value: unknown): string =>
    Array.isArray(value) || (ArrayBuffer.isView(value) && Symbol.iterator in value)
      ? `[${Array.from(value as Iterable<unknown>, textOf).join(", ")}]`
      : String(value);
  const log = (...values: unknown[]): void => {
    if (notes.length < MOST_NOTES) notes.push(values.map(textOf).join(" "));
  };
  return { ...console, log, info: log, warn: log, error: log };
}
