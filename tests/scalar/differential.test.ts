import { expect, test } from "vitest";
import { Comparison, PASSES } from "./compare.js";

const COUNT = 200;

test("optimized programs behave as they were written", () => {
  const comparison = new Comparison();
  comparison.search({ seed: 1, numRuns: COUNT });
  // The programs must give the passes work, and some must trap, or agreeing would prove nothing.
  // They box no value and seldom end alike, so the passes for exits have the programs of idioms.ts and traces.ts.
  for (const pass of [...PASSES.filter((name) => !name.includes("exit")), "bytes", "declared bytes"])
    expect(comparison.changedBy[pass], pass).toBeGreaterThan(COUNT / 20);
  const { traps, runs } = comparison.totals;
  expect(traps / runs).toBeGreaterThan(0.05);
  expect(traps / runs).toBeLessThan(0.6);
});
