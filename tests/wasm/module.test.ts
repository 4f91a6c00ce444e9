import { describe, expect, test } from "vitest";
import { wasmModule } from "windlass/wasm";
import { BOTH, compile, engine, instantiate, start } from "./support.js";

describe.each(BOTH)("%s", (_, options) => {
  test("functions call each other, with several results and through declarations", () => {
    const { isEven, divide } = start((module) => {
      const even = module.declareFunction("even", ["i32"], ["i32"]);
      const odd = module.function("odd", ["i32"], ["i32"], (f, n) => {
        f.if(f.i32.eqz(n), () => f.return(n));
        f.return(f.call(even, f.i32.sub(n, f.i32.const(1))));
      });
      even.define((f, n) =>
        f.if(
          n,
          () => f.return(f.call(odd, f.i32.sub(n, f.i32.const(1)))),
          () => f.return(f.i32.const(1)),
        ),
      );
      module.export("isEven", even);
      const both = module.function("both", ["i64", "i64"], ["i64", "i64"], (f, a, b) =>
        f.return(f.i64.div_u(a, b), f.i64.rem_u(a, b)),
      );
      module.exportFunction("divide", ["i64", "i64"], ["f64", "i64"], (f, a, b) => {
        const [quotient, remainder] = f.call(both, a, b);
        f.return(f.f64.convert_i64_u(remainder), quotient);
      });
    }, options);
    expect([isEven(10), isEven(7), divide(17n, 5n)]).toEqual([1, 0, [2, 3n]]);
  });

  test("imports and functions can be added from inside a callback", () => {
    const { run } = start(
      (module) => {
        const own = module.global("i32", { initial: 100 });
        module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
          const before = f.i32.add(x, f.global.get(own));
          const twice = module.function("twice", ["i32"], ["i32"], (g, y) => g.return(g.i32.add(y, y)));
          const late = module.importFunction("env", "late", ["i32"], ["i32"]);
          const imported = module.importGlobal("env", "seven", "i32", { mutable: false });
          f.return(f.i32.add(f.call(late, f.call(twice, before)), f.global.get(imported)));
        });
      },
      options,
      { late: (x: number) => -x, seven: 7 },
    );
    expect(run(1)).toBe(-195);
  });

  test("globals start with their values", () => {
    const all = start((module) => {
      module.export("a", module.global("i32", { initial: 2 ** 32 - 1 }));
      module.export("b", module.global("i64", { initial: -(2n ** 62n) - 1n, mutable: false }));
      module.export("c", module.global("f32", { initial: -0.5 }));
      module.export("d", module.global("f64", { initial: Math.PI }));
      module.export("e", module.global("externref"));
      module.export("f", module.global("i64", { initial: 2 ** 31 }));
      const vector = module.global("v128", { initial: Uint8Array.from({ length: 16 }, (_, at) => at * 2) });
      module.exportFunction("lane", [], ["i32"], (f) => f.return(f.i8x16.extract_lane_u(f.global.get(vector), 13)));
    }, options);
    expect([..."abcdef"].map((name) => all[name].value)).toEqual([
      -1,
      -(2n ** 62n) - 1n,
      -0.5,
      Math.PI,
      null,
      2n ** 31n,
    ]);
    expect(all.lane()).toBe(26);
  });

  test("tables, references and indirect calls", () => {
    const { run, edit, keep, table } = start((module) => {
      const objects = module.table("externref", { initial: 1 });
      const table = module.table("funcref", { initial: 4, maximum: 8 });
      const giving = (n: number) =>
        module.function(`add${n}`, ["i32"], ["i32"], (f, x) => f.return(f.i32.add(x, f.i32.const(n))));
      module.elements([giving(1), giving(2)], { table, offset: 1 });
      const spare = module.elements([giving(3)]);
      const unlisted = giving(4);
      const signature = module.signature(["i32"], ["i32"]);
      module.export("table", table);
      module.exportFunction("run", ["i32"], ["i32"], (f, at) =>
        f.return(f.call_indirect(table, signature, at, f.i32.const(10))),
      );
      module.exportFunction("edit", [], ["i32", "i32"], (f) => {
        const k = f.i32.const;
        const old = f.table.grow(table, f.ref.func(unlisted), k(2));
        f.table.init(table, k(0), spare, k(0), k(1));
        f.elem.drop(spare);
        f.table.copy(table, k(3), table, k(1), k(1));
        f.table.fill(table, k(5), f.ref.null("funcref"), k(1));
        f.return(old, f.table.size(table));
      });
      module.exportFunction("keep", ["externref"], ["externref"], (f, object) => {
        const old = f.variable(f.table.get(objects, f.i32.const(0)));
        f.table.set(objects, f.i32.const(0), object);
        f.return(f.select(object, old.get(), f.ref.is_null(old.get())));
      });
    }, options);
    expect(() => run(0)).toThrow(WebAssembly.RuntimeError);
    expect(edit()).toEqual([4, 6]);
    expect([0, 1, 2, 3, 4].map((at) => run(at))).toEqual([13, 11, 12, 11, 14]);
    expect(table.get(5)).toBe(null);
    expect(() => edit()).toThrow(WebAssembly.RuntimeError);
    expect([keep("a"), keep("b"), keep("c")]).toEqual(["a", "a", "b"]);
  });

  test("data segments and bulk memory", () => {
    const { run, memory } = start((module) => {
      const memory = module.memory({ initial: 1 });
      module.export("memory", memory);
      module.data(Uint8Array.of(1, 2), { offset: 1 });
      const spare = module.data(Uint8Array.of(7, 8, 9));
      module.exportFunction("run", [], [], (f) => {
        const k = f.i32.const;
        f.memory.init(memory, k(3), spare, k(1), k(2));
        f.data.drop(spare);
        f.memory.copy(memory, k(5), memory, k(2), k(2));
        f.memory.fill(memory, k(7), k(6), k(2));
      });
    }, options);
    run();
    expect([...new Uint8Array(memory.buffer, 0, 10)]).toEqual([0, 1, 2, 8, 9, 2, 8, 6, 6, 0]);
    expect(() => run()).toThrow(WebAssembly.RuntimeError);
  });

  test("atomics work on a shared memory", () => {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true });
    const { run } = start(
      (module) => {
        const shared = module.importMemory("env", "memory", { maximum: 2, shared: true });
        module.exportFunction("run", [], ["i32", "i32", "i32", "i32"], (f) => {
          const { atomic, const: k } = f.i32;
          atomic.store(shared, k(0), k(5));
          const before = atomic.rmw.add(shared, k(0), k(2));
          atomic.rmw.add(shared, k(0), k(2));
          f.atomic.fence();
          const swapped = atomic.rmw8.cmpxchg_u(shared, k(0), k(9), k(1));
          const notEqual = f.memory.atomic.wait32(shared, k(0), k(0), f.i64.const(0));
          f.return(atomic.load(shared, k(0)), swapped, before, notEqual);
        });
      },
      options,
      { memory },
    );
    expect(run()).toEqual([1, 9, 5, 1]);
  });

  test("a switch takes dense, sparse, negative and very many keys", () => {
    const keys = [-1, -(2 ** 31), 2 ** 31 - 1, 1000, 1001, 1003, 500_000];
    const { few, many } = start((module) => {
      module.exportFunction("few", ["i32"], ["i32"], (f, x) => {
        f.switch(x, Object.fromEntries(keys.map((key, at) => [key, () => f.return(f.i32.const(at))])));
        f.return(f.i32.const(-1));
      });
      module.exportFunction("many", ["i32"], ["i32"], (f, x) => {
        const arms = [0, 1, 2].map((n) => () => f.return(f.i32.const(n)));
        f.switch(
          x,
          Array.from({ length: 70_000 }, (_, at) => arms[at % 3]),
          () => f.unreachable(),
        );
      });
    }, options);
    expect([...keys, 0, 1002, 999, -2].map((key) => few(key))).toEqual([0, 1, 2, 3, 4, 5, 6, -1, -1, -1, -1]);
    expect([0, 34_999, 35_000, 69_999].map((key) => many(key))).toEqual([0, 1, 2, 0]);
    expect(() => many(70_000)).toThrow("unreachable");
  });

  test("a value outlives its callback where that is the only way on", () => {
    const { run } = start((module) => {
      module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
        const { add, gt_u, const: k } = f.i32;
        let [a, b, c] = [x, x, x];
        f.if(
          x,
          () => void (a = add(x, k(1))),
          () => f.return(k(0)),
        );
        const n = f.variable(a);
        f.loop(() => {
          f.if(gt_u(n.get(), k(9)), () => ((b = add(n.get(), k(100))), f.break()));
          n.set(add(n.get(), k(3)));
        });
        f.while(
          () => gt_u((c = add(n.get(), k(-1))), k(4)),
          () => n.set(c),
        );
        f.return(add(add(a, b), c));
      });
    }, options);
    expect(run(1)).toBe(2 + 111 + 4);
  });
});

