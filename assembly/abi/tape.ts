// The words that the host hands the engine: a request, and a tape for each function that the builder has written.
// The decoder writes the same tapes from bytes. Both are rows of records, and each record starts with a header.

/** A header holds a kind, and above it the number of the record's words, itself included. */
export const enum Header {
  LengthShift = 10,
  Kind = (1 << LengthShift) - 1,
  LongestRecord = (1 << 21) - 1,
}

// On a tape the kind is an `Op`. A value, a variable, a label or a handler is named by the position of its record.
// Position 0 is none, and the code starts at 1.
//
//   an operation     its result's class unless that is fixed, its immediates, its inputs
//   a constant       its words, the lowest first
//   an access        its region (see `RegionWord`), the halves of its offset, any lane, its address, its inputs
//   a call           its immediates; if it is indirect, one more than its signature's symbol, or 0; its inputs
//   Result           nothing; after a call, and after its Catch if it has one, there is one for each result
//   Label            where its code starts; a block runs from there to a terminator
//   Variable         its class, and what it starts as (0 from a builder, which sets it)
//   Get, Set         the variable, and for Set the value
//   Br               the label
//   BrIf             the label for true, the label for false, a `Likelihood`, the condition
//   BrTable          the labels, the default last; the index
//   Switch           the default label, pairs of a key and a label; the value
//   Handler          the handler around it, its first clause
//   Clause           the next clause, a `Catch`, its tag, its label, the first of the variables that it sets, their number
//   Catch            the handler, and two spare words; it follows a call or a throw that the handler guards
//
// A memory is named by its region. A builder names functions, tables, globals and tags by symbols, since their indices
// depend on imports that may come later. A symbol counts the records of the request, from 0.

export const enum Likelihood {
  Unknown,
  Unlikely,
  Likely,
}

/** The bytes of the clauses of a `try_table`. */
export const enum Catch {
  Tag = 0,
  WithReference = 1 << 0,
  All = 1 << 1,
}

export const enum RegionWord {
  /** In the word that names the region of an access: this access is in bounds. */
  InBounds = 1 << 30,
}

/**
 * The records of a request, and the words after their headers. A name is its length in UTF-16 code units, and the
 * names' bytes follow the words in the order of the records. A record that starts with `import` has the two names of
 * the import there, or -1 and the name for the name section.
 */
export const enum Declaration {
  /** import; the type; the index of its tape's first word, and the tape's length */
  Function,
  /** import; the class; limits */
  Table,
  /** import; limits, which are a `LimitsFlag` and the halves of the minimum and of the maximum */
  Memory,
  /** import; the class; whether it is mutable; an expression */
  Global,
  /** import; the type */
  Tag,
  /** -1 and the name; the symbol */
  Export,
  /** the number of parameters; the classes of the parameters and the results */
  Type,
  /** the table, or -1 if it is passive and -2 if it only declares; the number of functions; those; an expression */
  Elements,
  /** the memory's region, or -1; the number of bytes, which follow the names; an expression */
  Data,
  /** the region around it, and its `RegionFlag`s; memories and regions are numbered together */
  Region,
  /** nothing; it is a symbol for `Effects` to name */
  Signature,
  /**
   * the function or signature; `EffectFlag`s; the number of places that it reads; those, and those that it writes, each
   * a region or the complement of a global's symbol
   */
  Effects,
  /** the function, or -1 for all; the parameter, or -1; the halves of the start and of the end */
  Cells,
  /** the function, or -1 for all */
  InBounds,
  /** a `Setting`, and the passes */
  Pipeline,
}

// An expression is the rest of its record: each `Op`, followed by the words that it has on a tape before its inputs.

export const enum RegionFlag {
  ReadOnly = 1 << 0,
}

export const enum EffectFlag {
  Pure = 1 << 0,
  AlwaysReturns = 1 << 1,
  ReadsAnything = 1 << 2,
  WritesAnything = 1 << 3,
  /** Only the engine says this: the body plainly does something that no list of places can bound. */
  Unbounded = 1 << 4,
}

export const enum Setting {
  None = 0,
  Names = 1 << 0,
  Verify = 1 << 1,
  Observed = 1 << 2,
  Origins = 1 << 3,
  /** The user has named no passes, so one that only follows up on another may be left out. */
  DefaultPipeline = 1 << 4,
  /** For a builder, its `Feature`s come from here on. */
  FeatureShift = 5,
}
