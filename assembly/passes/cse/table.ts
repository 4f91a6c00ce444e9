// The instructions that the sweep has passed, by digest, newest first. An entry whose block does not dominate the
// current one is out of scope for good, and is dropped when a search for its digest next meets it.
import { dominates } from "../../analysis/dominators";
import { Instr, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";

/** How many entries one search passes before it gives up. */
const MOST_PROBES: u32 = 24;
/** Up to this size, a function gets so many buckets that a collision, and so a mispredicted branch, is rare. */
const LARGEST_SPARSE: u32 = 1 << 13;

@unmanaged
class ExpressionTable {
  /** The first entry that the current search has dropped, or none. */
  outOfScope: Instr;
  private shift: u32;
  private buckets: Column<u32, Instr>;
  private older: Column<Instr, Instr>;
  private digests: Column<Instr, u32>;
  private probesLeft: u32;

  clear(count: u32): void {
    this.shift = clz(count < LARGEST_SPARSE ? count << 1 : count >> 1);
    this.buckets = scratch.zeroed<u32, Instr>((1 << (32 - this.shift)) + 1);
    this.older = scratch.column<Instr, Instr>(count);
    this.digests = scratch.column<Instr, u32>(count);
  }

  /**
   * Returns whether a search may find anything. It has no branch, since half of all instructions are ignored and
   * no processor can guess which: they go to a bucket of their own.
   */
  @inline add(instr: Instr, digest: u32): bool {
    const isFiled = u32(digest != 0);
    const bucket = (digest >> this.shift) + isFiled;
    const older = this.buckets[bucket];
    this.buckets[bucket] = instr;
    this.older[instr] = older;
    this.digests[instr] = digest;
    return (changetype<u32>(older) & -isFiled) != 0;
  }

  /** Takes back the instruction that was added last. */
  forget(instr: Instr): void {
    this.buckets[(this.digests[instr] >> this.shift) + 1] = this.older[instr];
  }

  /** Puts an entry that the search has dropped in the place of the instruction that was added last. */
  replace(instr: Instr, dropped: Instr): void {
    this.forget(instr);
    this.add(dropped, this.digests[instr]);
  }

  beginSearch(): void {
    this.outOfScope = NO_INSTR;
    this.probesLeft = MOST_PROBES;
  }

  /** The next older entry in scope than `found` with the digest of `instr`, which was added last, or none. */
  next(instr: Instr, found: Instr): Instr {
    for (let entry = this.older[found]; entry && this.probesLeft; entry = this.older[found]) {
      const isSame = this.digests[entry] == this.digests[instr];
      if (isSame && !dominates(entry.block, instr.block)) {
        this.older[found] = this.older[entry];
        if (!this.outOfScope) this.outOfScope = entry;
        continue;
      }
      this.probesLeft--;
      if (isSame) return entry;
      found = entry;
    }
    return NO_INSTR;
  }
}

export const table = changetype<ExpressionTable>(memory.data(offsetof<ExpressionTable>()));
