// Reverse postorder and dominators. One sweep of Cooper, Harvey and Kennedy's algorithm (2001) is exact when every
// cycle has one entry, and quick on real code. Any other graph, or one on which it turns quadratic, goes to
// Lengauer and Tarjan's. An unreachable block is in no order, has no dominator, and neither dominates nor is dominated.
// Valid until the graph changes.
import { Analysis, cached, isStale } from "../ir/cache";
import { Block, blocks, edges, fn, NO_BLOCK } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column } from "../store/column";
import { findParentsOfAnyGraph } from "./lengauer-tarjan";
import { search, searchGraph } from "./search";

const STEPS_PER_EDGE: u32 = 16;

@unmanaged
class Dominators {
  /** The number of reachable blocks. */
  count: u32;
  reversePostorder: Column<u32, Block>;
  /** A reachable block's place in that order. */
  rank: Column<Block, u32>;
  /** In that order, the blocks with an edge from themselves or a later block. Every loop's header is among them. */
  retreats: Column<u32, Block>;
  retreatCount: u32;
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
  return blocks.count + dominators.retreatCount;
}

export function needDominators(): void {
  if (!isStale(Analysis.Dominators)) return;
  searchGraph();
  dominators.count = search.count;
  dominators.reversePostorder = search.reversePostorder;
  const isComplete = sweep();
  numberTree();
  if (!isComplete || !isReducible()) {
    findParentsOfAnyGraph(dominators.parent);
    numberTree();
  }
  temporary.reset();
}

/** Finds the parents that the forward edges give. Returns false if it had to guess some. */
function sweep(): bool {
  const order = dominators.reversePostorder;
  const rank = (dominators.rank = cached.column<Block, u32>(blocks.count));
  const retreats = (dominators.retreats = cached.column<u32, Block>(search.count));
  const above = temporary.column<u32, u32>(search.count);
  const count = search.count;
  let stepsLeft = i32(STEPS_PER_EDGE * edges.count);
  let retreatCount: u32 = 0;
  if (count + 1 != blocks.count) memory.fill(changetype<usize>(rank), 0xff, blocks.count << 2);
  for (let at: u32 = 0; at < count; at++) rank[order[at]] = at;
  for (let at: u32 = 0; at < count; at++) {
    const block = order[at];
    let common = at;
    let isRetreat = false;
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      let other = rank[edges.from[edge]];
      if (other >= at) isRetreat = isRetreat || other < count;
      else if (common == at) common = other;
      else {
        for (; common != other && stepsLeft > 0; stepsLeft--) {
          const later = max(common, other);
          common = min(common, other);
          other = above[later];
        }
      }
    }
    above[at] = common;
    retreats[retreatCount] = block;
    retreatCount += u32(isRetreat);
  }
  dominators.retreatCount = retreatCount;
  const parent = (dominators.parent = cached.zeroed<Block, Block>(blockCapacity()));
  for (let at: u32 = 1; at < count; at++) parent[order[at]] = order[above[at]];
  return stepsLeft > 0;
}

function isReducible(): bool {
  for (let at: u32 = 0; at < dominators.retreatCount; at++) {
    const block = dominators.retreats[at];
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (isReachable(from) && dominators.rank[from] > dominators.rank[block] && !dominates(block, from)) return false;
    }
  }
  return true;
}

function numberTree(): void {
  const order = dominators.reversePostorder;
  const parent = dominators.parent;
  const size = (dominators.size = cached.zeroed<Block, u32>(blockCapacity()));
  const start = (dominators.start = cached.zeroed<Block, u32>(blockCapacity()));
  const preorder = (dominators.preorder = cached.column<u32, Block>(dominators.count));
  for (let at = dominators.count; at-- > 0;) {
    const block = order[at];
    const own = size[block] + 1;
    const above = parent[block];
    size[block] = own;
    size[above] += own;
  }
  const nextChild = temporary.column<Block, u32>(blocks.count);
  nextChild[NO_BLOCK] = 0;
  for (let at: u32 = 0, count = dominators.count; at < count; at++) {
    const block = order[at];
    const above = parent[block];
    const place = nextChild[above];
    nextChild[above] = place + size[block];
    nextChild[block] = place + 1;
    start[block] = place;
    preorder[place] = block;
  }
  size[NO_BLOCK] = 0;
  if (dominators.count + 1 == blocks.count) return;
  for (let block = fn.entry; block; block = blocks.next[block]) if (!size[block]) start[block] = u32.MAX_VALUE;
}
