import { Column } from "./column";

const MOST_INSERTED: u32 = 32;

/** Orders `items[start..end)` by rising `keys[item]`, in place: a few by insertion, more by heapsort. Ties go by id. */
export function sortBy<K, V>(items: Column<u32, K>, start: u32, end: u32, keys: Column<K, V>): void {
  const heap = items.from(start);
  const count = end - start;
  if (count <= MOST_INSERTED) {
    for (let next: u32 = 1; next < count; next++) {
      const item = heap[next];
      let at = next;
      for (; at && precedes<K, V>(item, heap[at - 1], keys); at--) heap[at] = heap[at - 1];
      heap[at] = item;
    }
    return;
  }
  for (let root = count >> 1; root-- > 0;) siftDown<K, V>(heap, root, count, keys);
  for (let last = count; last-- > 1;) {
    const largest = heap[0];
    heap[0] = heap[last];
    heap[last] = largest;
    siftDown<K, V>(heap, 0, last, keys);
  }
}

function siftDown<K, V>(heap: Column<u32, K>, root: u32, count: u32, keys: Column<K, V>): void {
  const item = heap[root];
  for (let child: u32 = 2 * root + 1; child < count; child = 2 * root + 1) {
    if (child + 1 < count && precedes<K, V>(heap[child], heap[child + 1], keys)) child++;
    if (!precedes<K, V>(item, heap[child], keys)) break;
    heap[root] = heap[child];
    root = child;
  }
  heap[root] = item;
}

function precedes<K, V>(a: K, b: K, keys: Column<K, V>): bool {
  return keys[a] == keys[b] ? changetype<u32>(a) < changetype<u32>(b) : keys[a] < keys[b];
}
