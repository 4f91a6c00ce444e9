import { expect, test, vi } from "vitest";
import { createEngine } from "windlass";
import { emit } from "../../examples/register-machine/emit.js";
import { buildKernel } from "../../examples/register-machine/kernel.js";

function compile(passes?: [], registerCount?: number) {
  const fn = buildKernel(createEngine());
  fn.run(passes);
  const code = fn.read();
  const run = emit(fn, registerCount);
  fn.dispose();
  return { code, run };
}

test.each([
  ["as written", [] as []],
  ["optimized", undefined],
])("the kernel amplifies its samples %s", (_, passes) => {
  const memory = Int32Array.of(3, 4, 10, -20, 30, 99);
  compile(passes).run(memory, 3, 5);
  expect([...memory]).toEqual([3, 4, 32, -28, 72, 99]);
});

test.each([0, 1, 3, 5])("it does so with %i registers, in more steps", (count) => {
  const [memory, other] = [0, 1].map(() => Int32Array.of(3, 4, 10, -20, 30, 99));
  expect(compile(undefined, count).run(memory, 3, 5)).toBeGreaterThan(compile().run(other, 3, 5));
  expect([...memory]).toEqual([3, 4, 32, -28, 72, 99]);
});

test("the loop keeps only what depends on the sample, with its tags", () => {
  const loop = compile().code.find(({ instructions }) => instructions[0]?.opcode === "PHI");
  expect(loop?.instructions.map(({ opcode, tag }) => `${tag}: ${opcode}`)).toEqual([
    "1: PHI",
    "3: load",
    "3: multiply",
    "3: add",
    "3: store",
    "1: add",
    "1: branchIfLess",
  ]);
});

test("the hoisted division traps only if the loop runs, and names its line", () => {
  const { run } = compile();
  expect(() => run(Int32Array.of(3, 4, 10), 0, 0)).not.toThrow();
  expect(() => run(Int32Array.of(3, 4, 10), 1, 0)).toThrow("line 2: division by zero");
});

test("the example's program reports fewer than half the instructions", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../../examples/register-machine/main.js");
  const [before, after] = log.mock.calls.slice(-2).map(([line]) => Number(/\d+$/.exec(line)?.[0]));
  log.mockRestore();
  expect(after).toBeGreaterThan(6000);
  expect(after).toBeLessThan(before / 2);
});
