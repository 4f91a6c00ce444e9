// The engine's peak memory on one large function. Wasm memory never shrinks, so its size at the end is its peak.
import { createEngine, type PassName } from "windlass";
import { writeKernel } from "./kernel.js";
import type { Row } from "./row.js";
import { Writer } from "./writer.js";

const INSTRUCTIONS = 1_000_000;

/** Without `passes`, the default pipeline runs. */
function peakOf(passes?: readonly PassName[]): number {
  const engine = createEngine();
  const code = new Writer(engine);
  writeKernel(code, INSTRUCTIONS);
  code.end("PseudoRET");
  code.fn.run(passes);
  return engine.memoryBytes / code.instructions;
}

export async function rows(): Promise<Row[]> {
  return [
    { what: "The engine's peak memory, on a million instructions", unit: "bytes an instruction", windlass: peakOf() },
  ];
}
