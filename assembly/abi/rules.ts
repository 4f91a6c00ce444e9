// How the rules of the simplifier are encoded. tools/generate/rules.ts writes them, and transform/match.ts reads them.
// A rule is its header, and then three expressions in prefix form: the pattern, the condition and the replacement.

/** The bytes of a header. The rules of one operation lie together, and a length of 0 ends them. */
export const enum RuleByte {
  Length,
  /** What the definition of each of the first two inputs must compute, or 0. Most rules fail here. */
  First,
  Second,
  Count,
}

/** The byte that starts an expression. One that is a `Computes` is followed by a type, and then by its inputs. */
export const enum Term {
  /** Followed by a signed byte. */
  Literal = 128,
  /** The number of bits of the rule's type. */
  Width,
  /** 1 if the operations that give the root's inputs have no other use. */
  Once,
  /** In a replacement: the expression that follows is calculated, and becomes a constant. */
  Calculated,
  /** What is known of the value that follows: the bits that may be 1, and its signed bounds. */
  Ones,
  Least,
  Most,
  /** The variables. Each has a number below `Variables.Count` added to it. */
  Value,
  Constant = Value + 3,
}

export const enum Variables {
  Count = 6,
}

/** A type is a `NumberType`, or one of these. A rule has one variable type. */
export const enum TypeVariable {
  Integer = 5,
  Float,
  Any,
}
