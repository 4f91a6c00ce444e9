// The identifiers of a module's text, from its name section.
import { WindlassError } from "../../runtime/errors.js";
import type { Reader } from "./reader.js";

/** The spaces of indices, by the numbers of their parts of the name section. */
export const enum Space {
  Function = 1,
  Local,
  Type = 4,
  Table,
  Memory,
  Global,
  Elements,
  Data,
  Tag = 11,
}

const NAMED = [
  Space.Function,
  Space.Type,
  Space.Table,
  Space.Memory,
  Space.Global,
  Space.Elements,
  Space.Data,
  Space.Tag,
];
const NOT_IN_IDENTIFIER = /[^\w!#$%&'*+./:<=>?@\\^`|~-]/g;
/** A name is repeated at each use, and those of C++ can take kilobytes. */
const LONGEST = 100;

export type Identifiers = ReadonlyMap<number, string>;

export class Names {
  readonly #spaces = new Map<Space, Identifiers>();
  readonly #locals = new Map<number, Identifiers>();

  /** A fault in a name section does not make a module invalid, so the names before the fault stand. */
  read(section: Reader): void {
    try {
      while (!section.isDone) {
        const [space, part] = [section.byte() as Space, section.part()];
        if (space === Space.Local) part.list(() => this.#locals.set(part.unsigned(), readIdentifiers(part)));
        else if (NAMED.includes(space)) this.#spaces.set(space, readIdentifiers(part));
      }
    } catch (error) {
      if (!(error instanceof WindlassError)) throw error;
    }
  }

  use(space: Space, index: number): string {
    return this.#spaces.get(space)?.get(index) ?? String(index);
  }

  /** The identifier, if there is one, and the index as a comment. */
  definition(space: Space, index: number): string {
    const name = this.#spaces.get(space)?.get(index);
    return `${name ? `${name} ` : ""}(;${index};)`;
  }

  localsOf(func: number): Identifiers {
    return this.#locals.get(func) ?? new Map();
  }
}

function readIdentifiers(reader: Reader): Identifiers {
  const taken = new Set<string>();
  const entries = reader.list((): [number, string] => {
    const index = reader.unsigned();
    let name = `$${reader.name().slice(0, LONGEST).replace(NOT_IN_IDENTIFIER, "_") || "_"}`;
    if (taken.has(name)) name += `#${index}`;
    while (taken.has(name)) name += `#${taken.size}`;
    taken.add(name);
    return [index, name];
  });
  return new Map(entries);
}
