import { copyBytes } from "./bytes";
import { id } from "./column";
import { allocate, release, resize } from "./heap";

const FIRST_CAPACITY: u32 = 64;
/** From this many rows on, a table's slack, and the holes that its growth leaves, matter to the peak memory. */
export const LARGE_TABLE: u32 = 1 << 15;

/**
 * Rows that grow together. A subclass declares its columns as fields, each with cells of four bytes.
 * Row 0 stands for "none" and holds zeros. Adding a row moves the columns, so in `column[key] = value`
 * the value must not be a call that adds one.
 */
@unmanaged
export class Table<K> {
  /** One more than the highest id. */
  count: u32;
  capacity: u32;
  width: u32;
  /** A bit for each column that lies in a block which someone else releases. */
  borrowed: u32;

  /** Empties the table, and keeps its storage. `size` is that of the subclass. */
  reset(size: usize): void {
    this.count = 1;
    this.width = u32((size - offsetof<Table<K>>()) >> 2);
  }

  /** A new row, whose cells hold anything. */
  @inline add(): K {
    if (this.count >= this.capacity) this.grow();
    return id<K>(this.count++);
  }

  /** The address after its last column. */
  get end(): usize {
    return this.field(this.width);
  }

  free(): void {
    for (let column: u32 = 0; column < this.width; column++) this.replaceColumn(column, 0);
    this.capacity = 0;
  }

  grow(): void {
    const old = this.capacity;
    const capacity = old < LARGE_TABLE ? max(FIRST_CAPACITY, old * 2) : old + (old >> 2);
    for (let column: u32 = 0; column < this.width; column++) {
      if (old >= LARGE_TABLE && !(this.borrowed & (1 << column))) {
        store<usize>(this.field(column), resize(load<usize>(this.field(column)), old << 2, capacity << 2));
        continue;
      }
      const to = allocate(capacity << 2);
      if (old) memory.copy(to, load<usize>(this.field(column)), old << 2);
      else store<u32>(to, 0);
      this.replaceColumn(column, to);
    }
    this.capacity = capacity;
  }

  /** Copies the columns to `address`, with no more capacity than now, and forgets the old ones. Returns their end. */
  moveTo(address: usize, capacity: u32): usize {
    for (let column: u32 = 0; column < this.width; column++, address += capacity << 2) {
      copyBytes(address, load<usize>(this.field(column)), capacity << 2);
      store<usize>(this.field(column), address);
    }
    this.capacity = capacity;
    this.borrowed = (1 << this.width) - 1;
    return address;
  }

  private replaceColumn(column: u32, address: usize): void {
    if (!(this.borrowed & (1 << column))) release(load<usize>(this.field(column)));
    this.borrowed &= ~(1 << column);
    store<usize>(this.field(column), address);
  }

  /** Where the address of a column is kept. */
  field(column: u32): usize {
    return changetype<usize>(this) + offsetof<Table<K>>() + (column << 2);
  }
}
