// Memory that is accessed in several types and widths gives the same bytes, whichever passes keep it in registers.
import { expect, test } from "vitest";
import type { PassName } from "windlass";
import { record, wasmText } from "windlass/report";
import { createEngine, wasmModule } from "windlass/wasm";
import { AS_WRITTEN, instantiate, OPTIMIZED, start } from "../wasm/support.js";

const LOADS =
  "i32.load i64.load f32.load f64.load i32.load8_s i32.load16_u i64.load8_u i64.load16_s i64.load32_s".split(" ");
const STORES = "i32.store i64.store f32.store f64.store i32.store8 i32.store16 i64.store16 i64.store32".split(" ");
const PIPELINES: (PassName[] | undefined)[] = [
  undefined,
  ["promote"],
  ["cse", "dse"],
  ["rotate", "promote", "exit-stores"],
];
const PAGE = 65536;

const sizeOf = (name: string) => Number(/(\d+)\D*$/.exec(name)![1]) / 8;

function randomFrom(seed: number) {
  let state = seed * 7919 + 13;
  return (bound: number) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 12) % bound;
}

/** A loop over a frame of two words, with side exits and rare calls. Only bits are computed, so NaNs are kept exactly. */
const frameProgram = (seed: number) => (module: any) => {
  const below = randomFrom(seed);
  const memory = module.importMemory("env", "memory", { initial: 1 });
  const frame = memory.region("frame", { inBounds: seed % 4 > 0 });
  const spy = module.importFunction("env", "spy", [], []);
  module.exportFunction("run", ["i32", "i32", "i32"], ["i64"], (f: any, p: any, n: any, mask: any) => {
    const { i32, i64 } = f;
    const [state, i] = [f.variable(i64.const(0x0123456789abcdefn)), f.variable(i32.const(0))];
    const access = (name: string, ...value: any[]) => {
      const [type, operation] = name.split(".");
      const offset = sizeOf(name) * below(16 / sizeOf(name)) * below(2) + (below(24) ? 0 : 1);
      return below(6)
        ? f[type][operation](frame, p, ...value, { offset })
        : f[type][operation](frame, i32.add(p, i32.const(offset)), ...value);
    };
    const fromState = (type: string): any => {
      const low = i32.wrap_i64(state.get());
      if (type === "i64") return below(2) ? state.get() : i64.or(i64.extend_i32_u(low), i64.const(5n << 32n));
      return type === "i32" ? low : type === "f32" ? f.f32.reinterpret_i32(low) : f.f64.reinterpret_i64(state.get());
    };
    const toBits = (type: string, value: any): any =>
      type === "i64"
        ? value
        : type === "f64"
          ? i64.reinterpret_f64(value)
          : i64.extend_i32_u(type === "f32" ? i32.reinterpret_f32(value) : value);
    const step = (depth: number) => {
      const choice = below(depth ? 10 : 11);
      const [load, store] = [LOADS[below(LOADS.length)], STORES[below(STORES.length)]];
      const sometimes = () => i32.and(i32.shr_u(mask, i32.add(i.get(), i32.const(below(24)))), i32.const(1));
      if (choice < 4) return void access(store, fromState(store.slice(0, 3)));
      if (choice < 8)
        return state.set(i64.add(i64.rotl(state.get(), i64.const(9n)), toBits(load.slice(0, 3), access(load))));
      if (choice === 8) return f.if(sometimes(), () => (depth < 2 ? (step(depth + 1), step(depth + 1)) : undefined));
      f.if(sometimes(), () => (choice === 9 ? f.call(spy) : f.return(state.get())));
    };
    const body = () => {
      for (let left = 3 + below(8); left--;) step(0);
    };
    body();
    if (seed % 7)
      f.while(
        () => i32.lt_u(i.get(), n),
        () => (body(), i.set(i32.add(i.get(), i32.const(1)))),
      );
    body();
    f.return(state.get());
  });
};

