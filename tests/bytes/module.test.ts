// `optimize` as a whole: what it takes, what it keeps, and what it tells.
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { createEngine as createFullEngine } from "windlass";
import { createEngine, optimize, type SkippedFunction, WindlassError } from "windlass/wasm";
import { instantiate } from "../wasm/support.js";
import { HAS_WASM_3 } from "./features.js";
import * as sections from "./sections.js";
import { bodiesOf, type Bytes, CODE, custom, customSectionsOf, moduleOf, padded, sectionsOf } from "./sections.js";
import { countIn, engine, expectAlways, rewritten } from "./support.js";
import { assemble, disassemble } from "./text.js";

const DOUBLE = `(func $double (export "double") (param $x i32) (result i32) (i32.add (local.get $x) (local.get $x)))`;
const TIGHT = assemble(DOUBLE);
const LOOSE = padded(TIGHT);

describe("the input", () => {
  const within = (buffer: ArrayBufferLike, at: number) => (new Uint8Array(buffer).set(LOOSE, at), buffer);
  const { length } = LOOSE;

  test.each<[string, () => ArrayBufferLike | ArrayBufferView]>([
    ["an ArrayBuffer", () => within(new ArrayBuffer(length), 0)],
    ["a SharedArrayBuffer", () => within(new SharedArrayBuffer(length), 0)],
    ["a Buffer", () => Buffer.from(LOOSE)],
    ["a part of a larger array", () => new Int8Array(within(new ArrayBuffer(length + 9), 5), 5, length)],
    ["a DataView", () => new DataView(within(new ArrayBuffer(length + 9), 5), 5, length)],
    ["an array of another realm", () => runInNewContext("new Uint8Array(bytes)", { bytes: LOOSE })],
    ["a buffer of another realm", () => runInNewContext("new Uint8Array(bytes).buffer", { bytes: LOOSE })],
  ])("may be %s, and is not changed", (_, make) => {
    const given = make();
    const all = new Uint8Array(ArrayBuffer.isView(given) ? given.buffer : given);
    const before = all.slice();
    expect(optimize(engine, given)).toEqual(TIGHT);
    expect(all).toEqual(before);
  });

  test.each([[undefined], ["(module)"], [[...TIGHT]], [new WebAssembly.Module(TIGHT)]])("cannot be %s", (given) => {
    expect(() => optimize(engine, given as any)).toThrow("optimize needs a module's bytes");
  });

  test("is copied even where nothing changes, and a later call leaves the result alone", () => {
    const output = optimize(engine, TIGHT);
    optimize(engine, assemble("(memory 1)"));
    expect(output).toEqual(TIGHT);
    expect(output.buffer).not.toBe(TIGHT.buffer);
  });

  test("may be empty, and may be given to the full engine", () => {
    expect(optimize(engine, moduleOf([]))).toEqual(moduleOf([]));
    expect(optimize(createFullEngine(), LOOSE)).toEqual(TIGHT);
  });

  test("that is too large for the engine gets an error, and no passes still work", () => {
    const small = createEngine({ memoryLimit: 2 ** 21 });
    const large = moduleOf([...sectionsOf(LOOSE), custom("ballast", new Uint8Array(2 ** 22))]);
    expect(() => optimize(small, large)).toThrow("memory limit");
    expect(instantiate(optimize(small, large, { passes: [] })).double(4)).toBe(8);
    expect(optimize(small, LOOSE)).toEqual(TIGHT);
  });
});

test("every section but the code stays as it is", () => {
  const fields = `(import "env" "f" (func $f)) (import "env" "g" (global $g i32)) (memory (export "memory") 1 2)
    (table (export "table") 3 funcref) (tag (export "tag") (param i64)) (global (export "h") (mut f32) (f32.const 1))
    (elem (global.get $g) $f $double) (elem func $start) (data (i32.const 4) "abc") (data $later "de")
    (func $start (data.drop $later)) (start $start) ${DOUBLE}`;
  const others = (bytes: Bytes) => sectionsOf(bytes).filter(({ id }) => id !== CODE && id !== sections.CUSTOM);
  expect(others(rewritten(fields))).toEqual(others(assemble(fields)));
});

