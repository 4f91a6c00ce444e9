// The features of Wasm 3.0 in bytes: what the passes make of them, and what they must leave.
import { describe, expect, test } from "vitest";
import { HAS_WASM_3 } from "./features.js";
import { countIn, expectAlways, outcomeOf } from "./support.js";

const { Tag, Exception } = WebAssembly as any;

/** Runs the code as often as `$left` says, which is at least once. */
const repeated = (code: string) =>
  `(loop $again ${code} (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))`;
const summed = (term: string) => `(local.set $sum (i32.add (local.get $sum) ${term}))`;
const run = (code: string, locals = "") =>
  `(func (export "run") (param $left i32) (param $x i32) (result i32) (local $sum i32) ${locals} ${code})`;

describe("tail calls", () => {
  test.each(["return_call $next", "return_call_indirect (param i32) (result i32)"])("%s takes no stack", (call) => {
    const target = call.includes("indirect") ? "(i32.const 0)" : "";
    const fields = `(table funcref (elem $next)) (global $steps (mut i32) (i32.const 0))
      (func $next (param $n i32) (result i32) (return_call $step (i32.sub (local.get $n) (i32.const 1))))
      (func $step (export "run") (param $n i32) (result i32)
        (global.set $steps (i32.add (global.get $steps) (i32.const 1)))
        (if (local.get $n) (then (${call} (local.get $n) ${target})))
        (global.get $steps))`;
    expectAlways(fields, (start) => start().run(1_000_000), 1_000_001);
  });

  test("one leaves the handlers around it", () => {
    const fields = `(tag $tag) (func $fail (result i32) (throw $tag))
      (func $inner (result i32) (try (do (return_call $fail)) (catch_all)) (i32.const 1))
      ${run("(try (result i32) (do (call $inner)) (catch_all (i32.const 2)))")}`;
    expectAlways(fields, (start) => start().run(), 2);
  });
});

/** Each clause is a tag, or "" for all, and code that finds the tag's one value on the stack. */
type Guard = (code: string, ...clauses: [string, string][]) => string;

const legacy: Guard = (code, ...clauses) =>
  `(try (do ${code}) ${clauses.map(([tag, handle]) => `(${tag ? `catch ${tag}` : "catch_all"} ${handle})`).join(" ")})`;

const table: Guard = (code, ...clauses) => {
  const heading = clauses.map(([tag], at) => `(${tag ? `catch ${tag}` : "catch_all"} $c${at})`).join(" ");
  const nest = (inner: string, [tag, handle]: [string, string], at: number) =>
    `(block $c${at} ${tag && "(result i32)"} ${inner} (br $done)) ${handle}`;
  return `(block $done ${clauses.reduce(nest, `(try_table ${heading} ${code})`)})`;
};

