import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unpackEngine } from "../../host/runtime/unpack.js";
import { pack } from "../../tools/pack/index.js";

const comesBack = (bytes, rounds) => Buffer.from(unpackEngine(pack(bytes, rounds))).equals(bytes);

test("any bytes come back as they were packed", () => {
  const piece = fc.tuple(fc.uint8Array({ maxLength: 9 }), fc.nat(200));
  const check = (pieces) => comesBack(Buffer.concat(pieces.flatMap(([bytes, times]) => Array(times).fill(bytes))), 2);
  fc.assert(fc.property(fc.array(piece), check), { seed: 1, numRuns: 40 });
});

test("so does an engine", () => {
  expect(comesBack(readFileSync("build/wasm-engine.wasm"), 1)).toBe(true);
});
