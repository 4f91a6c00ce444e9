import fc from "fast-check";
import { expect, test } from "vitest";
import { inSequence } from "../../host/machine/out-of-ssa/sequence.js";

test("copies in sequence do what they would all at once", () => {
  const check = (sources: number[]) => {
    const values = Array.from({ length: 8 }, (_, id) => ({ kind: "value" as const, id }));
    const moves = sources.flatMap((from, to) => (from === to ? [] : [{ to: values[to], from: values[from], tag: 0 }]));
    const held = values.map(({ id }) => id);
    let spare = values.length;
    for (const { to, from } of inSequence(moves, () => ({ kind: "value", id: spare++ }))) held[to.id] = held[from.id];
    expect(held.slice(0, 8)).toEqual(sources);
  };
  const any = fc.array(fc.nat(7), { minLength: 8, maxLength: 8 });
  const permutation = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 });
  fc.assert(fc.property(fc.oneof(any, permutation), check), { seed: 1, numRuns: 1000 });
});
