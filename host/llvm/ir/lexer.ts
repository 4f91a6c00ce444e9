// The tokens of LLVM IR text.
import type { SourceError } from "../../runtime/errors.js";
import type { Source } from "../../machine/text/source.js";

export const enum Token {
  End,
  /** A keyword, or the name of a type such as `i32`. */
  Word,
  /** A decimal integer. */
  Integer,
  /** Any other number, or a string. */
  Literal,
  /** `%name`, `@name`, `$name`, `^0`, `!name` and `#name`. */
  Local,
  Global,
  Comdat,
  Summary,
  Metadata,
  Hash,
  /** A name and a colon. */
  Label,
  /** One character. */
  Mark,
}

const NAME_CHARACTERS = new Uint8Array(128).map((_, code) => Number(/[-\w$.\\]/.test(String.fromCharCode(code))));
const SIGILS: Readonly<Record<string, Token | undefined>> = {
  "%": Token.Local,
  "@": Token.Global,
  $: Token.Comdat,
  "^": Token.Summary,
  "!": Token.Metadata,
  "#": Token.Hash,
};
const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const BRACKET_OR_SKIPPED = /[()[\]{}<>";/]/g;
const NO_BREAK_SPACE = 0xa0;
const INTEGER = /^-?\d+$/;
const NUMBER = /[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;

export class Lexer {
  kind = Token.End;
  /** The current token, and where it is. */
  text = "";
  start = 0;
  end = 0;
  /** Where the token before it ended. */
  previousEnd = 0;
  /** Whether it is the first on its line. */
  startsLine = true;

  constructor(
    readonly source: Source,
    at = 0,
  ) {
    this.moveTo(at);
  }

  moveTo(at: number): void {
    this.end = at;
    this.next();
  }

  /** Goes on to the next token, and returns the text of the one that it leaves. */
  next(): string {
    const { text } = this.source;
    const left = this.text;
    this.previousEnd = this.end;
    const start = (this.start = this.#skipSpace(this.end));
    const sigil = SIGILS[text[start]];
    let end = start + 1;
    if (start >= text.length) {
      this.kind = Token.End;
      end = start;
    } else if (sigil !== undefined) {
      end = text[end] === '"' ? this.#stringEnd(end) : this.#nameEnd(end);
      if (text.charCodeAt(end) > NO_BREAK_SPACE)
        throw this.error('a name with characters outside ASCII needs quotes: %"é"');
      this.kind = end === start + 1 ? Token.Mark : sigil;
    } else if (text[start] === '"') {
      end = this.#stringEnd(start);
      this.kind = Token.Literal;
    } else if (NAME_CHARACTERS[text.charCodeAt(start)] || text[start] === "+") {
      end = this.#readBare(start);
    } else {
      this.kind = Token.Mark;
    }
    if (text[end] === ":" && this.kind !== Token.Mark && (sigil === undefined || sigil === Token.Comdat)) {
      this.kind = Token.Label;
      end++;
    }
    this.text = text.slice(start, (this.end = end));
    return left;
  }

  /** As a method, so that the compiler does not take the token to be fixed by an earlier test. */
  at(kind: Token): boolean {
    return this.kind === kind;
  }

  is(text: string): boolean {
    return this.text === text;
  }

  eat(text: string): boolean {
    if (this.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.eat(text)) throw this.expected(`"${text}"`);
  }

  take(kind: Token, what: string): string {
    if (this.kind !== kind) throw this.expected(what);
    return this.next();
  }

  /** The text of the token after this one. */
  peek(): string {
    return new Lexer(this.source, this.end).text;
  }

  get atOpener(): boolean {
    return this.kind === Token.Mark && CLOSERS[this.text] !== undefined;
  }

  /** Goes past one token, or past a bracket and all that it encloses. */
  skip(): void {
    if (this.atOpener) return this.moveTo(this.#groupEnd());
    if (this.kind === Token.End || (this.kind === Token.Mark && !/[,=*!|:]/.test(this.text)))
      throw this.error(`unexpected ${this.#found()}`);
    this.next();
  }

  /** The text from `start` to the end of the last token that was passed. */
  since(start: number): string {
    return this.source.text.slice(start, this.previousEnd);
  }

  expected(what: string): SourceError {
    return this.error(`expected ${what}, not ${this.#found()}`);
  }

  error(reason: string): SourceError {
    return this.source.error(this.start, reason);
  }

  #found(): string {
    if (this.kind === Token.End) return "the end of the file";
    // A no-break space, say, would look like any other.
    const code = this.source.text.codePointAt(this.start) ?? 0;
    if (code > 127) return `the character U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
    return JSON.stringify(this.text.length > 40 ? `${this.text.slice(0, 40)}...` : this.text);
  }

  #readBare(start: number): number {
    const { text } = this.source;
    const end = this.#nameEnd(start + 1);
    if (text.charCodeAt(start) > 57 || text[start] === ".") {
      this.kind = Token.Word;
      return end;
    }
    this.kind = INTEGER.test(text.slice(start, end)) ? Token.Integer : Token.Literal;
    NUMBER.lastIndex = start;
    return this.kind === Token.Literal && NUMBER.test(text) ? Math.max(end, NUMBER.lastIndex) : end;
  }

  #skipSpace(from: number): number {
    const { text } = this.source;
    this.startsLine = from === 0;
    for (let at = from; ; at++) {
      const code = text.charCodeAt(at);
      if (code === 10) this.startsLine = true;
      else if (code === 59) at = this.source.lineEnd(at) - 1;
      else if (code === 47 && text[at + 1] === "*") at = this.#commentEnd(at) - 1;
      else if (code !== 32 && code !== 9 && code !== 13) return at;
    }
  }

  #nameEnd(at: number): number {
    const { text } = this.source;
    while (NAME_CHARACTERS[text.charCodeAt(at)]) at++;
    return at;
  }

  #stringEnd(quote: number): number {
    const end = this.source.text.indexOf('"', quote + 1);
    if (end < 0) throw this.source.error(quote, "this string is never closed");
    return end + 1;
  }

  #commentEnd(start: number): number {
    const end = this.source.text.indexOf("*/", start + 2);
    if (end < 0) throw this.source.error(start, "this comment is never closed");
    return end + 2;
  }

  #groupEnd(): number {
    const { source } = this;
    const { text } = source;
    const open = [this.start];
    let at = this.end;
    for (let opener; (opener = open.at(-1)) !== undefined;) {
      BRACKET_OR_SKIPPED.lastIndex = at;
      if (!BRACKET_OR_SKIPPED.test(text)) throw source.error(opener, `this "${text[opener]}" is never closed`);
      at = BRACKET_OR_SKIPPED.lastIndex;
      const mark = text[at - 1];
      if (mark === '"') at = this.#stringEnd(at - 1);
      else if (mark === ";") at = source.lineEnd(at);
      else if (mark === "/") at = text[at] === "*" ? this.#commentEnd(at - 1) : at;
      else if (CLOSERS[mark]) open.push(at - 1);
      else if (mark === CLOSERS[text[opener]]) open.pop();
      else throw source.error(at - 1, `expected "${CLOSERS[text[opener]]}", not "${mark}"`);
    }
    return at;
  }
}
