// Every operation that the engine can evaluate, on every pair of boundary values, against V8.
import { createEngine, type OpcodeSpec } from "windlass";
import { expect, test } from "vitest";
import type { Computation } from "../../host/machine/target/computes.js";
import { readFunction } from "../support/read-function.js";
import { EDGES, isNan, normalized, OPERATIONS, outcomeOf, v8 } from "./numbers.js";

const CONSTANTS = Object.keys(EDGES).map((type) => `${type}.const`);
const opcodes: Record<string, OpcodeSpec> = { ret: { returns: true } };
for (const full of [...CONSTANTS, ...OPERATIONS.map((operation) => operation.full)]) {
  opcodes[full.replace(".", "_")] = { computes: full as Computation };
}
const target = { name: "numbers", classes: { any: {} }, opcodes };
const engine = createEngine();

test.each(OPERATIONS)("$full folds to what V8 gives", ({ full, name, from, to, count }) => {
  const cases = EDGES[from].flatMap((a) => (count === 1 ? [[a]] : EDGES[from].map((b) => [a, b])));
  const lines = cases.map((inputs, at) => `    %r${at}:any = ${full.replace(".", "_")} ${inputs.join(", ")}\n`);
  const fn = readFunction(engine, target, `  bb.0:\n${lines.join("")}    ret\n`);
  fn.run(["fold"]);
  const folded = [...fn.print().matchAll(/= (\w+) (-?\d+)/g)].map(([, opcode, bits]) =>
    opcode === `${to}_const` ? normalized(BigInt(bits), to) : "stays",
  );
  // The bits of a NaN are the machine's to choose, unless the operation only moves bits.
  const movesBits = /^(neg|abs|copysign|reinterpret)/.test(name);
  const expected = cases.map(([a, b = 0n]) => {
    const result = outcomeOf(() => v8[full](a, b) as bigint);
    return typeof result === "string" || (isNan(result, to) && !movesBits) ? "stays" : result;
  });
  const wrong = cases.filter((_, at) => folded[at] !== expected[at]);
  expect(wrong.slice(0, 5)).toEqual([]);
});
