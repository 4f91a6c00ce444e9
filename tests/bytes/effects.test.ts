// What is inferred about a function with nothing declared. Inlining would hide it, so the counts are taken without.
import { describe, expect, test } from "vitest";
import { HAS_WASM_3 } from "./features.js";
import { countIn, expectAlways, NOT_INLINED, outcomeOf } from "./support.js";

const PARTS = `
  (import "env" "host" (func $host))
  (memory (export "memory") 1 2) (table $table 2 funcref) (data $data "ab") (elem $elements func $host) (tag $tag)
  (global $own (mut i32) (i32.const 0)) (global $other (mut i32) (i32.const 0))
  (func (export "write") (global.set $own (i32.const 0)) (global.set $other (i32.const 0)))`;
const env = { host() {} };

const withCallee = (callee: string, caller: string, parts = "") => `${PARTS} ${parts}
  (func $callee (param $x i32) (result i32) ${callee})
  (func (export "run") (param $x i32) (result i32) ${caller})`;

const CALL = "(call $callee (local.get $x))";
const UNUSED = `(drop ${CALL}) (i32.const 0)`;

describe("a call whose result is not used", () => {
  const callsLeft = (callee: string, parts?: string) => countIn(withCallee(callee, UNUSED, parts), "call", NOT_INLINED);

  test.each([
    ["computes", "(i32.mul (local.get $x) (local.get $x))"],
    ["branches", "(if (result i32) (local.get $x) (then (i32.const 1)) (else (i32.const 2)))"],
    ["reads a global", "(global.get $own)"],
    ["reads the last word of the memory's minimum size", "(i32.load offset=65530 (i32.const 2))"],
    ["reads the memory's size", "(memory.size)"],
    ["calls one that computes", "(call $inner)", "(func $inner (result i32) (i32.const 1))"],
    ["ends in a tail call of one", "(return_call $inner)", "(func $inner (result i32) (i32.const 1))"],
  ])("goes if the callee only %s", (_, callee, parts?: string) => {
    expect(callsLeft(callee, parts)).toBe(0);
  });

  test.each([
    ["may divide by zero", "(i32.div_u (i32.const 1) (local.get $x))"],
    ["may convert a NaN", "(i32.trunc_f32_s (f32.reinterpret_i32 (local.get $x)))"],
    ["may reach unreachable", "(if (local.get $x) (then unreachable)) (i32.const 0)"],
    ["reads at a computed address", "(i32.load (local.get $x))"],
    ["reads a byte past the memory's minimum size", "(i32.load offset=65530 (i32.const 3))"],
    ["reads at a sum that passes 32 bits", "(i32.load offset=8 (i32.const -4))"],
    ["may loop for ever", "(loop $again (br_if $again (local.get $x))) (i32.const 0)"],
    [
      "may loop for ever through a table",
      "(block $done (loop $again (br_table $done $again (local.get $x)))) (i32.const 0)",
    ],
    ["calls itself", CALL],
    ["calls itself in tail position", "(return_call $callee (local.get $x))"],
    ["is one of two that call each other", "(call $twin)", "(func $twin (result i32) (call $callee (i32.const 0)))"],
    ["may throw", "(if (local.get $x) (then (throw $tag))) (i32.const 0)"],
    ["calls an import", "(call $host) (i32.const 0)"],
    ["calls through a table", "(call_indirect (result i32) (local.get $x))"],
    ["writes a global", "(global.set $own (local.get $x)) (i32.const 0)"],
    ["writes memory", "(i32.store (i32.const 0) (local.get $x)) (i32.const 0)"],
    ["grows the memory", "(memory.grow (local.get $x))"],
    ["grows a table", "(table.grow $table (ref.null func) (local.get $x))"],
    ["reads a table", "(ref.is_null (table.get $table (local.get $x)))"],
    ["drops data", "(data.drop $data) (i32.const 0)"],
    ["drops elements", "(elem.drop $elements) (i32.const 0)"],
    ["has an atomic load", "(i32.atomic.load (i32.const 0))"],
    ["has a fence", "(atomic.fence) (i32.const 0)"],
  ])("stays if the callee %s", (_, callee, parts?: string) => {
    expect(callsLeft(callee, parts)).toBe(1);
  });

  const OBJECTS = "(type $array (array i32)) (type $struct (struct (field i32))) (type $action (func))";

  test
    .runIf(HAS_WASM_3)
    .each([
      "(array.len (ref.null $array))",
      "(array.get $array (ref.null $array) (i32.const 0))",
      "(struct.get $struct 0 (local.get $struct))",
      "(i31.get_u (local.get $small))",
      "(ref.is_null (ref.as_non_null (local.get $struct)))",
      "(ref.is_null (ref.cast (ref $struct) (local.get $struct)))",
      "(call_ref $action (local.get $action)) (i32.const 0)",
    ])("still traps in %s", (code) => {
    const locals = "(local $struct (ref null $struct)) (local $small i31ref) (local $action (ref null $action))";
    expectAlways(withCallee(`${locals} ${code}`, UNUSED, OBJECTS), (start) => start(env).run(0), "traps");
  });
});

