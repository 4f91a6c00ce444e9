import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { wasmText } from "windlass/report";
import { WindlassError } from "windlass/wasm";
import { listOperations } from "../../host/wasm/description.js";
import { assemble } from "./modules.js";

const SECTIONS = `(module
  (rec (type $node (sub (struct (field (mut i8)) (field (ref null $leaf))))) (type $leaf (sub final $node (struct (field (mut i8)) (field (ref null $leaf)) (field f64)))))
  (type $bytes (array (mut i16)))
  (type $pair (func (param i32 i64) (result i32 i64)))
  (import "a \\"b\\"" "\\c3\\a9" (func $twin (type $pair)))
  (import "env" "base" (global $base i32))
  (import "env" "shared" (memory $shared 1 2 shared))
  (import "env" "fault" (tag $fault (param i32)))
  (memory $wide i64 1) (memory $narrow 1)
  (table $first 2 funcref)
  (table $second i64 1 9 externref)
  (global $sum (mut i32) (i32.add (global.get $base) (i32.const -7)))
  (global $leaf (ref $node) (struct.new_default $leaf))
  (export "sum" (global $sum)) (export "wide" (memory $wide)) (export "fault" (tag $fault))
  (elem $active (table $first) (offset (i32.sub (i32.const 1) (global.get $base))) func $start)
  (elem $passive externref (ref.null extern))
  (data $text (memory $wide) (i64.const 8) "a\\00\\ff\\"\\\\")
  (data $spare "xyz")
  (start $start)
  (func $start
    (memory.init $wide $spare (i64.const 0) (i32.const 0) (i32.const 1)) (data.drop $spare)
    (memory.copy $narrow $shared (i32.const 0) (i32.const 0) (i32.const 1))
    (table.init $second $passive (i64.const 0) (i32.const 0) (i32.const 1))
    (i32.store16 $wide offset=0x100000000 align=1 (i64.const 0) (memory.size $shared)) (atomic.fence))
  (func $objects (param $any anyref) (result anyref) (local i32 (ref null $bytes))
    (local.set 2 (array.new_fixed $bytes 2 (i32.const 1) (ref.test (ref $leaf) (local.get $any))))
    (local.set 1 (struct.get_u $node 0 (ref.cast (ref null $node) (local.get $any))))
    (block $other (result anyref) (br_on_cast_fail $other anyref (ref i31) (local.get $any)))
    (select (result anyref) (ref.null none) (local.get 1)))
  (func $control (param i32) (result i32)
    (block $out (loop $again (block $next (br_table $again $next $out (local.get 0)))))
    (try (do (throw $fault (i32.const 1))) (catch $fault (drop (pop i32))) (catch_all (rethrow 0)))
    (block $caught (result i32) (try_table (catch $fault $caught) (call_indirect $first (i32.const 0))) (i32.const 0))
    (if (result i32) (then (return_call $control (i32.const 0))) (else (i32.const 2))))
  (func $vectors (result v128)
    (i8x16.shuffle 0 1 2 3 4 5 6 7 31 30 29 28 27 26 25 24 (v128.const i64x2 -2 77) (v128.const f32x4 1 2 3 4))))`;

const CONSTANTS: Record<string, string> = { i: "i32", l: "i64", f: "f32", d: "f64", v: "v128", a: "i32" };
const zeroOf = (letter: string) => `(${CONSTANTS[letter]}.const ${letter === "v" ? "i64x2 0 " : ""}0)`;

describe("another parser makes the same bytes from the text", () => {
  /** Names are left out of the comparison: the text gives labels new ones, and fields none. */
  const withoutNames = (bytes: Uint8Array) => {
    const at = Buffer.from(bytes).lastIndexOf("\x04name");
    return at < 0 ? bytes : bytes.subarray(0, bytes.lastIndexOf(0, at - 1));
  };
  const expectRoundTrip = (source: string) => {
    const bytes = assemble(source);
    const text = wasmText(bytes);
    expect(withoutNames(assemble(text))).toEqual(withoutNames(bytes));
    return text;
  };

  test("of every section, and of the instructions with immediates", () => {
    const text = expectRoundTrip(SECTIONS);
    expect(text).toContain("i32.store16 $wide offset=4294967296 align=1");
    expect(text).toMatch(/\n {4}block \$block1\n {6}loop \$loop2\n/);
  });

  test("of every operation with fixed types", () => {
    const uses = listOperations().flatMap(({ family, name, immediates, inputs, result, isAccess }) => {
      const use = `(${name} ${isAccess ? "offset=300" : ""} ${immediates && 1} ${Array.from(inputs, zeroOf).join(" ")})`;
      return family ? (result ? `(drop ${use})` : use) : [];
    });
    expect(uses.length).toBeGreaterThan(450);
    expectRoundTrip(`(module (memory 1 1 shared) (func ${uses.join("\n")}))`);
  });

  test("of floats, to the last bit", () => {
    const special = ["-0", "inf", "-inf", "nan", "-nan", "nan:0x1", "-nan:0x200001", "0.1", "1e21", "1e-40"];
    const singles = fc.sample(fc.float({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 300 });
    const doubles = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 300 });
    const drops = (type: string, values: unknown[]) =>
      values.map((value) => `(drop (${type}.const ${value}))`).join("");
    const text = expectRoundTrip(
      `(module (func ${drops("f32", [...special, ...singles])} ${drops("f64", [...special, ...doubles])}))`,
    );
    expect(text).toContain("f32.const 0.1\n");
  });
});

test("names that are no identifiers, or that clash, are mended", () => {
  const bytes = Buffer.from(assemble("(module (func $a_b (call $a!b)) (func $a!b (call $a_b)))"));
  bytes.write("a b", bytes.indexOf("a!b"));
  expect(wasmText(bytes).match(/(?:func|call) \$\S+/g)).toEqual([
    "func $a_b",
    "call $a_b#1",
    "func $a_b#1",
    "call $a_b",
  ]);
});

test("it takes any realm's bytes, and refuses anything else", () => {
  expect(wasmText(runInNewContext("Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0).buffer"))).toBe("(module\n)\n");
  expect(() => wasmText("(module)" as any)).toThrow("wasmText needs a module's bytes");
  expect(() => wasmText(Buffer.from("(module)"))).toThrow("do not start as a Wasm module does");
});

test("damaged bytes give a text, or an error with its offset", () => {
  const sound = assemble(SECTIONS);
  const place = fc.nat(sound.length - 1);
  const property = fc.property(place, fc.nat(255), fc.option(place), (at, byte, end) => {
    try {
      expect(wasmText(sound.with(at, byte).subarray(0, end ?? undefined))).not.toContain("undefined");
    } catch (error) {
      if (!(error instanceof WindlassError)) throw error;
      expect(error.message).toMatch(/^at offset \d+ /);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("the text of deep blocks grows no faster than the code", () => {
  const depth = 20_000;
  const body = [0, ...Array(depth).fill([0x02, 0x40]).flat(), ...Array(depth + 1).fill(0x0b)];
  const sized = (bytes: number[]) => [
    (bytes.length & 127) | 128,
    ((bytes.length >> 7) & 127) | 128,
    bytes.length >> 14,
    ...bytes,
  ];
  const start = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0];
  expect(wasmText(Uint8Array.from([...start, 10, ...sized([1, ...sized(body)])])).length).toBeLessThan(150 * depth);
});
