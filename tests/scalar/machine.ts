// Runs a compiled program of programs.ts, and records all that can be seen of it.
import { HEAP, type Program } from "./programs.js";

/** n, a, b, s, h, ok, maybe, minus. Where `ok` is 0, `maybe` points into another region or out of bounds. */
const ARGUMENTS = [
  [3, 5, 2, 0, HEAP, 1, 8, -32],
  [4, 7, 0, 8, HEAP + 8, 0, 256, -24],
  [0, 0, -1, 32, 65536, 0, 1 << 30, -32],
  [2, -1, 1, 16, 65536 - 12, 0, 65530, -8],
  [5, 2, 9, 4, HEAP + 16, 1, 0, -16],
];

const START = Uint8Array.from({ length: 512 }, (_, at) => ((at * 37 + 11) % 7 ? (at * 73 + 3) & 255 : 0));
const memories = [false, true].map((shared) => new WebAssembly.Memory({ initial: 1, maximum: 1, shared }));

function hash(words: Int32Array, start: number, end: number): number {
  let sum = 0;
  for (let at = start >> 2; at < end >> 2; at++) sum = Math.imul(sum ^ words[at], 0x9e3779b1) + (sum >>> 7);
  return sum | 0;
}

/** A line for each call of an import with effects, and for the end of each run. */
export function observe(bytes: Uint8Array<ArrayBuffer>, { isShared, globalsAreOne, count }: Program): string[] {
  const memory = memories[Number(isShared)];
  const words = new Int32Array(memory.buffer);
  const seen: string[] = [];
  const g0 = new WebAssembly.Global({ value: "i32", mutable: true }, 1);
  const g1 = globalsAreOne ? g0 : new WebAssembly.Global({ value: "i32", mutable: true }, 2);
  const all = (): string =>
    `${hash(words, 0, 512)} ${hash(words, HEAP, 65536)} ${g0.value} ${g1.value} ${g2.value} ${long.value}`;
  const env = {
    memory,
    g0,
    g1,
    mix: (x: number) => Math.imul(x, 77) ^ 5,
    peek: (x: number) => x + hash(words, 0, 32),
    watch: (x: number) => void seen.push(`watch ${x} ${hash(words, 32, 64)} ${g2.value}`),
    poke(x: number) {
      seen.push(`poke ${x}`);
      for (let at = 0; at < 8; at++) words[at] += x + at;
      g2.value += 3;
    },
    risky(x: number) {
      seen.push(`risky ${x} ${hash(words, 256, 512)}`);
      for (let at = 64; at < 72; at++) words[at] ^= x + 1;
      if (x % 5 === 2) throw new Error("thrown");
    },
    anything(x: number) {
      seen.push(`anything ${x} ${all()}`);
      for (let at = 0; at < 16; at++) for (const start of [0, 64, HEAP >> 2]) words[start + at] += 0x01010101;
      for (const global of [g0, g1, g2]) global.value += 1;
      long.value += 1n;
      if (x % 7 === 3) throw new Error("thrown");
    },
  };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env });
  const { g2, long } = exports as Record<string, WebAssembly.Global>;
  const memoryBytes = new Uint8Array(memory.buffer);
  for (let run = 0; run < count * ARGUMENTS.length; run++) {
    const list = ARGUMENTS[run % ARGUMENTS.length];
    memoryBytes.set(START);
    memoryBytes.set(START.subarray(0, 256), HEAP);
    let outcome;
    try {
      outcome = `returns ${(exports[`run${Math.floor(run / ARGUMENTS.length)}`] as (...list: number[]) => number)(...list)}`;
    } catch (error) {
      outcome = `ends with ${(error as Error).message}`;
    }
    seen.push(`${outcome}: ${all()}`);
  }
  return seen;
}
