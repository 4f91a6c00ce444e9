// What the engines of `windlass` and of `windlass/wasm` have in common.
import { WindlassError } from "./errors.js";
import { MOST_MEMORY, Runtime } from "./runtime.js";
import { shape, whole } from "./shape.js";
import { starting } from "./start.js";
import type { PackedEngine } from "./unpack.js";

/** The settings of `createEngine`. */
export interface EngineOptions {
  /** The most memory that the engine may take, in bytes. The default, and the highest value, is 2 GiB. */
  readonly memoryLimit?: number;
}

/** One instance of the optimizer, which can compile Wasm. */
export interface WasmEngine {
  /** How much memory the engine holds, in bytes. It never shrinks, but what is released is used again. */
  readonly memoryBytes: number;
}

const checkOptions = shape<EngineOptions>({ memoryLimit: whole(2 ** 20, MOST_MEMORY) });
const runtimes = new WeakMap<WasmEngine, Runtime>();

/** `createFunction` is given the runtime ahead of the user's arguments. */
export function startEngine<Given extends unknown[]>(
  packed: PackedEngine,
  options: EngineOptions = {},
  createFunction: (runtime: Runtime, ...given: Given) => unknown,
): WasmEngine {
  checkOptions(options, "options");
  const runtime = starting(() => new Runtime(packed, options.memoryLimit ?? MOST_MEMORY));
  const engine = {
    createFunction: (...given: Given) => createFunction(runtime, ...given),
    get memoryBytes(): number {
      return runtime.memory.buffer.byteLength;
    },
  };
  runtimes.set(engine, runtime);
  return engine;
}

export function runtimeOf(engine: WasmEngine): Runtime {
  const runtime = runtimes.get(engine);
  if (!runtime) throw new WindlassError("expected an engine from createEngine()");
  return runtime;
}
