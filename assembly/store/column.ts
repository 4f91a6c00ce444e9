/** A flat array with one `V` for each id `K`. It is only an address, so it knows no length. */
@unmanaged
@final
export class Column<K, V> {
  @inline @operator("[]") get(key: K): V {
    return load<V>(changetype<usize>(this) + (changetype<usize>(key) << alignof<V>()));
  }

  @inline @operator("[]=") set(key: K, value: V): void {
    store<V>(changetype<usize>(this) + (changetype<usize>(key) << alignof<V>()), value);
  }

  /** The same cells, with the one at `start` first. */
  from(start: u32): Column<K, V> {
    return changetype<Column<K, V>>(changetype<usize>(this) + (start << alignof<V>()));
  }
}

/** The id at an index. Index 0 is "none" for every kind of id, and is falsy. */
export function id<K>(index: u32): K {
  return changetype<K>(index);
}

export function indexOf<K>(key: K): u32 {
  return changetype<u32>(key);
}
