import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { record } from "windlass/report";
import { optimize, wasmModule } from "windlass/wasm";
import { AS_WRITTEN, compile, engine, instantiate } from "../wasm/support.js";
import { observeTrace, traceOf } from "./traces.js";

const options = { verify: true, strides: { always: true } };

test("loops with frames, strides and side exits behave as they were written", () => {
  const recording = record(engine);
  for (let seed = 1; seed <= 150; seed++) {
    const written = compile(traceOf(seed), AS_WRITTEN);
    const expected = observeTrace(written);
    expect(observeTrace(compile(traceOf(seed), { options })), `seed ${seed}`).toEqual(expected);
    const passes = seed % 2 ? undefined : (["strides", "share-exits", "cse", "dse", "promote"] as const);
    expect(observeTrace(optimize(engine, written, { passes, options })), `bytes of ${seed}`).toEqual(expected);
  }
  const changers = recording.remarks().flatMap(({ outcome, pass }) => (outcome === "changed" ? [pass] : []));
  expect([...new Set(changers)]).toEqual(expect.arrayContaining(["promote", "strides", "share-exits"]));
});

/** A loop over eight slots of a frame. Each of its exits tells `resume` its number. */
function sideExits(exitCount: number) {
  const module = wasmModule(createEngine());
  const frame = module.importMemory("env", "memory").region("frame", { inBounds: true });
  const resume = module.importFunction("env", "resume", ["i32"], []);
  module.exportFunction("run", ["i32", "i32"], [], (f, fp, stop) => {
    const { add, eq, load, store, const: k } = f.i32;
    f.loop(() => {
      for (let pc = 0; pc < exitCount; pc++) {
        const offset = 4 * (pc % 8);
        f.tag(pc);
        store(frame, fp, add(load(frame, fp, { offset }), k(1)), { offset });
        f.if(eq(stop, k(pc)), () => (f.call(resume, k(pc)), f.return()));
      }
      f.continue();
    });
  });
  return module;
}

test("exits share their write-back, so that promotion does not make the code larger", () => {
  expect(sideExits(60).compile().length).toBeLessThan(sideExits(60).compile({ passes: [] }).length * 1.1);
});

test("with onOrigins, the call of each exit keeps its own place in a stack trace", () => {
  let tagAt: (offset: number) => unknown = () => undefined;
  const bytes = sideExits(20).compile({ onOrigins: (find) => void (tagAt = find) });
  const tags: unknown[] = [];
  const resume = () => tags.push(tagAt(Number(/wasm-function\[\d+\]:(0x\w+)/.exec(new Error().stack!)![1])));
  const { run } = instantiate(bytes, { memory: new WebAssembly.Memory({ initial: 1 }), resume });
  for (const stop of [9, 12, 17]) run(0, stop);
  expect(tags).toEqual([9, 12, 17]);
});

test("a location stays in memory where more slow paths would load it again than the loop has accesses", () => {
  const promotedWith = (slowPaths: number) => {
    const own = createEngine();
    const recording = record(own);
    const module = wasmModule(own);
    const state = module.importMemory("env", "memory").region("state", { inBounds: true });
    const slow = module.importFunction("env", "slow", [], []);
    module.exportFunction("run", ["i32"], [], (f, x) => {
      const { add, and, load, store, const: k } = f.i32;
      const i = f.variable(x);
      f.while(
        () => i.get(),
        () => {
          store(state, k(0), add(load(state, k(0)), i.get()));
          for (let path = 0; path < slowPaths; path++) f.if(and(i.get(), k(256 << path)), () => f.call(slow));
          i.set(add(i.get(), k(-1)));
        },
      );
    });
    module.compile();
    return recording.remarks().some(({ kind }) => kind === "promoted");
  };
  expect([promotedWith(1), promotedWith(4)]).toEqual([true, false]);
});
