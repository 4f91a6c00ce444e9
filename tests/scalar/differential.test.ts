import { expect, test } from "vitest";
import { comparePrograms, PASSES } from "./compare.js";

const COUNT = 150;

test("optimized programs behave as they were written", () => {
  const { changedBy, runs, traps } = comparePrograms(COUNT, 1, true);
  // The programs must give the passes work, and some must trap, or agreeing would prove nothing.
  for (const pass of PASSES.slice(0, 7)) expect(changedBy[pass], pass).toBeGreaterThan(COUNT / 25);
  expect(traps / runs).toBeGreaterThan(0.05);
  expect(traps / runs).toBeLessThan(0.7);
});
