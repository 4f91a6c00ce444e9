import { expect, test, vi } from "vitest";
import { createEngine } from "windlass";
import { buildDriver, DATA, SEED, SUM } from "../../examples/register-machine/driver.js";
import { emit } from "../../examples/register-machine/emit.js";

test.each([[[]], [["const-hoist", "phi-constants"]], [["licm"]], [undefined]])(
  "the driver is right after %j",
  (passes) => {
    const fn = buildDriver(createEngine());
    fn.run(passes as undefined, { verify: true });
    const memory = new Int32Array(SUM + 1);
    emit(fn)(memory, 2);
    const step = (data: number) => (Math.imul(data + SEED, SEED + 8) + SEED + 16) | 0;
    expect([memory[DATA], memory[SUM]]).toEqual([step(step(0)), (step(0) + step(step(0))) | 0]);
  },
);

test("the example's loop ends up with no constant to build", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../../examples/register-machine/constants.js");
  const [before, after] = log.mock.calls.slice(-2).map(([line]) => Number(/\d+$/.exec(line)?.[0]));
  log.mockRestore();
  // The counter costs one instruction to start, and a copy on each trip.
  expect(before).toBe(4 + 1000 * (11 + 7 * 2));
  expect(after).toBe(3 + 7 + 1000 * 11);
});
