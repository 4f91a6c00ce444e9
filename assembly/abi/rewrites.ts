// How a target's rules for `combine` are encoded. `Field.Rewrites` points to an opcode's rules, which lie end to end
// and are followed by a 0. A rule is a header, then the terms of its pattern, then those of its result, in prefix order.

export const enum RuleWord {
  Length,
  /** The opcode that the instruction gets. With 0, the rule is about the inputs of its address, and the rest stays. */
  Opcode,
  Class,
  /** The new opcode has the implicit operands of the old. Otherwise it has none. */
  KeepsImplicit,
  PatternCount,
  ResultCount,
  Count,
}

/** The comments give the words that follow a term. */
export const enum Term {
  /** Any operand. In a result, the one that had its position. */
  Any,
  /** A number. */
  Number,
  /** A physical register, or 0 for "no register". */
  Physical,
  /** A variable, which is a virtual register. In a result, then the class that it needs. */
  Register,
  /** A variable, which is an immediate. */
  Immediate,
  /**
   * An opcode, whose result is the operand. In a pattern, the promises that it needs follow, and in a result the class that its user
   * needs and its own. Then come a count and so many terms.
   */
  Instruction,

  // Only in a pattern.
  /** A variable: the register that it already is. */
  Same,
  /** A variable, which is the value of a register that holds a constant from 0 to 2^31 - 1. */
  Constant,
  /** A register that holds 0. */
  Zero,

  // Only in a result. The rule does not apply if a number is out of its range, or a division leaves a remainder.
  /** The least value, the greatest, and a term. */
  Within,
  // Each of the rest takes two terms.
  Add,
  Subtract,
  Multiply,
  Divide,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
}

export const enum Rewrite {
  MostVariables = 8,
  MostOperands = 6,
  MostAbsorbed = 4,
  /** In place of a class: that of the register which had the operand's position. */
  SameClass = -1,
}
