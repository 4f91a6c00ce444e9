// What the LLVM IR at the top of a MIR file says about functions, globals and metadata. Whatever is not
// understood is simply not known, which is always safe.
import { FunctionFlag } from "../../../assembly/abi/ir.js";
import { Char, isDigit, lineEnd, skipBlanks } from "../../machine/text/characters.js";

export const IR_NAME = '(?:[-\\w$.]+|"[^"\\n]*")';

/** A name without its quotes and escapes. */
export function plainName(name: string): string {
  if (!name.startsWith('"')) return name;
  const escaped = /\\\\|(?:\\[0-9A-Fa-f]{2})+/g;
  const bytesOf = (run: string): Uint8Array => Uint8Array.from(run.slice(1).split("\\"), (hex) => parseInt(hex, 16));
  return name.slice(1, -1).replace(escaped, (run) => (run === "\\\\" ? "\\" : new TextDecoder().decode(bytesOf(run))));
}

/** The flags that follow from a function's header and attributes. */
export function functionFlags(attributes: string): number {
  return (
    (/[\s){]strictfp\b/.test(attributes) ? FunctionFlag.StrictFp : 0) |
    (/\s!prof\s/.test(attributes) ? FunctionFlag.HasProfile : 0) |
    (/[\s){](?:optsize|minsize)\b/.test(attributes) ? FunctionFlag.OptimizeSize : 0) |
    (/[\s){]minsize\b/.test(attributes) ? FunctionFlag.MinimizeSize : 0)
  );
}

/** The line from `start` on, without its comment and the blanks at its end. */
export function codeAt(text: string, start: number): string {
  const line = text.slice(start, lineEnd(text, start));
  if (!line.includes(";")) return line.trimEnd();
  let isQuoted = false;
  let end = 0;
  for (; end < line.length && (isQuoted || line[end] !== ";"); end++) if (line[end] === '"') isQuoted = !isQuoted;
  return line.slice(0, end).trimEnd();
}

export interface IrFunction {
  /** What comes before its name, such as its linkage and its calling convention. */
  readonly opening: string;
  /** From the parameters on, with the attribute groups written out. */
  readonly header: string;
  readonly body: string;
}

export interface IrGlobal {
  readonly isConstant: boolean;
  /** Defined here, and not to be replaced at link time. */
  readonly isDefinite: boolean;
  readonly alignment: number;
}

