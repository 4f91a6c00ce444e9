// The hunt with Wasm programs: those of tests/scalar, tests/simplify and tests/bytes, and random graphs for the emitter.
// What a program should do is found with no check broken, so that a fault of the emitter shows too.
import { createEngine, type PassName, WindlassError } from "windlass";
import { type WasmModule, wasmModule } from "windlass/wasm";
import { PIPELINES as EFFORTS } from "../../host/wasm/pipeline.js";
import { observe as observeCalls } from "../bytes/host.js";
import { build as buildCalls } from "../bytes/program-builder.js";
import { programOf as programWithCalls } from "../bytes/programs.js";
import { Random } from "../differential/random.js";
import { LARGEST_CHOICE, OPTIONS, PASSES, withTimeout } from "../scalar/compare.js";
import { idiomsOf, observeIdioms } from "../scalar/idioms.js";
import { observe } from "../scalar/machine.js";
import { programOf } from "../scalar/programs.js";
import { observeStateMachine, stateMachineOf } from "../scalar/state-machines.js";
import { observeTrace, traceOf } from "../scalar/traces.js";
import { observe as observeArithmetic, PIPELINES, seedsFrom } from "../simplify/compare.js";
import { addPrograms } from "../simplify/programs.js";
import { observeGraph } from "../wasm/graph-runs.js";
import { randomProgram } from "../wasm/random-graphs.js";
import { type Trial, underMutation } from "./switches.js";

/** A right program takes a few milliseconds. */
const ENDLESS_MS = 3000;
const PROGRAMS_PER_MODULE = 4;

let engine = createEngine();

type Bytes = Uint8Array<ArrayBuffer>;

export function programTrial(seed: number): Trial {
  const random = new Random(seed);
  const choices = (length: number): number[] => Array.from({ length }, () => random.below(LARGEST_CHOICE + 1));
  const program = programOf(choices(12), [choices(60 + random.below(random.chance(20) ? 1000 : 200))]);
  const shuffled = Array.from({ length: random.below(6) }, () => random.pick(PASSES));
  const build = new Function("module", program.source) as (module: unknown) => void;
  return trialOf(build, seed % 2 ? undefined : shuffled, (bytes) => observe(bytes, program));
}

export function arithmeticTrial(seed: number): Trial {
  const seeds = seedsFrom(seed * PROGRAMS_PER_MODULE, PROGRAMS_PER_MODULE);
  const passes = PIPELINES[seed % PIPELINES.length];
  return trialOf(
    (module) => addPrograms(module, seeds),
    passes,
    (bytes) => observeArithmetic(bytes, seeds),
  );
}

export function idiomTrial(seed: number): Trial {
  // By itself, `rotate` meets a test that `promote` has not yet freed of its loads and stores.
  return trialOf(idiomsOf(seed), seed % 3 ? undefined : ["fold", "rotate", "narrow"], observeIdioms);
}

export function traceTrial(seed: number): Trial {
  return trialOf(traceOf(seed), undefined, observeTrace);
}

export function stateMachineTrial(seed: number): Trial {
  return trialOf(stateMachineOf(seed), ["dispatch"], observeStateMachine);
}

export function graphTrial(seed: number): Trial {
  return trialOf(randomProgram(seed).define, seed % 4 ? [] : undefined, (bytes) => observeGraph(bytes, seed));
}

/** Half of them keep their calls, so that what is inferred about a callee counts. */
export function callTrial(seed: number): Trial {
  const program = programWithCalls(seed, { isModern: false, hasObjects: false, exceptions: "none" });
  const passes = EFFORTS.full.filter((pass) => seed % 2 || pass !== "inline");
  return trialOf(
    (module) => buildCalls(module, program),
    passes,
    (bytes) => observeCalls(bytes, seed),
  );
}

function trialOf(
  build: (module: WasmModule) => void,
  passes: PassName[] | undefined,
  run: (bytes: Bytes) => string[],
): Trial {
  const compile = (mutation: number, passes: PassName[] | undefined) =>
    underMutation(engine, mutation, () => {
      const module = wasmModule(engine);
      build(module);
      return module.compile({ passes, options: OPTIONS }) as Bytes;
    });
  const behaviourOf = (bytes: Bytes): string => run(bytes).join("\n");
  const expected = behaviourOf(compile(-1, []).result);
  const right = compile(-1, passes);
  if (behaviourOf(right.result) !== expected) throw new Error("a Wasm program fails with no check broken");
  const judge = (mutation: number): string | undefined => {
    const bytes = compile(mutation, passes).result;
    if (Buffer.compare(bytes, right.result) === 0) return undefined;
    if (!WebAssembly.validate(bytes)) return "V8's validator";
    return behaviourOf(bytes) === expected ? undefined : "a run in V8";
  };
  return {
    mattered: right.mattered,
    catches(mutation) {
      try {
        return withTimeout(ENDLESS_MS, () => judge(mutation));
      } catch (error) {
        engine = createEngine();
        if (error instanceof WindlassError) return "the engine";
        if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return "a timeout";
        throw error;
      }
    },
  };
}
