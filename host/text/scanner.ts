// A cursor over one line at a time of a MIR body.
import type { Source } from "./source.js";

export const enum Char {
  Tab = 9,
  Newline = 10,
  Space = 32,
  Quote = 34,
  Dollar = 36,
  Percent = 37,
  Open = 40,
  Close = 41,
  Star = 42,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Equals = 61,
  Backslash = 92,
  Backtick = 96,
  LowerA = 97,
  LowerZ = 122,
  OpenBrace = 123,
  CloseBrace = 125,
}

const IS_WORD = new Uint8Array(128).map((_, code) => Number(/[\w-]/.test(String.fromCharCode(code))));

export const isDigit = (code: number): boolean => code >= Char.Zero && code <= Char.Nine;

export class Scanner {
  readonly text: string;
  at = 0;
  /** The end of the current line. */
  end = 0;

  constructor(readonly source: Source) {
    this.text = source.text;
  }

  startLine(at: number): void {
    this.at = at;
    this.end = this.source.lineEnd(at);
  }

  fail(reason: string, at = this.at): never {
    throw this.source.error(at, reason);
  }

  /** The character at the cursor, with nothing skipped. */
  get here(): number {
    return this.text.charCodeAt(this.at);
  }

  /** Skips blanks and comments, and returns the next character, which is a newline at the end of the line. */
  peek(): number {
    const { text } = this;
    while (this.at < this.end) {
      const code = text.charCodeAt(this.at);
      if (code === Char.Space || code === Char.Tab) this.at++;
      else if (code === Char.Semicolon) break;
      else if (code === Char.Slash && text.charCodeAt(this.at + 1) === Char.Star)
        this.#skipPast("*/", this.at + 2, "comment");
      else return code;
    }
    return Char.Newline;
  }

  take(code: Char): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  takeText(text: string): boolean {
    if (!this.text.startsWith(text, this.at)) return false;
    this.at += text.length;
    return true;
  }

  expect(code: Char): void {
    if (!this.take(code)) this.fail(`expected "${String.fromCharCode(code)}"`);
  }

  /** Letters, digits, `_` and `-`. Empty if there are none. */
  word(): string {
    const start = this.at;
    while (IS_WORD[this.text.charCodeAt(this.at)]) this.at++;
    return this.text.slice(start, this.at);
  }

  /** The same with dots, or a quoted name. */
  skipName(): void {
    while (IS_WORD[this.here] || this.here === Char.Dot || this.here === Char.Dollar || this.here > 127) this.at++;
    if (this.here === Char.Quote) this.#skipPast('"', this.at + 1, "string");
  }

  number(what: string): number {
    if (!isDigit(this.here)) this.fail(`expected ${what}`);
    let value = 0;
    for (; isDigit(this.here); this.at++) value = value * 10 + (this.here - Char.Zero);
    return value;
  }

  /** The text up to the next comma, `::`, `{` or comment that is outside brackets and quotes. */
  item(start = this.at): string {
    const { text } = this;
    let depth = 0;
    let last = this.at;
    while (this.at < this.end) {
      const code = text.charCodeAt(this.at);
      if (!depth && (code === Char.Comma || code === Char.Semicolon || code === Char.OpenBrace)) break;
      if (!depth && code === Char.Colon && text.charCodeAt(this.at + 1) === Char.Colon) break;
      if (code === Char.Quote) this.#skipPast('"', this.at + 1, "string");
      else if (code === Char.Backtick) this.#skipPast("`", this.at + 1, "constant");
      else this.at++;
      if (code === Char.Open) depth++;
      else if (code === Char.Close && --depth < 0) this.fail('unexpected ")"', this.at - 1);
      if (code !== Char.Space && code !== Char.Tab) last = this.at;
    }
    if (depth) this.fail('expected ")"');
    return text.slice(start, last);
  }

  #skipPast(closer: string, from: number, what: string): void {
    const found = this.text.indexOf(closer, from);
    if (found < 0 || found >= this.end) this.fail(`this ${what} is not closed`);
    this.at = found + closer.length;
  }
}
