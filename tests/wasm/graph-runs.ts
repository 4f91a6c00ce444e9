// Runs a program of random-graphs.ts on a few inputs, as Wasm or as its JavaScript twin, and gives a line for each.
import { note, type randomProgram } from "./random-graphs.js";

const memory = new WebAssembly.Memory({ initial: 1 });
const seen = { memory: new Int32Array(memory.buffer, 0, 4), notes: [] as number[] };

function outcomeOf(run: () => number) {
  seen.memory.set([3, 1, 4, 2]);
  seen.notes.length = 0;
  let result;
  try {
    result = run();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    result = "trap";
  }
  return `${result}; memory ${seen.memory}; notes ${seen.notes}`;
}

function outcomesOf(run: (a: number, b: number) => number, seed: number): string[] {
  return [outcomeOf(() => run(0, 1)), outcomeOf(() => run(7, 2)), outcomeOf(() => run(seed, -seed - 3))];
}

export function observeGraph(bytes: Uint8Array<ArrayBuffer>, seed: number): string[] {
  const env = { memory, note: (value: number) => note(seen, value) };
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports;
  return outcomesOf(run as (a: number, b: number) => number, seed);
}

export function predictGraph(program: ReturnType<typeof randomProgram>, seed: number): string[] {
  return outcomesOf((a, b) => program.run(seen, a, b), seed);
}
