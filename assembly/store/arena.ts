import { clearBytes } from "./bytes";
import { Column } from "./column";
import { allocate, release } from "./heap";

const CHUNK: usize = 64 << 10;
/** A chunk starts with the address of the chunk before it. */
const LINK: usize = 8;

/** Hands out memory that is all taken back at once. It keeps its first chunk, which serves small functions. */
@unmanaged
@final
export class Arena {
  private cursor: usize;
  private limit: usize;
  private home: usize;
  private overflow: usize;

  /** A column whose cells hold anything. */
  column<K, V>(count: u32): Column<K, V> {
    return changetype<Column<K, V>>(this.take(usize(count) << alignof<V>()));
  }

  /** A column whose cells are 0, which is "none" for an id. */
  zeroed<K, V>(count: u32): Column<K, V> {
    return changetype<Column<K, V>>(this.takeZeroed(usize(count) << alignof<V>()));
  }

  /** A record whose fields are 0. */
  @inline make<Record>(): Record {
    const address = this.take(offsetof<Record>());
    for (let at: usize = 0; at < offsetof<Record>(); at += 8) store<u64>(address + at, 0);
    return changetype<Record>(address);
  }

  take(bytes: usize): usize {
    const size = (bytes + 7) & ~7;
    if (size > this.limit - this.cursor) return this.takeFromNewChunk(size);
    this.cursor += size;
    return this.cursor - size;
  }

  takeZeroed(bytes: usize): usize {
    const size = (bytes + 31) & ~31;
    const start = inline.always(this.take(size));
    inline.always(clearBytes(start, size));
    return start;
  }

  reset(): void {
    while (this.overflow) {
      const chunk = this.overflow;
      this.overflow = load<usize>(chunk);
      release(chunk);
    }
    this.cursor = this.home;
    this.limit = this.home ? this.home + CHUNK : 0;
  }

  private takeFromNewChunk(size: usize): usize {
    if (size > CHUNK / 4) return this.addChunk(size);
    this.cursor = this.home ? this.addChunk(CHUNK) : (this.home = allocate(CHUNK));
    this.limit = this.cursor + CHUNK;
    return this.take(size);
  }

  private addChunk(size: usize): usize {
    const chunk = allocate(size + LINK);
    store<usize>(chunk, this.overflow);
    this.overflow = chunk;
    return chunk + LINK;
  }
}

/** Lasts until the end of the pass. */
export const scratch = changetype<Arena>(memory.data(offsetof<Arena>()));
/** Lasts for one step, which resets it as it ends: making one analysis, weighing one loop, or ordering code to emit. */
export const temporary = changetype<Arena>(memory.data(offsetof<Arena>()));