test("a body that gains nothing keeps its bytes, beside one that is rewritten", () => {
  const stacky = [0, 0x20, 0, 0x41, 3, 0x6c, 0x0b];
  const input = sections.withBodies(
    assemble(`${DOUBLE} (func (export "triple") (param i32) (result i32) unreachable)`),
    [bodiesOf(LOOSE)[0], stacky],
  );
  expect(bodiesOf(optimize(engine, input))).toEqual([bodiesOf(TIGHT)[0], Uint8Array.from(stacky)]);
});

test("a body that is no faster is replaced only if it gets clearly smaller", () => {
  const sizesWith = (nops: number) => {
    const calls = "(call $log (local.get 0))".repeat(50);
    const input = assemble(`(import "env" "log" (func $log (param i32))) (func (export "run") (param i32) ${calls})`);
    const body = [0, ...Array(nops).fill(0x01), ...bodiesOf(input)[0].subarray(1)];
    return [body.length, bodiesOf(optimize(engine, sections.withBodies(input, [body])))[0].length];
  };
  expect(sizesWith(2)).toEqual([204, 204]);
  expect(sizesWith(10)).toEqual([212, 202]);
});

describe("custom sections", () => {
  const namesOf = (bytes: Bytes) => customSectionsOf(bytes).map(([name]) => name);
  const STALE = [".debug_info", ".debug_line", "sourceMappingURL", "external_debug_info", "metadata.code.trace_inst"];
  const debuggable = (bytes: Bytes) => moduleOf([...sectionsOf(bytes), ...STALE.map((name) => custom(name, [1]))]);

  test("stay, each in its place", () => {
    const spread = (bytes: Bytes) =>
      moduleOf([
        custom("dylink.0", [1, 2]),
        ...sectionsOf(bytes).flatMap((section, at) => [section, custom(["", "naïve", "names", ".debug"][at], [at])]),
      ]);
    expect(optimize(engine, spread(LOOSE))).toEqual(spread(TIGHT));
  });

  test("that speak of offsets in the code go once that changes, and not before", () => {
    expect(namesOf(optimize(engine, debuggable(LOOSE)))).toEqual([]);
    expect(optimize(engine, debuggable(TIGHT))).toEqual(debuggable(TIGHT));
  });

  test("the name section loses the names of locals and labels, and keeps the others", () => {
    const named = (...kinds: number[]) => custom("name", sections.joined(...kinds.map((kind) => [kind, 1, 0])));
    const output = optimize(engine, moduleOf([...sectionsOf(LOOSE), named(0, 1, 2, 3, 4, 7)]));
    expect(sectionsOf(output).at(-1)).toEqual(named(0, 1, 4, 7));
  });

  test.each(["name", "metadata.code.branch_hint"])("a damaged %s section is no error", (name) => {
    for (const contents of [[1], [1, 200, 1], [1, 5, 255, 255, 255, 255, 15], [9, 0, 255, 255, 255, 255, 15, 3]]) {
      const input = moduleOf([custom(name, contents), ...sectionsOf(LOOSE)]);
      expect(instantiate(optimize(engine, input, { inBounds: ["double"] })).double(2)).toBe(4);
    }
  });

  test.each(["linking", "reloc.CODE"])("%s marks a relocatable object, which is refused", (name) => {
    const attempt = () => optimize(engine, moduleOf([...sectionsOf(TIGHT), custom(name, [2])]));
    expect(attempt).toThrow(WindlassError);
    expect(attempt).toThrow("relocatable object");
  });
});

