// Type-based alias information and alias scopes, turned into the engine's places and bit sets.
import type { IrIndex } from "./ir-index.js";

/** Deeper than any real type; it stops a cycle. */
const MOST_LEVELS = 64;
const SCOPE_BITS = 32;
const offsetOf = (element: string | undefined): number => Number(/^i\d+ (\d+)$/.exec(element ?? "i64 0")?.[1]);

export class AliasMetadata {
  readonly #places = new Map<string, number>();
  readonly #scopeBits = new Map<string, number>();
  /** Types under different roots come from different languages, and prove nothing about each other. */
  #root: string | undefined;

  constructor(
    private readonly index: IrIndex,
    private readonly addPlace: (parent: number) => number,
  ) {}

  /** A scalar type is a place below its parent type, and each field of that type in a struct is a place below that. */
  placeOfTag(tag: string): number {
    let place = this.#places.get(tag);
    if (place !== undefined) return place;
    const [base, access, offset] = this.index.tuple(tag) ?? [];
    place = this.#placeOfType(access, 0);
    const field = place && this.#innermostField(base, access, offsetOf(offset));
    if (field) place = this.#place(field, place);
    this.#places.set(tag, place);
    return place;
  }

  #place(key: string, parent: number): number {
    let place = this.#places.get(key);
    if (place === undefined) this.#places.set(key, (place = this.addPlace(parent)));
    return place;
  }

  #placeOfType(type: string | undefined, level: number): number {
    const known = this.#places.get(`type ${type}`);
    if (known !== undefined) return known;
    const node = type === undefined ? undefined : this.index.tuple(type);
    if (!node?.[0].startsWith('!"') || node.length > 3 || level > MOST_LEVELS) return 0;
    if (node.length === 1) return (this.#root ??= type) === type ? this.#place(`type ${type}`, 0) : 0;
    const parent = this.#placeOfType(node[1], level + 1);
    return parent && this.#place(`type ${type}`, parent);
  }

  /** The struct that holds the accessed scalar directly, with its offset there. */
  #innermostField(base: string, access: string, offset: number): string | undefined {
    let field: string | undefined;
    for (let type = base, level = 0; type !== access; level++) {
      const node = this.index.tuple(type);
      if (!node || node.length < 3 || level > MOST_LEVELS) return undefined;
      field = `field ${type} ${offset} ${access}`;
      let member = 1;
      while (member + 3 < node.length && offsetOf(node[member + 3]) <= offset) member += 2;
      offset -= offsetOf(node[member + 1]);
      type = node[member];
    }
    return offset === 0 ? field : undefined;
  }

  /**
   * An access is excluded if, in some domain, all of its scopes are. So only a scope that is alone in its domain
   * gets a bit here.
   */
  scopes(list: string): number {
    const scopes = this.index.tuple(list) ?? [];
    const domains = scopes.map((scope) => this.index.tuple(scope)?.[1]);
    if (scopes.length > SCOPE_BITS || domains.includes(undefined)) return 0;
    return this.#bitsOf(scopes.filter((_, at) => domains.indexOf(domains[at]) === domains.lastIndexOf(domains[at])));
  }

  excludes(list: string): number {
    return this.#bitsOf(this.index.tuple(list) ?? []);
  }

  #bitsOf(scopes: string[]): number {
    let bits = 0;
    for (const scope of scopes) {
      if (!this.#scopeBits.has(scope) && this.#scopeBits.size < SCOPE_BITS)
        this.#scopeBits.set(scope, 1 << this.#scopeBits.size);
      bits |= this.#scopeBits.get(scope) ?? 0;
    }
    return bits;
  }
}
