// Times a kernel as written and optimized, on the same memory, and checks that both leave the same bytes.
import type { Times } from "./messages.js";

const PAGES = 16;
const LONG_ENOUGH_MS = { written: 8, optimized: 1.5 };
const TOO_LONG_MS = 50;
/** A slow machine makes do with fewer rounds, so that the next edit need not wait. */
const PATIENCE_MS = 2000;
const MOST_COUNT = 2 ** 28;
/** The first calls run before the browser's optimizing compiler has finished, so only the best one counts. */
const ROUNDS = 10;

interface Kernel {
  readonly bytes: Uint8Array;
  /** Returns its result and how long it took. */
  call(count: number): { result: unknown; time: number };
}

function load(code: Uint8Array): Kernel {
  const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
  const module = new WebAssembly.Module(code as BufferSource);
  const { run } = new WebAssembly.Instance(module, { env: { memory }, Math: Math as never }).exports;
  if (typeof run !== "function") throw new Error('To be timed, the module must export a function "run".');
  const doubles = new Float64Array(memory.buffer);
  return {
    bytes: new Uint8Array(memory.buffer),
    call(count) {
      for (let at = 0; at < doubles.length; at++) doubles[at] = 0.25 + ((at * 0.618034) % 1);
      const start = performance.now();
      const result: unknown = run(count);
      return { result, time: performance.now() - start };
    },
  };
}

export function race(written: Uint8Array, optimized: Uint8Array): Times {
  const kernels = [load(written), load(optimized)];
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
  const [expected, actual] = kernels.map((kernel) => kernel.call(count).result);
  const agree =
    String(expected) === String(actual) && kernels[0].bytes.every((byte, at) => byte === kernels[1].bytes[at]);
  return { count, written: best[0], optimized: best[1], agree };
}
