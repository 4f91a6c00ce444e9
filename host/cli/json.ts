// JSON that knows its places. `JSON.parse` tells none for a value, and for a fault only in some engines.

/** A fault at this offset of the text. */
export class JsonError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A property, or an item of an array. */
export interface Member {
  /** Such as `cells[0].start`. */
  readonly path: string;
  /** The property's name, or the item if it is a string. */
  readonly word: string | undefined;
  readonly offset: number;
}

const BLANKS = /[ \t\r\n]*/y;
const STRING = /"(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])|(?:true|false|null)\b/y;
/** Far more than any declarations have, and far less than the stack holds. */
const MOST_DEPTH = 100;

/** Throws a `JsonError` unless the text is JSON in which no object has a name twice. */
export function membersOf(text: string): Member[] {
  const members: Member[] = [];
  let at = 0;

  function take(token: RegExp): string | undefined {
    token.lastIndex = at;
    const found = token.exec(text)?.[0];
    if (found === undefined) return undefined;
    BLANKS.lastIndex = at + found.length;
    BLANKS.test(text);
    at = BLANKS.lastIndex;
    return found;
  }

  function refuse(expected: string): never {
    const found = /^(?:\w+|.)/su.exec(text.slice(at, at + 20))?.[0];
    throw new JsonError(`expected ${expected} in JSON, but found ${found ? JSON.stringify(found) : "the end"}`, at);
  }

  function readObject(path: string, depth: number): void {
    const names = new Set<string>();
    do {
      const offset = at;
      const word = JSON.parse(take(STRING) ?? refuse("a name in double quotes")) as string;
      if (names.has(word)) throw new JsonError(`"${word}" is given twice`, offset);
      names.add(word);
      if (!take(/:/y)) refuse('":"');
      const inner = path ? `${path}.${word}` : word;
      members.push({ path: inner, word, offset });
      readValue(inner, depth);
    } while (take(/,/y));
    if (!take(/\}/y)) refuse('"," or "}"');
  }

  function readArray(path: string, depth: number): void {
    let index = 0;
    do {
      const [offset, inner] = [at, `${path}[${index++}]`];
      members.push({ path: inner, word: readValue(inner, depth), offset });
    } while (take(/,/y));
    if (!take(/\]/y)) refuse('"," or "]"');
  }

  /** Returns the value if it is a string. */
  function readValue(path: string, depth: number): string | undefined {
    if (depth > MOST_DEPTH) throw new JsonError("this is nested too deeply", at);
    const string = take(STRING);
    if (string) return JSON.parse(string) as string;
    if (take(/\{[ \t\r\n]*\}|\[[ \t\r\n]*\]/y) ?? take(SCALAR)) return undefined;
    if (take(/\{/y)) readObject(path, depth + 1);
    else if (take(/\[/y)) readArray(path, depth + 1);
    else refuse("a value");
    return undefined;
  }

  take(BLANKS);
  readValue("", 0);
  if (at < text.length) refuse("nothing more");
  return members;
}
