// Reverse postorder and dominators, by the simple form of Lengauer and Tarjan's algorithm (1979), which
// stays at O(m log n) on the long chains where the iterative algorithms turn quadratic.
// An unreachable block is in no order, has no dominator, and neither dominates nor is dominated.
// Valid until the graph changes.
import { Block, blocks, Edge, edges, fn, NO_BLOCK } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { Analysis, cached, isStale } from "./cache";

@unmanaged
class Dominators {
  /** The number of reachable blocks. */
  count: u32;
  reversePostorder: Column<u32, Block>;
  /** The dominator tree in preorder. Children come in reverse postorder, so every forward edge goes to a later block. */
  preorder: Column<u32, Block>;
  parent: Column<Block, Block>;
  /** A block's subtree is the `size` blocks of `preorder` from `start`. The size is 0 if it is unreachable. */
  start: Column<Block, u32>;
  size: Column<Block, u32>;
}

export const dominators = changetype<Dominators>(memory.data(offsetof<Dominators>()));

export function isReachable(block: Block): bool {
  return dominators.size[block] != 0;
}

/** A block dominates itself. */
export function dominates(above: Block, below: Block): bool {
  return dominators.start[below] - dominators.start[above] < dominators.size[above];
}

/** Both must be reachable. Costs the distance from `a` to the answer. */
export function commonDominator(a: Block, b: Block): Block {
  while (!dominates(a, b)) a = dominators.parent[a];
  return a;
}

/** Room in per-block columns for the preheaders that a pass plans before it links them into the graph. */
export function blockCapacity(): u32 {
  return 2 * blocks.count;
}

// The search numbers blocks from 1, and the algorithm works on those numbers.
let numberOf: Column<Block, u32> = changetype<Column<Block, u32>>(0);
let blockAt: Column<u32, Block> = changetype<Column<u32, Block>>(0);
let searchParent: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let semi: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let ancestor: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let best: Column<u32, u32> = changetype<Column<u32, u32>>(0);
let path: Column<u32, u32> = changetype<Column<u32, u32>>(0);

export function needDominators(): void {
  if (!isStale(Analysis.Dominators)) return;
  search();
  findParents();
  numberTree();
}

function search(): void {
  const capacity = blocks.count;
  numberOf = scratch.zeroed<Block, u32>(capacity);
  blockAt = scratch.column<u32, Block>(capacity);
  searchParent = scratch.column<u32, u32>(capacity);
  const unvisited = scratch.column<u32, Edge>(capacity);
  const finished = cached.column<u32, Block>(capacity);
  let slot = capacity;
  let count: u32 = 1;
  numberOf[fn.entry] = 1;
  blockAt[1] = fn.entry;
  searchParent[1] = 0;
  unvisited[1] = blocks.firstOut[fn.entry];
  for (let at: u32 = 1; at;) {
    let edge = unvisited[at];
    while (edge && numberOf[edges.to[edge]]) edge = edges.nextOut[edge];
    if (!edge) {
      finished[--slot] = blockAt[at];
      at = searchParent[at];
      continue;
    }
    const block = edges.to[edge];
    unvisited[at] = edges.nextOut[edge];
    numberOf[block] = ++count;
    blockAt[count] = block;
    searchParent[count] = at;
    unvisited[count] = blocks.firstOut[block];
    at = count;
  }
  dominators.count = count;
  dominators.reversePostorder = finished.from(slot);
}

function findParents(): void {
  const count = dominators.count;
  semi = scratch.column<u32, u32>(count + 1);
  best = scratch.column<u32, u32>(count + 1);
  path = scratch.column<u32, u32>(count + 1);
  ancestor = scratch.zeroed<u32, u32>(count + 1);
  const bucket = scratch.zeroed<u32, u32>(count + 1);
  // Until a number leaves its bucket, its cell here links the bucket.
  const immediate = scratch.column<u32, u32>(count + 1);
  for (let at = count; at > 1; at--) {
    const parent = searchParent[at];
    let lowest = parent;
    for (let edge = blocks.firstIn[blockAt[at]]; edge; edge = edges.nextIn[edge]) {
      const from = numberOf[edges.from[edge]];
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
  dominators.parent = cached.zeroed<Block, Block>(blockCapacity());
  for (let at: u32 = 2; at <= count; at++) {
    if (immediate[at] != semi[at]) immediate[at] = immediate[immediate[at]];
    dominators.parent[blockAt[at]] = blockAt[immediate[at]];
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

function numberTree(): void {
  const order = dominators.reversePostorder;
  const parent = dominators.parent;
  const size = (dominators.size = cached.zeroed<Block, u32>(blockCapacity()));
  const start = (dominators.start = cached.zeroed<Block, u32>(blockCapacity()));
  const preorder = (dominators.preorder = cached.column<u32, Block>(dominators.count));
  for (let at = dominators.count; at-- > 0;) {
    const block = order[at];
    size[block] += 1;
    size[parent[block]] += size[block];
  }
  const nextChild = scratch.column<Block, u32>(blocks.count);
  nextChild[NO_BLOCK] = 0;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = order[at];
    const place = nextChild[parent[block]];
    nextChild[parent[block]] = place + size[block];
    nextChild[block] = place + 1;
    start[block] = place;
    preorder[place] = block;
  }
  size[NO_BLOCK] = 0;
  if (dominators.count + 1 == blocks.count) return;
  for (let block = fn.entry; block; block = blocks.next[block]) if (!size[block]) start[block] = u32.MAX_VALUE;
}
