// Wasm modules for the tests of the command and of the report.
import binaryen from "binaryen";

/** The bytes of a text, with its names. */
export function assemble(text: string): Uint8Array<ArrayBuffer> {
  const module = (binaryen.parseText as any)(text, binaryen.Features.All);
  // Not the proposals after Wasm 3.0, which would change how types are written.
  module.setFeatures(STANDARD);
  binaryen.setDebugInfo(true);
  const bytes = Uint8Array.from(module.emitBinary() as Uint8Array);
  module.dispose();
  return bytes;
}

const STANDARD =
  `Atomics MutableGlobals NontrappingFPToInt SIMD128 BulkMemory BulkMemoryOpt SignExt ExceptionHandling TailCall
  ReferenceTypes Multivalue GC Memory64 RelaxedSIMD ExtendedConst MultiMemory`
    .split(/\s+/)
    .reduce((all, name) => all | (binaryen.Features as any)[name], 0);

/** A loop that gains from each of the three declarations, and a function that gains nothing. */
export const KERNEL = `(module
  (import "env" "sin" (func $sin (param f64) (result f64)))
  (memory (export "memory") 1)
  (func $fill (export "fill") (param $out i32) (param $end i32)
    (loop $next
      (f64.store (local.get $out) (f64.mul (call $sin (f64.load (i32.const 8))) (f64.load (i32.const 16))))
      (br_if $next (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 8))) (local.get $end)))))
  (func $same (export "same") (param i32) (result i32) (local.get 0)))`;

export const DECLARED = { imports: { env: { sin: "none" } }, cells: [{ end: 64 }], inBounds: ["fill"] } as const;
