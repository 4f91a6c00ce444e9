// Where the parts of a type lie in memory, under the natural alignments that all three targets have.
import { Source } from "../../machine/text/source.js";
import { Lexer, Token } from "./lexer.js";
import { readType, sizeOf } from "./types.js";

interface Layout {
  readonly size: number;
  readonly alignment: number;
  /** For an array. */
  readonly element?: Layout;
  /** For a struct. */
  readonly fields?: readonly { readonly offset: number; readonly layout: Layout }[];
}

/** Deeper than any real type; it stops a cycle. */
const MOST_LEVELS = 32;
const roundUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

export class Layouts {
  readonly #known = new Map<string, Layout | undefined>();

  constructor(
    /** The text of each named type. */
    private readonly named: ReadonlyMap<string, string>,
    /** Otherwise only the size of `i8` is known. */
    private readonly isNatural: boolean,
  ) {}

  /** The distance that `getelementptr` goes with these indices, if it is known. */
  offset(type: string, [first = 0, ...indices]: readonly number[]): number | undefined {
    let layout = this.isNatural || type === "i8" ? this.#of(type, 0) : undefined;
    let offset = first * (layout?.size ?? 0);
    for (const index of indices) {
      const field = layout?.fields?.[index];
      layout = field?.layout ?? layout?.element;
      offset += field?.offset ?? index * (layout?.size ?? 0);
      if (!Number.isSafeInteger(offset)) return undefined;
    }
    return layout && offset;
  }

  #of(type: string, level: number): Layout | undefined {
    if (!this.#known.has(type)) this.#known.set(type, level > MOST_LEVELS ? undefined : this.#measure(type, level + 1));
    return this.#known.get(type);
  }

  #measure(type: string, level: number): Layout | undefined {
    const definition = this.named.get(type);
    if (definition) return this.#of(definition, level);
    if (/^\w+$/.test(type)) {
      const size = /^(?:i(?:8|16|32|64|128)|[^i]\w*)$/.test(type) ? sizeOf(type) : 0;
      return size ? { size, alignment: size } : undefined;
    }
    const lexer = new Lexer(new Source(type, ""));
    try {
      return lexer.eat("[") ? this.#measureArray(lexer, level) : this.#measureStruct(lexer, level);
    } catch {
      // A type that cannot be read has no known layout, which is always safe.
      return undefined;
    }
  }

  #measureArray(lexer: Lexer, level: number): Layout | undefined {
    const count = Number(lexer.take(Token.Integer, "a length"));
    lexer.expect("x");
    const element = this.#of(readType(lexer), level);
    return element && { size: count * element.size, alignment: element.alignment, element };
  }

  #measureStruct(lexer: Lexer, level: number): Layout | undefined {
    const isPacked = lexer.eat("<");
    if (!lexer.eat("{")) return undefined;
    const fields = [];
    let size = 0;
    let alignment = 1;
    for (; !lexer.is("}"); lexer.eat(",")) {
      const layout = this.#of(readType(lexer), level);
      if (!layout) return undefined;
      const offset = isPacked ? size : roundUp(size, layout.alignment);
      fields.push({ offset, layout });
      size = offset + layout.size;
      if (!isPacked) alignment = Math.max(alignment, layout.alignment);
    }
    return { size: roundUp(size, alignment), alignment, fields };
  }
}
