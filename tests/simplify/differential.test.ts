import { expect, test } from "vitest";
import { build, findDifference, seedsFrom } from "./compare.js";

test("arithmetic programs behave as they were written", () => {
  expect(findDifference(seedsFrom(0, 250))).toBeUndefined();
});

test.each(["prove", "narrow", "unbox", "split"] as const)("the programs give %s work that fold leaves", (pass) => {
  const changed = seedsFrom(0, 120).filter((seed) =>
    Buffer.compare(build([seed], ["fold", "fold", "dce"]), build([seed], ["fold", "fold", pass, "dce"])),
  );
  expect(changed.length).toBeGreaterThan(6);
});
