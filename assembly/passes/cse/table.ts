// The instructions that the sweep has passed, by digest, newest first. An entry whose block does not dominate the
// current one is out of scope for good, and is dropped when a search for its digest next meets it.
import { dominates } from "../../analysis/dominators";
import { Instr, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";

/** How many entries one search passes before it gives up. */
const MOST_PROBES: u32 = 24;
/** How many more bits of a digest pick its place in a bucket's filter. */
const FILTER_BITS: u32 = 5;

@unmanaged
@final
class Bucket {
  newest: Instr;
  /**
   * A bit for each digest that it has held. This spares nearly every search that would only meet other digests,
   * and a twentieth of the time of `licm` and `cse`.
   */
  filter: u32;
}

@unmanaged
class ExpressionTable {
  /** The first entry that the current search has dropped, or none. */
  outOfScope: Instr;
  private shift: u32;
  private buckets: usize;
  private older: Column<Instr, Instr>;
  private digests: Column<Instr, u32>;
  private probesLeft: u32;

  clear(count: u32): void {
    this.shift = clz((count >> 2) | 15);
    this.buckets = scratch.takeZeroed(((1 << (32 - this.shift)) + 1) * offsetof<Bucket>());
    this.older = scratch.column<Instr, Instr>(count);
    this.digests = scratch.column<Instr, u32>(count);
  }

  /**
   * Returns whether a search may find anything. It has no branch, since half of all instructions are ignored and
   * no processor can guess which: they go to a bucket of their own.
   */
  @inline add(instr: Instr, digest: u32): bool {
    const bucket = this.bucketOf(digest);
    const bit = u32(digest != 0) << (digest >> (this.shift - FILTER_BITS));
    const filter = bucket.filter;
    this.older[instr] = bucket.newest;
    this.digests[instr] = digest;
    bucket.newest = instr;
    bucket.filter = filter | bit;
    return (filter & bit) != 0;
  }

  @inline private bucketOf(digest: u32): Bucket {
    return changetype<Bucket>(this.buckets + ((digest >> this.shift) + u32(digest != 0)) * offsetof<Bucket>());
  }

  /** Takes back the instruction that was added last. */
  forget(instr: Instr): void {
    this.bucketOf(this.digests[instr]).newest = this.older[instr];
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
