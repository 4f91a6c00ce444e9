// How the IR is encoded. The files of abi/ compile both as AssemblyScript and as TypeScript.

/** What passes ask about an instruction. It starts as its opcode's word, and building refines it. */
export const enum Trait {
  Loads = 1 << 0,
  Stores = 1 << 1,
  Call = 1 << 2,
  Terminator = 1 << 3,
  SideEffects = 1 << 4,
  MayTrap = 1 << 5,
  FpException = 1 << 6,
  Convergent = 1 << 7,
  /** Control never reaches the next instruction. */
  Barrier = 1 << 8,
  Return = 1 << 9,
  Phi = 1 << 10,
  Copy = 1 << 11,
  /** A copy, or a widening that costs nothing. */
  CopyLike = 1 << 12,
  /** Defines a value that may be anything. */
  Undefined = 1 << 13,
  Debug = 1 << 14,
  /** Never moves and never merges. */
  Pinned = 1 << 15,
  /** Marks a place in the code. Labels at the top of a block stay there. */
  Label = 1 << 16,
  Commutes = 1 << 17,
  NoMerge = 1 << 18,
  /** A volatile or atomic access, or one about which nothing is known. */
  Ordered = 1 << 19,
  /** Reads only memory that never changes. */
  ConstantLoad = 1 << 20,
  /** Has an operand that is a physical register or a call mask. */
  Physical = 1 << 21,
  /** A call whose accesses list all that it reads and writes. */
  KnownEffects = 1 << 22,
  /** Its result relies on the upper bits that the instruction which defines its input leaves. */
  Widens = 1 << 23,
  /** An access that may run where the program would not have run it, so its region and scopes may not hold. */
  Speculated = 1 << 24,
  /** A call that never throws or traps, and always ends. */
  AlwaysReturns = 1 << 25,
  /** The bits from here up count how many of its last operands are known to be no virtual registers. */
  TailShift = 28,
}

/** Marks on one instruction. The bits below `LocationDropped` are promises, such as "does not overflow". */
export const enum Mark {
  Promises = (1 << 28) - 1,
  LocationDropped = 1 << 28,
  /** Its operands, promises or accesses are no longer those that it was built with. */
  Changed = 1 << 29,
  /** It stands for another trip round its loop than the one that its accesses were written for. */
  OtherTrip = 1 << 30,
}

export const enum OperandKind {
  Virtual,
  Physical,
  Immediate,
  /** An immediate that needs more than 32 bits: an index into the function's interned constants. */
  Wide,
  Block,
  /** Anything that the engine only compares. The host holds its text. */
  Symbol,
  Slot,
  /** What a call overwrites: the address of two sets of units, those that it may and those that it surely does. */
  Mask,
}

/** An operand's `info` word: its kind, these flags, and a detail (a sub-register index) in the upper half. */
export const enum OperandBit {
  Kind = 7,
  Def = 1 << 3,
  Implicit = 1 << 4,
  Dead = 1 << 5,
  Kill = 1 << 6,
  Undef = 1 << 7,
  EarlyClobber = 1 << 8,
  Debug = 1 << 9,
  Internal = 1 << 10,
  Renamable = 1 << 11,
  DetailShift = 16,
}

/** The details from 1 up to this one are the indices that name the low 32 bits of a register. */
export const enum SubRegister {
  LastLowHalf = 2,
}

export const enum AccessFlag {
  Reads = 1 << 0,
  Writes = 1 << 1,
  Ordered = 1 << 2,
  /** The memory never changes while the function runs. */
  Constant = 1 << 3,
  /** It can trap nowhere, so it may run where the program would not have run it. */
  NeverTraps = 1 << 4,
  /** `offset` is the distance from the start of `object`. */
  OffsetKnown = 1 << 5,
  /** No other thread sees the memory, so it may be written again with what it holds. */
  Unshared = 1 << 6,
  /** It does not trap where the program runs it. */
  InBounds = 1 << 7,
  /** The address is more than the inputs that its opcode describes, so they say nothing. `offset` is a part of the rest. */
  Displaced = 1 << 9,
  /** It stands for a list of objects, which `offset` leads to. */
  Listed = 1 << 10,
}

/** The top byte of the flags of an access or a slot is the logarithm of the alignment that it needs, or has. */
export const enum Alignment {
  Shift = 24,
}

export const enum BlockFlag {
  LandingPad = 1 << 0,
  FuncletEntry = 1 << 1,
  /** Reached in a way that no operand shows, as from `asm goto`. */
  HiddenEntry = 1 << 2,
  /** Its successors were given. Otherwise they follow from its terminators. */
  ExplicitSuccessors = 1 << 3,
  /** It ends in a test for null that the back end hopes to replace by the trap of a load that follows it. */
  ImplicitNullTest = 1 << 4,
}

export const enum SlotFlag {
  Spill = 1 << 0,
  /** Placed by the calling convention, so it may overlap another such slot. */
  Fixed = 1 << 1,
}

export const enum FunctionFlag {
  /** Live-in lists and dead marks were given. Otherwise the engine works them out. */
  LivenessGiven = 1 << 0,
  /** A call may write the control registers. */
  StrictFp = 1 << 1,
  HasProfile = 1 << 2,
  OptimizeSize = 1 << 3,
  MinimizeSize = 1 << 4,
  /** Its front end has given all edges, uses no physical register, and has made sure that it is well formed. */
  Checked = 1 << 5,
  /** A store gives memory its type, as in C. Types then show only that a load does not read what came before it. */
  StoresRetype = 1 << 6,
  /** A call in it may return a second time, as `setjmp` does. */
  ReturnsTwice = 1 << 7,
}

/** The columns that the host reads back. */
export const enum View {
  InstrOpcode,
  InstrMarks,
  InstrOperands,
  InstrOperandsEnd,
  InstrBlock,
  InstrNext,
  InstrSurvivor,
  DerivedOrigin,
  InstrAccess,
  OperandInfo,
  OperandValue,
  RegClass,
  RegDef,
  BlockFirst,
  BlockNext,
  BlockFirstOut,
  BlockLiveIn,
  EdgeTo,
  EdgeNextOut,
  EdgeWeight,
  LiveInRegister,
  LiveInNext,
  AccessTag,
  AccessNext,
  WideLow,
  WideHigh,
  /** No columns: the block that comes first, and the last instruction that was built. */
  Entry,
  LastBuilt,
  Count,
}

/** Why the engine gave up. It tells the host through the import `fail`. */
export const enum Failure {
  OutOfMemory,
  /** A rule of abi/verify.ts is broken. */
  Malformed,
  /** The function is past a `Limit`, which `where` gives. */
  TooLarge,
}

/** The most that one function may have when it is finished. */
export const enum Limit {
  Instructions = 12_000_000,
  Blocks = 4_000_000,
  Operands = 48_000_000,
}

export const enum Snapshot {
  WindowBytes = 1 << 17,
}
