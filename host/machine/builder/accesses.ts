// What a user has said about accesses to memory. Accesses with the same facts share a tag, by which the engine
// knows them for equal. The facts are copied, so a user may change an options object and pass it again.
import { AccessFlag } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import type { Memory, Region } from "./types.js";

const enum Fact {
  Flags,
  Size,
  Region,
  Offset,
  Type,
  Scopes,
  Excludes,
  Count,
}

export class Accesses {
  /** By place id. */
  readonly regions: (Region | undefined)[] = [undefined];
  readonly #facts: number[] = [];
  /** By tag. */
  readonly #decoded: Record<number, Memory> = {};
  /** By hash: the latest tag. */
  #tags: Map<number, number> | undefined;

  /** Adds an access to the instruction that is being built, and returns its tag. */
  add(
    exports: Exports,
    flags: number,
    size: number,
    region: number,
    offset: number,
    type: number,
    scopes: number,
    excludes: number,
  ): number {
    const facts = this.#facts;
    const hash = mix(mix(mix(mix(mix(mix(flags, size), region), offset), type), scopes), excludes) >> 2;
    let tag = (this.#tags ??= new Map<number, number>()).get(hash) ?? facts.length;
    if (
      tag === facts.length ||
      facts[tag + Fact.Flags] !== flags ||
      facts[tag + Fact.Size] !== size ||
      facts[tag + Fact.Region] !== region ||
      facts[tag + Fact.Offset] !== offset ||
      facts[tag + Fact.Type] !== type ||
      facts[tag + Fact.Scopes] !== scopes ||
      facts[tag + Fact.Excludes] !== excludes
    ) {
      this.#tags.set(hash, (tag = facts.length));
      facts.push(flags, size, region, offset, type, scopes, excludes);
    }
    exports.addAccess(flags, size, region, offset, type, scopes, excludes, tag);
    return tag;
  }

  /** What the accesses with these tags, which have one size and one displacement, all promise. */
  common(tags: readonly number[]): Memory {
    const [first, ...others] = tags.map((tag) => (this.#decoded[tag] ??= Object.freeze(this.#decode(tag))));
    if (!others.length) return first;
    const agrees = ([key, fact]: [string, unknown]): boolean =>
      others.every((other) => {
        const theirs = other[key as keyof Memory];
        return Array.isArray(fact) ? String(theirs) === String(fact) : theirs === fact;
      });
    const { regionOffset, ...shared }: Memory = Object.fromEntries(Object.entries(first).filter(agrees));
    return shared.region && regionOffset !== undefined ? { ...shared, regionOffset } : shared;
  }

  #decode(tag: number): Memory {
    const [flags, size, region, offset, type, scopes, excludes] = this.#facts.slice(tag, tag + Fact.Count);
    const has = (flag: AccessFlag): true | undefined => (flags & flag ? true : undefined);
    const memory: Record<keyof Memory, unknown> = {
      region: this.regions[region],
      size: size || undefined,
      offset: (has(AccessFlag.Displaced) && offset) || undefined,
      regionOffset: has(AccessFlag.OffsetKnown) && offset,
      type: this.regions[type],
      scopes: numbersOf(scopes),
      excludes: numbersOf(excludes),
      volatile: has(AccessFlag.Ordered),
      readOnly: has(AccessFlag.Constant),
      inBounds: has(AccessFlag.InBounds),
      neverTraps: has(AccessFlag.NeverTraps),
      unshared: has(AccessFlag.Unshared),
    };
    return Object.fromEntries(Object.entries(memory).filter(([, fact]) => fact !== undefined));
  }

  /** In the syntax of a MIR memory operand. */
  describe(tag: number): string {
    const [flags, size, region, offset] = this.#facts.slice(tag, tag + Fact.Count);
    const words = [
      flags & AccessFlag.Ordered && "volatile",
      flags & AccessFlag.Constant && "dereferenceable invariant",
      flags & AccessFlag.InBounds && (flags & AccessFlag.NeverTraps ? '"never-traps"' : '"in-bounds"'),
      flags & AccessFlag.Reads && "load",
      flags & AccessFlag.Writes && "store",
      size ? `(s${size * 8})` : "unknown-size",
      region && `${flags & AccessFlag.Writes ? "into" : "from"} custom ${JSON.stringify(this.regions[region]?.name)}`,
      region && flags & AccessFlag.OffsetKnown && `+ ${offset}`,
      flags & AccessFlag.Listed && "in a list of regions",
      flags & AccessFlag.Displaced && offset && `offset ${offset}`,
    ];
    return `(${words.filter(Boolean).join(" ")})`;
  }
}

function numbersOf(bits: number): number[] | undefined {
  return bits ? [...Array(32).keys()].filter((number) => (bits >> number) & 1) : undefined;
}

function mix(hash: number, word: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ word, 0x9e3779b1);
}
