// Code that is read back without phis, and whose values share registers by their live ranges, does what it did before.
import { expect, test } from "vitest";
import { liveRanges } from "windlass";
import { build } from "./build.js";
import { compare, engine, Tally } from "./compare.js";
import { generate } from "./generator.js";
import { targetFor } from "./machine.js";
import { successorsOf } from "./program.js";

/** Gives each value the lowest register that is free, so that a range which is too short shows. */
function allocated(code) {
  const busyUntil: number[] = [];
  const registers = new Map();
  for (const { value, start, end } of liveRanges(code)) {
    const free = busyUntil.findIndex((last) => last < start);
    const id = free < 0 ? busyUntil.length : free;
    busyUntil[id] = end;
    registers.set(value, { kind: "value", id });
  }
  const rename = (operands) => operands.map((operand) => registers.get(operand) ?? operand);
  return code.map(({ block, instructions }) => ({
    block,
    instructions: instructions.map((it) => ({ ...it, results: rename(it.results), inputs: rename(it.inputs) })),
  }));
}

test("generated functions, as built and optimized", () => {
  const tally = new Tally();
  let addedBlocks = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const program = generate(seed, false);
    const fn = engine.createFunction(targetFor(program.variant), program.options);
    build(fn, program.code);
    if (seed % 4) for (const { passes, options } of program.runs) fn.run(passes as any, options);
    const code = fn.read({ phis: "copies" });
    addedBlocks += code.length - fn.read().length;
    fn.dispose();
    expect(code.flatMap(({ instructions }) => instructions).some(({ opcode }) => opcode === "PHI")).toBe(false);
    const edges = code.map(({ successors }) => successors.map(({ id }) => id).sort());
    expect(edges, `seed ${seed}`).toEqual(code.map((_, at) => successorsOf(code as any, at).sort()));
    for (const input of program.inputs)
      expect(compare(program, allocated(code), input, tally), `seed ${seed}`).toBeUndefined();
  }
  expect(addedBlocks).toBeGreaterThan(100);
  expect(tally.executions.return).toBeGreaterThan(500);
});
