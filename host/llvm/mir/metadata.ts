// Type-based alias information and alias scopes, turned into the engine's places and bit sets.
import type { IrIndex } from "./ir-index.js";

/** Deeper than any real type; it stops a cycle. */
const MOST_LEVELS = 64;
const SCOPE_BITS = 32;

/** Both give NaN for an element of another kind. */
const nodeOf = (element = ""): number => (element.startsWith("!") ? Number(element.slice(1) || NaN) : NaN);
const offsetOf = (element = "i64 0"): number => Number(/^i\d+\s+(\d+)$/.exec(element)?.[1]);

/** Metadata nodes are known by their numbers. */
export class AliasMetadata {
  readonly #tags = new Map<number, number>();
  readonly #types = new Map<number, number>();
  readonly #fields = new Map<string, number>();
  readonly #scopeBits = new Map<number, number>();
  readonly #scopes = new Map<number, number>();
  readonly #excludes = new Map<number, number>();
  /** Types under different roots come from different languages, and prove nothing about each other. */
  #root: number | undefined;

  constructor(
    private readonly index: IrIndex,
    private readonly addPlace: (parent: number) => number,
  ) {}

  /** A scalar type is a place below its parent type, and each field of that type in a struct is a place below that. */
  placeOfTag(tag: number): number {
    return remembered(this.#tags, tag, () => {
      const [base, access, offset] = this.index.tuple(tag) ?? [];
      const scalar = this.#placeOfType(nodeOf(access), 0);
      const field = scalar && this.#innermostField(nodeOf(base), nodeOf(access), offsetOf(offset));
      return field ? remembered(this.#fields, field, () => this.addPlace(scalar)) : scalar;
    });
  }

  #placeOfType(type: number, level: number): number {
    return remembered(this.#types, type, () => {
      const node = this.index.tuple(type);
      if (!node?.[0].startsWith('!"') || node.length > 3 || level > MOST_LEVELS) return 0;
      if (node.length === 1) return (this.#root ??= type) === type ? this.addPlace(0) : 0;
      const parent = this.#placeOfType(nodeOf(node[1]), level + 1);
      return parent && this.addPlace(parent);
    });
  }

  /** The struct that holds the accessed scalar directly, with its offset there. */
  #innermostField(base: number, access: number, offset: number): string | undefined {
    let field: string | undefined;
    for (let type = base, level = 0; type !== access; level++) {
      const node = this.index.tuple(type);
      if (!node || node.length < 3 || level > MOST_LEVELS) return undefined;
      field = `${type} ${offset} ${access}`;
      // After the name come pairs of a type and an offset, in order. This finds the last that starts early enough.
      let member = 0;
      for (let end = (node.length - 1) >> 1; end - member > 1;) {
        const middle = (member + end) >> 1;
        if (offsetOf(node[2 * middle + 2]) <= offset) member = middle;
        else end = middle;
      }
      offset -= offsetOf(node[2 * member + 2]);
      type = nodeOf(node[2 * member + 1]);
    }
    return offset === 0 ? field : undefined;
  }

  /**
   * An access is excluded if, in some domain, all of its scopes are. So only a scope that is alone in its domain
   * gets a bit here.
   */
  scopes(list: number): number {
    return remembered(this.#scopes, list, () => {
      const scopes = this.index.tuple(list)?.map((scope) => nodeOf(scope)) ?? [];
      const domains = scopes.map((scope) => this.index.tuple(scope)?.[1]);
      if (scopes.length > SCOPE_BITS || domains.includes(undefined)) return 0;
      return this.#bitsOf(scopes.filter((_, at) => domains.indexOf(domains[at]) === domains.lastIndexOf(domains[at])));
    });
  }

  excludes(list: number): number {
    return remembered(this.#excludes, list, () =>
      this.#bitsOf(this.index.tuple(list)?.map((scope) => nodeOf(scope)) ?? []),
    );
  }

  #bitsOf(scopes: number[]): number {
    let bits = 0;
    for (const scope of scopes) {
      if (!this.#scopeBits.has(scope) && this.#scopeBits.size < SCOPE_BITS)
        this.#scopeBits.set(scope, 1 << this.#scopeBits.size);
      bits |= this.#scopeBits.get(scope) ?? 0;
    }
    return bits;
  }
}

function remembered<Key>(known: Map<Key, number>, key: Key, find: () => number): number {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = find()));
  return value;
}
