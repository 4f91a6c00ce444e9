// The YAML around MIR bodies. It is only divided up, never rewritten as a whole, so all that windlass does not
// read keeps its text. A general YAML parser would take longer than everything else together.
import type { Source, Span } from "../../text/source.js";

/** A key at the start of a line. The span is its value, up to the next key. */
export interface Entry extends Span {
  readonly keyAt: number;
}

export type Document = Map<string, Entry>;

export interface Documents {
  /** The LLVM IR that comes first, which may be empty. */
  readonly ir: Span;
  readonly functions: Document[];
}

export function splitDocuments(source: Source): Documents {
  const { text } = source;
  const functions: Document[] = [];
  let ir: Span = { start: 0, end: 0 };
  let document: Document | undefined;
  let close: ((end: number) => void) | undefined;
  const unindented = /^[^ \t\n].*/gm;
  for (let found; (found = unindented.exec(text));) {
    const [line] = found;
    const at = found.index;
    if (line.startsWith("- ") && close) continue;
    close?.(at);
    close = undefined;
    if (/^(?:#|%[A-Z])/.test(line)) continue;
    if (/^(?:---|\.\.\.)(?:\s|$)/.test(line)) {
      document = undefined;
      if (/^---\s+\|/.test(line)) close = (end) => (ir = { start: at + line.length, end });
      continue;
    }
    const key = /^([\w-]+)[ \t]*:/.exec(line);
    if (!key) throw source.error(at, whyNotMir(text, line));
    if (!document) functions.push((document = new Map<string, Entry>()));
    if (document.has(key[1]))
      throw source.error(at, `"${key[1]}" is given twice; is a "---" missing between two functions?`);
    const owner = document;
    close = (end) => owner.set(key[1], { keyAt: at, start: at + key[0].length, end });
  }
  close?.(text.length);
  if (!functions.length && !ir.end)
    throw source.error(0, /\S/.test(text) ? "the file holds no MIR" : "the file is empty");
  return { ir, functions };
}

function whyNotMir(text: string, line: string): string {
  if (text.startsWith("BC")) return "this is LLVM bitcode; turn it into text with llvm-dis";
  if (/^(?:; ModuleID|source_filename|target |define |declare )/.test(line)) return "this is LLVM IR, not MIR";
  return /^bb\.|^[%$]/.test(line) ? "the lines of a body must be indented" : 'expected a key such as "name:", or "---"';
}

/** A value that fits one line, without its quotes and comment. */
export function scalar(text: string): string {
  const [, single, double, plain] = /^\s*(?:'((?:[^']|'')*)'|"((?:[^"\\]|\\.)*)"|(.*))/.exec(text) ?? [];
  return single?.replaceAll("''", "'") ?? double?.replace(/\\(["\\])/g, "$1") ?? plain.replace(/\s#.*/, "").trim();
}

/** The mappings of a list, whether each is written in braces or on lines of its own. */
export function items(source: Source, list: Span | undefined): Span[] {
  if (!list) return [];
  const text = source.text.slice(list.start, list.end);
  const opener = /^\s*\[/.test(text) ? /\{/g : new RegExp(`^${/^[ \t]*(?=- )/m.exec(text)?.[0] ?? ""}- `, "gm");
  const starts = Array.from(text.matchAll(opener), (found) => list.start + found.index);
  return starts.map((start, at) => ({ start, end: starts[at + 1] ?? list.end }));
}

/** Makes a function that finds the value of one key in a mapping. */
export function field(key: string): (source: Source, item: Span) => (Span & { value: string }) | undefined {
  const pattern = new RegExp(`[\\s{,]${key}:[ \\t]*['"]?([^\\s,'"}]*)`);
  return (source, item) => {
    const found = pattern.exec(source.text.slice(item.start, item.end));
    if (!found) return undefined;
    const end = item.start + found.index + found[0].length;
    return { start: end - found[1].length, end, value: found[1] };
  };
}
