import binaryen from "binaryen";
import { expect, test } from "vitest";
import { optimize } from "windlass/wasm";
import { engine, instantiate } from "./support.js";

/** Needless work, so that the new body is the smaller one and is kept. */
const PADDING = "(drop (i32.add (local.get 0) (local.get 0)))".repeat(40);

function outcomeOf(bytes: Uint8Array<ArrayBuffer>): unknown {
  try {
    return instantiate(bytes).run(5);
  } catch (error) {
    return error instanceof (WebAssembly as any).Exception ? "thrown" : error;
  }
}

test.each([
  ["$inner", 15],
  ["$middle", 25],
  ["$outer", 25],
  ["$around", "thrown"],
])("an exception that is delegated to %s gives %s", (target, expected) => {
  const module = binaryen.parseText(`(module (tag $oops (param i32))
    (func (export "run") (param i32) (result i32) ${PADDING}
      (try $around
        (do (try $outer
          (do (try $middle
            (do (throw $oops (i32.const 0)))
            (catch_all (try $inner
              (do (try (do (throw $oops (local.get 0))) (delegate ${target})))
              (catch $oops (return (i32.add (pop i32) (i32.const 10))))))))
          (catch $oops (return (i32.add (pop i32) (i32.const 20)))))))
      (i32.const -1)))`);
  module.setFeatures(binaryen.Features.ExceptionHandling);
  const bytes = module.emitBinary() as Uint8Array<ArrayBuffer>;
  const optimized = optimize(engine, bytes, { options: { verify: true } });
  expect(optimized.length).toBeLessThan(bytes.length);
  expect([outcomeOf(bytes), outcomeOf(optimized)]).toEqual([expected, expected]);
});
