// What the builder's user leaves unsaid promises nothing, and what no engine would accept is refused.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { createEngine as createFullEngine } from "windlass";
import { createEngine, LimitError, optimize, type WasmModule, wasmModule, WindlassError } from "windlass/wasm";
import { PIPELINES } from "../../host/wasm/pipeline.js";
import { compile, engine, instantiate, OPTIMIZED, start } from "./support.js";

const NOT_INLINED = { ...OPTIMIZED, passes: PIPELINES.full.filter((pass) => pass !== "inline") };
const nothing = () => {};

describe("a list that effects leave out stands for anything", () => {
  /** Stores 1, calls the import, and gives what the cell then holds. Afterwards it stores 2. */
  function around(effects: object, probe: (cells: Int32Array) => void) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const define = (module: WasmModule) => {
      const cells = module.importMemory("env", "memory", { initial: 1 }).region("cells");
      const callee = module.importFunction("env", "probe", [], [], { effects });
      module.exportFunction("run", [], ["i32"], (f) => {
        const { load, store, const: k } = f.i32;
        store(cells, k(0), k(1));
        f.call(callee);
        const found = load(cells, k(0));
        store(cells, k(0), k(2));
        f.return(found);
      });
    };
    return start(define, OPTIMIZED, { memory, probe: () => probe(new Int32Array(memory.buffer)) }).run();
  }

  test.each([{}, { reads: [] }, { alwaysReturns: true }, { reads: [], alwaysReturns: true }])(
    "%j may write",
    (effects) => {
      expect(around(effects, (cells) => (cells[0] = 7))).toBe(7);
    },
  );

  test.each([{}, { writes: [] }, { writes: [], alwaysReturns: true }])("%j may read", (effects) => {
    let seen;
    around(effects, (cells) => (seen = cells[0]));
    expect(seen).toBe(1);
  });
});

describe.each([
  ["inlined", OPTIMIZED],
  ["called", NOT_INLINED],
])("where a callee is %s", (_, options) => {
  const BELIED = [
    "none",
    { pure: true },
    { reads: [], writes: [] },
    { reads: [], writes: [], alwaysReturns: true },
  ] as const;

  test.each(BELIED)("what its body plainly does counts, though it declares %j", (effects) => {
    const define = (module: WasmModule) => {
      const [cells, global] = [module.memory({ initial: 1 }).region("cells"), module.global("i32")];
      const own = (name: string, build: (f: any) => void) => module.function(name, [], [], build, { effects });
      const copy = own("copy", (f) => f.global.set(global, f.i32.load(cells, f.i32.const(0))));
      const outer = own("outer", (f) => f.call(copy));
      module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
        f.global.set(global, f.i32.const(1));
        f.i32.store(cells, f.i32.const(0), x);
        f.call(outer);
        f.i32.store(cells, f.i32.const(0), f.i32.const(0));
        f.return(f.global.get(global));
      });
    };
    expect(start(define, options).run(5)).toBe(5);
  });

  test.each([1, 2])("so it does in a cycle of %d", (length) => {
    const define = (module: WasmModule) => {
      const global = module.global("i32");
      const first = module.declareFunction("first", ["i32"], ["i32"], { effects: "none" });
      const second =
        length === 1 ? first : module.function("second", ["i32"], ["i32"], (f, n) => f.return(f.call(first, n)));
      module.export("run", first);
      first.define((f, n) => {
        f.global.set(global, n);
        f.if(n, () => void f.call(second, f.i32.const(0)));
        f.return(f.global.get(global));
      });
    };
    expect(start(define, options).run(5)).toBe(0);
  });

  test("one that cannot return is called, whatever it declares", () => {
    const define = (module: WasmModule) => {
      const fail = module.function("fail", [], [], (f) => f.unreachable(), { effects: "none" });
      module.exportFunction("run", [], [], (f) => f.call(fail));
    };
    expect(start(define, options).run).toThrow("unreachable");
  });

  test("its regions are apart for its own call only", () => {
    const define = (module: WasmModule) => {
      const memory = module.memory({ initial: 1 });
      const [from, to] = [memory.region("from", { readOnly: true }), memory.region("to")];
      const step = module.function("step", ["i32", "i32"], ["i32"], (f, source, target) => {
        const value = f.i32.load(from, source);
        f.i32.store(to, target, f.i32.add(value, f.i32.const(1)));
        f.return(value);
      });
      module.exportFunction("run", ["i32", "i32"], ["i32"], (f, a, b) => {
        f.call(step, a, b);
        f.call(step, b, a);
        f.return(f.call(step, a, b));
      });
    };
    expect(start(define, options).run(0, 4)).toBe(2);
  });

  test("its constant addresses are in bounds only while it runs", () => {
    const define = (module: WasmModule) => {
      const high = module.memory({ initial: 1 }).region("high", { inBounds: true });
      const read = module.function("read", [], ["i32"], (f) => f.return(f.i32.load(high, f.i32.const(70_000))));
      module.exportFunction("run", ["i32", "i32"], ["i32"], (f, count, isLarge) => {
        const [left, sum] = [f.variable(count), f.variable(f.i32.const(0))];
        f.while(left.get.bind(left), () => {
          f.if(isLarge, () => sum.set(f.i32.add(sum.get(), f.call(read))));
          left.set(f.i32.sub(left.get(), f.i32.const(1)));
        });
        f.return(sum.get());
      });
    };
    expect(start(define, options).run(3, 0)).toBe(0);
  });
});

