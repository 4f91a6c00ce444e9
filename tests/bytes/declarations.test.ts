// `imports`, `cells` and `inBounds`: what each allows, how far it reaches, and its errors.
import { describe, expect, test } from "vitest";
import { optimize, type OptimizeOptions, WindlassError } from "windlass/wasm";
import { instantiate } from "../wasm/support.js";
import { HAS_WASM_3 } from "./features.js";
import { countIn, engine, expectAlways, outcomeOf, rewritten } from "./support.js";
import { assemble } from "./text.js";

describe("imports", () => {
  const fields = (body: string) => `
    (import "env" "probe" (func $probe (param i32) (result i32))) (import "env" "flag" (global $flag (mut i32)))
    (memory (export "ram") 1) (global $count (export "count") (mut i32) (i32.const 0))
    (func (export "run") (param $x i32) (result i32) ${body})`;
  const CALL = "(call $probe (local.get $x))";
  const count = (body: string, instruction: string, effects: any) =>
    countIn(fields(body), instruction, effects && { imports: { env: { probe: effects } } });

  test.each([
    [undefined, 2],
    [{}, 2],
    [{ reads: [], writes: [], alwaysReturns: true }, 2],
    ["none", 1],
    [{ pure: true }, 1],
    [{ pure: true, reads: ["count", "env.flag"] }, 1],
    [{ pure: true, reads: ["memory"] }, 2],
    [{ pure: true, reads: ["ram"] }, 2],
  ])("with %j, two calls around a store become %d", (effects, expected) => {
    expect(count(`${CALL} (i32.store (i32.const 0) (local.get $x)) ${CALL} i32.add`, "call", effects)).toBe(expected);
  });

  test.each([
    ["(i32.load (i32.const 0))", {}, 2],
    ["(i32.load (i32.const 0))", { reads: [] }, 2],
    ["(i32.load (i32.const 0))", { alwaysReturns: true }, 2],
    ["(i32.load (i32.const 0))", { writes: [] }, 1],
    ["(i32.load (i32.const 0))", { writes: ["count"] }, 1],
    ["(i32.load (i32.const 0))", { writes: ["ram"] }, 2],
    ["(memory.size)", { writes: ["memory"] }, 2],
    ["(global.get $count)", { writes: ["memory", "env.flag"] }, 1],
    ["(global.get $count)", { writes: ["count"] }, 2],
    ["(global.get $flag)", { writes: ["env.flag"] }, 2],
  ])("%s around a call with %j is done %d times", (read, effects, expected) => {
    expect(count(`${read} ${CALL} ${read} i32.add i32.add`, read.split(/[() ]/)[1], effects)).toBe(expected);
  });

  test.each([
    [{ reads: [], writes: [], alwaysReturns: true }, 1],
    [{ reads: [], writes: [] }, 2],
    [{ writes: [], alwaysReturns: true }, 2],
    [{ reads: [], writes: ["memory"], alwaysReturns: true }, 2],
  ])("with %j, two stores around a call become %d", (effects, expected) => {
    const store = (value: number) => `(i32.store (i32.const 0) (i32.const ${value}))`;
    expect(count(`${store(1)} ${CALL} ${store(2)}`, "i32.store", effects)).toBe(expected);
  });

  test("a name holds for each import that has it, in its own module only", () => {
    const three = `(import "a" "f" (func $a)) (import "a" "f" (func $twin (param i32))) (import "b" "f" (func $b))
      (func (export "run") (call $a) (call $twin (i32.const 0)) (call $b))`;
    expect(countIn(three, "call", { imports: { a: { f: "none" } } })).toBe(1);
  });

  test.runIf(HAS_WASM_3)("the lists promise nothing about the fields of objects", () => {
    const objects = `(type $box (struct (field (mut i32)))) (import "env" "host" (func $host))
      (global $box (ref $box) (struct.new_default $box))
      (func (export "bump") (struct.set $box 0 (global.get $box) (i32.const 9)))
      (func (export "run") (result i32)
        (struct.set $box 0 (global.get $box) (i32.const 1)) (call $host) (struct.get $box 0 (global.get $box)))`;
    const scenario = (start: any) => {
      const exports = start({ host: () => exports.bump() });
      return exports.run();
    };
    expectAlways(objects, scenario, 9, { imports: { env: { host: { reads: [], writes: [] } } } });
  });
});

