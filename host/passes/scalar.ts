// The passes that fold constants, copy loops and keep locations in variables, as users name them, with their
// options and counters.
import { ScalarCounter, ScalarOption, ScalarPass } from "../../assembly/abi/scalar.js";
import type { PassTable } from "./definition.js";

export interface ScalarOptions {
  readonly fold?: {
    /** Also turn decided branches into jumps, and remove the blocks that nothing reaches then. Default: true. */
    readonly branches?: boolean;
  };
  readonly peel?: {
    /** The most instructions that a loop may have and be copied. Default: 500. */
    readonly limit?: number;
  };
  readonly unswitch?: {
    /** The most instructions that a loop may have and be copied; it halves for each further branch. Default: 48. */
    readonly limit?: number;
  };
  readonly promote?: {
    /** Move stores as well as loads. Default: true. */
    readonly stores?: boolean;
  };
  readonly dse?: Record<string, never>;
}

export interface ScalarCounters {
  fold: "constants" | "identities" | "branches" | "blocks";
  peel: "loops" | "invariants" | "guards";
  unswitch: "loops" | "branches";
  promote: "loops" | "locations" | "loadsRemoved" | "storesRemoved" | "loadsAdded" | "storesAdded";
  dse: "removed";
}

export const SCALAR_PASSES = {
  fold: {
    pass: ScalarPass.Fold,
    stages: ["ssa"],
    options: { branches: { option: ScalarOption.FoldBranches, initial: true } },
    counters: (counts) => ({
      constants: counts[ScalarCounter.Constants],
      identities: counts[ScalarCounter.Identities],
      branches: counts[ScalarCounter.Branches],
      blocks: counts[ScalarCounter.Blocks],
    }),
  },
  peel: {
    pass: ScalarPass.Peel,
    stages: ["ssa"],
    options: { limit: { option: ScalarOption.Limit, initial: 500 } },
    counters: (counts) => ({
      loops: counts[ScalarCounter.Loops],
      invariants: counts[ScalarCounter.Invariants],
      guards: counts[ScalarCounter.Branches],
    }),
  },
  unswitch: {
    pass: ScalarPass.Unswitch,
    stages: ["ssa"],
    options: { limit: { option: ScalarOption.Limit, initial: 48 } },
    counters: (counts) => ({ loops: counts[ScalarCounter.Loops], branches: counts[ScalarCounter.Branches] }),
  },
  promote: {
    pass: ScalarPass.Promote,
    stages: ["ssa"],
    options: { stores: { option: ScalarOption.DeferStores, initial: true } },
    counters: (counts) => ({
      loops: counts[ScalarCounter.Loops],
      locations: counts[ScalarCounter.Locations],
      loadsRemoved: counts[ScalarCounter.Loads],
      storesRemoved: counts[ScalarCounter.Stores],
      loadsAdded: counts[ScalarCounter.LoadsAdded],
      storesAdded: counts[ScalarCounter.StoresAdded],
    }),
  },
  dse: {
    pass: ScalarPass.DeadStores,
    stages: ["ssa"],
    options: {},
    counters: (counts) => ({ removed: counts[ScalarCounter.Stores] }),
  },
} as const satisfies PassTable<ScalarOptions, ScalarCounters>;
