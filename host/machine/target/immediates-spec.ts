// How a target describes its immediates.

/** A set of integers. Every condition that is given must hold, so `{}` is all of them and `{ signed: 12 }` is 4,096. */
export interface Values {
  /** They fit a field of this many bits. */
  readonly signed?: number;
  readonly unsigned?: number;
  /** Or they lie in this range, both ends included. */
  readonly from?: number;
  readonly to?: number;
  /** The field or the range is shifted left by this many bits. */
  readonly shift?: number;
  /** For address offsets: the field or the range counts in units of the access's size. */
  readonly scaled?: boolean;
  /**
   * - `"power-of-two"`: one bit is set.
   * - `"bitmask"`: a rotated run of ones that repeats, as AArch64's logical instructions take.
   * - `"cheap"`: building the value takes at most one instruction for each 64 bits.
   */
  readonly pattern?: "power-of-two" | "bitmask" | "cheap";
  /** The conditions are about the negated value. */
  readonly negated?: boolean;
  /** The conditions are about the value plus this, after any negation. */
  readonly plus?: number;
  /** Only constants of this many bits. */
  readonly width?: number;
}

/** Values with a cost in instructions. In a list, the first entry that has a value gives its cost. */
export interface PricedValues extends Values {
  /**
   * The default is 0. Two usual ways to build a value can be counted for you: `"pieces"` sets 16 bits at a time, as
   * AArch64 does, and `"shift-add"` has a 20-bit upper immediate, 12-bit additions and shifts, as RISC-V does.
   */
  readonly cost?: number | "pieces" | "shift-add";
  /** The entry has only the values for which its cost comes to at most this. */
  readonly upTo?: number;
}

export type OneOrMore<Item> = Item | readonly Item[];

/**
 * The inputs that take a register as well as a constant, by their numbers, with `rest` for all the others. Each has
 * the constants that the instruction holds itself; `[]` says none. An input that is not listed keeps its constant.
 */
export type ImmediateInputs = { readonly [Input in number | "rest"]?: OneOrMore<PricedValues> };

export interface ImmediateOpcodeFacts {
  /** Which inputs `const-hoist` may turn from constants into registers. Those of a phi need no entry. */
  readonly immediates?: ImmediateInputs;
  /** It converts its one input. A use of its result counts as a use of the constant that it converts. */
  readonly casts?: boolean;
}

/** How a target builds constants, and derives one from another. */
export interface ConstantsSpec<Op extends string = string> {
  /** The opcode that puts its one input, any constant, into a register. */
  readonly build: Op;
  /** What that costs. A value that no entry has costs 1. */
  readonly costs?: OneOrMore<PricedValues>;
  /** The opcode that adds its second input, a constant, to its first, and the constants that it holds. */
  readonly add?: Op;
  readonly addImmediates?: OneOrMore<Values>;
  /** The offsets, in bytes, that a load or store adds to its base for free. */
  readonly addressOffsets?: OneOrMore<Values>;
  /** How many bits a register has. Offsets wrap at this width. The default is 64. */
  readonly width?: number;
  /**
   * Instructions are selected after windlass has run, by a back end that builds a constant once in a block, moves
   * that out of loops, and folds an addition into the address that it feeds.
   */
  readonly selectedLater?: boolean;
  /** If that back end turns an addition that carries nothing into an `or`: the constants that this holds. */
  readonly orImmediates?: OneOrMore<Values>;
  /** What the policy `"llvm"` goes by, where that differs from the above. */
  readonly llvm?: {
    readonly costs?: OneOrMore<PricedValues>;
    readonly immediates?: { readonly [Name in Op]?: ImmediateInputs };
    /** What an offset adds to the size of the code. It counts in functions that are optimized for size. */
    readonly offsetPenalties?: OneOrMore<PricedValues>;
  };
}

export interface ImmediateTargetFacts<Op extends string = string> {
  /** How constants are built. Without it, `const-hoist` does nothing. */
  readonly constants?: ConstantsSpec<Op>;
}
