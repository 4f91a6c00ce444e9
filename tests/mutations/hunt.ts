// Runs the differential test's programs through the mutated engine until each mutation has been caught.
import { runtimeOf } from "../../host/machine/engine.js";
import { engine, findDifference } from "../differential/compare.js";
import { generate } from "../differential/generator.js";
import type { Program } from "../differential/program.js";
import { MUTATIONS } from "./mutations.js";

function runWith(mutation: number, program: Program) {
  const switches = runtimeOf(engine).exports as any;
  switches.mutation.value = mutation;
  switches.mattered.value = 0n;
  return { difference: findDifference(program), mattered: switches.mattered.value as bigint };
}

/** Returns the faults that went unnoticed. */
export function hunt(mostFunctions: number): string[] {
  const alive = new Map(MUTATIONS.entries());
  for (let seed = 1; alive.size && seed <= mostFunctions; seed++) {
    const program = generate(seed, seed % 4 === 0);
    const { difference, mattered } = runWith(-1, program);
    if (difference) throw new Error(`program ${seed} fails with no check broken: ${difference.what}`);
    for (const [index, { fault }] of alive) {
      const caught = (mattered >> BigInt(index)) & 1n ? runWith(index, program).difference : undefined;
      if (!caught) continue;
      const judge = caught.kind === "miscompile" ? "interpreter" : "verifier";
      console.log(`caught by the ${judge.padEnd(11)} in function ${String(seed).padStart(6)}: ${fault}`);
      alive.delete(index);
    }
  }
  return [...alive.values()].map(({ fault }) => fault);
}
