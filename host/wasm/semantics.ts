// What the passes may know about an operation beyond its inputs, its result and its effects.
import type { OpcodeSpec } from "../target/spec.js";

const READS_BACK: Record<string, OpcodeSpec["readsBack"]> = {
  "i32.load": [{ store: "i32.store" }],
  "i64.load": [{ store: "i64.store" }],
  "f32.load": [{ store: "f32.store" }],
  "f64.load": [{ store: "f64.store" }],
  "v128.load": [{ store: "v128.store" }],
  "global.get": [{ store: "global.set" }],
};

export function semanticsOf(name: string): OpcodeSpec | undefined {
  return READS_BACK[name] && { readsBack: READS_BACK[name] };
}