describe("one name under one parent is one region", () => {
  /** Both addresses are the same, so the result is 2 unless the two regions are taken to be apart. */
  const overwritten = (regions: (memory: any) => any[]) =>
    start((module) => {
      const [first, second] = regions(module.memory({ initial: 1 }));
      module.exportFunction("run", ["i32", "i32"], ["i32"], (f, a, b) => {
        f.i32.store(first, a, f.i32.const(1));
        f.i32.store(second, b, f.i32.const(2));
        f.return(f.i32.load(first, a));
      });
    }).run(0, 0);

  test.each<[(memory: any) => any[], number]>([
    [(memory) => [memory.region("heap"), memory.region("heap")], 2],
    [(memory) => [memory.region("heap"), memory.region("heap", { inBounds: true })], 2],
    [(memory) => [memory.region("a", { inBounds: true }).region("b"), memory.region("a").region("b")], 2],
    [(memory) => [memory.region("a").region("heap"), memory.region("b").region("heap")], 1],
  ])("%s", (regions, expected) => {
    expect(overwritten(regions)).toBe(expected);
  });

  test("it cannot be read-only in one place alone", () => {
    const memory = wasmModule(engine).memory();
    memory.region("heap");
    expect(() => memory.region("heap", { readOnly: true })).toThrow("declared before, without readOnly");
  });
});

test.each<(module: WasmModule) => unknown>([
  (module) => module.exportFunction("\ud800", [], [], nothing),
  (module) => module.export("a\udc00", module.memory()),
  (module) => module.importGlobal("\ud800", "a", "i32"),
  (module) => module.importFunction("env", "\udfff\ud800", [], []),
])("a name that would encode like another is refused: %s", (mistake) => {
  expect(() => mistake(wasmModule(engine))).toThrow("not well-formed Unicode");
});

describe("the limits of the JavaScript interface", () => {
  const types = (count: number) => Array.from({ length: count }, () => "i32" as const);
  const digitsOf = (n: number) => [...n.toString(4)].map((digit) => (["i32", "i64", "f32", "f64"] as const)[+digit]);

  test.each<[string, number, (module: WasmModule, at: number) => unknown]>([
    ["types", 1_000_000, (module, at) => module.signature(digitsOf(at), [])],
    ["functions", 1_000_000, (module) => module.declareFunction("", [], [])],
    ["globals", 1_000_000, (module) => module.global("i32")],
    ["tags", 1_000_000, (module) => module.tag([])],
    ["imports", 100_000, (module) => module.importGlobal("", "", "i32")],
    ["exports", 100_000, (module, at) => module.exportFunction(`${at}`, [], [], nothing)],
    ["tables", 100_000, (module) => module.table("funcref")],
    ["memories", 100, (module) => module.memory()],
    ["data segments", 100_000, (module) => module.data(new Uint8Array(0))],
  ])("on %s", (kind, most, add) => {
    const module = wasmModule(engine);
    for (let at = 0; at < most; at++) add(module, at);
    expect(() => add(module, most)).toThrow(new LimitError(`a module can have at most ${most} ${kind}`));
    if (most === 100_000) expect(WebAssembly.validate(module.compile())).toBe(true);
  });

  test.each<[string, number, (module: WasmModule, count: number) => unknown]>([
    ["parameters", 1000, (module, count) => module.importFunction("", "", types(count), [])],
    ["results", 1000, (module, count) => module.signature([], types(count))],
    ["the values of a tag", 1000, (module, count) => module.tag(types(count))],
    ["the first size of a memory", 65_536, (module, initial) => module.memory({ initial })],
    ["the largest size of a memory", 65_536, (module, maximum) => module.memory({ maximum })],
    ["the first size of a table", 10_000_000, (module, initial) => module.table("funcref", { initial })],
  ])("on %s", (_, most, add) => {
    expect(WebAssembly.validate(compile((module) => add(module, most)))).toBe(true);
    expect(() => add(wasmModule(engine), most + 1)).toThrow(WindlassError);
  });
});