describe("branch hints", () => {
  const [IF, BR_IF] = [0x04, 0x0d];
  const hinted = (name: string, hint: number, condition: string) => `(func (export "${name}") (param i32)
    (drop (i32.add (local.get 0) (i32.const 300)))
    (@metadata.code.branch_hint "\\0${hint}") (if ${condition} (then (call $rare))) (call $always))`;
  const IMPORTS = '(import "env" "rare" (func $rare)) (import "env" "always" (func $always))';

  /** For each hint: the opcode that it points at, and its value. */
  function hintsOf(bytes: Bytes) {
    const reader = new sections.Reader(new Map(customSectionsOf(bytes)).get("metadata.code.branch_hint")!);
    return reader.list(() => {
      const body = bodiesOf(bytes)[reader.number() - 2];
      return reader.list(() => [body[reader.number()], reader.sized()[0]]);
    });
  }

  test.each([
    [0, "(local.get 0)"],
    [1, "(local.get 0)"],
    [0, "(i32.eqz (local.get 0))"],
  ])("%d on %s follows its branch into the new body", (hint, condition) => {
    const output = rewritten(IMPORTS + hinted("run", hint, condition));
    const [[[opcode, value]]] = hintsOf(output);
    // An `if` runs the arm when it is taken, and a `br_if` skips it.
    expect([
      [IF, hint],
      [BR_IF, 1 - hint],
    ]).toContainEqual([opcode, value]);
    const ids = sectionsOf(output).map(({ id }) => id);
    expect(ids.indexOf(sections.CUSTOM)).toBeLessThan(ids.indexOf(CODE));
  });

  test("those of a body that keeps its bytes stay", () => {
    const skipped = hinted("kept", 1, "(local.get 0)").replace("(call $always)", "(try (do) (catch_all (rethrow 0)))");
    const hints = hintsOf(optimize(engine, assemble(IMPORTS + hinted("run", 0, "(local.get 0)") + skipped)));
    expect(hints).toHaveLength(2);
    expect(hints[1]).toEqual([[IF, 1]]);
  });

  test("a module without any gets none", () => {
    const guarded = `(func (export "run") (param i32) (try (do (call $rare)) (catch_all (call $always))))`;
    expect(customSectionsOf(rewritten(IMPORTS + guarded)).map(([name]) => name)).toEqual(["name"]);
  });
});

describe("onSkip", () => {
  function skipsOf(input: Bytes) {
    const skips: SkippedFunction[] = [];
    const output = optimize(engine, input, { onSkip: (skipped) => void skips.push(skipped) });
    for (const { index } of skips) expect(bodiesOf(output)[index]).toEqual(bodiesOf(input)[index]);
    return skips;
  }

  test("is told of each function that is copied unread, and of no other", () => {
    const fields = `${DOUBLE} (func $again (try (do) (catch_all (rethrow 0)))) (func (export "pass") (try (do) (catch_all (rethrow 0))))`;
    const reason = expect.stringContaining("rethrow");
    expect(skipsOf(padded(assemble(fields)))).toEqual([
      { index: 1, name: undefined, reason },
      { index: 2, name: "pass", reason },
    ]);
    expect(skipsOf(assemble(fields, true))[0].name).toBe("again");
  });

  test.each([
    ["an instruction", [0, 0xfc, 0x7f, 0x0b]],
    ["a type", [1, 1, 0x68, 0x0b]],
    ["past a limit", [1, 0xff, 0xff, 0xff, 0x7f, 0x7f, 0x0b]],
  ])("names the reason: %s", (reason, body) => {
    expect(skipsOf(sections.withBodies(assemble("(func)"), [body]))[0].reason).toContain(reason);
  });

  test("may use the engine", () => {
    let inner;
    optimize(engine, assemble("(func (try (do) (catch_all (rethrow 0))))"), {
      onSkip: () => (inner = optimize(engine, LOOSE)),
    });
    expect(inner).toEqual(TIGHT);
  });
});

