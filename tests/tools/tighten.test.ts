import binaryen from "assemblyscript/binaryen";
import { expect, test } from "vitest";
import { tighten } from "../../tools/tighten/index.js";

const cell = (address: string) => `(i32.load (i32.and ${address} (i32.const 12)))`;
const [a, b] = ["(local.get $a)", "(local.get $b)"];
const bump = (address: string) =>
  `(i32.store (i32.and ${address} (i32.const 12)) (i32.add ${cell(address)} (i32.const 7)))`;
const add = (value: string) => `(local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31)) ${value}))`;
const repeat = (body: string) =>
  `(loop $again ${body} (br_if $again (i32.lt_u (local.tee $trip (i32.add (local.get $trip) (i32.const 1))) (i32.const 3))))`;
const both = (x: string, y: string) => `(if (result i32) ${x} (then ${y}) (else (i32.const 0)))`;
const either = (x: string, y: string) => `(if (result i32) ${x} (then (i32.const 1)) (else ${y}))`;
const choice = (condition: string) => `(if ${condition} (then ${add("(i32.const 1)")}) (else ${add("(i32.const 2)")}))`;

const BODIES = {
  "a store between two loads": add(cell(a)) + bump(b) + add(cell(a)),
  "a call between two loads": add(cell(a)) + `(call $bump ${b})` + add(cell(a)),
  "a store on one path": add(cell(a)) + `(if ${b} (then ${bump(a)}))` + add(cell(a)),
  "a load on one path": `(if ${b} (then ${add(cell(a))}))` + add(cell(a)),
  "a load that a jump skips": `(block $out (br_if $out ${b}) ${add(cell(a))})` + add(cell(a)),
  "a new value on one path": add(cell(a)) + `(if ${b} (then ${bump(a)} ${add(cell(a))}))` + add(cell(cell(a))),
  "a store later in the loop": add(cell(a)) + repeat(add(cell(a)) + bump(a)),
  "an address that the loop changes": add(cell(a)) + repeat(add(cell(a)) + `(local.set $a ${cell(a)})`),
  "an address that sets a local": add(cell(b)) + add(cell(`(local.tee $a ${b})`)) + add(a),
  "nested conditions": choice(either(both(a, `(i32.eqz ${either(cell(a), b)})`), `(i32.eqz ${both(b, cell(b))})`)),
  "a condition with effects": choice(both(a, `(block (result i32) ${bump(a)} ${b})`)) + add(cell(a)),
  "an inlined predicate": choice(
    `(block $done (result i32) (if ${a} (then (br $done ${both(b, cell(a))}))) (i32.eqz ${b}))`,
  ),
  "a predicate that leaves by br_if": choice(`(block $done (result i32) (drop (br_if $done ${b} ${a})) ${cell(b)})`),
  "a choice between values": add(`(if (result i32) ${both(a, b)} (then ${cell(a)}) (else (i32.const 5)))`),
};

function compile(body: string) {
  return binaryen
    .parseText(
      `(module (memory (export "memory") 1) (data (i32.const 0) "\\04\\00\\00\\00\\08\\00\\00\\00\\00\\00\\00\\00\\05")
        (func $bump (param $a i32) ${bump(a)})
        (func (export "run") (param $a i32) (param $b i32) (result i32) (local $sum i32) (local $trip i32)
          ${body} (local.get $sum)))`,
    )
    .emitBinary();
}

function outcomesOf(bytes: Uint8Array) {
  const module = new WebAssembly.Module(bytes);
  return Array.from({ length: 16 }, (_, inputs) => {
    const { run, memory } = new WebAssembly.Instance(module).exports;
    return [run((inputs & 3) * 4, inputs & 12), ...new Int32Array(memory.buffer, 0, 4)];
  });
}

test.each(Object.entries(BODIES))("tightening keeps the meaning of %s", (_, body) => {
  const bytes = compile(body);
  expect(outcomesOf(tighten(bytes, false))).toEqual(outcomesOf(bytes));
});

test("a load that both arms have made is not repeated, and no condition is a value", () => {
  const arms = `(if ${both(a, cell(b))} (then ${add(cell(a))}) (else ${bump(b)} ${add(cell(a))}))`;
  const bytes = compile(arms + add(cell(a)));
  const count = (wasm: Uint8Array, words: string) => binaryen.readBinary(wasm).emitText().split(words).length - 1;
  const tight = tighten(bytes, false);
  expect(count(tight, "i32.load")).toBeLessThan(count(bytes, "i32.load"));
  expect([bytes, tight].map((wasm) => count(wasm, "(if (result"))).toEqual([1, 0]);
});
