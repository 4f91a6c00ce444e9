// What declarations let move, and what must stay whatever is declared.
import { expect, test } from "vitest";
import type { CalleeOptions, FunctionBuilder, Value, WasmModule } from "windlass/wasm";
import { type Exports, start } from "./support.js";

type F = FunctionBuilder<["i32"]>;
type I32 = Value<"i32">;

/** Exports run(count, x), which sums what `term` gives in each round. */
function summing(module: WasmModule, term: (f: F, x: I32) => I32) {
  module.exportFunction("run", ["i32", "i32"], ["i32"], (f, count, x) => {
    const [left, sum] = [f.variable(count), f.variable(f.i32.const(0))];
    f.while(left.get.bind(left), () => {
      const value = term(f, x);
      sum.set(f.i32.add(sum.get(), value));
      left.set(f.i32.sub(left.get(), f.i32.const(1)));
    });
    f.return(sum.get());
  });
}

const newMemory = () => new WebAssembly.Memory({ initial: 1 });

test.each<[string, (parts: Exports) => CalleeOptions["effects"], number]>([
  ["nothing", () => undefined, 5],
  ["no effects", () => "none", 1],
  ["no effects on memory", () => ({ alwaysReturns: true }), 5],
  ["that it is pure and reads what stays", ({ quiet }) => ({ pure: true, reads: [quiet] }), 1],
  ["that it is pure and reads what changes", ({ busy }) => ({ pure: true, reads: [busy] }), 5],
  ["that it is pure and reads all memory", ({ memory }) => ({ pure: true, reads: [memory] }), 5],
  ["that it is pure and reads a global that changes", ({ global }) => ({ pure: true, reads: [global] }), 5],
])("an import that declares %s", (_, effectsOf, expected) => {
  let calls = 0;
  const define = (module: WasmModule) => {
    const memory = module.importMemory("env", "memory");
    const [quiet, busy, global] = [memory.region("quiet"), memory.region("busy"), module.global("i32")];
    const probe = module.importFunction("env", "probe", [], ["i32"], {
      effects: effectsOf({ memory, quiet, busy, global }),
    });
    summing(module, (f, x) => {
      const result = f.call(probe);
      f.global.set(global, f.i32.add(f.global.get(global), x));
      f.i32.store(busy, f.global.get(global), x);
      return result;
    });
  };
  expect(start(define, undefined, { memory: newMemory(), probe: () => (calls++, 2) }).run(5, 4)).toBe(10);
  expect(calls).toBe(expected);
});

// The import breaks its promise, which shows whether the load has left the loop.
test.each<[string, (parts: Exports) => CalleeOptions["effects"], number]>([
  ["another region", ({ other }) => ({ writes: [other], alwaysReturns: true }), 0],
  ["the region", ({ inner }) => ({ writes: [inner] }), 3],
  ["a region around it", ({ outer }) => ({ writes: [outer] }), 3],
  ["all memory", ({ memory }) => ({ writes: [memory] }), 3],
])("a load in a loop with a call that writes %s", (_, effectsOf, expected) => {
  const memory = newMemory();
  const define = (module: WasmModule) => {
    const memory = module.importMemory("env", "memory");
    const [outer, other] = [memory.region("outer", { inBounds: true }), memory.region("other")];
    const inner = outer.region("inner");
    const bump = module.importFunction("env", "bump", [], [], { effects: effectsOf({ memory, outer, inner, other }) });
    summing(module, (f) => {
      const value = f.i32.load(inner, f.i32.const(0));
      f.call(bump);
      return value;
    });
  };
  expect(start(define, undefined, { memory, bump: () => new Int32Array(memory.buffer)[0]++ }).run(3)).toBe(expected);
});

test("two imported globals may be one", () => {
  const one = new WebAssembly.Global({ value: "i32", mutable: true }, 0);
  const define = (module: WasmModule) => {
    const [a, b] = ["a", "b"].map((name) => module.importGlobal("env", name, "i32"));
    summing(module, (f, x) => {
      const before = f.global.get(b);
      f.global.set(a, f.i32.add(f.global.get(a), x));
      return f.i32.add(before, f.global.get(b));
    });
  };
  expect(start(define, undefined, { a: one, b: one }).run(3, 1)).toBe(1 + 3 + 5);
});

