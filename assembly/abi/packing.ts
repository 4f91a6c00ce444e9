// The engine travels as printable ASCII, which parses faster than escapes do. Bytes are ranked by frequency, and all
// but the rarest take one character, so gzip still sees the code's repeats. In base64 it would be a third larger.

export const enum Packing {
  /** The characters from here to `~` stand for ranks. */
  FirstDigit = 35,
  Digits = 92,
  /** One of the two characters after this one goes first where a rank needs `Digits` added once or twice. */
  BeforePrefixes = 31,
  /** The unpacker's memory has the byte of each rank, and then the text. */
  TextStart = 256,
}
