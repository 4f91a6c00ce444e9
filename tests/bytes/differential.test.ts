import { expect, test } from "vitest";
import { Comparison, DIALECTS, runsHere } from "./compare.js";

const COUNT = 30;

for (const [name, dialect] of Object.entries(DIALECTS)) {
  test.runIf(runsHere(dialect))(`random programs with ${name} do what their bytes do`, () => {
    const comparison = new Comparison();
    for (let seed = 0; seed < COUNT; seed++) comparison.check(seed, dialect);
    // Agreeing would prove little if they all ended in one way.
    const { returns, traps, throws, calls, leaves } = comparison.totals;
    expect(returns / leaves).toBeGreaterThan(0.4);
    expect(Math.min(traps, calls)).toBeGreaterThan(0);
    if (dialect.exceptions !== "none") expect(throws).toBeGreaterThan(0);
  });
}
