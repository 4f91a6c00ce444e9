import { BuiltFunction } from "./builder/function.js";
import type { FunctionOptions, IrFunction } from "./builder/types.js";
import { Core } from "./core.js";
import { WindlassError } from "./errors.js";
import { shape, whole } from "./shape.js";
import type { Target } from "./target/define.js";
import type { TargetSpec } from "./target/spec.js";

/** The settings of `createEngine`. */
export interface EngineOptions {
  /** The most memory that the engine may take, in bytes. The default, and the highest value, is 2 GiB. */
  readonly memoryLimit?: number;
}

/** One instance of the optimizer. It holds any number of functions, of any targets. */
export interface Engine {
  /** Starts an empty function. Call its `dispose` when you are done with it. */
  createFunction<Spec extends TargetSpec>(target: Target<Spec>, options?: FunctionOptions): IrFunction<Spec>;
  /** How much memory the engine holds, in bytes. It never shrinks, but disposed functions' storage is used again. */
  readonly memoryBytes: number;
}

const MOST_MEMORY = 2 ** 31;
const checkOptions = shape<EngineOptions>({ memoryLimit: whole(2 ** 20, MOST_MEMORY) });
const cores = new WeakMap<Engine, Core>();

/** Starts an engine. It is synchronous, in Node, browsers and workers alike. */
export function createEngine(options: EngineOptions = {}): Engine {
  checkOptions(options, "options");
  const core = new Core(options.memoryLimit ?? MOST_MEMORY);
  const engine: Engine = {
    createFunction: <Spec extends TargetSpec>(target: Target<Spec>, functionOptions?: FunctionOptions) =>
      new BuiltFunction(core, target, functionOptions) as unknown as IrFunction<Spec>,
    get memoryBytes(): number {
      return core.memory.buffer.byteLength;
    },
  };
  cores.set(engine, core);
  return engine;
}

export function coreOf(engine: Engine): Core {
  const core = cores.get(engine);
  if (!core) throw new WindlassError("expected an engine from createEngine()");
  return core;
}