test.each(["memory.grow", "a function of the module", "an import that writes the memory"])(
  "memory.size sees growth by %s",
  (how) => {
    const memory = newMemory();
    const define = (module: WasmModule) => {
      const writes = [module.importMemory("env", "memory")];
      const imported = module.importFunction("env", "grow", [], [], { effects: { writes, alwaysReturns: true } });
      const own = module.function("grow", [], [], (f) => void f.memory.grow(f.i32.const(1)));
      summing(module, (f) => {
        const size = f.memory.size();
        if (how === "memory.grow") f.memory.grow(f.i32.const(1));
        else f.call(how.startsWith("an import") ? imported : own);
        return size;
      });
    };
    expect(start(define, undefined, { memory, grow: () => memory.grow(1) }).run(3)).toBe(1 + 2 + 3);
  },
);

test.each(["fill", "copy"])("memory.%s sees earlier stores, and later loads see it", (how) => {
  const define = (module: WasmModule) => {
    const cells = module.memory({ initial: 1 }).region("cells", { inBounds: true });
    summing(module, (f) => {
      const k = f.i32.const;
      const next = f.i32.add(f.i32.load8_u(cells, k(4)), k(1));
      f.i32.store8(cells, k(0), next);
      if (how === "fill") f.memory.fill(cells, k(2), next, k(4));
      else f.memory.copy(cells, k(4), cells, k(0), k(1));
      f.i32.store8(cells, k(0), k(0));
      return f.i32.load8_u(cells, k(4));
    });
  };
  expect(start(define).run(3)).toBe(1 + 2 + 3);
});

test("an offset does not wrap where an addition does", () => {
  const { run, constant } = start((module) => {
    const memory = module.memory({ initial: 1 });
    module.exportFunction("run", ["i32"], ["i32"], (f, at) => {
      f.i32.store(memory, f.i32.add(at, f.i32.const(8)), f.i32.const(1));
      f.return(f.i32.load(memory, at, { offset: 8 }));
    });
    module.exportFunction("constant", [], ["i32"], (f) => f.return(f.i32.load(memory, f.i32.const(-4), { offset: 8 })));
  });
  expect(run(4)).toBe(1);
  expect(() => run(-4)).toThrow("out of bounds");
  expect(() => constant()).toThrow("out of bounds");
});

test.each(["load", "store", "vector"])("a guarded %s that is in bounds only under its guard never traps", (kind) => {
  const { run } = start((module) => {
    const ram = module.memory({ initial: 1 }).region("ram", { inBounds: true });
    module.data(Uint8Array.of(5), { offset: 65532 });
    summing(module, (f, at) => {
      const found = f.variable(f.i32.const(0));
      f.if(f.i32.le_u(at, f.i32.const(65532)), () => {
        if (kind === "vector") found.set(f.i32x4.extract_lane(f.v128.load32_splat(ram, at), 1));
        else found.set(f.i32.load(ram, at));
        if (kind === "store") f.i32.store(ram, at, f.i32.add(found.get(), f.i32.const(1)));
      });
      return found.get();
    });
  });
  expect([run(3, 65533), run(3, -1), run(0, -1), run(3, 65532)]).toEqual([0, 0, 0, kind === "store" ? 18 : 15]);
});

test("an access in bounds that does not run never traps, even in a loop of no rounds", () => {
  const { run } = start((module) => {
    const memory = module.memory({ initial: 1 });
    summing(module, (f, at) => f.i32.load(memory, at, { inBounds: true }));
  });
  expect(run(0, -1)).toBe(0);
});

test("an indirect call stays in its loop, even to a pure function", () => {
  const { run } = start((module) => {
    const table = module.table("funcref", { initial: 1 });
    const [one, two] = [1, 2].map((n) => module.function(`${n}`, [], ["i32"], (f) => f.return(f.i32.const(n))));
    module.elements([one], { table });
    const pure = module.signature([], ["i32"], { effects: "none" });
    summing(module, (f, at) => {
      const result = f.call_indirect(table, pure, at);
      f.table.set(table, at, f.ref.func(two));
      return result;
    });
  });
  expect([run(0, 9), run(3, 0)]).toEqual([0, 5]);
});

test.each([0, 1])("a store that a load reads stays, though arm %d overwrites it through another region", (arm) => {
  const { run } = start((module) => {
    const memory = module.memory({ initial: 1 });
    const regions = ["read", "other"].map((name) => memory.region(name, { inBounds: true }));
    module.exportFunction("run", ["i32", "i32", "i32"], ["i32"], (f, to, from, way) => {
      f.i32.store(regions[0], to, f.i32.const(7));
      const seen = f.i32.load(regions[0], from);
      const overwrite = (which: number) => () => f.i32.store(regions[Number(which === arm)], to, f.i32.const(which));
      f.if(way, overwrite(0), overwrite(1));
      f.return(seen);
    });
  });
  // This call takes the arm that keeps to one region, so it keeps the promise.
  expect(run(8, 8, arm)).toBe(7);
});
