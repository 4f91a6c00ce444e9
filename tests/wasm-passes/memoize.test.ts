import { expect, test } from "vitest";
import { compile, instantiate } from "../wasm/support.js";

/** `run` calls a pure import on two globals. Returns the arguments of the calls that were made. */
function callsFor(type: "f32" | "f64" | "i32" | "i64", inputs: unknown[][]): unknown[][] {
  const globals = [0, 1].map(() => new WebAssembly.Global({ value: type, mutable: true }));
  const calls: unknown[][] = [];
  const bytes = compile((module) => {
    const second = module.importFunction("env", "second", [type, type], [type], { effects: "none" });
    const [a, b] = ["a", "b"].map((name) => module.importGlobal("env", name, type));
    module.exportFunction("run", [], [type], (f) => f.return(f.call(second, f.global.get(a), f.global.get(b))));
  });
  const second = (...list: unknown[]) => (calls.push(list), list[1]);
  const { run } = instantiate(bytes, { a: globals[0], b: globals[1], second });
  for (const list of inputs) {
    globals.forEach((global, at) => (global.value = list[at]));
    expect(run()).toBe(list[1]);
  }
  return calls;
}

const twice = (lists: unknown[][]) => lists.flatMap((list) => [list, list]);

// prettier-ignore
test.each([
  ["f32", [[0, 0], [0, -0], [-0, -0], [1, NaN], [1, 2], [2, 2]]],
  ["f64", [[0, 0], [0, -0], [-0, -0], [1, NaN], [1, 2], [2, 2]]],
  ["i32", [[0, 0], [0, -1], [1, -1], [0, 0]]],
  ["i64", [[0n, 0n], [0n, 1n << 32n], [1n << 40n, 1n << 32n]]],
] as const)("a call on %s is made the first time, and then exactly when a bit has changed", (type, inputs) => {
  const lists = inputs.map((list) => [...list]);
  expect(callsFor(type, twice(lists))).toEqual(lists);
});
