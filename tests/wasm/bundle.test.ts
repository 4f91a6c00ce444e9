import { expect, test } from "vitest";
import { bundleOf, gzippedBytes } from "../../bench/jit/footprint.js";

test("the JIT's bundle, with the engine, is at most 100 KB gzipped and imports nothing", () => {
  const bundle = bundleOf("windlass", "windlass/wasm");
  expect(gzippedBytes(bundle)).toBeLessThanOrEqual(100_000);
  expect(bundle).not.toMatch(/\bimport\s*[({"*]/);
});
