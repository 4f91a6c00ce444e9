// A cursor in a MIR body. Only `nextLine` moves it past the end of a line.
import type { Description } from "../target/description.js";
import { Char, isBlank, isDigit, isInWord } from "./characters.js";
import type { Source } from "./source.js";
import { extendHash, Vocabulary, type Word } from "./words.js";

export class Scanner {
  /** It ends with a newline, so no loop here needs another bound. */
  readonly text: string;
  readonly #vocabulary: Vocabulary;
  at = 0;

  constructor(
    readonly source: Source,
    target: Description,
  ) {
    this.text = source.terminated;
    this.#vocabulary = Vocabulary.of(target);
  }

  fail(reason: string, at = this.at): never {
    throw this.source.error(at, reason);
  }

  /** The character at the cursor, with nothing skipped. */
  get here(): number {
    return this.text.charCodeAt(this.at);
  }

  nextLine(): void {
    this.at = (this.here === Char.Newline ? this.at : this.text.indexOf("\n", this.at)) + 1;
  }

  /** Skips blanks and comments, and returns the next character, which is a newline where only a comment is left. */
  peek(): number {
    const { text } = this;
    let { at } = this;
    let code = text.charCodeAt(at);
    while (isBlank(code)) code = text.charCodeAt(++at);
    this.at = at;
    return code === Char.Semicolon ? Char.Newline : code === Char.Slash ? this.#peekPastComments() : code;
  }

  #peekPastComments(): number {
    while (this.takeText("/*")) {
      this.#skipPast("*/", this.at - 2, "comment");
      while (isBlank(this.here)) this.at++;
    }
    return this.here === Char.Semicolon ? Char.Newline : this.here;
  }

  take(code: Char): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  takeText(expected: string): boolean {
    const { text, at } = this;
    for (let index = 0; index < expected.length; index++) {
      if (text.charCodeAt(at + index) !== expected.charCodeAt(index)) return false;
    }
    this.at += expected.length;
    return true;
  }

  expect(code: Char): void {
    if (!this.take(code)) this.fail(`expected "${String.fromCharCode(code)}"`);
  }

  /** Its text is empty if no word stands here. */
  word(): Word {
    const { text, at: start } = this;
    let at = start;
    let hash = 0;
    for (let code = text.charCodeAt(at); isInWord(code); code = text.charCodeAt(++at)) hash = extendHash(hash, code);
    this.at = at;
    return this.#vocabulary.find(text, start, at, hash);
  }

  /** A word that the file's author chose, and that means nothing to the target. */
  freeWord(): string {
    const start = this.at;
    while (isInWord(this.here)) this.at++;
    return this.text.slice(start, this.at);
  }

  /** Skips words and dots, and a quoted name after them. */
  skipName(): void {
    const { text } = this;
    let { at } = this;
    let code = text.charCodeAt(at);
    while (isInWord(code) || code === Char.Dot) code = text.charCodeAt(++at);
    this.at = at;
    if (code === Char.Quote) this.#skipPast('"', at, "string");
  }

  number(what: string): number {
    const { text } = this;
    let { at } = this;
    let value = 0;
    for (let code = text.charCodeAt(at); isDigit(code); code = text.charCodeAt(++at)) {
      value = value * 10 + (code - Char.Zero);
    }
    if (at === this.at) this.fail(`expected ${what}`);
    this.at = at;
    return value;
  }

  /** The number of a register, block or slot. */
  id(what: string): number {
    const start = this.at;
    const value = this.number(what);
    if (value >= 2 ** 31) this.fail(`this is too large for ${what}`, start);
    return value | 0;
  }

  /** Moves to the end of what comes before the next comma, `::`, `{`, `)` or comment outside brackets and quotes. */
  skipItem(): void {
    let end = this.at;
    for (let code = this.peek(); ; code = this.peek()) {
      if (code === Char.Newline || code === Char.Comma || code === Char.Close || code === Char.OpenBrace) break;
      if (code === Char.Colon && this.text.charCodeAt(this.at + 1) === Char.Colon) break;
      if (code === Char.Open) this.skipBrackets();
      else if (code === Char.Backtick) this.skipConstant();
      else if (code === Char.Quote || isInWord(code)) this.skipName();
      else this.at++;
      end = this.at;
    }
    this.at = end;
  }

  /** The text from `start` to where `skipItem` stops. */
  item(start = this.at): string {
    this.skipItem();
    return this.text.slice(start, this.at);
  }

  /** Skips from a `(` to just after its `)`. */
  skipBrackets(): void {
    const { text } = this;
    let { at } = this;
    let depth = 0;
    do {
      const code = text.charCodeAt(at++);
      if (code === Char.Open) depth++;
      else if (code === Char.Close) depth--;
      else if (code === Char.Newline) this.fail('expected ")"', at - 1);
      else if (code === Char.Quote) at = this.#skipPast('"', at - 1, "string");
      else if (code === Char.Backtick) at = this.#skipPast("`", at - 1, "constant");
    } while (depth);
    this.at = at;
  }

  /** Skips a constant of the IR, which stands between backticks. */
  skipConstant(): void {
    this.#skipPast("`", this.at, "constant");
  }

  /** The opener at `start` is as long as `closer`. */
  #skipPast(closer: string, start: number, what: string): number {
    for (this.at = start + closer.length; !this.takeText(closer); this.at++) {
      if (this.here === Char.Newline) this.fail(`this ${what} is not closed`, start);
    }
    return this.at;
  }
}
