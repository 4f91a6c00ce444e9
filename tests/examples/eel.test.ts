import { expect, test, vi } from "vitest";

test("npm start gets one result from three different modules", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../../examples/eel.js");
  const rows = log.mock.calls.slice(1).map(([text]) => /(\d+) +\S+ ms +(\S+)$/.exec(text));
  log.mockRestore();
  expect(new Set(rows.map(([, bytes]) => bytes)).size).toBe(3);
  expect(rows.map(([, , result]) => result)).toEqual(Array(3).fill(rows[0][2]));
  expect(Number(rows[0][2])).toBeGreaterThan(0);
});