describe.each([["try", legacy], ...(HAS_WASM_3 ? [["try_table", table]] : [])] as [string, Guard][])(
  "%s",
  (_, guard) => {
    const PARTS = `(import "env" "a" (tag $a (param i32))) (import "env" "b" (tag $b (param i32)))
    (import "env" "host" (func $host (param i32))) (memory 1) (global $count (mut i32) (i32.const 0))
    (func $check (param i32) (if (i32.eq (local.get 0) (i32.const 2)) (then (throw $a (i32.const 1000)))))`;
    const [a, b] = [0, 1].map(() => new Tag({ parameters: ["i32"] }));
    const env = {
      a,
      b,
      host(value: number) {
        if (value === 2) throw new Exception(a, [1000]);
      },
    };
    const INLINE = "(if (i32.eq (local.get $left) (i32.const 2)) (then (throw $a (i32.const 1000))))";

    test.each(["(call $check (local.get $left))", "(call $host (local.get $left))", INLINE])(
      "a handler sees memory, globals and locals as they were at %s",
      (thrower) => {
        const step = `(i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))
        (global.set $count (i32.add (global.get $count) (i32.const 10))) ${summed("(i32.const 100)")}`;
        const report = "(i32.load (i32.const 0)) (global.get $count) (local.get $sum) i32.add i32.add i32.add return";
        const fields = PARTS + run(`${guard(repeated(step + thrower + step), ["$a", report])} (i32.const -1)`);
        expectAlways(fields, (start) => [start(env).run(4), start(env).run(1)], [1555, -1]);
      },
    );

    test("the first clause that fits runs, though two imported tags may be one", () => {
      const gives = (value: number) => `drop (return (i32.const ${value}))`;
      const code = guard(
        "(throw $b (i32.const 0))",
        ["$a", gives(1)],
        ["$b", gives(2)],
        ["", "(return (i32.const 3))"],
      );
      expectAlways(
        PARTS + run(`${code} (i32.const 0)`),
        (start) => [start(env).run(), start({ ...env, b: a }).run()],
        [2, 1],
      );
    });

    test("what no clause fits goes to the handler around it, and so does what a handler throws", () => {
      const inner = guard("(if (local.get $x) (then (throw $a (i32.const 1)))) (throw $b (i32.const 2))", [
        "$a",
        "(throw $b)",
      ]);
      const fields = PARTS + run(`${guard(inner, ["$b", "return"])} (i32.const 0)`);
      expectAlways(fields, (start) => [start(env).run(0, 0), start(env).run(0, 1)], [2, 1]);
    });

    test("a trap is not caught, and what JavaScript throws is", () => {
      const fields =
        PARTS +
        run(
          `${guard("(call $host (i32.div_u (i32.const 1) (local.get $x)))", ["", "(return (i32.const 7))"])} (i32.const 0)`,
        );
      const host = () => expect.fail();
      expectAlways(fields, (start) => [0, 1].map((x) => outcomeOf(() => start({ ...env, host }).run(0, x))), [
        "traps",
        7,
      ]);
    });

    test("an inlined callee keeps its handlers to itself", () => {
      const quiet = `(func $quiet ${guard("(call $host (i32.const 0))", ["", ""])})`;
      const fields = PARTS + quiet + run("(call $quiet) (call $host (i32.const 2)) (i32.const 0)");
      expectAlways(fields, (start) => (expect(start(env).run).toThrow(), true), true);
    });

    // A local for such a value is empty on the ways that do not give it, and reading it there would trap.
    test
      .runIf(HAS_WASM_3)
      .each([
        "(local.set $it (call $make (local.get $left)))",
        "(local.set $it (call $make (local.get $left))) (if (i32.eqz (local.get $x)) (then (local.set $it (global.get $spare))))",
      ])("a reference that is never null, which %s may not give", (code) => {
      const objects = `(type $box (struct (field i32))) (tag $boxed (param (ref $box)))
      (global $spare (ref $box) (struct.new $box (i32.const 100)))
      (func $make (param $n i32) (result (ref $box))
        (if (i32.eq (local.get $n) (i32.const 2)) (then (throw $a (i32.const 10))))
        (struct.new $box (local.get $n)))`;
      const read = summed("(struct.get $box 0 (local.get $it))");
      const bodies = [
        [repeated(guard(code, ["$a", "drop"]) + read), 3 + 3 + 1],
        [repeated(read + guard(code, ["", ""])), 100 + 3 + 3],
        [guard(repeated(code), ["$a", "drop"]) + read, 3],
        [
          repeated(guard(code, ["$a", "(local.set $x) (local.set $it (struct.new $box (local.get $x)))"]) + read),
          3 + 10 + 1,
        ],
      ] as const;
      for (const [body, expected] of bodies) {
        const whole = run(`(local.set $it (global.get $spare)) ${body} (local.get $sum)`, "(local $it (ref $box))");
        expectAlways(PARTS + objects + whole, (start) => start(env).run(3, 1), expected);
      }
    });
  },
);

