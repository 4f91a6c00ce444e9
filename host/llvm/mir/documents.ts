// The YAML around MIR bodies. It is only divided up, never rewritten as a whole, so all that windlass does not
// read keeps its text. A general YAML parser would take longer than everything else together.
import { Char, isBlank } from "../../machine/text/characters.js";
import type { Source, Span } from "../../machine/text/source.js";
import { truth } from "./values.js";

/** A key of a document. The span is its value, up to the next key. */
export interface Entry extends Span {
  readonly keyAt: number;
}

export type Document = Map<string, Entry>;

export interface Documents {
  /** The LLVM IR that comes first, which may be empty. */
  readonly ir: Span;
  readonly functions: Document[];
  /** Whether "..." ends the last of them. */
  readonly isClosed: boolean;
}

/** The keys that windlass reads. The others are many, and are only checked for their form. */
const KEYS =
  /name|body|registers|stack|fixedStack|tracksRegLiveness|isSSA|noPhis|noVRegs|exposesReturnsTwice|frameInfo|callSites|calledGlobals|jumpTable|debugValueSubstitutions/;
const KNOWN_KEY = new RegExp(`(["']?)(${KEYS.source})\\1[ \\t]*:`, "y");
/** A line of a body that has lost its indentation must not pass for a key, and so cut the body short. */
const ANY_KEY = /(?!successors:|liveins:[ \t]*\$)(["']?)[A-Za-z_][\w-]*\1[ \t]*:(?=\s|\||$)/y;
const MARKER = /(?:---|\.\.\.)(?=\s|$)[ \t]*/y;
/** Outside a document, any line may be its first key. */
const ANY_INDENT = 2 ** 30;

class Splitter {
  readonly functions: Document[] = [];
  readonly ir = { start: 0, end: 0 };
  isClosed = false;
  #document: Document | undefined;
  /** The value that the lines at hand belong to, if it is kept. */
  #value: { end: number } | undefined;
  /** That of the document's keys. A line with more belongs to a value. */
  #indent = ANY_INDENT;

  constructor(private readonly source: Source) {}

  split(): void {
    const text = this.source.terminated;
    for (let line = 0, at = 0; line < text.length; line = at = text.indexOf("\n", at) + 1) {
      const deepest = line + this.#indent;
      while (at <= deepest && isBlank(text.charCodeAt(at))) at++;
      if (at <= deepest) this.#readLine(line, at);
    }
    this.#endValue(this.source.text.length);
  }

  #readLine(line: number, at: number): void {
    const text = this.source.terminated;
    const code = text.charCodeAt(at);
    const isInDocument = this.#indent !== ANY_INDENT;
    if (code === Char.Newline || code === Char.Hash || (code === Char.Semicolon && isInDocument)) return;
    // A list may be as little indented as its key.
    if (code === Char.Minus && this.#document && isBlank(text.charCodeAt(at + 1))) return;
    this.#endValue(line);
    if (at === line && (code === Char.Minus || code === Char.Dot) && this.#matches(MARKER, at)) {
      this.#document = undefined;
      this.#indent = ANY_INDENT;
      this.isClosed = code === Char.Dot;
      this.#readOutside(MARKER.lastIndex, true);
    } else if (this.#matches(KNOWN_KEY, at)) {
      this.#readKey(line, at);
    } else if (this.#matches(ANY_KEY, at)) {
      this.#enterDocument(line, at);
    } else if (isInDocument) {
      this.#refuse(at);
    } else {
      this.#readOutside(at, false);
    }
  }

  /** Outside a function, there is only the IR, and directives such as `%YAML`. */
  #readOutside(at: number, isAfterMarker: boolean): void {
    const rest = this.source.text.slice(at, this.source.lineEnd(at));
    if (/^\|[-+\d]*[ \t]*(?:#.*)?$/.test(rest)) {
      if (this.ir.start || this.functions.length) throw this.source.error(at, "only the first document can be LLVM IR");
      this.ir.start = at + rest.length;
      this.#value = this.ir;
      this.#indent = 0;
    } else if (!(isAfterMarker ? /^(?:#|$)/ : /^%(?:YAML|TAG)\s/).test(rest)) {
      this.#refuse(at);
    }
  }

  #enterDocument(line: number, at: number): Document {
    if (this.#document) return this.#document;
    this.#indent = at - line;
    this.isClosed = false;
    this.functions.push((this.#document = new Map()));
    // Until a name comes, errors about the function point at its first key.
    return this.#document.set("", { keyAt: at, start: at, end: at });
  }

  #readKey(line: number, at: number): void {
    const start = KNOWN_KEY.lastIndex;
    const key = this.source.text.slice(at, start - 1).replace(/["'\s]/g, "");
    const document = this.#enterDocument(line, at);
    if (document.has(key))
      throw this.source.error(at, `"${key}" is given twice; is a "---" missing between two functions?`);
    const entry = { keyAt: at, start, end: start };
    document.set(key, (this.#value = entry));
  }

  #endValue(end: number): void {
    if (this.#value) this.#value.end = end;
    this.#value = undefined;
  }

  #matches(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.source.text);
  }

  #refuse(at: number): never {
    const { text } = this.source;
    throw this.source.error(
      at,
      whyNotMir(text.slice(0, 4), text.slice(at, at + 100), !!this.#document, !!this.ir.start),
    );
  }
}

function whyNotMir(magic: string, line: string, isInFunction: boolean, hasIr: boolean): string {
  // Bitcode starts with "BC", or on Apple's systems with a wrapper whose third byte is 0x17.
  if (/^BC[^\w\s]/.test(magic) || magic.includes("\x17"))
    return "this is LLVM bitcode; turn it into text with llvm-dis";
  if (magic.includes("\0")) return "this is not text in UTF-8";
  if (/^(?:[;@!}]|(?:source_filename|target|define|declare|attributes)\s)/.test(line) && !isInFunction)
    return hasIr ? "the lines of the LLVM IR must be indented" : "this is LLVM IR, not MIR";
  if (!/^(?:bb\.|[%$A-Z]|successors:|liveins:)/.test(line)) return 'expected a key such as "name:", or "---"';
  return isInFunction ? "the lines of a body must be indented" : 'expected "name:" and "body: |" before the blocks';
}

/** Whether the function's `frameInfo` has a key that is true. */
export function frameSays(source: Source, document: Document, key: string): boolean {
  const frame = document.get("frameInfo");
  const value =
    frame && new RegExp(`\\b${key}["']?\\s*:\\s*["']?(\\w+)`).exec(source.text.slice(frame.start, frame.end));
  return !!value && !!truth(value[1]);
}

export function splitDocuments(source: Source): Documents {
  const splitter = new Splitter(source);
  splitter.split();
  const { ir, functions, isClosed } = splitter;
  if (!functions.length && !ir.end)
    throw source.error(0, /\S/.test(source.text) ? "the file holds no MIR" : "the file is empty");
  return { ir, functions, isClosed };
}
