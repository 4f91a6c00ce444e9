import { expect, test } from "vitest";
import { note, randomProgram } from "./random-graphs.js";
import { BOTH, compile, instantiate } from "./support.js";

// For a longer run: WINDLASS_GRAPHS=FIRST-LAST npx vitest run random-graphs
const [first, last] = (process.env.WINDLASS_GRAPHS ?? "1-600").split("-").map(Number);
const memory = new WebAssembly.Memory({ initial: 1 });
const seen = { memory: new Int32Array(memory.buffer, 0, 4), notes: [] as number[] };

function outcomeOf(run: () => number) {
  seen.memory.set([3, 1, 4, 2]);
  seen.notes.length = 0;
  let result;
  try {
    result = run();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    result = "trap";
  }
  return `${result}; memory ${seen.memory}; notes ${seen.notes}`;
}

test.each(BOTH)("random graphs do what their JavaScript twins do, %s", (_, options) => {
  for (let seed = first; seed <= last; seed++) {
    const program = randomProgram(Math.imul(seed, 0x2545f491));
    const { run } = instantiate(compile(program.define, options), {
      memory,
      note: (value: number) => note(seen, value),
    });
    for (const [a, b] of [
      [0, 1],
      [7, 2],
      [seed, -seed - 3],
    ]) {
      expect(
        outcomeOf(() => run(a, b)),
        `seed ${seed}`,
      ).toBe(outcomeOf(() => program.run(seen, a, b)));
    }
  }
});
