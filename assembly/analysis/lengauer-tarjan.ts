// Immediate dominators by the simple form of Lengauer and Tarjan's algorithm (1979), which stays at O(m log n) on
// every graph. It works on the numbers of the search.
import { Block, blocks, edges } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column } from "../store/column";
import { search } from "./search";

let semi: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let ancestor: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let best: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let path: Column<u32, u32> = changetype<Column<u32, u32>>(0);

export function findParentsOfAnyGraph(parents: Column<Block, Block>): void {
  const count = search.count;
  const blockAt = search.blockAt;
  semi = temporary.column<u32, u32>(count + 1);
  best = temporary.column<u32, u32>(count + 1);
  path = temporary.column<u32, u32>(count + 1);
  ancestor = temporary.zeroed<u32, u32>(count + 1);
  const bucket = temporary.zeroed<u32, u32>(count + 1);
  // Until a number leaves its bucket, its cell here links the bucket.
  const immediate = temporary.column<u32, u32>(count + 1);
  for (let at = count; at > 1; at--) {
    const parent = search.parent[at];
    let lowest = parent;
    for (let edge = blocks.firstIn[blockAt[at]]; edge; edge = edges.nextIn[edge]) {
      const from = search.numberOf[edges.from[edge]];
      if (from) lowest = min(lowest, from <= at ? from : semi[lowestOnPath(from)]);
    }
    semi[at] = lowest;
    best[at] = at;
    ancestor[at] = parent;
    if (lowest == parent) {
      immediate[at] = parent;
    } else {
      immediate[at] = bucket[lowest];
      bucket[lowest] = at;
    }
    for (let waiting = bucket[parent], next = waiting; waiting; waiting = next) {
      next = immediate[waiting];
      const candidate = lowestOnPath(waiting);
      immediate[waiting] = semi[candidate] < semi[waiting] ? candidate : parent;
    }
    bucket[parent] = 0;
  }
  for (let at: u32 = 2; at <= count; at++) {
    if (immediate[at] != semi[at]) immediate[at] = immediate[immediate[at]];
    parents[blockAt[at]] = blockAt[immediate[at]];
  }
}

/** The number with the lowest semidominator on the way up from `start`. Compresses that way. */
function lowestOnPath(start: u32): u32 {
  let depth: u32 = 0;
  for (let at = start; ancestor[ancestor[at]]; at = ancestor[at]) path[depth++] = at;
  while (depth) {
    const at = path[--depth];
    const above = ancestor[at];
    if (semi[best[above]] < semi[best[at]]) best[at] = best[above];
    ancestor[at] = ancestor[above];
  }
  return best[start];
}
