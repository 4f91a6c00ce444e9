// How a target description is encoded: one block of words, which starts with a word for each `Field`.

export const enum Field {
  // Addresses of columns, by opcode.
  Traits,
  Hints,
  Latency,
  Cost,
  Commute,
  CommutedOpcode,
  Address,
  Unfold,
  Computes,
  StoredInput,
  ReadsBack,
  /** For a store: the load with the same address inputs whose result, stored again, changes nothing. */
  Reload,
  /**
   * For a load: the opcode that loads the same where that is in bounds, and gives zero where it is not. That opcode
   * names itself here. Its result depends on the memory's size.
   */
  Speculated,
  /** For an opcode with a sum, or a branch with a test: the address of a record. */
  Counting,
  /** The address of its rules for `combine`, or 0. */
  Rewrites,
  // By physical register.
  RegisterFlags,
  Units,
  // By register class.
  ClassFile,
  ClassWeight,
  Subclasses,
  // By register file.
  FileLimit,
  FilePreserved,
  // By `NumberType`: the opcode that makes a constant.
  ConstantOpcode,
  // Blocks of words with layouts of their own, or 0 if the target has nothing to say.
  Immediates,
  // Plain numbers.
  OpcodeCount,
  RegisterCount,
  UnitCount,
  ClassCount,
  FileCount,
  JumpOpcode,
  PhiOpcode,
  CopyOpcode,
  LookAhead,
  TrapsAreBehaviour,
  /** An address that has been accessed once never traps again. */
  UniformMemory,
  /** Some opcodes load an operand themselves. */
  FoldsLoads,
  HasRewrites,
  /** Some register holds the same value after every call. */
  RestoresRegisters,
  /** Each type is a register class, each operation has one opcode, and constants sit at the top of the function. */
  IsWasm,
  Count,
}

/** Facts about an opcode that are asked too rarely to be copied into each instruction. */
export const enum Hint {
  Rematerializable = 1 << 0,
  Cheap = 1 << 1,
  /** Cheap where it amounts to a move: of a constant, of one register, or with an immediate of 0. */
  CheapAsMove = 1 << 2,
  /** Cheap where its immediate takes at most two instructions to build. */
  CheapIfShort = 1 << 3,
  PlainLoad = 1 << 4,
  NotDuplicable = 1 << 5,
  NoHoist = 1 << 6,
  NoSink = 1 << 7,
  /** Goes to blocks that its operands do not name. */
  Indirect = 1 << 8,
  /** Gathers registers into a tuple. */
  Aggregate = 1 << 9,
  HasImplicitRegisters = 1 << 10,
  /** It counts as having side effects only because nothing is said of what it does. */
  Undescribed = 1 << 11,
}

export const enum RegisterFlag {
  Allocatable = 1 << 0,
  Reserved = 1 << 1,
  Constant = 1 << 2,
  /** Holds the same value after every call. */
  Restored = 1 << 3,
  /** Changes how other instructions behave. */
  Control = 1 << 4,
  /** Counts as invariant in any loop that does not write it. */
  CheckedPerLoop = 1 << 5,
  /** Written on the way into a landing pad. */
  Exception = 1 << 6,
  Zero = 1 << 7,
}

/** Several small numbers share a word, one to a byte. This byte says that a number is absent. */
export const enum Packed {
  None = 255,
}

/** The bytes of `Field.Commute`. */
export const enum CommuteByte {
  First,
  Second,
  /** The immediate input that changes with the swap, and the bits of it that flip. */
  Immediate,
  Flip,
}

/** The bytes of `Field.Address`. The address is `Count` inputs, and the base is the first of them. */
export const enum AddressByte {
  Base,
  Count,
  Offset,
  Scale,
}

/** The words of the record that `Field.Unfold` points to. */
export const enum UnfoldWord {
  Load,
  RegisterForm,
  Class,
  Size,
}

/** The words of each record in the list that `Field.ReadsBack` points to. A store of 0 ends the list. */
export const enum ReadBackWord {
  Store,
  Convert,
  ImmediateCount,
  FirstImmediate,
  SecondImmediate,
  Count,
}

/** The words of the record that `Field.Counting` points to for a sum. A factor of 0 ends the inputs. */
export const enum SumWord {
  Bits,
  Plus,
  FirstFactor,
  SecondFactor,
}

/** The same for a branch. One that compares its inputs has one condition; one that reads flags has no `Bits`. */
export const enum TestWord {
  Bits,
  Input,
  FirstCondition,
  Count = FirstCondition + 32,
}

/** A condition is the set of outcomes for which it holds. */
export const enum Holds {
  Less = 1 << 0,
  Equal = 1 << 1,
  Greater = 1 << 2,
  Unsigned = 1 << 3,
}
