// One sweep over a file's top level, which finds the functions and notes where everything that they refer to is.
import type { Source } from "../../machine/text/source.js";
import { plainName } from "../mir/ir-index.js";
import { Layouts } from "./layout.js";
import { Lexer, Token } from "./lexer.js";

/** A function's header, from `define` or `declare`. */
export interface Header {
  readonly name: string;
  readonly start: number;
  /** Where the parameters' bracket opens. */
  readonly parameters: number;
  /** What follows the parameters. */
  readonly attributes: string;
  /** Where the header ends. For a definition, the brace of its body opens there. */
  readonly end: number;
}

const ENTITY_WORDS = new Set(["define", "declare", "attributes"]);
const LINE_WORDS = new Set(["target", "source_filename", "module", "uselistorder", "uselistorder_bb"]);
const NAMED = new Set([Token.Local, Token.Global, Token.Comdat, Token.Summary, Token.Metadata]);
/** What comes after these in a header is a constant or a node, whose braces are not those of the body. */
const HEADER_VALUES = new Set(["prefix", "prologue", "personality"]);

/** A name without its sigil, quotes and escapes. A quoted number keeps a quote, since it is not that number. */
export function nameOf(token: string): string {
  if (token[1] !== '"') return token.slice(1);
  const name = plainName(token.slice(1));
  return /^\d+$/.test(name) ? `"${name}` : name;
}

export class Outline {
  readonly definitions: Header[] = [];
  readonly declarations = new Map<string, Header>();
  /** The variables whose address is the same for every thread. */
  readonly variables = new Set<string>();
  readonly layouts: Layouts;
  /** The file gives the order of some global's uses, which a change to any function could make wrong. */
  hasUseOrder = false;
  readonly #lexer: Lexer;
  readonly #attributeGroups = new Map<string, string>();
  readonly #types = new Map<string, string>();
  /** Where the text of each numbered node starts and ends. */
  readonly #nodeStarts: number[] = [];
  readonly #nodeEnds: number[] = [];
  #dataLayout = "";

  constructor(readonly source: Source) {
    const lexer = (this.#lexer = new Lexer(source));
    while (!lexer.at(Token.End)) this.#readEntity();
    const layout = this.#dataLayout;
    const isNatural =
      /-i64:64-.*i128:128/.test(layout) && !/-(?:p0?|[fa]\d*):(?!64)|-i(?:8:[^8]|16:[^1]|32:[^3])/.test(layout);
    this.layouts = new Layouts(this.#types, isNatural);
  }

  /** With the attribute groups written out. */
  attributesOf(header: Header): string {
    return ` ${header.attributes.replace(/"[^"]*"|#\d+/g, (group) => this.#attributeGroups.get(group) ?? group)} `;
  }

  /** The text of a node that is written in place, or that a reference such as `!5` names. */
  node(reference: string): string {
    if (!/^!\d+$/.test(reference)) return reference;
    const id = Number(reference.slice(1));
    return this.source.text.slice(this.#nodeStarts[id] ?? 0, this.#nodeEnds[id] ?? 0);
  }

  #readEntity(): void {
    const lexer = this.#lexer;
    const { kind, text, start } = lexer;
    if (text === "define" || text === "declare") return this.#readFunction();
    if (lexer.eat("attributes")) {
      const group = lexer.take(Token.Hash, "the number of an attribute group");
      lexer.expect("=");
      if (!lexer.is("{")) throw lexer.expected('"{"');
      const open = lexer.start;
      lexer.skip();
      return void this.#attributeGroups.set(group, lexer.since(open).slice(1, -1));
    }
    if (!NAMED.has(kind) && !LINE_WORDS.has(text)) throw lexer.expected("a function, a global, a type or metadata");
    if (lexer.next() === "uselistorder") this.hasUseOrder = true;
    if (NAMED.has(kind)) lexer.expect("=");
    if (kind === Token.Local) lexer.expect("type");
    const valueStart = lexer.start;
    lexer.skip();
    while (!this.#atNextEntity()) lexer.skip();
    if (kind === Token.Metadata) {
      const id = Number(text.slice(1));
      if (id >= 0) [this.#nodeStarts[id], this.#nodeEnds[id]] = [valueStart, lexer.previousEnd];
    } else if (kind === Token.Local) {
      this.#types.set(text, lexer.since(valueStart));
    } else if (kind === Token.Global) {
      const words = /^(?:\w+(?:\(\w+\))?\s+){0,12}?(?:global|constant)\s/.exec(lexer.since(valueStart));
      if (words && !words[0].includes("thread_local")) this.variables.add(nameOf(text));
    } else {
      this.#dataLayout = /^target\s+datalayout\s*=\s*"(.*)"/.exec(lexer.since(start))?.[1] ?? this.#dataLayout;
    }
  }

  /** An entity goes on over further lines if they are indented, or if a comma joins them. */
  #atNextEntity(): boolean {
    const lexer = this.#lexer;
    const { text } = this.source;
    if (lexer.at(Token.End) || ENTITY_WORDS.has(lexer.text)) return true;
    if (!lexer.startsLine) return false;
    if (LINE_WORDS.has(lexer.text) || (NAMED.has(lexer.kind) && lexer.peek() === "=")) return true;
    return text[lexer.start - 1] === "\n" && !lexer.at(Token.Mark) && text[lexer.previousEnd - 1] !== ",";
  }

  #readFunction(): void {
    const lexer = this.#lexer;
    const { start } = lexer;
    const isDefinition = lexer.next() === "define";
    while (!lexer.at(Token.Global)) {
      if (lexer.at(Token.End) || ENTITY_WORDS.has(lexer.text)) throw lexer.expected("the name of the function");
      lexer.skip();
    }
    const name = nameOf(lexer.next());
    const parameters = lexer.start;
    if (!lexer.is("(")) throw lexer.expected('"("');
    lexer.skip();
    let attributes = "";
    let previous = "";
    while (isDefinition ? !lexer.is("{") : !this.#atNextEntity()) {
      if (lexer.at(Token.End) || ENTITY_WORDS.has(lexer.text)) throw lexer.expected('"{" and the body of the function');
      const { text, start: itemStart } = lexer;
      lexer.skip();
      if (HEADER_VALUES.has(text)) lexer.skip();
      if (HEADER_VALUES.has(text) || text === "!") lexer.skip();
      attributes += `${text !== "=" && previous !== "=" ? " " : ""}${lexer.since(itemStart)}`;
      previous = text;
    }
    const header = { name, start, parameters, attributes, end: lexer.start };
    if (!isDefinition) return void this.declarations.set(name, header);
    this.definitions.push(header);
    lexer.skip();
  }
}
