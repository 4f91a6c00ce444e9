import { expect, test, vi } from "vitest";

test("the sample of MIR shows the loop's invariants leaving, and its own load staying", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../../examples/sample/main.js");
  const [, before, , after] = log.mock.calls.map(([text]) => text as string);
  log.mockRestore();
  expect(before).toMatch(/LD %5, 8 +<- hoisted/);
  expect(before).toMatch(/LWU %1, 0\n/);
  const loop = after.slice(after.indexOf("bb.2:"), after.indexOf("bb.3:"));
  expect(loop).toContain("LWU");
  expect(loop).not.toMatch(/ (LD|LUI) /);
});