test.each<(f: any, x: any, callback: () => unknown) => void>([
  (f, x, callback) => f.if(x, callback),
  (f, x, callback) => f.if(x, nothing, callback),
  (f, x, callback) => f.while(() => x, callback),
  (f, _, callback) => f.while(callback, nothing),
  (f, _, callback) => f.loop(callback),
  (f, x, callback) => f.switch(x, [callback]),
  (f, x, callback) => f.switch(x, [], callback),
  (f, _, callback) => f.try_table(callback, []),
  (f, _, callback) => f.try_table(nothing, [f.catch_all(callback)]),
])("a callback that is async or a generator is refused: %s", (statement) => {
  for (const callback of [async () => {}, function* () {}]) {
    const attempt = () => wasmModule(engine).function("late", ["i32"], [], (f, x) => statement(f, x, callback));
    expect(attempt).toThrow("must not be async, or a generator");
  }
});

test("a module that is dropped takes nothing of the engine, and is collected", async () => {
  setFlagsFromString("--expose-gc");
  const small = createEngine({ memoryLimit: 2 ** 21 });
  const dropped = Array.from({ length: 300 }, () => {
    const module = wasmModule(small);
    const memory = module.memory();
    module.exportFunction("run", ["i32"], [], (f, at) => {
      f.fallInto(f.block());
      for (let offset = 0; offset < 1000; offset++) f.i32.store(memory, at, at, { offset });
    });
    return new WeakRef(memory);
  });
  await new Promise((resolve) => setTimeout(resolve));
  runInNewContext("gc")();
  // The engine's caches may still hold the last.
  expect(dropped.filter((memory) => memory.deref()).length).toBeLessThan(3);
});

test("long lists of effects take memory once, and not for each call", () => {
  const COUNT = 3000;
  const module = wasmModule(createEngine({ memoryLimit: 2 ** 24 }));
  const memory = module.memory({ initial: 1 });
  const regions = Array.from({ length: COUNT }, (_, at) => memory.region(`${at}`));
  const callee = module.importFunction("env", "f", [], [], { effects: { reads: regions, writes: regions.slice(1) } });
  module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
    f.i32.store(regions[0], f.i32.const(0), x);
    for (let left = COUNT; left; left--) f.call(callee);
    f.return(f.i32.load(regions[0], f.i32.const(0)));
  });
  expect(instantiate(module.compile(), { f: nothing }).run(4)).toBe(4);
});

describe("the engine of windlass/wasm", () => {
  const FULL = 'needs the full engine: import createEngine from "windlass"';
  const small = createEngine();
  const define = (module: WasmModule) => {
    module.exportFunction("run", ["i32"], ["i32"], (f, x) => f.return(f.i32.mul(f.i32.add(x, x), f.i32.const(1))));
    return module;
  };

  test("gives the bytes that the full one gives", () => {
    expect(define(wasmModule(small)).compile()).toEqual(define(wasmModule(createFullEngine())).compile());
  });

  test.each<() => unknown>([
    () => (small as any).createFunction({}),
    () => define(wasmModule(small)).compile({ passes: ["post-ra-licm"] }),
    () => define(wasmModule(small)).compile({ options: { licm: { policy: "modern" } } }),
    () => optimize(small, compile(define), { passes: ["const-hoist"] }),
  ])("names the full one for %s", (attempt) => {
    expect(attempt).toThrow(FULL);
  });
});