describe("onOrigins", () => {
  const [LOAD, DIVIDE, UNREACHABLE] = [0x28, 0x6e, 0x00];
  const fields = `(memory 1) (func $divide (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
    (func (export "run") (param $at i32) (param $by i32) (result i32)
      (if (i32.eq (local.get $by) (i32.const 9)) (then unreachable))
      (i32.add (i32.load (i32.add (local.get $at) (i32.const 0))) (call $divide (local.get $by))))
    (func (export "skipped") (try (do (drop (i32.load (i32.const -1)))) (catch_all (rethrow 0))))`;

  function offsetOfTrap(bytes: Bytes, name: string, args: number[]): number {
    try {
      instantiate(bytes)[name](...args);
    } catch (error) {
      return Number(/wasm-function\[\d+]:(0x\w+)/.exec((error as Error).stack!)![1]);
    }
    throw new Error("there was no trap");
  }

  test.each([
    ["rewritten", padded(assemble(fields)), undefined],
    ["emitted without passes", padded(assemble(fields)), []],
    ["as it comes", assemble(fields), []],
  ])("leads from a trap in a module that is %s to the instruction in the input", (_, input, passes) => {
    let originAt!: (offset: number) => number | undefined;
    const output = optimize(engine, input, { passes, onOrigins: (given) => (originAt = given) });
    for (const [name, args, opcode] of [
      ["run", [-1, 1], LOAD],
      ["run", [0, 0], DIVIDE],
      ["run", [0, 9], UNREACHABLE],
      ["skipped", [], LOAD],
    ] as [string, number[], number][]) {
      const origin = originAt(offsetOfTrap(output, name, args))!;
      expect([origin, input[origin]]).toEqual([offsetOfTrap(input, name, args), opcode]);
    }
    expect([originAt(-1), originAt(output.length)]).toEqual([undefined, undefined]);
  });
});

describe("the output has no feature that the input lacks", () => {
  const forwarded = `(memory 1) (func (export "run") (param i32) (result i32)
    (i32.store8 (i32.const 0) (local.get 0)) (i32.load8_s (i32.const 0)))`;

  test("sign extension", () => {
    expectAlways(forwarded, (start) => start().run(0x180), -128);
    expect([countIn(forwarded, "i32.load8_s"), countIn(forwarded, "i32.extend8_s")]).toEqual([0, 0]);
    const withOne = `(func (export "other") (param i32) (result i32) (i32.extend16_s (local.get 0))) ${forwarded}`;
    expect(countIn(withOne, "i32.extend8_s")).toBe(1);
  });

  const whole = (name: string) => `(f64.convert_i32_s (local.get $${name}))`;

  test.each([
    ["a choice", `(select ${whole("a")} ${whole("b")} (local.get $a))`],
    ["a long sum", Array.from({ length: 40 }, () => whole("b")).reduce((sum, term) => `(f64.add ${sum} ${term})`)],
  ])("saturating conversions, for %s of whole floats", (_, value) => {
    const fields = `(func (export "run") (param $a i32) (param $b i32) (result i32)
      (f64.lt (f64.add ${value} (f64.const 1)) ${whole("a")}))`;
    expectAlways(fields, (start) => [start().run(0, -3), start().run(0, 3)], [1, 0]);
    expect(disassemble(rewritten(fields)).join()).not.toContain("trunc_sat");
  });

  test("typed references, for a reference to a function", () => {
    const fields = `(table $table 2 funcref) (elem declare func $f) (func $f) (func (export "run") (local $it funcref)
      (local.set $it (ref.func $f)) (table.set $table (i32.const 0) (local.get $it)) (call $f)
      (table.set $table (i32.const 1) (local.get $it)))`;
    expect(disassemble(rewritten(fields)).join()).not.toMatch(/\(ref |as_non_null/);
  });

  test("either form of exceptions for the other", () => {
    const guarded = (code: string) => `(import "env" "f" (func $f)) (func (export "run") ${code})`;
    const formsIn = (code: string) => ["try", "try_table"].map((form) => countIn(guarded(code), form));
    expect(formsIn("(try (do (call $f)) (catch_all))")).toEqual([1, 0]);
    expect(formsIn("(block $caught (try_table (catch_all $caught) (call $f)))")).toEqual([0, 1]);
  });
});

test.runIf(HAS_WASM_3)(
  "extended constant expressions are passed over, and are not taken for their first constant",
  () => {
    const fields = `(import "env" "base" (global $base i32)) (memory 1)
    (global $sum i32 (i32.add (i32.const 11) (i32.mul (global.get $base) (i32.const 2))))
    (data (offset (i32.sub (global.get $base) (i32.const 1))) "\\07")
    (func (export "run") (result i32) (i32.add (global.get $sum) (i32.load8_u (i32.const 4))))`;
    expectAlways(fields, (start) => start({ base: 5 }).run(), 28);
  },
);
