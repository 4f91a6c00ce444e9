import { expect, test } from "vitest";
import { KERNELS } from "../../bench/jit/kernels.js";
import { instantiate, VARIANTS } from "../../bench/jit/variants.js";

test.each(Object.entries(KERNELS))("every variant of the benchmark's %s leaves the same memory", (_, kernel) => {
  const untouched = instantiate(VARIANTS["as written"](kernel)).memory;
  const [first, ...others] = Object.values(VARIANTS).map((compile) => {
    const { run, memory } = instantiate(compile(kernel));
    run();
    return memory;
  });
  expect(first.equals(untouched)).toBe(false);
  expect(others.map((memory) => memory.equals(first))).toEqual(others.map(() => true));
});
