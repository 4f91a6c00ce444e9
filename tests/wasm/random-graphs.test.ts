import { expect, test } from "vitest";
import { observeGraph, predictGraph } from "./graph-runs.js";
import { randomProgram } from "./random-graphs.js";
import { BOTH, compile } from "./support.js";

// For a longer run: WINDLASS_GRAPHS=FIRST-LAST npx vitest run random-graphs
const [first, last] = (process.env.WINDLASS_GRAPHS ?? "1-600").split("-").map(Number);

test.each(BOTH)("random graphs do what their JavaScript twins do, %s", (_, options) => {
  for (let seed = first; seed <= last; seed++) {
    const program = randomProgram(seed);
    expect(observeGraph(compile(program.define, options), seed), `seed ${seed}`).toEqual(predictGraph(program, seed));
  }
});
