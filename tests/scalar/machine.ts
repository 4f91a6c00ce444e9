// Runs a compiled program of programs.ts, and records all that can be seen of it.
import { HEAP, PAGE, type Program } from "./programs.js";

/** n, a, b, s, h, ok, maybe, minus; then comes `size`. Where `ok` is 0, `maybe` points into another region or out of bounds. */
const ARGUMENTS = [
  [3, 5, 2, 0, HEAP, 1, 8, -32],
  [4, 7, 0, 8, HEAP + 8, 0, 256, -24],
  [0, 0, -1, 32, 65536, 0, 1 << 30, -32],
  [2, -1, 1, 16, 65536 - 12, 0, 65530, -8],
  [5, 2, 9, 4, HEAP + 16, 1, 0, -16],
];

const LOW_END = 544;
const START = Uint8Array.from({ length: LOW_END }, (_, at) => ((at * 37 + 11) % 7 ? (at * 73 + 3) & 255 : 0));
const newMemory = (shared: boolean) => new WebAssembly.Memory({ initial: 1, maximum: 2, shared });
/** One that has not grown serves again, since making one takes longer than a run. */
const memories = [false, true].map(newMemory);

function hash(words: Int32Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start >> 2; at < Math.min(end >> 2, words.length); at++)
    sum = Math.imul(sum ^ words[at], 0x9e3779b1) + (sum >>> 7);
  return sum | 0;
}

/** A line for each call of an import with effects, and for the end of each run. */
export function observe(bytes: Uint8Array<ArrayBuffer>, program: Program): string[] {
  const module = new WebAssembly.Module(bytes);
  const seen: string[] = [];
  const kind = Number(program.isShared);
  let run;
  for (let at = 0; at < program.count * ARGUMENTS.length; at++) {
    if (memories[kind].buffer.byteLength > PAGE) [memories[kind], run] = [newMemory(program.isShared), undefined];
    run ??= instantiate(module, memories[kind], program.globalsAreOne, seen);
    run(Math.floor(at / ARGUMENTS.length), ARGUMENTS[at % ARGUMENTS.length]);
  }
  return seen;
}

function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory, globalsAreOne: boolean, seen: string[]) {
  const words = () => new Int32Array(memory.buffer);
  const g0 = new WebAssembly.Global({ value: "i32", mutable: true }, 1);
  const g1 = globalsAreOne ? g0 : new WebAssembly.Global({ value: "i32", mutable: true }, 2);
  const all = (): string =>
    `${hash(words(), 0, LOW_END)} ${hash(words(), HEAP, PAGE + 512)} ${words().length} ${g0.value} ${g1.value} ${g2.value} ${long.value}`;
  const env = {
    memory,
    g0,
    g1,
    mix: (x: number) => Math.imul(x, 77) ^ 5,
    peek: (x: number) => x + hash(words(), 0, 32),
    watch: (x: number) => void seen.push(`watch ${x} ${hash(words(), 32, 64)} ${g2.value}`),
    poke(x: number) {
      seen.push(`poke ${x}`);
      for (let at = 0; at < 8; at++) words()[at] += x + at;
      g2.value += 3;
    },
    risky(x: number) {
      seen.push(`risky ${x} ${hash(words(), 256, 512)}`);
      for (let at = 64; at < 72; at++) words()[at] ^= x + 1;
      if (x % 5 === 2) throw new Error("thrown");
    },
    enlarge(x: number) {
      seen.push(`enlarge ${x}`);
      if (memory.buffer.byteLength === PAGE) memory.grow(1);
    },
    anything(x: number) {
      env.vague(x);
      if (x % 7 === 3) throw new Error("thrown");
    },
    vague(x: number) {
      seen.push(`anything ${x} ${all()}`);
      for (let at = 0; at < 16; at++) for (const start of [0, 64, HEAP >> 2]) words()[start + at] += 0x01010101;
      for (const global of [g0, g1, g2]) global.value += 1;
      long.value += 1n;
    },
  };
  const { exports } = new WebAssembly.Instance(module, { env });
  const { g2, long } = exports as Record<string, WebAssembly.Global>;
  return (index: number, list: number[]): void => {
    const bytes = new Uint8Array(memory.buffer);
    bytes.set(START);
    bytes.set(START.subarray(0, 256), HEAP);
    let outcome;
    try {
      outcome = `returns ${(exports[`run${index}`] as (...list: number[]) => number)(...list, PAGE)}`;
    } catch (error) {
      outcome = `ends with ${(error as Error).message}`;
    }
    seen.push(`${outcome}: ${all()}`);
  };
}
