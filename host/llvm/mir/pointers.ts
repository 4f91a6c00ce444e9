// Follows a pointer of the LLVM IR back to the object that it points into.
import { Char, lineEnd, skipBlanks } from "../../machine/text/characters.js";
import { codeAt, IR_NAME, type IrFunction } from "./ir-index.js";

/** `@name` is a global, and `%name` a `noalias` parameter. The other three stand for whole kinds of object. */
export type Origin = `@${string}` | `%${string}` | "stack" | "outside" | "unknown";

/** How many values one question visits. */
const MOST_VISITED = 32;
const VALUE = `[%@]${IR_NAME}`;
const NAME = new RegExp(`%${IR_NAME}`, "y");
const OPERATION =
  /[ \t]*=[ \t]*(?=getelementptr|alloca|phi[ \t]+ptr|select|bitcast[ \t]+ptr|(?:tail[ \t]+)?call[^@\n]*@llvm\.threadlocal\.address)/y;
const PARAMETER = new RegExp(`^\\s*ptr\\s(.*?)(%${IR_NAME})$`);
const BASE = new RegExp(`,\\s*ptr\\s+(${VALUE})\\s*(?:,|$)`);
const FIRST_VALUE = new RegExp(VALUE);
const SELECT_INPUTS = new RegExp(`,\\s*ptr\\s+(${VALUE})\\s*,\\s*ptr\\s+(${VALUE})\\s*(?:,|$)`);

export class Pointers {
  readonly #body: string;
  /** Where the operation starts, for each value that one of those above defines. */
  readonly #definitions = new Map<string, number>();
  readonly #origins = new Map<string, Origin>();
  readonly #sources = new Map<string, readonly string[] | Origin>();

  constructor({ header, body }: IrFunction) {
    this.#body = body;
    for (let at = skipBlanks(body, 0); at < body.length; at = skipBlanks(body, lineEnd(body, at) + 1)) {
      NAME.lastIndex = at;
      if (body.charCodeAt(at) !== Char.Percent || !NAME.test(body)) continue;
      OPERATION.lastIndex = NAME.lastIndex;
      if (OPERATION.test(body)) this.#definitions.set(body.slice(at, NAME.lastIndex), OPERATION.lastIndex);
    }
    for (const parameter of parametersOf(header)) {
      const [, attributes, name] = PARAMETER.exec(parameter) ?? [];
      // These live in the caller's frame, where fixed stack slots name them too.
      if (!name || /\b(?:byval|inalloca|preallocated)\b/.test(attributes)) continue;
      this.#origins.set(name, /(?:^|\s)noalias\s/.test(attributes) ? (name as Origin) : "outside");
    }
  }

  originOf(pointer: string): Origin {
    let origin = this.#origins.get(pointer);
    if (!origin) this.#origins.set(pointer, (origin = this.#trace(pointer)));
    return origin;
  }

  #trace(pointer: string): Origin {
    const reached = [pointer];
    let agreed: Origin | undefined;
    for (const value of reached) {
      const found = value.startsWith("@") ? (value as Origin) : (this.#origins.get(value) ?? this.#sourcesOf(value));
      if (typeof found === "string") {
        if ((agreed ??= found) !== found) return "unknown";
        continue;
      }
      for (const source of found)
        if (!reached.includes(source) && reached.push(source) > MOST_VISITED) return "unknown";
    }
    return agreed ?? "unknown";
  }

  #sourcesOf(value: string): readonly string[] | Origin {
    const start = this.#definitions.get(value);
    if (start === undefined) return "unknown";
    let sources = this.#sources.get(value);
    if (!sources) this.#sources.set(value, (sources = sourcesIn(codeAt(this.#body, start))));
    return sources;
  }
}

function sourcesIn(operation: string): readonly string[] | Origin {
  // With a constant expression among the operands, the first pointer named may not be the base.
  if (operation.startsWith("getelementptr"))
    return operation.includes("(") ? "unknown" : (BASE.exec(operation)?.slice(1) ?? "unknown");
  if (operation.startsWith("alloca")) return "stack";
  if (operation.startsWith("select")) return SELECT_INPUTS.exec(operation)?.slice(1) ?? "unknown";
  if (operation.startsWith("phi")) {
    // After a comma, more inputs follow on the next line.
    if (operation.endsWith(",")) return "unknown";
    const inputs = operation.split("[").map((input) => input.split(",", 1)[0].trim());
    return inputs.length > 1 && !operation.includes("(") ? [...new Set(inputs.slice(1))] : "unknown";
  }
  if (/getelementptr|inttoptr/.test(operation)) return "unknown";
  const operand = operation.startsWith("bitcast") ? operation : operation.slice(operation.lastIndexOf("("));
  return FIRST_VALUE.exec(operand)?.slice(0, 1) ?? "unknown";
}

/** The text of each parameter. Commas within brackets and quotes divide nothing. */
function parametersOf(header: string): string[] {
  const parameters: string[] = [];
  let start = header.indexOf("(") + 1;
  for (let at = start, depth = 0, isQuoted = false; at < header.length && depth >= 0; at++) {
    const character = header[at];
    if (character === '"') isQuoted = !isQuoted;
    if (isQuoted) continue;
    if ("([{<".includes(character)) depth++;
    else if (")]}>".includes(character)) depth--;
    if (depth >= 0 && (depth || character !== ",")) continue;
    parameters.push(header.slice(start, at).trim());
    start = at + 1;
  }
  return parameters;
}
