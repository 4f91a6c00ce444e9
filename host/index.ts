export type {
  Block,
  BlockCode,
  EmitOptions,
  FunctionOptions,
  Input,
  Instruction,
  IrFunction,
  Memory,
  Name,
  Phi,
  Region,
  RegionOptions,
  Slot,
  Value,
} from "./builder/types.js";
export { createEngine, type Engine, type EngineOptions } from "./engine.js";
export { LimitError, WindlassError } from "./errors.js";
export type { PassName, PassOptions, RunOptions, RunResult } from "./passes/table.js";
export { defineTarget, type SpecOf, type Target } from "./target/define.js";
export type { ConstantsSpec } from "./target/immediates-spec.js";
export type { ClassSpec, OpcodeSpec, RegisterSpec, TargetSpec } from "./target/spec.js";
