// The numbers by which the host names the scalar passes, their options and their counters.
import { Pass } from "./passes";

export const enum ScalarPass {
  Fold = Pass.FirstScalar,
  Peel,
  Unswitch,
  Promote,
  DeadStores,
}

export const enum ScalarOption {
  Limit,
  DeferStores,
  FoldBranches,
}

/** Counter 0 counts the edits, as in every family. */
export const enum ScalarCounter {
  Constants = 1,
  Identities,
  Branches,
  Blocks,
  Loops,
  Invariants,
  Locations,
  Loads,
  Stores,
  LoadsAdded,
  StoresAdded,
}
