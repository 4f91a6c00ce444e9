// Runs generated programs through the mutated engine until each mutation has been caught.
import { engine, findDifference } from "../differential/compare.js";
import { generate } from "../differential/generator.js";
import * as wasm from "./hunt-wasm.js";
import { MUTATIONS } from "./mutations.js";
import { type Trial, underMutation } from "./switches.js";

/** A Wasm program takes about as long as this many of the others. */
const MACHINE_TRIALS_PER_WASM = 4;
/** The faults that outlast so many Wasm programs are mostly those of machine code, which then gets nearly all the time. */
const EAGER_WASM_TRIALS = 500;
const LATE_MACHINE_TRIALS_PER_WASM = 100;

const WASM_TRIALS = {
  "Wasm program": wasm.programTrial,
  arithmetic: wasm.arithmeticTrial,
  "Wasm calls": wasm.callTrial,
  "Wasm idioms": wasm.idiomTrial,
  "Wasm trace": wasm.traceTrial,
  "state machine": wasm.stateMachineTrial,
  "Wasm graph": wasm.graphTrial,
};

function machineTrial(seed: number): Trial {
  const program = generate(seed, seed % 4 === 0);
  const runWith = (mutation: number) => underMutation(engine, mutation, () => findDifference(program));
  const { result, mattered } = runWith(-1);
  if (result) throw new Error(`program ${seed} fails with no check broken: ${result.what}`);
  return {
    mattered,
    catches(mutation) {
      const difference = runWith(mutation).result;
      return difference && (difference.kind === "miscompile" ? "the interpreter" : "the verifier");
    },
  };
}

/** Hunts the faults whose descriptions contain `only`, and returns them with whether each was caught. */
export function hunt(mostFunctions: number, only: string): Map<string, boolean> {
  const alive = new Map([...MUTATIONS.entries()].filter(([, { fault }]) => fault.includes(only)));
  const outcome = new Map([...alive.values()].map(({ fault }) => [fault, false]));
  const run = (trial: Trial, name: string): void => {
    for (const [index, { fault }] of alive) {
      const judge = trial.mattered[index] && trial.catches(index);
      if (!judge) continue;
      console.log(`caught by ${judge.padEnd(15)} in ${name.padEnd(19)}: ${fault}`);
      outcome.set(fault, true);
      alive.delete(index);
    }
  };
  for (let seed = 1, wasmSeed = 0; alive.size && seed <= mostFunctions; seed++) {
    run(machineTrial(seed), `function ${seed}`);
    if (seed % (wasmSeed < EAGER_WASM_TRIALS ? MACHINE_TRIALS_PER_WASM : LATE_MACHINE_TRIALS_PER_WASM)) continue;
    wasmSeed++;
    for (const [name, trialOf] of Object.entries(WASM_TRIALS)) run(trialOf(wasmSeed), `${name} ${wasmSeed}`);
  }
  return outcome;
}
