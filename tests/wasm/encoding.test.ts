import { expect, test } from "vitest";
import { wasmModule } from "windlass/wasm";
import { AS_WRITTEN, compile, engine, instantiate, start } from "./support.js";

const upTo = (count: number) => [...Array(count).keys()];

test("sections and names of every size come out whole", () => {
  for (const length of [...upTo(600), 4060, 4080, 4096, 16_380, 16_384, 300_000, 7]) {
    const name = `${length % 2 ? "é" : "e"}${"x".repeat(length)}`;
    const bytes = Uint8Array.from({ length }, (_, at) => at + length);
    const exports = start((module) => {
      module.export(name, module.memory({ initial: 5 }));
      module.data(bytes, { offset: 0 });
    });
    expect(Buffer.from(exports[name].buffer, 0, length).equals(bytes), `${length} bytes`).toBe(true);
  }
});

test("a module has each type once, however many it has", () => {
  const bytes = compile((module) => {
    for (const count of [...upTo(20), ...upTo(20)]) module.importFunction("env", "f", Array(count).fill("i32"), []);
  });
  // After the preamble come the section's id, two bytes of size, and its count.
  expect([bytes[8], bytes[11]]).toEqual([1, 20]);
  expect(WebAssembly.validate(bytes)).toBe(true);
});

test("an export's name is taken, however many came before it", () => {
  const module = wasmModule(engine);
  const memory = module.memory();
  for (const at of upTo(20)) module.export(`e${at}`, memory);
  for (const at of upTo(20)) expect(() => module.export(`e${at}`, memory)).toThrow(`exports "e${at}" already`);
  expect(Object.keys(instantiate(module.compile()))).toHaveLength(20);
});

test("constants that are alike in some of their bits stay apart", () => {
  const constants = upTo(150).flatMap((at) => [
    ["i32", at - 75],
    ["i64", BigInt(at - 75)],
    ["i64", BigInt(at + 1) << 32n],
    ["f32", at ? at * 2 ** -149 : -0],
    ["f64", at * 2 ** -1074],
  ]);
  const types = constants.map(([type]) => type);
  const { run } = start((module) => {
    module.exportFunction("run", [], types, (f) => {
      f.return(...constants.map(([type, value]) => f[type].const(value)));
    });
  }, AS_WRITTEN);
  expect(run()).toEqual(constants.map(([, value]) => value));
});
