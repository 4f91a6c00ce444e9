import { packedEngine } from "#full-engine";
import { type EngineOptions, startEngine, type WasmEngine } from "../runtime/engine.js";
import { BuiltFunction } from "./builder/function.js";
import type { FunctionOptions, IrFunction } from "./builder/types.js";
import type { Target } from "./target/define.js";
import type { TargetSpec } from "./target/spec.js";

/** One instance of the full optimizer. It compiles Wasm, and holds any number of functions of any targets. */
export interface Engine extends WasmEngine {
  /** Starts an empty function. Call its `dispose` when you are done with it. */
  createFunction<Spec extends TargetSpec>(target: Target<Spec>, options?: FunctionOptions): IrFunction<Spec>;
}

/** Starts an engine. It is synchronous, in Node, browsers and workers alike. */
export function createEngine(options?: EngineOptions): Engine {
  return startEngine(
    packedEngine,
    options,
    (runtime, target: unknown, given?: FunctionOptions) => new BuiltFunction(runtime, target, given),
  ) as Engine;
}
