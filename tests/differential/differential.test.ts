import { expect, test } from "vitest";
import { PASSES } from "../../host/runtime/pass-table.js";
import { Tally } from "./compare.js";
import { checkPrograms } from "./property.js";

const tally = new Tally();

test.each([1, 2, 3])("optimizing functions in SSA form changes nothing that can be seen (seed %i)", (seed) => {
  expect(checkPrograms(seed, 1000, false, tally)).toBeUndefined();
});

test("nor does optimizing them after allocation", () => {
  expect(checkPrograms(1, 1000, true, tally)).toBeUndefined();
});

test("those functions gave every pass work, and their runs ended in every way", () => {
  const active = new Set(Object.keys(tally.counters).map((counter) => counter.split(".")[0]));
  // Only built-in targets have rules to combine by. Phis with constants are generated in tests/constants.
  const idle = Object.keys(PASSES).filter((pass) => !active.has(pass) && PASSES[pass].stage !== "wasm");
  expect(idle).toEqual(["combine", "phi-constants"]);
  for (const end of ["return", "trap", "exit", "endless"]) expect(tally.executions[end]).toBeGreaterThan(100);
});
