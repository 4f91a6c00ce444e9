export type {
  Block,
  BlockCode,
  Effects,
  EmitOptions,
  FunctionOptions,
  Input,
  Instruction,
  IrFunction,
  LiveRange,
  Memory,
  Name,
  Phi,
  ReadOptions,
  Region,
  RegionOptions,
  Slot,
  Value,
} from "./machine/builder/types.js";
export { liveRanges } from "./machine/builder/lower.js";
export { createEngine, type Engine } from "./machine/engine.js";
export { type EngineOptions } from "./runtime/engine.js";
export { LimitError, WindlassError } from "./runtime/errors.js";
export type { PassName, PassOptions, RunOptions, RunResult } from "./runtime/pass-table.js";
export { defineTarget, type SpecOf, type Target } from "./machine/target/define.js";
export type { ConstantsSpec } from "./machine/target/immediates-spec.js";
export type { ClassSpec, OpcodeSpec, RegisterSpec, TargetSpec } from "./machine/target/spec.js";
