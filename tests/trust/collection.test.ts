import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { loops } from "./subjects.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

test("the collector releases a function that is dropped undisposed, and no other", async () => {
  const engine = createEngine();
  const kept = loops(engine, 3);
  const text = kept.print();
  const sizes = [];
  for (let round = 0; round < 12; round++) {
    for (let count = 0; count < 20; count++) loops(engine, 100);
    loops(engine, 100).dispose();
    sizes.push(engine.memoryBytes);
    collect();
    await setImmediate();
    await setImmediate();
  }
  expect(sizes.at(-1)).toBeLessThanOrEqual(3 * sizes[0]);
  expect(kept.print()).toBe(text);
  expect(kept.run(undefined, { verify: true }).changed).toBe(true);
});
