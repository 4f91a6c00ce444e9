import { expect, test } from "vitest";
import { bundleOf, gzippedBytes } from "../../bench/jit/footprint.js";

test.each(["optimize", "wasmModule"])(
  "a bundle with %s and the engine is at most 100 KB gzipped and imports nothing",
  (name) => {
    const bundle = bundleOf("windlass/wasm", "createEngine", name);
    expect(gzippedBytes(bundle)).toBeLessThanOrEqual(100_000);
    expect(bundle).not.toMatch(/\bimport\s*[({"*]/);
  },
);
