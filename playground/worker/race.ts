// Times a kernel as written and optimized, from the same start, and checks that both give and leave the same.
import type { Times } from "../messages.js";

const PAGES = 16;
const LONG_ENOUGH_MS = { written: 8, optimized: 1.5 };
const TOO_LONG_MS = 50;
/** A slow machine makes do with fewer rounds, so that the next edit need not wait. */
const PATIENCE_MS = 2000;
const MOST_COUNT = 2 ** 28;
/** The first calls run before the browser's optimizing compiler has finished, so only the best one counts. */
const ROUNDS = 10;

/** Gives the error to throw for a trap. */
type Explain = (trap: Error, isAsWritten: boolean) => Error;

interface Kernel {
  /** The contents of its memories, and the values of its exported globals. */
  state(): unknown[];
  /** Returns its result and how long it took. */
  call(count: number): { result: unknown; time: number };
}

function load(code: Uint8Array, explain: (trap: Error) => Error): Kernel {
  const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
  const module = new WebAssembly.Module(code as BufferSource);
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, Math: Math as never });
  const { run } = exports;
  if (typeof run !== "function") throw new Error('To be timed, the module must export a function "run".');
  const doubles = new Float64Array(memory.buffer);
  const contentsOf = (part: unknown): unknown =>
    part instanceof WebAssembly.Memory
      ? new Int32Array(part.buffer)
      : part instanceof WebAssembly.Global && numberIn(part);
  return {
    state: () => [memory, ...Object.values(exports)].map(contentsOf),
    call(count) {
      for (let at = 0; at < doubles.length; at++) doubles[at] = 0.25 + ((at * 0.618034) % 1);
      const start = performance.now();
      try {
        const result: unknown = run(count);
        return { result, time: performance.now() - start };
      } catch (error) {
        throw error instanceof WebAssembly.RuntimeError ? explain(error) : error;
      }
    },
  };
}

/** JavaScript cannot read a vector, and references differ from one instance to the next. */
function numberIn(global: WebAssembly.Global): unknown {
  try {
    return ["number", "bigint"].includes(typeof global.value) && global.value;
  } catch {
    return undefined;
  }
}

function areSame(one: unknown, other: unknown): boolean {
  if (!Array.isArray(one) && !(one instanceof Int32Array)) return Object.is(one, other);
  const [left, right] = [one, other] as unknown[][];
  return left.length === right.length && left.every((item, at) => areSame(item, right[at]));
}

export function race(written: Uint8Array, optimized: Uint8Array, explain: Explain): Times {
  const kernels = [written, optimized].map((code) => load(code, (trap) => explain(trap, code === written)));
  const deadline = performance.now() + PATIENCE_MS;
  const bestOf = (rounds: number, count: number): number[] => {
    let best = [Infinity, Infinity];
    do best = kernels.map((kernel, which) => Math.min(best[which], kernel.call(count).time));
    while (--rounds && performance.now() < deadline);
    return best;
  };
  let count = 500;
  let best: number[];
  const isShort = ([slow, quick]: number[]): boolean =>
    count < MOST_COUNT && (slow < LONG_ENOUGH_MS.written || (quick < LONG_ENOUGH_MS.optimized && slow < TOO_LONG_MS));
  do {
    count *= 2;
    best = bestOf(1, count);
    // One slow call may only mean that the machine was busy.
    if (!isShort(best)) best = bestOf(ROUNDS, count);
  } while (isShort(best) && performance.now() < deadline);
  const [expected, actual] = kernels.map((kernel) => [kernel.call(count).result, kernel.state()]);
  return { count, written: best[0], optimized: best[1], agree: areSame(expected, actual) };
}
