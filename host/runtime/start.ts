import { LimitError, WindlassError } from "./errors.js";

/** Runs what creates an instance of the engine, and puts the platform's refusals into words that say what to do. */
export function starting<Started>(start: () => Started): Started {
  if (typeof WebAssembly === "undefined")
    throw new WindlassError("cannot start an engine: there is no WebAssembly here");
  try {
    return start();
  } catch (cause) {
    const message = `cannot start an engine (${(cause as Error).message})`;
    if (cause instanceof RangeError) {
      const advice = "each engine reserves gigabytes of address space, so use fewer, or raise the process's limit";
      throw new LimitError(`${message}: ${advice}`, { cause });
    }
    throw new WindlassError(`${message}: if there is a content security policy, it must allow 'wasm-unsafe-eval'`, {
      cause,
    });
  }
}
