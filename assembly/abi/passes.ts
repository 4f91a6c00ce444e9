// The numbers by which the host names passes, options and counters.

export const enum Pass {
  Licm,
  Cse,
  PostRaLicm,
  LoopSink,
  Sink,
  JoinLoads,
  DeadCode,
  Unroll,
  /** The other families number their passes from here on. */
  FirstConstant = 32,
  FirstScalar = 48,
  Count = 56,
}

export const enum Outcome {
  /** All counters are 0. */
  Nothing,
  Counted,
  Changed,
}

/** One pass runs at a time, so each family numbers its own options and counters within these. */
export const enum Room {
  Options = 16,
  Counters = 24,
}

export const enum Policy {
  /** Decides from liveness and frequencies. */
  Weighed,
  /** Decides as LLVM 22 does. */
  Modern,
  /** Decides as LLVM did in 2009 and 2010. */
  Classic,
}

export const enum HotnessGuard {
  Profiled,
  None,
  All,
}

export const enum SinkForm {
  Staged,
  Copies,
}

export const enum Option {
  Policy,
  AvoidSpeculation,
  HoistCheap,
  HoistLoads,
  HoistStores,
  HotnessGuard,
  HotnessRatio,
  ClassicConstLoads,
  LookAhead,
  UseLimit,
  Aggressive,
  SinkForm,
  SinkLimit,
  UnrollLimit,
}

export const enum Counter {
  /** First in every family, and not shown to users: it is nonzero if the pass changed anything at all. */
  Edits,
  Hoisted,
  Duplicates,
  LowPressure,
  HighLatency,
  StoresHoisted,
  TooHot,
  Unfolded,
  Preheaders,
  CopiesDeleted,
  Removed,
  WithPhysical,
  AcrossBlocks,
  Commuted,
  PartialClones,
  LoadsRemoved,
  Forwarded,
  PhisRemoved,
  Sunk,
  Unrolled,
  UnrolledWhole,
}
