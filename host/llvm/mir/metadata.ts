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
  readonly #places = new Map<string, number>();
  readonly #scopeBits = new Map<number, number>();
  readonly #scopes = new Map<number, number>();
  readonly #excludes = new Map<number, number>();
  /** Types under different roots come from different languages, and prove nothing about each other. */
  #root: number | undefined;

  constructor(
    private readonly index: IrIndex,
    private readonly addPlace: (parent: number) => number,
  ) {}

  /**
   * A tag names a type and an offset in it. Two accesses may overlap if one such pair leads to the other, from a struct
   * to its member at the offset and from a scalar to its parent. So each pair is a place below the one that it leads to.
   * The access type plays no part, but for a tag to be valid it must lie on the way.
   */
  placeOfTag(tag: number): number {
    return remembered(this.#tags, tag, () => {
      const [base, access, offset] = this.index.tuple(tag) ?? [];
      const path = this.#pathToRoot(nodeOf(base), offsetOf(offset));
      if (!path.includes(`${nodeOf(access)} 0`)) return 0;
      return path.reduceRight((parent, pair) => remembered(this.#places, pair, () => this.addPlace(parent)), 0);
    });
  }

  /** Empty if the types are not understood. */
  #pathToRoot(type: number, offset: number): string[] {
    for (const path: string[] = []; path.length < MOST_LEVELS;) {
      const node = this.index.tuple(type);
      if (!node?.[0].startsWith('!"')) break;
      path.push(`${type} ${offset}`);
      if (node.length === 1) return offset === 0 && (this.#root ??= type) === type ? path : [];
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
    return [];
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
