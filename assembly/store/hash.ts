import { Arena } from "./arena";
import { Column, id } from "./column";

export function mix(hash: u32, word: u32): u32 {
  return (rotl(hash, 13) ^ word) * 0x9e3779b1;
}

/**
 * Ids by hash, newest first in each bucket. The caller compares the entries that it is handed.
 * An id is entered at most once.
 */
@unmanaged
@final
export class HashChains<K> {
  private shift: u32;
  private buckets: Column<u32, K>;
  private chain: Column<K, K>;
  private hashes: Column<K, u32>;

  /** For ids below `count`, of which about `expected` will be entered. */
  static create<K>(arena: Arena, count: u32, expected: u32): HashChains<K> {
    const table = changetype<HashChains<K>>(arena.take(offsetof<HashChains<K>>()));
    table.shift = clz(expected | 15);
    table.buckets = arena.zeroed<u32, K>(1 << (32 - table.shift));
    table.chain = arena.column<K, K>(count);
    table.hashes = arena.column<K, u32>(count);
    return table;
  }

  add(hash: u32, key: K): void {
    this.hashes[key] = hash;
    this.chain[key] = this.newest(hash);
    this.buckets[hash >> this.shift] = key;
  }

  /** The newest entry of the bucket, whatever its hash. */
  private newest(hash: u32): K {
    return this.buckets[hash >> this.shift];
  }

  first(hash: u32): K {
    return this.firstFrom(this.newest(hash), hash);
  }

  /** The next older entry with the same hash. */
  next(key: K): K {
    return this.firstFrom(this.chain[key], this.hashes[key]);
  }

  private firstFrom(start: K, hash: u32): K {
    for (let key = start; key; key = this.chain[key]) if (this.hashes[key] == hash) return key;
    return id<K>(0);
  }
}
