// The engine travels as text, compressed with LZ77 and Huffman codes. That takes an eighth less than gzip makes of the
// bytes themselves, since matches may lie anywhere and each code depends on the byte before it.
//
// The text is a stream of bits, six to a character, the highest first. It has the bytes that are contexts, then each
// table of codes, then the tokens. A table lists, for each length of code in turn, the gaps between its symbols plus
// one, as Elias gamma codes, and then a 1. A length or a distance is a slot, and then the bits that the slot leaves open.

export const enum Packing {
  BitsPerCharacter = 6,
  /** The characters start here, and pass over the backslash. */
  FirstCharacter = 48,
  Backslash = 92,
  LongestCode = 12,
  /** Table 0 is for the tokens after any other byte. */
  Contexts = 19,
  /** Each serves two slots of the lengths of matches, and the last serves the rest. */
  DistanceTables = 4,
  Tables = Contexts + DistanceTables,
  /** The symbols below it are bytes. From here they are the slots of matches, and then of matches at the last distance. */
  FirstMatch = 256,
  FirstRepeat = FirstMatch + 32,
  Symbols = FirstRepeat + 32,
  ShortestMatch = 2,
  LongestMatch = 255,
}

export const enum Slot {
  /** A slot has the position of a number's highest bit, and this many bits after that. */
  Bits = 2,
}
