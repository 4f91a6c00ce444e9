import { BuiltFunction } from "./builder/function.js";
import type { FunctionOptions, IrFunction } from "./builder/types.js";
import { Runtime } from "../runtime/runtime.js";
import { WindlassError } from "../runtime/errors.js";
import { shape, whole } from "../runtime/shape.js";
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
const runtimes = new WeakMap<Engine, Runtime>();

/** Starts an engine. It is synchronous, in Node, browsers and workers alike. */
export function createEngine(options: EngineOptions = {}): Engine {
  checkOptions(options, "options");
  const runtime = new Runtime(options.memoryLimit ?? MOST_MEMORY);
  const engine: Engine = {
    createFunction: <Spec extends TargetSpec>(target: Target<Spec>, functionOptions?: FunctionOptions) =>
      new BuiltFunction(runtime, target, functionOptions) as unknown as IrFunction<Spec>,
    get memoryBytes(): number {
      return runtime.memory.buffer.byteLength;
    },
  };
  runtimes.set(engine, runtime);
  return engine;
}

export function runtimeOf(engine: Engine): Runtime {
  const runtime = runtimes.get(engine);
  if (!runtime) throw new WindlassError("expected an engine from createEngine()");
  return runtime;
}
