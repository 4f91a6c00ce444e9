// What the emitter must do on shapes that are too large for a golden case, or that Wasm text cannot express.
import { expect, test } from "vitest";
import type { WasmModule } from "windlass/wasm";
import { wasmText } from "windlass/report";
import { AS_WRITTEN, compile, start } from "./support.js";

const upTo = (count: number) => [...Array(count).keys()];
const textOf = (define: (module: WasmModule) => void) => wasmText(compile(define, AS_WRITTEN));
const countOf = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

test("each case of a switch in a loop sets only its own variable", () => {
  const text = textOf((module) => {
    const next = module.importFunction("env", "next", [], ["i32"]);
    module.exportFunction("run", [], ["i32"], (f) => {
      const { add, const: k } = f.i32;
      const variables = upTo(100).map(() => f.variable(f.call(next)));
      const cases = variables.map((one) => () => one.set(add(one.get(), k(1))));
      f.loop(() => f.switch(f.call(next), cases, () => f.break()));
      f.return(variables.map((one) => one.get()).reduce((a, b) => add(a, b)));
    });
  });
  expect(countOf(text, /local\.(set|tee)/g)).toBe(200);
});

test("one set serves all the exits that give one value", () => {
  const text = textOf((module) => {
    const next = module.importFunction("env", "next", [], ["i32"]);
    module.exportFunction("run", [], ["i32"], (f) => {
      const [result, done] = [f.variable(f.i32.const(-1)), f.block()];
      for (const further of upTo(10).map(() => f.block())) {
        f.branch(f.call(next), done, further);
        f.begin(further);
      }
      result.set(f.call(next));
      f.jump(done);
      f.begin(done);
      f.return(result.get());
    });
  });
  expect(countOf(text, /i32\.const -1/g)).toBe(1);
});

test("the most used of many locals has an index of one byte", () => {
  const text = textOf((module) => {
    const next = module.importFunction("env", "next", [], ["i32"]);
    const put = module.importFunction("env", "put", ["i32"], []);
    module.exportFunction("run", [], [], (f) => {
      const values = upTo(300).map(() => f.call(next));
      for (const value of [...values, ...values, ...Array(20).fill(values[250])]) f.call(put, value);
    });
  });
  const last = [...text.matchAll(/local\.get \$?\D*(\d+)/g)].at(-1)!;
  expect(Number(last[1])).toBeLessThan(128);
});

test("a value keeps its local through a cycle with two entries that lies inside another", () => {
  const seen: number[] = [];
  let calls = 0;
  const define = (module: WasmModule) => {
    const next = module.importFunction("env", "next", [], ["i32"]);
    const put = module.importFunction("env", "put", ["i32"], []);
    module.exportFunction("run", ["i32"], [], (f, entry) => {
      const { add, and, lt_u, const: k } = f.i32;
      const [outerA, outerB, innerA, innerB, latch, after, done] = upTo(7).map(() => f.block());
      f.branch(entry, outerB, outerA);
      f.begin(outerA);
      f.jump(outerB);
      f.begin(outerB);
      const kept = add(entry, k(1000));
      f.branch(entry, innerB, innerA);
      f.begin(innerA);
      f.call(put, kept);
      f.jump(innerB);
      f.begin(innerB);
      f.call(put, kept);
      f.jump(latch);
      f.begin(latch);
      // After the last use in the layout, these need locals of their own.
      const counts = upTo(3).map(() => f.call(next));
      f.if(and(counts[0], k(1)), () => counts.forEach((count) => f.call(put, count)));
      f.branch(lt_u(counts[0], k(6)), innerA, after);
      f.begin(after);
      f.branch(lt_u(f.call(next), k(12)), outerA, done);
      f.begin(done);
    });
  };
  const env = { next: () => calls++, put: (value: number) => void (value > 100 && seen.push(value)) };
  start(define, AS_WRITTEN, env).run(1);
  expect(seen).toEqual(Array(6).fill(1001));
});
