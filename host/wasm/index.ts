import { packedEngine } from "#wasm-engine";
import { type EngineOptions, runtimeOf, startEngine, type WasmEngine } from "../runtime/engine.js";
import { needsFull } from "../runtime/runtime.js";
import { Module } from "./builder/module.js";
import type { WasmModule } from "./module-types.js";

export type { EngineOptions, WasmEngine } from "../runtime/engine.js";
export { LimitError, WindlassError } from "../runtime/errors.js";
export type { AccessOptions, Block, FunctionBuilder, Loop, Value, Variable } from "./builder-types.js";
export type { Declarations } from "./declarations.js";
export type { CompileOptions, DeclaredFunction, WasmModule } from "./module-types.js";
export { optimize, type OptimizeOptions, type SkippedFunction } from "./optimize.js";
export type {
  Callee,
  CalleeOptions,
  Effects,
  Global,
  Memory,
  Region,
  Segment,
  Signature,
  Table,
  Tag,
  ValueType,
} from "./types.js";

/** Starts an engine for Wasm alone. It is synchronous, in Node, browsers and workers alike. */
export function createEngine(options?: EngineOptions): WasmEngine {
  return startEngine(packedEngine, options, () => {
    throw needsFull("createFunction");
  });
}

/** Starts an empty Wasm module, which `engine` will compile. */
export function wasmModule(engine: WasmEngine): WasmModule {
  return new Module(runtimeOf(engine)) as unknown as WasmModule;
}