describe("cells", () => {
  /** Stores 1 at one address and 2 at another, and loads from the first. */
  const code = (first: string, second: string) =>
    `(i32.store ${first} (i32.const 1)) (i32.store ${second} (i32.const 2)) (i32.load ${first})`;
  const exported = (body: string, parts = "") =>
    `(memory 1) ${parts} (func $run (export "go") (param $p i32) (param $q i32) (result i32) (local $t i32) ${body})`;
  const [P, Q] = ["(local.get $p)", "(local.get $q)"];

  test.each<[OptimizeOptions["cells"], string, number]>([
    [undefined, "(i32.const 8)", 1],
    [[{}], "(i32.const 8)", 0],
    [[{ start: 8, end: 12 }], "offset=4 (i32.const 4)", 0],
    [[{ start: 9 }], "(i32.const 8)", 1],
    [[{ end: 11 }], "(i32.const 8)", 1],
    [[{ end: 4 }, { start: 8 }], "(i32.const 8)", 0],
    [[{ functions: ["go"] }], "(i32.const 8)", 0],
    [[{ functions: ["run"] }], "(i32.const 8)", 0],
    [[{ functions: [1] }], "(i32.const 8)", 0],
    [[{ functions: [0] }], "(i32.const 8)", 1],
    [[{ functions: [] }], "(i32.const 8)", 1],
    [[{ parameter: 0 }], `offset=8 ${P}`, 0],
    [[{ parameter: 0, end: 12 }], `(i32.add ${P} (i32.const 8))`, 0],
    [[{ parameter: 0, end: 11 }], `offset=8 ${P}`, 1],
    [[{ parameter: 0 }], `(i32.sub ${P} (i32.const 8))`, 1],
    [[{ parameter: 0 }], "(i32.const 8)", 1],
  ])("with %j, %s is loaded %d times after a computed store", (cells, address, expected) => {
    expect(countIn(exported(code(address, Q), "(func)"), "i32.load", { cells })).toBe(expected);
  });

  test("two computed addresses may still meet", () => {
    expectAlways(exported(code(P, Q)), (start) => start().go(8, 8), 2, { cells: [{}] });
  });

  test.each([
    ["is a sum of constants", "", "(i32.add (i32.const 4) (i32.const 4))", undefined],
    ["is a local that holds a constant", "(local.set $t (i32.const 8))", "(local.get $t)", undefined],
    [
      "is an index that comes out as 0",
      `(local.set $t (i32.add ${P} (i32.shl (local.get $t) (i32.const 2))))`,
      "(local.get $t)",
      0,
    ],
    ["is the parameter after a step of 0", `(local.set $p (i32.add ${P} (local.get $t)))`, P, 0],
  ])("an address that %s may be meant as a computed one", (_, before, address, parameter) => {
    expectAlways(exported(before + code(address, Q)), (start) => start().go(8, 8), 2, { cells: [{ parameter }] });
  });

  test("such an address may also be meant as a cell", () => {
    const body = code("(i32.const 8)", "(i32.add (i32.const 4) (i32.const 4))");
    expectAlways(exported(body), (start) => start().go(), 2, { cells: [{}] });
  });

  test("bulk operations and callees may reach a cell", () => {
    const set = `(func $set (param i32) (i32.store (local.get 0) (i32.const 2)))`;
    for (const write of [`(call $set ${Q})`, `(memory.fill ${Q} (i32.const 2) (i32.const 1))`]) {
      const fields = exported(`(i32.store (i32.const 8) (i32.const 1)) ${write} (i32.load (i32.const 8))`, set);
      expectAlways(fields, (start) => start().go(0, 8), 2, { cells: [{ functions: ["go"] }] });
    }
  });

  test("those of an inlined callee promise nothing about its caller", () => {
    const get = `(func $get (param i32) (result i32) (i32.load (i32.const 8)))`;
    const fields = exported(`(call $get ${P}) (i32.store ${Q} (i32.const 2)) (call $get ${P}) i32.add`, get);
    expectAlways(fields, (start) => start().go(0, 8), 2, { cells: [{ functions: ["get"] }] });
  });

  test("the parameter of an inlined callee is not that of its caller", () => {
    const set = `(func $set (param $p i32) (i32.store ${P} (i32.const 2)))`;
    const fields = exported(`(i32.store ${Q} (i32.const 1)) (call $set ${P}) (i32.load ${Q})`, set);
    expectAlways(fields, (start) => start().go(8, 8), 2, { cells: [{ parameter: 0, functions: ["set"] }] });
  });

  test("one past the memory's minimum size does not trap while a guard skips it", () => {
    const body = `(loop $again
      (if ${Q} (then (i32.store (i32.const 70000) (i32.add (i32.load (i32.const 70000)) (i32.const 1)))))
      (br_if $again (local.tee $p (i32.sub ${P} (i32.const 1))))) (i32.const 7)`;
    expectAlways(exported(body), (start) => start().go(3, 0), 7, { cells: [{}] });
  });

  test.runIf(HAS_WASM_3)("they are in the first memory, which a second import may be too", () => {
    const fields = `(import "env" "a" (memory $a 1)) (import "env" "b" (memory $b 1))
      (func (export "run") (result i32)
        (i32.store $a (i32.const 8) (i32.const 1)) (i32.store $b (i32.const 8) (i32.const 2)) (i32.load $a (i32.const 8)))`;
    const memory = new WebAssembly.Memory({ initial: 1 });
    expectAlways(fields, (start) => start({ a: memory, b: memory }).run(), 2, { cells: [{}] });
  });
});

