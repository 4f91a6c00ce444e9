import { CONSTANT_PASSES, type ConstantCounters, type ConstantOptions } from "./constants.js";
import type { Stage } from "./definition.js";
import { MOTION_PASSES, type MotionCounters, type MotionOptions } from "./motion.js";
import { SCALAR_PASSES, type ScalarCounters, type ScalarOptions } from "./scalar.js";

export type { OptionDefinition, Stage } from "./definition.js";

/** The options of each pass. */
export interface PassOptions extends MotionOptions, ConstantOptions, ScalarOptions {}

/** The options of one run: those of its passes, and these. */
export interface RunOptions extends PassOptions {
  /** Check the function in full before the first pass and after each, and throw if a rule is broken. Default: false. */
  readonly verify?: boolean;
}

/** A pass, as `run` and the command line name it. */
export type PassName = keyof PassOptions;

export const PASSES = { ...MOTION_PASSES, ...CONSTANT_PASSES, ...SCALAR_PASSES };

/** What runs when no passes are named. */
export const PIPELINES: Record<Stage, readonly PassName[]> = {
  ssa: ["licm", "cse", "load-pre", "sink", "unroll", "dce"],
  immediates: ["const-hoist"],
  allocated: ["post-ra-licm"],
  neither: [],
};

interface CounterNames extends MotionCounters, ConstantCounters, ScalarCounters {}

/** What one pass did. If it ran several times, these are the sums. */
export type PassCounters<Name extends PassName> = { readonly [Key in CounterNames[Name]]: number };

/** Whether a run changed the function, and the counters of each pass that ran. */
export type RunResult<Name extends PassName = PassName> = { readonly changed: boolean } & {
  readonly [Ran in Name]: PassCounters<Ran>;
};
