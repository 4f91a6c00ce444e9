import { Arena, scratch } from "../../assembly/store/arena";
import { BitSet } from "../../assembly/store/bitset";
import { Column } from "../../assembly/store/column";
import { HashChains, mix } from "../../assembly/store/hash";
import { allocate, raise, release, resize } from "../../assembly/store/heap";
import { sortBy } from "../../assembly/store/sort";
import { Table } from "../../assembly/store/table";
import { random } from "./support";

function isFilledWith(start: usize, bytes: u32, value: u8): bool {
  for (let at: u32 = 0; at < bytes; at++) if (load<u8>(start + at) != value) return false;
  return true;
}

describe("the heap", () => {
  test("hands a released block out again", () => {
    const first = allocate(100);
    release(first);
    expect(allocate(100)).toBe(first);
  });

  test("merges large neighbours, in whatever order they are released", () => {
    const a = allocate(100_000);
    const b = allocate(100_000);
    const c = allocate(100_000);
    const fence = allocate(100_000);
    release(a);
    release(c);
    release(b);
    expect(allocate(300_000)).toBe(a);
    release(fence);
  });

  test("never lets live blocks overlap, and aligns them all", () => {
    const starts = new Array<usize>(64);
    const sizes = new Array<u32>(64);
    let faults = 0;
    for (let round = 0; round < 3000; round++) {
      const slot = random(64);
      if (!isFilledWith(starts[slot], sizes[slot], u8(slot))) faults++;
      release(starts[slot]);
      sizes[slot] = random(1 << (1 + random(16)));
      starts[slot] = allocate(sizes[slot]);
      if (starts[slot] & 7) faults++;
      memory.fill(starts[slot], u8(slot), sizes[slot]);
    }
    expect(faults).toBe(0);
  });

  test("keeps a block's contents while it grows, shrinks and moves among others", () => {
    const starts = new Array<usize>(16);
    const sizes = new Array<u32>(16);
    let faults = 0;
    for (let slot = 0; slot < 16; slot++) starts[slot] = allocate(0);
    for (let round = 0; round < 600; round++) {
      const slot = random(16);
      const size = random(100_000);
      const kept = min(size, sizes[slot]);
      if (!isFilledWith(starts[slot], sizes[slot], u8(slot))) faults++;
      starts[slot] = random(2) ? resize(starts[slot], kept, size) : raise(starts[slot], kept, size, random(200_000));
      if (!isFilledWith(starts[slot], kept, u8(slot))) faults++;
      memory.fill(starts[slot], u8(slot), (sizes[slot] = size));
    }
    expect(faults).toBe(0);
  });

  throws("refuses more than the address space holds", () => {
    allocate(0xfffffff0);
  });
});

const arena = changetype<Arena>(memory.data(offsetof<Arena>()));

describe("an arena", () => {
  test("keeps pieces apart across its chunks", () => {
    const starts = new Array<usize>(200);
    for (let at = 0; at < 200; at++) memory.fill((starts[at] = arena.take(1 + at * 131)), u8(at), 1 + at * 131);
    let faults = 0;
    for (let at = 0; at < 200; at++) if (!isFilledWith(starts[at], 1 + at * 131, u8(at))) faults++;
    expect(faults).toBe(0);
  });

  test("clears used memory for a zeroed column, short or long", () => {
    for (let count: u32 = 1; count < 600; count += 13) {
      arena.reset();
      memory.fill(arena.take(count), 0xff, count);
      arena.reset();
      expect(isFilledWith(changetype<usize>(arena.zeroed<u32, u8>(count)), count, 0)).toBe(true);
    }
  });

  test("takes no more memory when it is filled again", () => {
    arena.take(1 << 22);
    const pages = memory.size();
    for (let round = 0; round < 50; round++) {
      arena.reset();
      arena.take(1 << 22);
    }
    expect(memory.size()).toBe(pages);
  });
});

@unmanaged
class Pairs extends Table<u32> {
  left: Column<u32, u32>;
  right: Column<u32, f32>;
}

describe("a table", () => {
  test("keeps its rows as it grows, with zeros in the row for none", () => {
    const pairs = changetype<Pairs>(memory.data(offsetof<Pairs>()));
    pairs.reset(offsetof<Pairs>());
    for (let at: u32 = 1; at < 70_000; at++) {
      const row = pairs.add();
      pairs.left[row] = 3 * at;
      pairs.right[row] = f32(at);
    }
    let faults = 0;
    for (let at: u32 = 0; at < 70_000; at++) if (pairs.left[at] != 3 * at || pairs.right[at] != f32(at)) faults++;
    expect(faults).toBe(0);
    pairs.reset(offsetof<Pairs>());
    expect(pairs.add()).toBe(1);
  });
});

describe("a bit set", () => {
  test("holds bits on both sides of a word's end", () => {
    const set = BitSet.empty(scratch, BitSet.wordsFor(65));
    set.add(31);
    set.add(32);
    set.add(64);
    set.delete(32);
    const members: u32[] = [];
    for (let bit: u32 = 0; bit < 96; bit++) if (set.has(bit)) members.push(bit);
    expect(members.join()).toBe("31,64");
  });

  test("says whether a union added anything", () => {
    const small = BitSet.empty(scratch, 4);
    const large = small.row(1, 2);
    small.add(40);
    large.add(40);
    large.add(1);
    expect(large.addAll(small, 2)).toBe(false);
    expect(small.addAll(large, 2)).toBe(true);
    expect(small.has(1)).toBe(true);
  });
});

describe("hash chains", () => {
  test("list the entries of one hash newest first, though buckets are shared", () => {
    const table = HashChains.create<u32>(scratch, 1001, 4);
    for (let key: u32 = 1; key <= 1000; key++) table.add(mix(0, key % 250), key);
    const found: u32[] = [];
    for (let key = table.first(mix(0, 7)); key; key = table.next(key)) found.push(key);
    expect(found.join()).toBe("757,507,257,7");
    expect(table.first(mix(0, 250))).toBe(0);
  });
});

describe("sorting", () => {
  test("orders a range by key and then by id, and leaves the rest", () => {
    for (let count: u32 = 0; count < 70; count++) {
      const items = scratch.column<u32, u32>(count + 2);
      const keys = scratch.column<u32, f32>(count + 2);
      for (let at: u32 = 0; at < count + 2; at++) {
        items[at] = count + 1 - at;
        keys[at] = f32(random(9)) - 4;
      }
      sortBy<u32, f32>(items, 1, count + 1, keys);
      let faults = 0;
      for (let at: u32 = 2; at <= count; at++) {
        const a = items[at - 1];
        const b = items[at];
        if (keys[a] == keys[b] ? a >= b : keys[a] > keys[b]) faults++;
      }
      expect(faults).toBe(0);
      expect(items[0]).toBe(count + 1);
      expect(items[count + 1]).toBe(0);
    }
  });
});