describe("a value that is read before and after a call", () => {
  const around = (read: string) => `${read} (drop ${CALL}) ${read} i32.sub`;
  const [GLOBAL, WORD] = ["(global.get $own)", "(i32.load (i32.const 4))"];
  const SET_GLOBAL = "(global.set $own (local.get $x)) (i32.const 0)";

  test.each([
    [GLOBAL, "writes another global", "(global.set $other (local.get $x)) (i32.const 0)"],
    [GLOBAL, "writes memory", "(i32.store (local.get $x) (local.get $x)) (i32.const 0)"],
    [WORD, "writes a global", SET_GLOBAL],
    [WORD, "writes a global and calls itself", `${SET_GLOBAL} (drop ${CALL})`],
  ])("is read once: %s, where the callee %s", (read, _, callee) => {
    expect(countIn(withCallee(callee, around(read)), read.split(/[( ]/)[1], NOT_INLINED)).toBeLessThan(2);
  });

  const again = (callee: string) => `(if (local.get $x) (then (drop (call ${callee} (i32.const 0)))))`;

  test.each([
    [GLOBAL, "writes it", SET_GLOBAL, ""],
    [GLOBAL, "calls one that writes it", "(call $inner (local.get $x))", SET_GLOBAL],
    [GLOBAL, "ends in a tail call of one that does", "(return_call $inner (local.get $x))", SET_GLOBAL],
    [
      GLOBAL,
      "reaches one that does through a table",
      "(call_indirect (param i32) (result i32) (local.get $x) (i32.const 0))",
      SET_GLOBAL,
    ],
    [
      GLOBAL,
      "is in a cycle with one that does",
      `${again("$inner")} (i32.const 0)`,
      `${again("$callee")} (global.set $own (i32.const 1)) (i32.const 0)`,
    ],
    [
      GLOBAL,
      "calls one that has to be skipped",
      "(call $inner (local.get $x))",
      `(try (do nop) (catch_all (rethrow 0))) ${SET_GLOBAL}`,
    ],
    [WORD, "writes it", "(i32.store8 offset=3 (local.get $x) (local.get $x)) (i32.const 0)", ""],
    [WORD, "fills it", "(memory.fill (i32.const 4) (local.get $x) (i32.const 1)) (i32.const 0)", ""],
    [WORD, "exchanges it", "(i32.atomic.rmw.xchg (i32.const 4) (local.get $x))", ""],
    ["(memory.size)", "grows the memory", "(memory.grow (local.get $x))", ""],
    ["(table.size $table)", "grows the table", "(table.grow $table (ref.null func) (local.get $x))", ""],
  ])("is read twice: %s, where the callee %s", (read, _, callee, inner) => {
    const parts = `(func $inner (param $x i32) (result i32) ${inner} ${inner ? "" : "unreachable"}) (elem (i32.const 0) $inner)`;
    expectAlways(withCallee(callee, around(read), parts), (start) => start(env).run(1), -1);
  });

  test("is read twice if an import can call back to write it, though the global is the module's own", () => {
    const fields = withCallee("(call $host) (i32.const 0)", `(global.set $own (local.get $x)) ${around(GLOBAL)}`);
    const scenario = (start: any) => {
      const exports = start({ host: () => exports.write() });
      return exports.run(5);
    };
    expectAlways(fields, scenario, 5);
  });
});

describe("a store before a call", () => {
  const overwritten = `(global.set $own (i32.const 7)) ${CALL} (global.set $own (i32.const 8))`;
  const READ = '(func (export "read") (result i32) (global.get $own))';

  test("goes if it is overwritten, and the callee always returns without reading it", () => {
    const callee = "(global.set $other (local.get $x)) (i32.const 0)";
    expect(countIn(withCallee(callee, overwritten), "global.set", NOT_INLINED)).toBe(1);
  });

  test("stays if the callee reads it", () => {
    expectAlways(withCallee("(global.get $own)", overwritten), (start) => start(env).run(0), 7);
  });

  test.each(["(i32.div_u (i32.const 1) (local.get $x))", "(i32.load (i32.const 65536))", "(throw $tag)"])(
    "stays if the callee leaves by %s",
    (callee) => {
      const scenario = (start: any) => {
        const { run, read } = start(env);
        expect(() => run(0)).toThrow();
        return read();
      };
      expectAlways(withCallee(callee, overwritten, READ), scenario, 7);
    },
  );
});

test("a call that may trap does not leave a loop in which a guard skips it", () => {
  const loop = `(local $left i32) (local $sum i32) (local.set $left (i32.const 3))
    (loop $again
      (if (local.get $x) (then (local.set $sum (i32.add (local.get $sum) ${CALL}))))
      (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    (local.get $sum)`;
  const fields = withCallee("(i32.div_u (i32.const 8) (local.get $x))", loop);
  expectAlways(fields, (start) => [0, 2].map(start(env).run), [0, 12]);
});

describe("a global", () => {
  const readsOf = (global: string, parts = "") =>
    countIn(`${global} ${parts} (func (export "run") (result i32) (global.get $it))`, "global.get");
  const OWN = "(global $it (mut i32) (i32.const 5))";
  const WRITE = "(global.set $it (i32.const 6))";

  test("that is the module's own and never written is a constant", () => {
    expect(readsOf(OWN)).toBe(0);
  });

  test.each([
    ["exported", OWN, '(export "it" (global $it))'],
    ["imported", '(import "env" "it" (global $it (mut i32)))', ""],
    ["imported and immutable", '(import "env" "it" (global $it i32))', ""],
    ["set from an import", '(import "env" "it" (global $from i32)) (global $it i32 (global.get $from))', ""],
    ["written by the start function", OWN, `(func $start ${WRITE}) (start $start)`],
    ["written by a function that has to be skipped", OWN, `(func (try (do nop) (catch_all (rethrow 0))) ${WRITE})`],
  ])("is read if it is %s", (_, global, parts) => {
    expect(readsOf(global, parts)).toBe(1);
  });

  test("may be imported twice, also for a callee", () => {
    const fields = `(import "env" "a" (global $a (mut i32))) (import "env" "b" (global $b (mut i32)))
      (func $set (global.set $b (i32.const 2)))
      (func (export "run") (result i32) (global.set $a (i32.const 1)) (call $set) (global.get $a))`;
    const one = new WebAssembly.Global({ value: "i32", mutable: true });
    expectAlways(fields, (start) => start({ a: one, b: one }).run(), 2);
  });
});

describe("a shared memory", () => {
  const twice = (callee: string) => `(memory 1 2 shared) (func $callee (result i32) ${callee})
    (func (export "run") (result i32) (i32.sub (call $callee) (call $callee)))`;

  test.each(["(memory.size)", "(i32.atomic.load (i32.const 0))"])(
    "may change between two calls that do %s",
    (callee) => {
      expect(countIn(twice(callee), "call", NOT_INLINED)).toBe(2);
      expect(countIn(twice(callee), callee.split(/[() ]/)[1])).toBe(2);
    },
  );

  test("is read again after a callee has synchronized", () => {
    const fields = `(memory 1 2 shared) (func $acquire (drop (i32.atomic.load (i32.const 0))))
      (func (export "run") (result i32) (i32.load (i32.const 8)) (call $acquire) (i32.load (i32.const 8)) i32.sub)`;
    expect([countIn(fields, "i32.load"), countIn(fields, "i32.load", NOT_INLINED)]).toEqual([2, 2]);
  });
});

test("an unused load goes only if it lies within the memory's minimum size", () => {
  const fields = (address: number) =>
    `(import "env" "memory" (memory 1)) (func (export "run") (drop (i64.load offset=8 (i32.const ${address}))))`;
  expect(countIn(fields(65520), "i64.load")).toBe(0);
  const run = (start: any, initial: number) => outcomeOf(start({ memory: new WebAssembly.Memory({ initial }) }).run);
  expectAlways(fields(65521), (start) => [run(start, 1), run(start, 2)], ["traps", undefined]);
});
