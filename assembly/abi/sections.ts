// The numbers of the binary format that both the engine and the printer of the text format need.

export const enum Section {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Start,
  Element,
  Code,
  Data,
  DataCount,
  Tag,
  Count,
}

/** The bits of the number that starts a segment. */
export const enum Segment {
  NotActive = 1 << 0,
  /** It names its table or memory. One that is not active is then only a declaration. */
  HasTable = 1 << 1,
  HasExpressions = 1 << 2,
}
