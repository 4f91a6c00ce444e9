// The lists of a call's `effects`. Many calls tend to share one, so each is checked, copied and stored only once.
import { AccessFlag } from "../../../assembly/abi/ir.js";
import type { MachineFunction } from "../function.js";
import { own, RegionEntity } from "./entities.js";

/** Up to this many regions get an access each, which prints and remarks can name. */
const LONGEST_SPELLED_OUT = 16;

export interface RegionList {
  /** As it was given. */
  readonly regions: readonly RegionEntity[];
  readonly hasReadOnly: boolean;
  /** For a long list: the first of its rows in the engine, as assembly/analysis/region-lists.ts lays them out. */
  readonly firstRow: number | undefined;
}

export class RegionLists {
  #known: WeakMap<readonly unknown[], RegionList> | undefined;

  constructor(private readonly func: MachineFunction) {}

  of(given: readonly unknown[], user: string): RegionList {
    const known = (this.#known ??= new WeakMap()).get(given);
    // Its owner may have changed the array since.
    if (known && areSame(known.regions, given)) return known;
    const what = `a region of ${user}`;
    const regions = Array.from(given, (region) => own(this.func, region, RegionEntity, what));
    const list = {
      regions,
      hasReadOnly: regions.some(({ accessFlags }) => accessFlags & AccessFlag.Constant),
      firstRow: regions.length > LONGEST_SPELLED_OUT ? this.#store(regions) : undefined,
    };
    this.#known.set(given, list);
    return list;
  }

  #store(regions: readonly RegionEntity[]): number {
    const above = new Set<RegionEntity>();
    for (const { within } of regions) if (within) above.add(within);
    for (const { within } of above) if (within) above.add(within);
    const cells = [new Set(regions), above].flatMap((set) => [
      set.size,
      ...Array.from(set, ({ id }) => id).sort((a, b) => a - b),
    ]);
    return cells.map((cell) => this.func.runtime.exports.addPlace(cell))[0];
  }
}

function areSame(first: readonly unknown[], second: readonly unknown[]): boolean {
  if (first.length !== second.length) return false;
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return false;
  return true;
}
