// The rules of the verifier, and the record by which the engine says which one is broken.

export const enum Rule {
  // Checked for every function, before its first pass.
  PhiAtTop,
  PhiInEntry,
  PhiShape,
  PhiInputFromPredecessor,
  PhiInputForEveryPredecessor,
  PhiInputsAgree,
  TerminatorsLast,
  TargetIsSuccessor,
  BlockIsPlaced,
  DefinedOnce,
  Defined,
  DefinitionDominates,
  CopyShape,
  InputsDescribed,
  // Checked on request.
  HasClass,
  ClassOnlyNarrows,
  DeadHasNoUse,
  KillIsLastUse,
  ReadIsLive,
  LiveInIsLiveOut,
  Layout,
  Edges,
  UseLists,
  Traits,
  CachedDominators,
  CachedLoops,
  CachedFrequency,
}

/** The words of the record that `Failure.Malformed` points to. */
export const enum FaultWord {
  Rule,
  Block,
  /** 0 if the fault is the block's. */
  Instr,
  /** The register or block that the rule speaks of, as the kind and value of an operand. */
  SubjectKind,
  Subject,
  Count,
}