test("names reach stack traces on request, and may be any text", () => {
  const stackOf = (names: boolean) => {
    const all = start(
      (module) => {
        module.importFunction("env", "unused", [], []);
        module.export(
          "größe",
          module.function("guest_0x80ü", [], [], (f) => f.unreachable()),
        );
      },
      { names },
      { unused() {} },
    );
    try {
      all["größe"]();
    } catch (error) {
      return (error as Error).stack;
    }
  };
  expect(stackOf(true)).toContain("guest_0x80ü");
  expect(stackOf(false)).not.toContain("guest_0x80");
});

test("an empty module is valid", () => {
  expect(WebAssembly.validate(compile(() => {}))).toBe(true);
});

test("modules that are built in turns stay apart", () => {
  const modules = [1, 2].map(() => wasmModule(engine));
  for (const name of ["a", "b"]) {
    modules.forEach((module, at) => module.exportFunction(name, [], ["i32"], (f) => f.return(f.i32.const(at))));
  }
  const [second, first] = modules.reverse().map((module) => instantiate(module.compile()));
  expect([first.a(), first.b(), second.a(), second.b()]).toEqual([0, 0, 1, 1]);
});

test("compiling, disposing and failing all give the storage back", () => {
  const round = () => {
    for (const end of ["compile", "dispose"] as const) {
      const module = wasmModule(engine);
      module.exportFunction("a", ["i32"], ["i32"], (f, x) => f.return(f.i32.add(x, x)));
      module.exportFunction("b", [], [], () => {});
      if (end === "dispose") expect(() => module.exportFunction("c", [], ["i32"], () => {})).toThrow();
      module[end]();
    }
  };
  round();
  const before = engine.memoryBytes;
  for (let count = 0; count < 200; count++) round();
  expect(engine.memoryBytes).toBe(before);
});