function outcomeOf(seed: number, options: object, memory: WebAssembly.Memory): unknown[] {
  const bytes = new Uint8Array(memory.buffer);
  const log: unknown[] = [];
  let base = 0;
  const look = () => log.push(bytes.slice(base, base + 20).join());
  const { run } = start(frameProgram(seed), options, {
    memory,
    spy: () => (look(), void (bytes[base + (log.length % 16)] += 3)),
  });
  // Without `inBounds`, the frame may also straddle the end of the memory.
  for (base of seed % 4 ? [64] : [64, PAGE - 12, PAGE - 4]) {
    for (const [n, mask] of [
      [0, 0],
      [1, 0],
      [5, 0],
      [5, 0x10820],
      [4, 0x5a5a5a5a],
      [3, -1],
    ]) {
      bytes.subarray(base, base + 20).forEach((_, at, frame) => (frame[at] = 0x71 + 29 * at));
      try {
        log.push(run(base, n, mask));
      } catch (error) {
        if (!(error instanceof WebAssembly.RuntimeError)) throw error;
        log.push("trap");
      }
      look();
    }
  }
  return log;
}

test("random frames hold the same bytes at every call, trap and exit", () => {
  const memory = new WebAssembly.Memory({ initial: 1 });
  for (let seed = 1; seed <= Number(process.env.WINDLASS_FRAMES ?? 120); seed++) {
    const expected = outcomeOf(seed, AS_WRITTEN, memory);
    for (const passes of PIPELINES) {
      expect(outcomeOf(seed, { ...OPTIMIZED, passes }, memory), `seed ${seed}, ${passes ?? "default"}`).toEqual(
        expected,
      );
    }
  }
}, 120_000);

/** The kinds of remark that a pass makes about a function, and the function. */
function compiled(pass: PassName, define: (f: any, regions: any[], ...params: any[]) => void) {
  const engine = createEngine();
  const recording = record(engine);
  const module = wasmModule(engine);
  const memory = module.memory({ initial: 1 });
  const regions = ["state", "stack"].map((name) => memory.region(name, { inBounds: true }));
  module.export("memory", memory);
  module.exportFunction("run", ["i32", "i32"], [], (f, p, n) => define(f, regions, p, n));
  const bytes = module.compile(OPTIMIZED);
  const { run, memory: exported } = instantiate(bytes);
  const remarks = recording.remarks().filter((remark) => remark.pass === pass);
  return { run, buffer: exported.buffer, remarks, text: wasmText(bytes) };
}

test("a stack whose pointer is in memory is promoted where pushes and pops balance", () => {
  const { run, buffer, remarks } = compiled("promote", (f, [state, stack], _, n) => {
    const { add, and, mul, load, store, const: k } = f.i32;
    const move = (by: number) => store(state, k(0), add(load(state, k(0)), k(by)));
    const push = (value: any) => (store(stack, load(state, k(0)), value), move(4));
    const pop = () => (move(-4), load(stack, load(state, k(0))));
    const left = f.variable(n);
    f.loop(() => {
      f.if(
        and(left.get(), k(1)),
        () => push(left.get()),
        () => push(mul(left.get(), k(100))),
      );
      push(add(pop(), pop()));
      left.set(add(left.get(), k(-1)));
      f.if(f.i32.eqz(left.get()), () => f.break());
    });
  });
  const words = new Int32Array(buffer);
  words.set([20, 0, 0, 0, 1000]);
  run(0, 3);
  expect([...words.subarray(0, 6)]).toEqual([20, 0, 0, 0, 1204, 1]);
  const promoted = remarks.filter(({ kind, instruction }) => kind === "promoted" && instruction.text.includes("stack"));
  expect(promoted).toHaveLength(5);
});

test("a float that is copied as two words goes round its loop whole", () => {
  const { run, buffer, text } = compiled("promote", (f, [frame], p, n) => {
    const copy = (to: number, from: number) => {
      for (const half of [0, 4])
        f.i32.store(frame, p, f.i32.load(frame, p, { offset: from + half }), { offset: to + half });
    };
    const left = f.variable(n);
    f.loop(() => {
      copy(8, 0);
      f.f64.store(frame, p, f.f64.mul(f.f64.load(frame, p, { offset: 8 }), f.f64.const(1.5)), { offset: 8 });
      copy(0, 8);
      left.set(f.i32.add(left.get(), f.i32.const(-1)));
      f.if(f.i32.eqz(left.get()), () => f.break());
    });
  });
  new Float64Array(buffer)[1] = 2;
  run(8, 3);
  expect([...new Float64Array(buffer, 8, 2)]).toEqual([6.75, 6.75]);
  const loop = /\bloop\b[^]*?\bbr_if\b/.exec(text)![0];
  expect(loop.match(/\b[if](32|64)\.\w+/g)).toEqual(["f64.const", "f64.mul", "i32.const", "i32.add"]);
});
