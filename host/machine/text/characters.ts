export const enum Char {
  Tab = 9,
  Newline = 10,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Ampersand = 38,
  Apostrophe = 39,
  Open = 40,
  Close = 41,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  At = 64,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Underscore = 95,
  Backtick = 96,
  LowerA = 97,
  LowerD = 100,
  LowerP = 112,
  LowerS = 115,
  LowerZ = 122,
  OpenBrace = 123,
  CloseBrace = 125,
  LastAscii = 127,
}

const IN_WORDS = new Uint8Array(Char.LastAscii + 1).map((_, code) => Number(/[\w$-]/.test(String.fromCharCode(code))));

export const isDigit = (code: number): boolean => code >= Char.Zero && code <= Char.Nine;

export const isBlank = (code: number): boolean => code === Char.Space || code === Char.Tab;

/** Letters, digits, `_`, `$`, `-`, and everything beyond ASCII. */
export const isInWord = (code: number): boolean => code > Char.LastAscii || IN_WORDS[code] === 1;

export const startsWord = (code: number): boolean =>
  ((code | 32) >= Char.LowerA && (code | 32) <= Char.LowerZ) || code === Char.Underscore;

/** The first position from `at` on that holds no space or tab. */
export function skipBlanks(text: string, at: number): number {
  while (at < text.length && isBlank(text.charCodeAt(at))) at++;
  return at;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}
