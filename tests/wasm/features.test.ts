// The features of Wasm 3.0 in the builder. tests/bytes compares random programs that use them with V8.
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { type WasmModule, wasmModule } from "windlass/wasm";
import { HAS_WASM_3 } from "../bytes/features.js";
import { bodiesOf, customSectionsOf, Reader } from "../bytes/sections.js";
import { BOTH, compile, engine, instantiate, start } from "./support.js";

describe.each(BOTH)("%s", (_, options) => {
  test.each(["return_call", "return_call_indirect", ...(HAS_WASM_3 ? ["return_call_ref"] : [])])(
    "%s takes no stack, and its callee sees earlier stores",
    (op) => {
      const { run } = start((module) => {
        const steps = module.global("i32");
        const [table, signature] = [module.table("funcref", { initial: 1 }), module.signature(["i32"], ["i32"])];
        const step = module.declareFunction("step", ["i32"], ["i32"]);
        module.elements([step], { table });
        module.export("run", step);
        step.define((f, n) => {
          const { add, eqz, sub, const: k } = f.i32;
          f.global.set(steps, add(f.global.get(steps), k(1)));
          f.if(eqz(n), () => f.return(f.global.get(steps)));
          if (op === "return_call") f.return_call(step, sub(n, k(1)));
          else if (op === "return_call_ref") f.return_call_ref(signature, f.ref.func(step), sub(n, k(1)));
          else f.return_call_indirect(table, signature, k(0), sub(n, k(1)));
        });
      }, options);
      expect(run(1_000_000)).toBe(1_000_001);
    },
  );

  test("throw hands JavaScript its tag and values", () => {
    const { run, tag } = start((module) => {
      const tag = module.tag(["i32", "f64"]);
      module.export("tag", tag);
      module.exportFunction("run", ["i32"], [], (f, x) => f.throw(tag, x, f.f64.const(0.5)));
    }, options);
    expect(() => run(3)).toThrow(expect.toSatisfy((error) => error.getArg(tag, 0) + error.getArg(tag, 1) === 3.5));
  });

  test.runIf(HAS_WASM_3)("each kind of clause gets its values, and throw_ref throws the same again", () => {
    const problem = new Error("from the host");
    const define = (module: WasmModule) => {
      const [pair, single] = [module.tag(["i32", "i64"]), module.tag(["i32"])];
      const fail = module.importFunction("env", "fail", [], []);
      module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
        const { add, const: k } = f.i32;
        const seen = f.variable(k(0));
        const thrower = () => {
          seen.set(k(100));
          f.switch(x, [() => f.throw(pair, k(1), f.i64.const(2)), () => f.throw(single, k(4)), () => f.call(fail)]);
          seen.set(k(200));
        };
        const inner = () =>
          f.try_table(thrower, [
            f.catch(pair, (a, b) => seen.set(add(seen.get(), add(a, f.i32.wrap_i64(b))))),
            f.catch_ref(single, (a, exception) => (seen.set(add(seen.get(), a)), f.throw_ref(exception))),
            f.catch_all_ref((exception) => f.throw_ref(exception)),
          ]);
        f.try_table(inner, [f.catch(single, (a) => seen.set(add(seen.get(), a)))]);
        f.return(seen.get());
      });
    };
    const fail = () => {
      throw problem;
    };
    const { run } = start(define, options, { fail });
    expect([0, 1, 3].map(run)).toEqual([103, 108, 200]);
    expect(() => run(2)).toThrow(problem);
  });

  test.runIf(HAS_WASM_3)("memories of both widths have their own data, sizes and copies", () => {
    const { run } = start((module) => {
      const [narrow, wide] = [module.memory({ initial: 1 }), module.memory({ initial: 2, address: "i64" })];
      module.data(Uint8Array.of(1), { offset: 8 });
      module.data(Uint8Array.of(20), { offset: 70_000n, memory: wide });
      const later = module.data(Uint8Array.of(30));
      module.exportFunction("run", [], ["i32", "i32", "i64", "i32"], (f) => {
        const [k, far] = [f.i32.const, f.i64.const];
        f.memory.copy(narrow, k(9), wide, far(70_000), k(1));
        f.memory.init(wide, far(0), later, k(0), k(1));
        f.memory.fill(wide, far(1), k(1), far(1));
        f.memory.grow(far(1), wide);
        f.return(f.i32.load(narrow, k(8)), f.i32.load(wide, far(0)), f.memory.size(wide), f.memory.size());
      });
    }, options);
    expect(run()).toEqual([1 + 20 * 256, 30 + 256, 3n, 1]);
  });

  test.runIf(HAS_WASM_3)("a 64-bit offset keeps its upper half", () => {
    const { run } = start((module) => {
      const wide = module.memory({ initial: 1, address: "i64" });
      module.exportFunction("run", ["i64"], ["i32"], (f, at) => f.return(f.i32.load(wide, at, { offset: 2 ** 32 })));
    }, options);
    expect(() => run(0n)).toThrow("out of bounds");
  });

  test.runIf(HAS_WASM_3)("a 64-bit table of typed references", () => {
    const { run, sure } = start((module) => {
      const unary = module.signature(["i32"], ["i32"]);
      const table = module.table(unary, { initial: 3, address: "i64" });
      const twice = module.function("twice", ["i32"], ["i32"], (f, x) => f.return(f.i32.add(x, x)));
      const fallback = module.global(unary.nonNull, { initial: twice });
      module.elements([twice], { table, offset: 1 });
      module.exportFunction("run", ["i64"], ["i32"], (f, at) => {
        const [empty, full] = [f.block(), f.block()];
        f.br_on_non_null(f.table.get(table, f.i64.const(2)), full);
        f.return(f.call_ref(unary, f.br_on_null(f.table.get(table, at), empty), f.i32.const(4)));
        f.begin(empty);
        f.table.set(table, f.i64.const(2), f.ref.func<typeof unary>(twice));
        f.return(f.call_ref(unary, f.global.get(fallback), f.i32.const(5)));
        f.begin(full);
        f.return(f.call_indirect(table, unary, f.i64.const(2), f.i32.wrap_i64(f.table.size(table))));
      });
      module.exportFunction("sure", [], [], (f) => void f.ref.as_non_null(f.ref.null(unary)));
    }, options);
    expect([1n, 0n, 0n].map(run)).toEqual([8, 10, 6]);
    expect(sure).toThrow("null");
  });

  test.runIf(HAS_WASM_3)("relaxed SIMD", () => {
    const { run } = start((module) => {
      module.exportFunction("run", ["f64"], ["f64"], (f, x) => {
        const [a, b] = [f.f64x2.splat(x), f.f64x2.splat(f.f64.const(2))];
        f.return(f.f64x2.extract_lane(f.f64x2.relaxed_nmadd(a, b, f.f64x2.relaxed_max(a, b)), 1));
      });
    }, options);
    expect(run(3)).toBe(-3);
  });

  test.runIf(HAS_WASM_3)("constant expressions place segments and start globals", () => {
    const define = (module: WasmModule) => {
      const base = module.importGlobal("env", "base", "i32", { mutable: false });
      const sum = module.global("i32", { initial: { add: [11, { mul: [base, 2] }] }, mutable: false });
      const wide = module.global("i64", { initial: { sub: [1n << 40n, 1] } });
      const memory = module.memory({ initial: 1 });
      module.data(Uint8Array.of(7), { offset: { sub: [sum, 1] } });
      module.exportFunction("run", [], ["i32", "i32", "i64"], (f) =>
        f.return(f.global.get(sum), f.i32.load(memory, f.i32.const(20)), f.global.get(wide)),
      );
    };
    expect(start(define, options, { base: 5 }).run()).toEqual([21, 7, 2n ** 40n - 1n]);
  });

  test.each(["likely", "unlikely"] as const)("%s becomes a hint at its branch", (hint) => {
    const bytes = compile((module) => {
      const [arm, rest] = ["arm", "rest"].map((name) => module.importFunction("env", name, [], []));
      module.exportFunction("run", ["i32"], [], (f, x) => {
        f.if(f[hint](x), () => f.call(arm));
        f.if(f.i32.clz(x), () => f.call(rest));
      });
    }, options);
    const [[name, contents]] = customSectionsOf(bytes);
    const reader = new Reader(contents);
    const [functions, index, hints, offset, , value] = Array.from({ length: 6 }, () => reader.number());
    expect([name, functions, index, hints]).toEqual(["metadata.code.branch_hint", 1, 2, 1]);
    const IF = 0x04;
    expect([bodiesOf(bytes)[0][offset], value]).toEqual([IF, Number(hint === "likely")]);
  });

  test("onOrigins leads from a trap to the tag of its operation, also in an inlined callee", () => {
    let originAt!: (offset: number) => unknown;
    const define = (module: WasmModule) => {
      const memory = module.memory({ initial: 1 });
      const divide = module.function("divide", ["i32"], ["i32"], (f, by) => {
        f.tag("division");
        f.return(f.i32.div_u(f.i32.const(1), by));
      });
      module.exportFunction("run", ["i32", "i32", "i32"], ["i32"], (f, first, second, by) => {
        const untagged = f.i32.load(memory, first);
        f.tag({ pc: 0x8000 });
        f.return(f.i32.add(f.i32.add(untagged, f.i32.load(memory, second)), f.call(divide, by)));
      });
    };
    const { run } = instantiate(compile(define, { ...options, onOrigins: (given) => (originAt = given) }));
    const originOf = (...args: number[]) => {
      try {
        return run(...args);
      } catch (error) {
        return originAt(Number(/wasm-function\[\d+]:(0x\w+)/.exec((error as Error).stack!)![1]));
      }
    };
    expect([originOf(-1, 0, 1), originOf(0, -1, 1), originOf(0, 0, 0)]).toEqual([
      undefined,
      { pc: 0x8000 },
      "division",
    ]);
  });
});

