// What a user has said about accesses to memory. Accesses with the same facts share a tag, by which the engine
// knows them for equal. The facts are copied, so a user may change an options object and pass it again.
import { AccessFlag } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";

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
  readonly regionNames: string[] = [""];
  readonly #facts: number[] = [];
  /** By hash: the latest tag. */
  #tags: Map<number, number> | undefined;

  /** Adds an access to the instruction that is being built. */
  add(
    exports: Exports,
    flags: number,
    size: number,
    region: number,
    offset: number,
    type: number,
    scopes: number,
    excludes: number,
  ): void {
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
      region && `${flags & AccessFlag.Writes ? "into" : "from"} custom ${JSON.stringify(this.regionNames[region])}`,
      region && flags & AccessFlag.OffsetKnown && `+ ${offset}`,
      flags & AccessFlag.Displaced && offset && `offset ${offset}`,
    ];
    return `(${words.filter(Boolean).join(" ")})`;
  }
}

function mix(hash: number, word: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ word, 0x9e3779b1);
}
