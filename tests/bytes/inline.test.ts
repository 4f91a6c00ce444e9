// Which calls are inlined, and what becomes of their callees. tests/wasm-passes has the code that comes out.
import { describe, expect, test } from "vitest";
import { optimize } from "windlass/wasm";
import { instantiate } from "../wasm/support.js";
import { HAS_WASM_3 } from "./features.js";
import { bodiesOf } from "./sections.js";
import { countIn, engine, expectAlways, rewritten } from "./support.js";
import { assemble } from "./text.js";

const STUB = Uint8Array.of(0, 0x00, 0x0b);

const mixing = (steps: number) =>
  `(local.get 0) ${Array.from({ length: steps }, (_, at) => `(i32.const ${at + 3}) i32.mul (local.get 0) i32.xor`).join(" ")}`;
const helper = (body: string, name = "$helper") => `(func ${name} (param i32) (result i32) ${body})`;
const calling = (times: number) => helper(`(local.get 0) ${"(call $helper) ".repeat(times)}`, '(export "run")');
const LOOP = "(loop $again (br_if $again (local.tee 0 (i32.shr_u (local.get 0) (i32.const 1))))) (local.get 0)";

test.each([
  ["a small function", mixing(2), 3, 0],
  ["a large one", mixing(40), 2, 2],
  ["a large one that is called once", mixing(40), 1, 0],
  ["a huge one that is called once", `${"(i32.store (local.get 0) (local.get 0))".repeat(1500)} (local.get 0)`, 1, 1],
  ["one with a loop", LOOP, 2, 2],
  ["one with a loop that is called once", LOOP, 1, 0],
  ["one with a tail call", "(return_call $helper (local.get 0))", 1, 1],
  ["one that has to be skipped", "(try (do) (catch_all (rethrow 0))) (local.get 0)", 1, 1],
])("of the calls of %s", (_, body, times, left) => {
  expect(countIn(`(memory 1) ${helper(body)} ${calling(times)}`, "call")).toBe(left);
});

test("the limit is an option, and the copies have a budget", () => {
  expect(countIn(helper(mixing(40)) + calling(2), "call", { options: { inline: { limit: 400 } } })).toBe(0);
  expect(countIn(helper(mixing(2)) + calling(2), "call", { options: { inline: { limit: 0 } } })).toBe(2);
  expect(countIn(helper(mixing(10)) + calling(200), "call")).toBeGreaterThan(150);
});

test("a tree of calls does not grow exponentially", () => {
  const levels = Array.from({ length: 40 }, (_, at) =>
    helper(`(call $f${at} (call $f${at} (local.get 0)))`, `$f${at + 1}`),
  );
  const fields = `${helper(mixing(1), "$f0")} ${levels.join(" ")} (export "run" (func $f40))`;
  expect(optimize(engine, assemble(fields)).length).toBeLessThan(2 * assemble(fields).length);
});

test("recursion goes on as it did", () => {
  const less = (by: number) => `(call $helper (i32.sub (local.get 0) (i32.const ${by})))`;
  const fibonacci = `(if (result i32) (i32.lt_u (local.get 0) (i32.const 2)) (then (local.get 0)) (else (i32.add ${less(1)} ${less(2)})))`;
  expectAlways(helper(fibonacci) + calling(1), (start) => start().run(15), 610);
});

test("a copy in a loop starts with its locals at zero each time, and sets only its own parameters", () => {
  const count = `(local $n i32) (local.set 0 (i32.const 9)) (local.tee $n (i32.add (local.get $n) (i32.const 1)))`;
  const loop = `(local $sum i32) (loop $again (local.set $sum (i32.add (local.get $sum) (call $helper (local.get 0))))
    (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))) (local.get $sum)`;
  expectAlways(helper(count) + helper(loop, '(export "run")'), (start) => start().run(5), 5);
});

test("several results come back from several returns, and a callee that never returns ends its caller", () => {
  const fields = `(func $never (result i32) unreachable)
    (func $sorted (param i32 i32) (result i32 i32)
      (if (i32.lt_s (local.get 0) (local.get 1)) (then (return (local.get 0) (local.get 1)))) (local.get 1) (local.get 0))
    (func (export "run") (param i32 i32) (result i32) (i32.sub (call $sorted (local.get 0) (local.get 1))))
    (func (export "fail") (result i32) (i32.eqz (call $never)))`;
  expectAlways(fields, (start) => [start().run(2, 5), start().run(5, 2)], [-3, -3]);
  expectAlways(fields, (start) => start().fail(), "traps");
});

describe("the body of a callee that has been inlined everywhere", () => {
  const isDropped = (parts: string) =>
    Buffer.compare(bodiesOf(rewritten(`(func $helper nop) ${parts} (func (export "run") (call $helper))`))[0], STUB) ===
    0;

  test("becomes a trap, and the indices stay", () => {
    expect(isDropped("")).toBe(true);
  });

  test.each([
    '(export "helper" (func $helper))',
    "(start $helper)",
    "(table funcref (elem $helper))",
    "(elem func $helper)",
    "(elem funcref (ref.null func) (ref.func $helper))",
    "(global funcref (ref.func $helper))",
    '(func (export "other") (result funcref) (ref.func $helper))',
    '(func (export "other") (return_call $helper))',
    '(func (export "other") (try (do (call $helper)) (catch_all)))',
    '(func (export "other") (call $helper) (try (do) (catch_all (rethrow 0))))',
    ...(HAS_WASM_3 ? ["(table 1 (ref func) (ref.func $helper))"] : []),
  ])("stays for %s", (parts) => {
    expect(isDropped(parts)).toBe(false);
  });

  test("stays where a caller keeps its own bytes, since the copies do not pay", () => {
    const host = '(import "env" "host" (func $host (param i32) (result i32)))';
    const inner = helper(`${mixing(6)} ${"(call $host) ".repeat(4)}`, "$inner");
    const input = assemble(host + inner + helper("(call $inner (call $inner (local.get 0)))") + calling(2));
    const output = optimize(engine, input);
    expect(bodiesOf(output).at(-1)).toEqual(bodiesOf(input).at(-1));
    const [before, after] = [input, output].map((bytes) => instantiate(bytes, { host: (x: number) => x + 1 }).run(3));
    expect(after).toBe(before);
  });
});
