// The three places in LLVM's pipeline where windlass stands in for LLVM's own passes.
import { createEngine, type PassName } from "windlass";
import { type LlvmModule, readIr, readMir } from "windlass/llvm";
import type { Recipe } from "./recipes.js";

export const STAGE_NAMES = ["constants", "ssa", "post-ra"] as const;
export type StageName = (typeof STAGE_NAMES)[number];

export interface Stage {
  readonly extension: "ll" | "mir";
  /** LLVM's passes, in order, and windlass's that do the same work. */
  readonly llvmPasses: readonly string[];
  readonly counterparts: readonly PassName[];
  /** The rows of `-time-passes` for LLVM's passes and the analyses that they need. */
  readonly timers: readonly string[];
  /** The flags that make `llc` stop just before the passes, and go on just after them. */
  readonly stop: readonly string[];
  readonly resume: readonly string[];
}

const LOOP_ANALYSES = [
  "MachineDominator Tree Construction",
  "Machine Natural Loop Construction",
  "Machine Block Frequency Analysis",
];

// MIR has no way to write a label without a name, nor to say that an x86 function pushes its arguments.
const NAMED_LABELS = "-save-temp-labels";
const NO_PUSHES = "-no-x86-call-frame-opt";

export const STAGES: Readonly<Record<StageName, Stage>> = {
  constants: {
    extension: "ll",
    llvmPasses: ["consthoist"],
    counterparts: ["const-hoist"],
    timers: ["ConstantHoistingPass"],
    stop: [],
    resume: ["-disable-constant-hoisting"],
  },
  ssa: {
    extension: "mir",
    llvmPasses: ["early-machinelicm", "machine-cse"],
    counterparts: ["licm", "cse"],
    timers: ["Early Machine Loop Invariant Code Motion", "Machine Common Subexpression Elimination", ...LOOP_ANALYSES],
    stop: [NAMED_LABELS, "-stop-before=early-machinelicm"],
    resume: ["-start-after=machine-cse"],
  },
  "post-ra": {
    extension: "mir",
    llvmPasses: ["machinelicm"],
    counterparts: ["post-ra-licm"],
    timers: ["Machine Loop Invariant Code Motion", ...LOOP_ANALYSES],
    stop: [NAMED_LABELS, NO_PUSHES, "-stop-before=machinelicm"],
    resume: ["-start-after=machinelicm"],
  },
};

const engine = createEngine();

export function readModule(stage: StageName, text: string, fileName: string): LlvmModule {
  return (stage === "constants" ? readIr : readMir)(engine, text, { fileName });
}

/** The text after windlass's passes, each of which is verified, and the names of the functions that they changed. */
export function optimize(
  stage: StageName,
  text: string,
  fileName: string,
  recipeFor: (functionName: string) => Recipe,
): { text: string; changed: string[] } {
  const module = readModule(stage, text, fileName);
  try {
    const changed = module.functions.filter((fn) => {
      const { passes, options } = recipeFor(fn.name);
      const verified = { ...options, verify: true };
      return (passes ? fn.run(passes, verified) : fn.run(undefined, verified)).changed;
    });
    return { text: module.print(), changed: changed.map(({ name }) => name) };
  } finally {
    module.dispose();
  }
}
