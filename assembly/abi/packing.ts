// The engine travels as printable ASCII, which parses faster than escapes do. A code stands for a byte, or for a phrase:
// a common pair of earlier codes. Codes are ranked by frequency, and all but the rarest take one character, so gzip
// still sees the repeats. Base64 would be twice as long, and a third larger when gzipped.

export const enum Packing {
  /** The characters from here to `~` stand for ranks. */
  FirstDigit = 35,
  Digits = 92,
  /** One of the two characters after this one goes first where a rank needs `Digits` added once or twice. */
  BeforePrefixes = 31,
  Codes = 3 * Digits,
  LongestPhrase = 15,
  /** The unpacker's memory has, in 16 bits each, the pair of each phrase and the code of each rank. Then the text. */
  TextStart = 1024,
}