const DEFINE = new RegExp(`^define\\s[^@]*@(${IR_NAME})`);
const GROUP = /^attributes\s+(#\d+)\s*=/;
const GLOBAL = new RegExp(`@(${IR_NAME})[ \\t]*=([a-z_() \\t]*?)\\b(global|constant)\\b`, "y");
const ALIGNMENT = /, align (\d+)/;
const INTEGERS = /^ (?:\[\d+ x )*i(16|32|64)\b/;
const RESERVATION = /\+reserve-\w+/g;
const TUPLE = /^!\d+\s*=\s*(?:distinct\s+)?!\{(.*)\}$/;

/** The least that a global has, given its text from its type on. Without a word on it, that of its type. */
function alignmentOf(text: string): number {
  const given = ALIGNMENT.exec(text.replace(/"[^"]*"/g, ""))?.[1];
  return given ? Number(given) : Number(INTEGERS.exec(text)?.[1] ?? 8) / 8;
}

export class IrIndex {
  readonly #text: string;
  readonly #functions = new Map<string, IrFunction>();
  readonly #mentions = new Map<string, boolean>();
  readonly #groups = new Map<string, string>();
  /** By the number of a metadata node: where its line starts, and its elements once they have been asked for. */
  readonly #nodeStarts: number[] = [];
  readonly #tuples = new Map<number, readonly string[] | undefined>();
  /** Variables only, by their plain names: an alias may stand for any of them. */
  readonly globals = new Map<string, IrGlobal>();

  constructor(text: string) {
    this.#text = text;
    for (let at = skipBlanks(text, 0); at < text.length; at = skipBlanks(text, lineEnd(text, at) + 1)) {
      const code = text.charCodeAt(at);
      if (code === Char.Bang) this.#noteNode(at);
      else if (code === Char.At) this.#noteGlobal(at);
      else if (code === Char.LowerD && text.startsWith("define", at)) at = this.#noteFunction(at);
      else if (code === Char.LowerA && text.startsWith("attributes", at)) at = this.#noteGroup(at);
    }
  }

  #noteNode(start: number): void {
    const text = this.#text;
    let number = 0;
    let at = start + 1;
    for (; isDigit(text.charCodeAt(at)); at++) number = number * 10 + text.charCodeAt(at) - Char.Zero;
    if (at > start + 1 && number < 2 ** 31) this.#nodeStarts[number] = start;
  }

  #noteGlobal(start: number): void {
    GLOBAL.lastIndex = start;
    const [, name, linkage, kind] = GLOBAL.exec(this.#text) ?? [];
    if (!name) return;
    const isConstant = kind === "constant" && !linkage.includes("externally_initialized");
    const isDefinite = !/extern|weak|common|linkonce\s/.test(linkage);
    const rest = this.#text.slice(GLOBAL.lastIndex, lineEnd(this.#text, start));
    this.globals.set(plainName(name), { isConstant, isDefinite, alignment: alignmentOf(rest) });
  }

  /** Lines up to the first that ends in a brace, as one, and where the last of them ends. */
  #statement(start: number): [text: string, end: number] {
    const text = this.#text;
    let statement = "";
    for (let end = start - 1; ;) {
      const line = codeAt(text, end + 1);
      statement += statement ? ` ${line}` : line;
      end = lineEnd(text, end + 1);
      if (line.endsWith("{") || line.endsWith("}") || end === text.length) return [statement, end];
    }
  }

  /** These two return a position on the last line that they took. */
  #noteGroup(start: number): number {
    let [statement, end] = this.#statement(start);
    if (statement.endsWith("{") && end < this.#text.length) {
      const [rest, restEnd] = this.#statement(end + 1);
      [statement, end] = [`${statement} ${rest}`, restEnd];
    }
    const [opening, group] = GROUP.exec(statement) ?? [];
    // Attributes in quotes are for the back end, and are most of the text.
    const reservations = statement.match(RESERVATION)?.join(" ") ?? "";
    if (opening) this.#groups.set(group, `${statement.slice(opening.length).replace(/"[^"]*"/g, "")} ${reservations}`);
    return end;
  }

  #noteFunction(start: number): number {
    const text = this.#text;
    const [statement, bodyStart] = this.#statement(start);
    let end = bodyStart;
    while (statement.endsWith("{") && end < text.length) {
      const first = skipBlanks(text, end + 1);
      // Where a closing brace shares its line with code, the next function ends the body.
      if (text.charCodeAt(first) === Char.LowerD && /^define\s/.test(text.slice(first, first + 7))) break;
      end = lineEnd(text, first);
      if (text.charCodeAt(first) === Char.CloseBrace) break;
    }
    const [opening, name] = DEFINE.exec(statement) ?? [];
    const body = text.slice(bodyStart, end);
    if (opening) this.#functions.set(plainName(name), { opening, header: statement.slice(opening.length), body });
    return end;
  }

  function(name: string): IrFunction | undefined {
    const found = this.#functions.get(name);
    // A group that was not found might have asked for anything.
    const writtenOut = (group: string): string => ` ${this.#groups.get(group) ?? "strictfp"} `;
    return found && { ...found, header: found.header.replace(/#\d+/g, writtenOut) };
  }

  /** The functions for which llc makes code, in order. */
  get compiledFunctions(): string[] {
    return [...this.#functions].flatMap(([name, { opening }]) =>
      /\savailable_externally\s/.test(opening) ? [] : name,
    );
  }

  mentions(word: string): boolean {
    let isFound = this.#mentions.get(word);
    if (isFound === undefined) this.#mentions.set(word, (isFound = this.#text.includes(word)));
    return isFound;
  }

  /** The elements of a tuple such as `!5 = !{!6, i64 0}`. */
  tuple(node: number): readonly string[] | undefined {
    if (this.#tuples.has(node)) return this.#tuples.get(node);
    const start = this.#nodeStarts[node];
    const inside = start === undefined ? undefined : TUPLE.exec(codeAt(this.#text, start))?.[1];
    const elements = inside?.match(/(?:"[^"]*"|[^,"]+)+/g)?.map((element) => element.trim());
    this.#tuples.set(node, elements);
    return elements;
  }
}
