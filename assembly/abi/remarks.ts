// What a pass can say about an instruction. Each remark has the instruction, a second one that is to blame or
// that takes over (called "the other" below), and a number. Those two are optional.

export const enum Remark {
  // What a pass did.

  /** Moved out of a loop. */
  Hoisted,
  /** The constant load that was folded into it has left the loop. */
  Unfolded,
  /** Removed, since the other computes the same value. */
  Merged,
  /** Moved up to a block where it also serves the other, which is then merged into it. */
  Lifted,
  /** A load that takes the value which the other has stored. */
  Forwarded,
  /** A load replaced by the other, a phi of the values that the predecessors have. */
  Joined,
  /** Moved to code that runs less often. The number counts the places. */
  Sunk,
  /** Moved or cloned into a loop, next to its users. */
  SunkIntoLoop,
  /** Removed, since nothing needs its result. */
  Dead,
  /** A load or store of a location that now lives in a register during the loop. */
  Promoted,
  /** A store that is removed, since the other overwrites it before anything reads it. */
  DeadStore,
  /** Replaced by a constant, or by something simpler. */
  Folded,
  /** A branch that one way into its block decides. That way now goes straight on. */
  Threaded,
  /** It no longer reads the other, which changes none of the bits that it needs. */
  Narrowed,
  /** A phi that now carries the contents of its box. */
  Unboxed,
  /** A branch on two conditions, which is now two branches. */
  Split,
  /** A call that is now skipped while its arguments are those of the last time. */
  Memoized,
  /**
   * The last instruction of the header of a loop whose first trip now runs before it, since the other, if any, may trap.
   * The number counts the instructions of the copy.
   */
  Peeled,
  /** The test at the top of a loop, which is now made once before the loop and then at its bottom. */
  Rotated,
  /** The store of a box, which is now two stores of its halves. */
  Halved,
  /** Removed from an exit, which now goes to the other. */
  Shared,
  /** A product of a loop's counter, which is now a variable that grows on each trip. */
  Reduced,
  /** A branch on an invariant condition, which is now decided once before the loop. */
  GuardHoisted,
  /** A loop's exit test, which now runs once for this number of trips, or never. */
  Unrolled,
  /** Its constant now comes from the other, which builds it once. The number counts the uses that share it. */
  ConstantShared,
  /** Its constant is now the other's plus an offset, which is the number. */
  Rebased,
  /** A phi whose constant input now comes from the other. */
  PhiConstant,
  /** The jump that has taken the place of a call, into a copy of its callee. */
  Inlined,

  // Why a pass left an instruction alone.

  /** It reads memory that the other may write. The number is an `Overlap`. */
  Clobbered,
  /** It writes memory that the other may read or write. The number is as for `Clobbered`. */
  Observed,
  /** It may trap, and is not sure to run. The other, if any, is a call, store or trap that comes first. */
  MayTrap,
  /** It stores, and the other may trap or not return while memory must be up to date. */
  TrapIntervenes,
  /** It stores on only some paths, and the memory may gain no new store. */
  ConditionalStore,
  /** It is a call or has side effects. */
  HasEffects,
  /** Nothing is said of what its opcode does. The other, if any, looks the same. */
  Undescribed,
  /** It is a volatile or atomic access, or one about which nothing is known. */
  Ordered,
  /** It needs the result of the other, which stays in the loop. */
  InputStays,
  /** It reads or writes a physical register that is not free. The number is that register. */
  PhysicalRegister,
  /** Its result and the other's have no register class in common. */
  ClassMismatch,
  /** The target forbids it, or the instruction is convergent. */
  Forbidden,
  /** Its loop can have no preheader. */
  NoPreheader,
  /** Registers are short. The number is how many the loop would then need. */
  Pressure,
  /** The other has the same value, but keeping that across a call costs more than computing it again. */
  AcrossCall,
  /** It is no dearer to do it here than to keep its value in a register. The other, if any, has that value. */
  Cheap,
  /** The new place would not run less often. */
  NotColder,
  /** Its constant has no other use to share with, and no colder place to go. */
  LoneConstant,
  /** An option of the pass forbids it. */
  Disabled,
  /** The pass has reached one of its limits on size or work. */
  OverBudget,

  // Estimates, which are about a block and not an instruction.

  /** The block is in the loop that the other block heads, if any. The number is how often it runs for each call. */
  BlockFrequency,
  /** The block heads a loop, inside the one that the other block heads, if any. */
  Loop,
  /** The block heads a loop, which needs this number of registers. In place of the other stands the register file. */
  LoopPressure,
  /** The number adds to how many instructions of the block run for each call, weighted by their cost. */
  BlockCost,
}

/** What is certain about two accesses. */
export const enum Overlap {
  Unknown,
  SameAddress,
  /** They share some bytes, at least once. */
  Partial,
}

export const enum RemarkRange {
  FirstReason = Remark.Clobbered,
}

/** The words of one remark, as the host reads them. */
export const enum RemarkWord {
  Kind,
  Subject,
  Other,
  /** An f32 for an estimate, and an i32 otherwise. */
  Number,
  Count,
}
