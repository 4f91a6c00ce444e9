// The declarations of `optimize` as a text of JSON, with every error at its place. The playground reads them too.
import { SourceError, WindlassError } from "../runtime/errors.js";
import { shape } from "../runtime/shape.js";
import { DECLARATION_CHECKS, type Declarations } from "../wasm/declarations.js";
import { JsonError, type Member, membersOf } from "./json.js";

const WHOLE = "the file";
const checkDeclarations = shape<Declarations>(DECLARATION_CHECKS);

export class DeclarationsFile {
  readonly declarations: Declarations;
  readonly #members: readonly Member[];

  constructor(
    private readonly text: string,
    private readonly fileName: string,
  ) {
    try {
      this.#members = membersOf(text);
    } catch (error) {
      throw error instanceof JsonError ? this.#errorAt(error.offset, error.message) : error;
    }
    this.declarations = JSON.parse(text) as Declarations;
    try {
      checkDeclarations(this.declarations, WHOLE);
    } catch (error) {
      const message = (error as WindlassError).message.replace(`${WHOLE}.`, "");
      throw this.#errorAt(this.#memberIn(message)?.offset ?? 0, message);
    }
  }

  /** An error of `optimize`, with its place if it is about a declaration. */
  placed(error: unknown): unknown {
    if (!(error instanceof WindlassError)) return error;
    const member = this.#memberIn(error.message);
    return member ? this.#errorAt(member.offset, error.message) : error;
  }

  /** A message starts with the path of a value, and may go on to name a part of that. */
  #memberIn(message: string): Member | undefined {
    const subject = this.#members.filter(({ path }) => message.startsWith(`${path} `)).at(-1);
    if (!subject && !message.startsWith(WHOLE)) return undefined;
    const outer = subject?.path ?? "";
    const named = /(?:names|unknown property|names the function) "?(.*?)"?[,;] /s.exec(message)?.[1];
    const isNamed = ({ path, word }: Member): boolean =>
      path === (outer ? `${outer}.${named}` : named) ||
      (path.startsWith(outer) && path.endsWith("]") && word === named);
    return (named !== undefined && this.#members.find(isNamed)) || subject;
  }

  #errorAt(offset: number, message: string): SourceError {
    const lines = this.text.slice(0, offset).split(/\r\n?|\n/);
    return new SourceError(message, this.fileName, lines.length, lines[lines.length - 1].length + 1);
  }
}
