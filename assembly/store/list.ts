import { Arena } from "./arena";
import { copyBytes } from "./bytes";
import { Column } from "./column";

/** A growing row of ids or addresses, which lasts as long as its arena. */
@unmanaged
@final
export class List<Item> {
  count: u32;
  private capacity: u32;
  private items: Column<u32, u32>;
  private arena: Arena;

  static create<Item>(arena: Arena): List<Item> {
    return changetype<List<Item>>(List.createUntyped(arena));
  }

  private static createUntyped(arena: Arena): List<u32> {
    const list = arena.make<List<u32>>();
    list.arena = arena;
    return list;
  }

  @inline @operator("[]") get(at: u32): Item {
    return changetype<Item>(this.items[at]);
  }

  /** That of the first item. It holds until another is added. */
  get address(): usize {
    return changetype<usize>(this.items);
  }

  /** Returns the item's position. */
  @inline push(item: Item): u32 {
    return changetype<List<u32>>(this).pushWord(changetype<u32>(item));
  }

  private pushWord(word: u32): u32 {
    if (this.count == this.capacity) {
      const larger = this.arena.column<u32, u32>((this.capacity = 2 * this.capacity + 4));
      copyBytes(changetype<usize>(larger), changetype<usize>(this.items), this.count << 2);
      this.items = larger;
    }
    this.items[this.count] = word;
    return this.count++;
  }
}