describe.runIf(HAS_WASM_3)("memories", () => {
  const code = (first: string, second: string) =>
    run(`(i32.store ${first} (local.get $x) (i32.const 1)) (i32.store ${second} (local.get $x) (i32.const 2))
      (i32.load ${first} (local.get $x))`);
  const MEMORIES = '(import "env" "a" (memory $a 1)) (import "env" "b" (memory $b 1)) (memory $c 1) (memory $d 1)';
  const [a, b] = [0, 1].map(() => new WebAssembly.Memory({ initial: 1, maximum: 9 }));

  test.each(["$a $c", "$c $a", "$c $d"])("%s are apart", (pair) => {
    const fields = MEMORIES + code(...(pair.split(" ") as [string, string]));
    expect(countIn(fields, "i32.load")).toBe(0);
    expectAlways(fields, (start) => start({ a, b }).run(0, 8), 1);
  });

  test.each(["$a $b", "$b $a"])("the imports %s may be one, or two", (pair) => {
    const fields = MEMORIES + code(...(pair.split(" ") as [string, string]));
    expectAlways(fields, (start) => [start({ a, b: a }).run(0, 8), start({ a, b }).run(0, 8)], [2, 1]);
  });

  test("one import grows with the other", () => {
    const fields = MEMORIES + run("(memory.size $a) (drop (memory.grow $b (i32.const 1))) (memory.size $a) i32.sub");
    expectAlways(fields, (start) => start({ a, b: a }).run(), -1);
  });

  test("an address that one memory has says nothing of another", () => {
    const fields = `(memory $large 2) (memory $small 1) ${run("(drop (i32.load $large (local.get $x))) (drop (i32.load $small (local.get $x))) (drop (i32.load $small (i32.const 70000))) (i32.const 0)")}`;
    expect(countIn(fields, "i32.load")).toBe(3);
  });

  const FAR = 2 ** 32;
  const AT = "(i64.extend_i32_u (local.get $x))";
  const far = [`offset=${FAR} ${AT}`, `(i64.add ${AT} (i64.const ${FAR}))`, `(i64.const ${FAR + 8})`];

  test.each(far)("the 64-bit address %s is not the one 4 GB below it", (address) => {
    const bump = (at: string, by: number) => `(i32.store ${at} (i32.add (i32.load ${at}) (i32.const ${by})))`;
    const near = address.includes("$x") ? AT : "(i64.const 8)";
    const body = run(`(i32.store ${near} (i32.const 100)) (i32.store ${address} (i32.const 0))
      ${repeated(bump(near, 1) + bump(address, 1000))} (i32.add (i32.load ${near}) (i32.load ${address}))`);
    // The pages that are never touched take no memory.
    expectAlways(`(memory i64 65537) ${body}`, (start) => start().run(3, 8), 3103, { inBounds: true });
    expectAlways(`(memory i64 1) ${body}`, (start) => start().run(3, 8), "traps");
  });

  test.each([
    "offset=8 (i64.const -4)",
    "offset=0xfffffffffffffffc (i64.const 8)",
    `offset=16 (i64.sub ${AT} (i64.const 16))`,
  ])("the 64-bit address %s does not wrap", (address) => {
    const fields = `(memory i64 1) ${run(`(i32.store ${AT} (i32.const 1)) (drop (i32.load ${address})) (i32.const 0)`)}`;
    expect(countIn(fields, "i32.load")).toBe(1);
  });

  test.each([-1, -4, 65533])("a guarded 64-bit load that is declared in bounds does not trap at %d", (at) => {
    const load = summed("(i32.load offset=8 (i64.extend_i32_s (local.get $x)))");
    const loop = repeated(`(if (i32.lt_u (local.get $x) (local.get $left)) (then ${load}))`);
    expectAlways(`(memory i64 1) ${run(`${loop} (local.get $sum)`)}`, (start) => start().run(3, at), 0, {
      inBounds: true,
    });
  });

  test("a 64-bit table takes the whole index", () => {
    const call = "(call_indirect (result i32) (i64.shl (i64.extend_i32_u (local.get $x)) (i64.const 32)))";
    const fields = `(table i64 1 funcref) (elem (i64.const 0) $one) (func $one (result i32) (i32.const 1)) ${run(call)}`;
    expectAlways(fields, (start) => [0, 1].map((x) => outcomeOf(() => start().run(0, x))), [1, "traps"]);
  });
});

test.runIf(HAS_WASM_3)("relaxed SIMD is neither fused nor split", () => {
  const splat = (name: string) => `(f32x4.splat (f32.convert_i32_s (local.get $${name})))`;
  const fields = run(`(i32x4.extract_lane 0 (i32x4.relaxed_trunc_f32x4_s
    (f32x4.add (f32x4.mul ${splat("x")} ${splat("x")}) (f32x4.relaxed_madd ${splat("x")} ${splat("left")} ${splat("x")}))))`);
  expectAlways(fields, (start) => start().run(2, 3), 18);
  expect(["f32x4.relaxed_madd", "f32x4.mul"].map((name) => countIn(fields, name))).toEqual([1, 1]);
});

