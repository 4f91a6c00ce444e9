import type { Engine } from "windlass";
import { Writer } from "./writer.js";

/** Writes about `size` instructions of ordinary code: loops with a branch, some invariants and some repeated work. */
export function writeKernel(code: Writer, size: number): void {
  const { base, limit } = code;
  for (let at = 0; code.instructions + 10 < size; at++) {
    code.loop((counter) => {
      const scale = code.compute("MUL", limit, code.compute("LUI", at + 1));
      const item = code.compute("LD", counter, 0);
      const scaled = code.compute("MUL", item, scale);
      const test = code.at;
      const [adjust, join] = [code.fn.block(), code.fn.block()];
      code.end("BNE", [scaled, limit, join]);
      code.at = adjust;
      const mixed = code.compute("XOR", code.compute("MUL", scale, item), code.compute("ADDI", base, at));
      const adjusted = code.compute("ADD", mixed, code.compute("LD", counter, 8));
      code.at = join;
      const result = code.phi();
      code.feed(result, scaled, test);
      code.feed(result, adjusted, adjust);
      code.store(code.compute("ADD", result, code.compute("LD", counter, 0)), counter, 0);
    });
  }
}

/** A whole function of such code. */
export function buildKernel(engine: Engine, size: number, isAllocated = false): Writer {
  const code = new Writer(engine, isAllocated);
  writeKernel(code, size);
  code.end("PseudoRET");
  return code;
}
