// V8 checks the types of each operation, and binaryen, which has a table of its own, the name of its code.
import binaryen from "binaryen";
import { describe, expect, test } from "vitest";
import { listOperations } from "../../host/wasm/description.js";
import { AS_WRITTEN, BOTH, compile, start } from "./support.js";

const TYPES = { a: "i32", i: "i32", l: "i64", f: "f32", d: "f64", v: "v128" };
const HAS_RELAXED_SIMD = parseInt(process.versions.node) >= 22;
const operations = listOperations().filter(
  ({ family, name }) => family && (HAS_RELAXED_SIMD || !name.includes("relaxed")),
);

function disassemble(bytes) {
  const module = binaryen.readBinaryWithFeatures(bytes, binaryen.Features.All);
  const text = module.emitStackIR();
  module.dispose();
  return text.split("\n").map((line) => line.trim());
}

function addFunction(module, memory, { name, immediates, inputs, result, isAccess }) {
  const params = [...inputs].map((letter) => TYPES[letter]);
  module.function(name, params, result ? [TYPES[result]] : [], (f, ...values) => {
    const operate = name.split(".").reduce((outer, name) => outer[name], f);
    if (immediates) values.splice(isAccess ? 2 : 1, 0, 1);
    const value = isAccess ? operate(memory, ...values, { offset: 304 }) : operate(...values);
    if (result) f.return(value);
  });
}

test.each(BOTH)("every operation validates and has its name, %s", (_, options) => {
  const bytes = compile((module) => {
    const memory = module.memory({ initial: 1, maximum: 1, shared: true });
    for (const operation of operations) addFunction(module, memory, operation);
  }, options);
  expect(() => new WebAssembly.Module(bytes)).not.toThrow();
  // An alignment that is not the natural one would show.
  const expected = operations.map(
    ({ name, immediates, isAccess }) => `${name}${isAccess ? " offset=304" : ""}${immediates ? " 1" : ""}`,
  );
  expect(disassemble(bytes).filter((line) => /^(?!local)\w+\./.test(line))).toEqual(expected);
});

test("the table leaves out no operation that V8 knows", () => {
  const codes = new Set(operations.map(({ code }) => (code > 0xff ? ((code >> 8) & 0xff00) + (code & 0xffff) : code)));
  expect(codes.size).toBe(operations.length);
  const elsewhere = [0x3f, 0x40, 0x41, 0x42, 0x43, 0x44, 0xfd0c, 0xfd0d, 0xfe03];
  const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const isKnownToV8 = (code) => {
    const opcode = code < 0x100 ? [code] : [code >> 8, code & 0xff, ...(code & 0x80 ? [1] : [])];
    const body = [0, 0x00, ...opcode, 0, 0, 0, 0x00, 0x0b];
    const sections = [1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 5, 3, 1, 0, 1, 10, body.length + 2, 1, body.length, ...body];
    try {
      new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, ...sections));
    } catch (error) {
      return !/invalid (\w+ )?opcode/i.test(error.message);
    }
    return true;
  };
  const all = [...range(0x28, 0xc5), ...range(0xfc00, 0xfc07), ...range(0xfd00, 0xfdff), ...range(0xfe00, 0xfe4e)];
  expect(all.filter((code) => !elsewhere.includes(code) && isKnownToV8(code) !== codes.has(code))).toEqual([]);
});

describe.each(BOTH)("%s", (_, options) => {
  const constant = (type, value) =>
    start((module) => module.exportFunction("run", [], [type], (f) => f.return(f[type].const(value))), options).run();

  test("constants keep their values", () => {
    for (const value of [0, 63, 64, -64, -65, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1]) {
      expect(constant("i32", value)).toBe(value | 0);
    }
    for (const value of [0, -1, 2 ** 31, -(2 ** 31) - 1, 2 ** 53 - 1, -(2 ** 53) + 1, -(2n ** 63n), 2n ** 64n - 1n]) {
      expect(constant("i64", value)).toBe(BigInt.asIntN(64, BigInt(value)));
    }
    for (const value of [0, -0, 0.1, -1.5, NaN, Infinity, 5e-324, 1e300]) {
      expect(constant("f64", value)).toBe(value);
      expect(constant("f32", value)).toBe(Math.fround(value));
    }
  });

  test("the two zeros are two constants", () => {
    const define = (module) =>
      module.exportFunction("run", [], ["f64", "f64"], (f) => f.return(f.f64.const(0), f.f64.const(-0)));
    expect(start(define, options).run()).toEqual([0, -0]);
  });

  test("vector constants, shuffles and lanes", () => {
    const { run, memory } = start((module) => {
      const memory = module.memory({ initial: 1 });
      module.export("memory", memory);
      module.exportFunction("run", ["i32"], ["i32"], (f, x) => {
        const a = f.v128.const(Int32Array.of(9, 1, -2, 3, 4).subarray(1));
        const b = f.i32x4.replace_lane(a, 3, x);
        const mixed = f.i8x16.shuffle(a, b, [28, 29, 30, 31, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3]);
        f.v128.store(memory, f.i32.const(0), mixed);
        f.v128.store32_lane(memory, f.i32.const(4), mixed, 2, { offset: 12 });
        f.return(f.i32x4.extract_lane(f.v128.load32_lane(memory, f.i32.const(4), a, 0), 0));
      });
    }, options);
    expect(run(77)).toBe(3);
    expect([...new Int32Array(memory.buffer, 0, 5)]).toEqual([77, 3, -2, 1, -2]);
  });

  test.each([
    ["i32", 8, 0xff],
    ["i32", 16, 0xffff],
    ["i64", 8, 0xffn],
    ["i64", 16, 0xffffn],
    ["i64", 32, 0xffffffffn],
  ])("%s.load%d_u reads back only the bits that were stored", (type, bits, expected) => {
    const { run } = start((module) => {
      const memory = module.memory({ initial: 1 });
      module.exportFunction("run", ["i32", type], [type], (f, at, value) => {
        f[type][`store${bits}`](memory, at, value);
        f.return(f[type][`load${bits}_u`](memory, at));
      });
    }, options);
    expect(run(8, type === "i32" ? -1 : -1n)).toBe(expected);
  });
});

test("a loop is written with trees on the stack, and without copies", () => {
  const bytes = compile((module) => {
    module.function("sum", ["i32"], ["i32"], (f, count) => {
      const { add, mul, const: k } = f.i32;
      const [left, sum] = [f.variable(count), f.variable(k(0))];
      f.while(
        () => left.get(),
        () => {
          sum.set(add(sum.get(), mul(left.get(), k(3))));
          left.set(add(left.get(), k(-1)));
        },
      );
      f.return(sum.get());
    });
  }, AS_WRITTEN);
  // One local beside the parameter, which starts at zero; then block, loop and exit test; then the two sums.
  const code = "01 017f  0240 0340 2000 45 0d01  2001 2000 4103 6c 6a 2101  2000 417f 6a 2100  0c00 0b 0b  2001 0b";
  expect(Buffer.from(bytes).toString("hex")).toContain(code.replaceAll(" ", ""));
});