describe.runIf(HAS_WASM_3)("objects", () => {
  const TYPES = `(import "env" "host" (func $host))
    (type $base (sub (struct (field $count (mut i32)) (field $fixed i32))))
    (type $sub (sub $base (struct (field $count (mut i32)) (field $fixed i32) (field $byte (mut i8)))))
    (type $other (struct (field (mut i32)))) (type $array (array (mut i32))) (type $bytes (array (mut i8)))`;
  const PARAMS = `(param $base (ref null $base)) (param $sub (ref null $sub)) (param $other (ref null $other))
    (param $array (ref null $array)) (param $bytes (ref null $bytes)) (param $any anyref)`;
  const ZERO = "(i32.const 0)";
  const twice = (value: string, between: string) =>
    `${TYPES} (func (export "run") ${PARAMS} (result i32) ${value} ${between} ${value} i32.add)`;
  const COUNT = "(struct.get $base $count (local.get $base))";
  const ELEMENT = `(array.get $array (local.get $array) ${ZERO})`;

  test.each([
    [COUNT, `(struct.set $other 0 (local.get $other) ${ZERO})`, 1],
    [COUNT, `(struct.set $sub $byte (local.get $sub) ${ZERO})`, 1],
    [COUNT, `(array.set $array (local.get $array) ${ZERO} ${ZERO})`, 1],
    [COUNT, `(struct.set $sub $count (local.get $sub) ${ZERO})`, 2],
    [COUNT, "(call $host)", 2],
    ["(struct.get $base $fixed (local.get $base))", "(call $host)", 1],
    ["(array.len (local.get $array))", "(call $host)", 1],
    [ELEMENT, `(array.set $bytes (local.get $bytes) ${ZERO} ${ZERO})`, 1],
    [ELEMENT, `(array.fill $array (local.get $array) ${ZERO} ${ZERO} (i32.const 1))`, 2],
    [ELEMENT, "(call $host)", 2],
    ["(ref.test (ref $sub) (local.get $any))", "(call $host)", 1],
    ["(ref.is_null (local.get $any))", "(call $host)", 1],
  ])("%s around %s is done %d times", (value, between, expected) => {
    expect(countIn(twice(value, between), value.split(/[( ]/)[1])).toBe(expected);
  });

  test("a repeated cast goes, and so does a repeated test for null", () => {
    const cast = twice("(struct.get $sub $count (ref.cast (ref $sub) (local.get $any)))", "(call $host)");
    const checked = twice("(struct.get $base $count (ref.as_non_null (local.get $base)))", "(call $host)");
    expect([countIn(cast, "ref.cast"), countIn(cast, "ref.as_non_null")]).toEqual([1, 0]);
    expect(countIn(checked, "ref.as_non_null")).toBe(1);
  });

  test("a cast that may not have run decides nothing", () => {
    const code = `(if (local.get $x) (then (drop (ref.cast (ref $sub) (local.get $it))))) (ref.test (ref $sub) (local.get $it))`;
    expectAlways(TYPES + run(code, "(local $it anyref)"), (start) => start({ host() {} }).run(0, 0), 0);
  });

  test.each([
    ["ref.is_null", `(drop ${COUNT}) (ref.is_null (local.get $base))`],
    ["ref.test", "(drop (ref.cast (ref $sub) (local.get $any))) (ref.test (ref $base) (local.get $any))"],
    ["ref.test", "(ref.test (ref null $base) (local.get $sub))"],
    ["ref.cast", "(struct.get $base $count (ref.cast (ref null $base) (local.get $sub)))"],
  ])("%s goes where it cannot fail: %s", (instruction, code) => {
    expect(countIn(`${TYPES} (func (export "run") ${PARAMS} (result i32) ${code})`, instruction)).toBe(0);
  });

  test("a field is read in one instruction, which tests for null by itself", () => {
    expect(countIn(`${TYPES} (func (export "run") ${PARAMS} (result i32) ${COUNT})`, "ref.as_non_null")).toBe(0);
  });

  const env = { host() {} };

  test.each([
    "(struct.new_default $base)",
    `(struct.new $other ${ZERO})`,
    `(array.new_default $array ${ZERO})`,
    "(array.new_fixed $array 0)",
    "(call $make)",
  ])("each %s is another object", (make) => {
    const loop = repeated(
      `${summed(`(ref.eq (local.get $last) (local.tee $last ${make}))`)} ${summed(`(ref.eq ${make} ${make})`)}`,
    );
    const fields = `${TYPES} (func $make (result eqref) (struct.new_default $other)) ${run(`${loop} (local.get $sum)`, "(local $last eqref)")}`;
    expectAlways(fields, (start) => start(env).run(3), 0);
  });

  test("a packed field gives back only its bits", () => {
    const code = `(local.set $it (struct.new_default $sub)) (struct.set $sub $byte (local.get $it) (local.get $x))
      (i32.add (struct.get_s $sub $byte (local.get $it)) (struct.get_u $sub $byte (local.get $it)))`;
    expectAlways(TYPES + run(code, "(local $it (ref $sub))"), (start) => start(env).run(0, 0x1ff), 254);
  });

  test.each([
    "(struct.get $base $fixed (local.get $it))",
    "(array.len (local.get $list))",
    "(struct.get $sub $count (ref.cast (ref $sub) (local.get $it)))",
  ])("%s stays behind its guard, and traps even if it is unused", (read) => {
    const locals = "(local $it (ref null $base)) (local $list (ref null $array))";
    const fields = (use: string) =>
      TYPES + run(`${repeated(`(if (local.get $x) (then ${use}))`)} (local.get $sum)`, locals);
    for (const use of [summed(read), `(drop ${read})`])
      expectAlways(fields(use), (start) => [0, 1].map((x) => outcomeOf(() => start(env).run(3, x))), [0, "traps"]);
  });

  test("a store before a null is met is not lost", () => {
    const fields = `${TYPES} (global $seen (export "seen") (mut i32) ${ZERO}) (func (export "run") ${PARAMS} (result i32)
      (global.set $seen (i32.const 1)) (global.set $seen ${COUNT}) ${ZERO})`;
    const scenario = (start: any) => {
      const { run, seen } = start(env);
      return [outcomeOf(() => run(null, null, null, null, null, null)), seen.value];
    };
    expectAlways(fields, scenario, ["traps", 1]);
  });
});
