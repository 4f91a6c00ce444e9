// The little of an access that the two commonest proofs of alias.ts need, for comparing one access with many.
import { Instr, Place } from "../ir/tables";
import { Address, isSameAnchor } from "./address";
import { rangesMeet, soleObject } from "./alias";
import { placesAreApart } from "./places";

const address = changetype<Address>(memory.data(offsetof<Address>(), 8));

@unmanaged
@final
export class Footprint {
  anchor: u64;
  offset: u32;
  size: u32;
  object: Place;

  /** For footprints that lie end to end, from this one on. */
  @inline at(index: u32): Footprint {
    return changetype<Footprint>(changetype<usize>(this) + index * offsetof<Footprint>());
  }

  take(instr: Instr): void {
    address.resolve(instr);
    this.anchor = address.anchor;
    this.offset = u32(address.offset);
    this.size = address.size;
    this.object = soleObject(instr);
  }

  /** As for `mayOverlap`, a register that both addresses use must hold the same value at both. */
  @inline misses(other: Footprint): bool {
    const sharesBase = isSameAnchor(this.anchor, other.anchor);
    if (sharesBase && !rangesMeet(this.offset, this.size, other.offset, other.size)) return true;
    return placesAreApart(this.object, other.object);
  }
}
