// The two kinds of YAML value that windlass reads: scalars, and lists of mappings.
import { Char, isBlank, isInWord, lineEnd, skipBlanks } from "../../machine/text/characters.js";
import type { Source, Span } from "../../machine/text/source.js";

const ESCAPES: Readonly<Record<string, string>> = {
  ...{ 0: "\0", a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r", e: "\x1b" },
  ...{ N: "\x85", _: "\xa0", L: "\u2028", P: "\u2029" },
};

/** A scalar on one line, without its quotes and the comments around it. */
export function scalar(source: Source, value: Span): string {
  const { text } = source;
  let start = skipBlanks(text, value.start);
  while (start < value.end && "#\n".includes(text[start])) start = skipBlanks(text, lineEnd(text, start) + 1);
  if (start >= value.end) return "";
  const quote = text[start];
  if (quote !== "'" && quote !== '"')
    return text
      .slice(start, lineEnd(text, start))
      .split(/[ \t]#/, 1)[0]
      .trimEnd();
  const quoted = text.slice(start + 1, endOfQuoted(source, start, value.end) - 1);
  if (quote === "'") return quoted.replaceAll("''", "'");
  return quoted.replace(/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (escape) =>
    escape.length > 2 ? String.fromCodePoint(parseInt(escape.slice(2), 16)) : (ESCAPES[escape[1]] ?? escape[1]),
  );
}

/** Whether a value says yes or no, in any of YAML's ways. */
export function truth(value: string | undefined): boolean | undefined {
  return /^(?:y|yes|true|on)$/i.test(value ?? "") || (/^(?:n|no|false|off)$/i.test(value ?? "") ? false : undefined);
}

function endOfQuoted(source: Source, start: number, end: number): number {
  const { text } = source;
  const quote = text.charCodeAt(start);
  for (let at = start + 1; at < end; at++) {
    const code = text.charCodeAt(at);
    if (quote === Char.Quote ? code === Char.Backslash : code === quote && text.charCodeAt(at + 1) === quote) at++;
    else if (code === quote) return at + 1;
  }
  throw source.error(start, "this string is not closed");
}

/** A value of one word, without its quotes. */
export interface Field extends Span {
  readonly value: string;
}

export interface Item<Key extends string> {
  readonly start: number;
  readonly fields: Partial<Record<Key, Field>>;
}

/**
 * The mappings of a list, whether each is written in braces or on lines of its own, with the values of `keys`.
 * A new one starts at each dash in the first dash's column, or at each brace directly within square brackets.
 */
export function items<const Key extends string>(
  source: Source,
  list: Span | undefined,
  keys: readonly Key[],
): Item<Key>[] {
  const found: Item<Key>[] = [];
  if (!list) return found;
  const text = source.terminated;
  let line = text.lastIndexOf("\n", list.start - 1) + 1;
  let dashColumn = -1;
  let depth = 0;
  for (let at = list.start; at < list.end;) {
    const start = at;
    const code = text.charCodeAt(at++);
    if (code === Char.Space) continue;
    if (code === Char.Newline) {
      line = at;
    } else if (code === Char.Minus && text.charCodeAt(at) <= Char.Space) {
      if (!depth && dashColumn < 0) dashColumn = start - line;
      if (!depth && dashColumn === start - line) found.push({ start, fields: {} });
    } else if (isInWord(code)) {
      while (isInWord(text.charCodeAt(at))) at++;
      const key = keyAt(text, start, at, keys);
      if (key) readField(text, key, at, found.at(-1));
    } else if (code === Char.Apostrophe || code === Char.Quote) {
      at = endOfQuoted(source, start, list.end);
      const key = keyAt(text, start + 1, at - 1, keys);
      if (key) readField(text, key, at, found.at(-1));
    } else if (code === Char.OpenBrace || code === Char.OpenBracket) {
      if (code === Char.OpenBrace && depth === 1 && dashColumn < 0) found.push({ start, fields: {} });
      depth++;
    } else if (code === Char.CloseBrace || code === Char.CloseBracket) {
      if (--depth < 0) throw source.error(start, `unexpected "${text[start]}"`);
    } else if (code === Char.Hash && text.charCodeAt(start - 1) <= Char.Space) {
      at = lineEnd(text, at);
    }
  }
  if (depth) throw source.error(found.at(-1)?.start ?? list.start, "a bracket or brace is not closed");
  return found;
}

function keyAt<Key extends string>(text: string, start: number, end: number, keys: readonly Key[]): Key | undefined {
  for (const key of keys) if (key.length === end - start && text.startsWith(key, start)) return key;
  return undefined;
}

/** A mapping's own keys come before those of the mappings within it, so the first value stands. */
function readField<Key extends string>(text: string, key: Key, keyEnd: number, item: Item<Key> | undefined): void {
  let start = skipBlanks(text, keyEnd);
  if (!item || text.charCodeAt(start) !== Char.Colon) return;
  do start++;
  while (start < text.length && (isBlank(text.charCodeAt(start)) || "\n'\"".includes(text[start])));
  let end = start;
  while (end < text.length && isInWord(text.charCodeAt(end))) end++;
  item.fields[key] ??= { start, end, value: text.slice(start, end) };
}

/** The value of a field that must be a whole number, or undefined if the item has no such field. */
export function wholeNumber(source: Source, field: Field | undefined): number | undefined {
  if (!field || /^(?:\d+|0x[\da-f]+)$/i.test(field.value)) return field && Number(field.value);
  throw source.error(field.start, "expected a whole number");
}
