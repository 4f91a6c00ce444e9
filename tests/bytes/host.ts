// Runs a random program under V8, and writes down all that can be seen of it.
import { Random } from "../differential/random.js";
import { ENTRIES } from "./programs.js";
import type { Bytes } from "./sections.js";

const { Tag, Exception } = WebAssembly as any;
const CALLS = 12;
const FUEL = 3;
/** Programs access the start of a memory, and the end of its first page. */
const WATCHED = [0, 65520];
const WATCHED_WORDS = 8;

const newGlobal = (value: number) => new WebAssembly.Global({ value: "i32", mutable: true }, value);
const newMemory = () => new WebAssembly.Memory({ initial: 1, maximum: 3 });

function contentsOf({ buffer }: WebAssembly.Memory): string {
  return `${buffer.byteLength} ${WATCHED.map((at) => new Int32Array(buffer.slice(at, at + 4 * WATCHED_WORDS)))}`;
}

/** The seed also decides whether two imports of a kind are one thing. */
export function observe(bytes: Bytes, seed: number): string[] {
  const random = new Random(seed);
  const twice = <Part>(make: () => Part): [Part, Part] => {
    const part = make();
    return [part, random.chance(60) ? part : make()];
  };
  const [near, same] = twice(newMemory);
  const [one, other] = twice(() => newGlobal(1));
  const [first, twin] = twice(() => new Tag({ parameters: ["i32"] }));
  const fuel = newGlobal(0);
  const lines: string[] = [];
  const state = (): string => {
    const memories = [near, same, exports.own, exports.wide].filter(Boolean).map(contentsOf);
    return [one.value, other.value, exports.shown.value, exports.hidden(), exports.objects?.(), ...memories].join(" ");
  };
  const host = (value: number): void => {
    lines.push(`calls ${value} with ${state()}`);
    if (value & 1) new Int32Array(near.buffer)[value & 3]++;
    if (value & 2) exports.meddle();
    if (value & 4) one.value += ++exports.shown.value;
    if (value % 5 === 3) throw new Exception(first, [value]);
    if (value % 11 === 5) throw new Error("from the host");
  };
  const env = { host, near, same, one, other, fuel, first, twin };
  const exports: any = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports;
  const describe = (error: any): string => {
    if (error instanceof WebAssembly.RuntimeError) return "traps";
    if (!(error instanceof Exception)) return `throws ${error}`;
    const tag = [first, twin, exports.pair].find((tag) => error.is(tag));
    return `throws ${tag && error.getArg(tag, 0)}`;
  };
  for (const memory of [near, exports.own, exports.wide].filter(Boolean))
    new Int32Array(memory.buffer).set(Array.from({ length: WATCHED_WORDS }, () => random.below(300)));
  for (let call = 0; call < CALLS; call++) {
    fuel.value = FUEL;
    try {
      lines.push(`returns ${exports[`run${call % ENTRIES}`](random.below(16), random.below(16))}`);
    } catch (error) {
      lines.push(describe(error));
    }
    lines.push(`leaves ${state()}`);
  }
  return lines;
}
