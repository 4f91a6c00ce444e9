// What the host and the engine agree on about constants: the block of words at `Field.Immediates`, and the detail of an
// integer operand.

/** The detail of an integer operand. Below `Long` it is the width in bits, and 0 is the target's own width. */
export const enum IntegerDetail {
  /** Plus an operand's id: the low half of an integer of up to 128 bits. That operand holds the high half. */
  Long = 0x100,
  /** Plus the host's number for a global: an offset from its address. */
  Global = 0x8000,
  Limit = 0x10000,
}

/** The first words of the block. A reference to a record counts words from the block's start, and 0 is none. */
export const enum ConstantWord {
  Build,
  Add,
  Class,
  Width,
  SelectedLater,
  /** References to lists of rules. */
  AddImmediates,
  OrImmediates,
  AddressOffsets,
  OffsetPenalties,
  /**
   * References to price lists: the true one, and the one that the policy `llvm` goes by. Each has a reference to
   * the rules for building a value, and then one to an `InputsWord` record for each opcode.
   */
  Prices,
  LlvmPrices,
  Count,
}

export const enum InputsWord {
  Casts,
  /** The rules for the inputs that have no entry of their own. */
  Rest,
  Count,
  /** The rules for each of the first `Count` inputs. */
  First,
}

/** A list of rules is their number, followed by these words for each. The bounds take two words, the low one first. */
export const enum RuleWord {
  Flags,
  Width,
  Shift,
  Plus,
  Cost,
  UpTo,
  From,
  To = From + 2,
  Count = To + 2,
}

export const enum RuleFlag {
  Negated = 1 << 0,
  Unsigned = 1 << 1,
  Scaled = 1 << 2,
  PowerOfTwo = 1 << 3,
  Bitmask = 1 << 4,
  Cheap = 1 << 5,
}

/** Costs that are worked out from the value. */
export const enum RuleCost {
  Pieces = -3,
  ShiftAdd = -2,
  /** Not a cost: no rule holds the value. */
  None = -1,
}