test("a block can fall into the next, and isOpen says whether the code goes on", () => {
  const open: boolean[] = [];
  const { run } = start((module) => {
    module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
      const [first, second, third] = [f.block(), f.block(), f.block()];
      const sum = f.variable(f.i32.const(0));
      f.jumpTable(x, [first, second], third);
      for (const block of [first, second, third]) {
        open.push(f.isOpen());
        f.fallInto(block);
        sum.set(f.i32.add(sum.get(), f.i32.const(1)));
      }
      f.return(sum.get());
      open.push(f.isOpen());
    });
  });
  expect([0, 1, 2].map(run)).toEqual([3, 2, 1]);
  expect(open).toEqual([false, true, true, false]);
});

test("data takes an array of another realm, and copies it", () => {
  const bytes = runInNewContext("Uint8Array.of(1, 2, 3).subarray(1)");
  const { memory } = start((module) => {
    module.export("memory", module.memory({ initial: 1 }));
    module.data(bytes, { offset: 0 });
    bytes.fill(9);
  });
  expect([...new Uint8Array(memory.buffer, 0, 3)]).toEqual([2, 3, 0]);
});

// prettier-ignore
test.each<[string, (f: any, module: any) => unknown]>([
  ['the call of "other" gives [i32], so it cannot return for a function that gives []', (f, module) => f.return_call(module.importFunction("env", "other", [], ["i32"]))],
  ["throw needs 1 value, but was given 0", (f, module) => f.throw(module.tag(["i32"]))],
  ["throw was given a tag of another module", (f) => f.throw(wasmModule(engine).tag([]))],
  ["throw_ref needs a value of type exnref", (f) => f.throw_ref(f.ref.null("externref"))],
  ["try_table needs clauses from f.catch", (f) => f.try_table(() => {}, [() => {}])],
  ["i32.eqz uses a value where it is not defined", (f) => { let made: unknown; f.try_table(() => void (made = f.i32.clz(f.i32.const(1))), [f.catch_all(() => f.i32.eqz(made))]); }],
  ["i32.load needs a value of type i64, but was given one of type i32", (f, module) => f.i32.load(module.memory({ address: "i64" }), f.i32.const(0))],
  ["call_ref needs a value of type (ref null", (f, module) => f.call_ref(module.signature([], []), f.ref.null("funcref"))],
  ["global.set needs a value of type (ref 0), but was given one of type (ref null 0)", (f, module) => { const type = module.signature([], []); f.global.set(module.importGlobal("env", "g", type.nonNull), f.ref.null(type)); }],
  ["but was given a mutable global", (_, module) => module.global("i32", { initial: { add: [1, module.global("i32")] } })],
  ["options.initial needs a value of type (ref 0)", (_, module) => module.global(module.signature([], []).nonNull)],
  ["is not of the table's type", (_, module) => module.elements([module.importFunction("env", "f", ["i32"], [])], { table: module.table(module.signature([], [])) })],
])("a mistake: %s", (message, mistake) => {
  const module = wasmModule(engine);
  expect(() => module.function("bad", [], [], (f) => void mistake(f, module))).toThrow(message);
});