describe("inBounds", () => {
  const fields = `(memory 1)
    (func $inner (export "inner") (param i32) (drop (i32.load (local.get 0))))
    (func (export "both") (param i32 i32) (call $inner (local.get 0)) (drop (i32.load (local.get 1))))`;

  // These calls break the promise, which shows where it has been believed.
  test.each<[OptimizeOptions["inBounds"], unknown[]]>([
    [undefined, ["traps", "traps"]],
    [false, ["traps", "traps"]],
    [[], ["traps", "traps"]],
    [true, [undefined, undefined]],
    [["inner"], [undefined, "traps"]],
    [["both"], ["traps", undefined]],
  ])("%j holds for the code of the functions that it names, wherever that is inlined", (inBounds, expected) => {
    const { both } = instantiate(rewritten(fields, { inBounds }));
    expect([outcomeOf(() => both(-1, 0)), outcomeOf(() => both(0, -1))]).toEqual(expected);
  });

  test.each(["(i32.load (local.get $at))", "(call $load (local.get $at))", "(i32.load (i32.const -4))"])(
    "%s does not trap while a guard skips it",
    (load) => {
      const guarded = `(memory 1) (func $load (param i32) (result i32) (i32.load (local.get 0)))
        (func (export "run") (param $at i32) (param $left i32) (result i32) (local $sum i32)
          (loop $again
            (if (i32.lt_u (local.get $at) (local.get $left)) (then (local.set $sum (i32.add (local.get $sum) ${load}))))
            (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
          (local.get $sum))`;
      expectAlways(guarded, (start) => start().run(-1, 3), 0, { inBounds: true });
    },
  );
});

const NAMED = assemble(
  `(import "env" "sin" (func (param f64) (result f64))) (import "env" "flag" (global (mut i32)))
   (memory (export "ram") 1) (func $inner (export "outer")) (func $other (export "inner"))`,
  true,
);

// prettier-ignore
test.each<[unknown, string]>([
  [{ imports: { math: {} } }, 'imports names "math", but the module has no such module of functions; it has "env"'],
  [{ imports: { env: { cos: "none" } } }, 'imports names "env.cos", but the module has no such imported function; it has "env.sin"'],
  [{ imports: { env: { flag: "none" } } }, "no such imported function"],
  [{ imports: { env: { sin: { reads: ["rom"] } } } }, 'imports.env.sin names "rom", but the module has no such memory or global; it has "memory", "env.flag" and "ram"'],
  [{ imports: { env: { sin: { reads: [0] } } } }, "no such memory or global"],
  [{ imports: { env: { sin: "pure" } } }, 'must be "none" or an object such as { pure: true }, not "pure"'],
  [{ imports: { "env.sin": "none" } }, 'must be the imports of one module, as in { env: { sin: "none" } }'],
  [{ inBounds: "outer" }, 'inBounds must be true, false or an array of functions, not "outer"'],
  [{ imports: { env: { sin: { write: [] } } } }, 'unknown property "write"'],
  [{ imports: { env: { sin: { pure: true, writes: ["ram"] } } } }, "a pure function cannot have writes"],
  [{ cells: [{ functions: ["main"] }] }, 'cells[0].functions names "main", but the module has no such function of its own; it has "outer", "inner" and "other"'],
  [{ cells: [{ functions: [0] }] }, "names the function 0, but the module's own functions are 1 to 2"],
  [{ cells: [{ start: 8, end: 4 }] }, "cells[0] ends at 4, before its start, 8"],
  [{ cells: [{ parameter: 5 }] }, "cells names the parameter 5, but no function has it"],
  [{ cells: [{ parameter: 5, functions: ["outer"] }] }, "cells names the parameter 5, but function 1 lacks it"],
  [{ cells: [{ start: -1 }] }, "start must be a whole number"],
  [{ cells: [{ size: 4 }] }, 'unknown property "size"'],
  [{ cells: {} }, "cells must be an array, not an object"],
  [{ inBounds: ["inner"] }, 'inBounds names "inner", which may be function 2 or 1; give its index'],
  [{ inBounds: [3] }, "names the function 3"],
  [{ inBounds: "outer" }, "inBounds must be"],
  [{ inbounds: true }, 'unknown property "inbounds"'],
  [{ onSkip: true }, "onSkip must be"],
  [{ passes: ["lcim"] }, 'there is no pass "lcim"'],
])("%j is refused", (options, message) => {
  const attempt = () => optimize(engine, NAMED, options as OptimizeOptions);
  expect(attempt).toThrow(WindlassError);
  expect(attempt).toThrow(message);
  expect(WebAssembly.validate(optimize(engine, NAMED))).toBe(true);
});
