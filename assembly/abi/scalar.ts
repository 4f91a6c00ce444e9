// The numbers by which the host names the scalar passes, their options and their counters.

/** They start at `Pass.FirstScalar`. These files cannot import each other, as each compiler has its own spelling. */
export const enum ScalarPass {
  Fold = 48,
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
