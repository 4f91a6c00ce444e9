import { runtimeOf, type Engine } from "../machine/engine.js";
import { Module } from "./module.js";
import type { WasmModule } from "./module-types.js";

export type { AccessOptions, Block, FunctionBuilder, Loop, Value, Variable } from "./builder-types.js";
export type { CompileOptions, DeclaredFunction, WasmModule } from "./module-types.js";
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
  ValueType,
} from "./types.js";

/** Starts an empty Wasm module, whose functions live in `engine` until it is compiled or disposed. */
export function wasmModule(engine: Engine): WasmModule {
  return new Module(runtimeOf(engine)) as unknown as WasmModule;
}
