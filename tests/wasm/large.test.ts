import binaryen from "binaryen";
import { describe, expect, test } from "vitest";
import { createEngine, LimitError } from "windlass";
import { type WasmModule, wasmModule } from "windlass/wasm";
import { SHAPES } from "../../bench/jit/shapes.js";
import { BOTH, compile, instantiate, start } from "./support.js";

function nest(module: WasmModule, depth: number) {
  module.exportFunction("run", ["i32"], ["i32"], (f, limit) => {
    const total = f.variable(f.i32.const(0));
    const goesOn = () => f.i32.lt_u(total.get(), limit);
    const level = () => {
      total.set(f.i32.add(total.get(), f.i32.const(1)));
      if (--depth) f.while(goesOn, level);
    };
    f.while(goesOn, level);
    f.return(total.get());
  });
}

describe.each(BOTH)("%s", (_, options) => {
  test.each(Object.entries(SHAPES))("5,000 %s", (_, shape) => {
    expect(start((module) => shape(module, 5000), options).run(1)).toBe(5000);
  });

  test.each(["break", "return", "branch"])("a row of guards that %s needs few locals", (how) => {
    const bytes = compile((module) => {
      module.exportFunction("run", ["i32"], ["i32"], (f, start) => {
        const value = f.variable(start);
        f.loop(() => {
          for (let at = 0; at < 200; at++) {
            value.set(f.i32.mul(value.get(), f.i32.add(value.get(), f.i32.const(1))));
            const leave = how === "break" ? f.break : () => f.return(value.get());
            const isSmall = f.i32.lt_u(value.get(), f.i32.const(1000));
            if (how !== "branch") f.if(f.i32.eqz(isSmall), () => leave());
            else f.if(isSmall, () => {}, leave);
          }
        });
        f.return(value.get());
      });
    }, options);
    const read = binaryen.readBinary(bytes);
    expect(binaryen.getFunctionInfo(read.getFunctionByIndex(0)).vars.length).toBeLessThan(30);
    read.dispose();
    expect(instantiate(bytes).run(2)).toBe(1806);
  });

  test("statements nest 2,000 deep", () => {
    expect(start((module) => nest(module, 2000), options).run(2500)).toBe(2500);
  });
});

test("counters that are declared at the top of a deep nest need no phi in the loops around their own", () => {
  const engine = createEngine({ memoryLimit: 16 << 20 });
  const module = wasmModule(engine);
  module.exportFunction("run", [], ["i32"], (f) => {
    const { add, lt_u, const: k } = f.i32;
    const total = f.variable(k(0));
    const levels = Array.from({ length: 3000 }, () => ({ counter: f.variable(k(7)), head: f.block() }));
    for (const { counter, head } of levels) {
      counter.set(k(0));
      f.jump(head);
      f.begin(head);
    }
    levels.reverse().forEach(({ counter, head }, at) => {
      const after = f.block();
      total.set(add(total.get(), k(1)));
      counter.set(add(counter.get(), k(1)));
      f.branch(lt_u(counter.get(), k(at % 1000 ? 1 : 2)), head, after);
      f.begin(after);
    });
    f.return(total.get());
  });
  // The levels 0, 1,000 and 2,000 go round twice.
  expect(instantiate(module.compile({ passes: [] })).run()).toBe(8 + 4 * 1000 + 2 * 1000 + 999);
});

test("a function that optimizing would take past Wasm's limit on locals stays as it was written", () => {
  expect(start((module) => SHAPES["constants in one loop"](module, 50_010), {}).run(1)).toBe(50_010);
});

test("statements that nest deeper than JavaScript's stack allows are refused, and the engine goes on", () => {
  const tooDeep = () => start((module) => nest(module, 1e6));
  expect(tooDeep).toThrow(LimitError);
  expect(tooDeep).toThrow(/in "run": the stack has overflowed \d+ statements deep/);
  expect(start((module) => nest(module, 3)).run(7)).toBe(7);
});
