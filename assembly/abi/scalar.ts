// The numbers by which the host names the scalar passes, their options and their counters.
import { Pass } from "./passes";

/** Each has its value written out, since a bundler cannot count on from a member of another file's enum. */
export const enum ScalarPass {
  Fold = Pass.FirstScalar,
  Peel = Pass.FirstScalar + 1,
  Unswitch = Pass.FirstScalar + 2,
  Promote = Pass.FirstScalar + 3,
  DeadStores = Pass.FirstScalar + 4,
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
