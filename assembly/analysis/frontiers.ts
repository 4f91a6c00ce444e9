// Dominance frontiers as persistent leftist heaps of edges, the edge to the deepest block first. A block's heap
// shares its cells with those of its children, so all of them take O(m log m) space where lists would be quadratic,
// and a search for the frontier below some block stops without looking at the rest.
import { dominators } from "./dominators";
import { Block, blocks, edges } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";

@unmanaged
@final
export class Frontier {
  block: Block;
  /** The place of the block's immediate dominator in preorder. No cell below has a higher one. */
  depth: u32;
  left: Frontier;
  right: Frontier;
  /** The length of the way to the right. */
  rank: u32;
  /** These two are free for searches to use. */
  mark: u32;
  nextWaiting: Frontier;
}

const EMPTY = changetype<Frontier>(0);

function rankOf(heap: Frontier): u32 {
  return heap ? heap.rank : 0;
}

function cell(block: Block, depth: u32, a: Frontier, b: Frontier): Frontier {
  const heap = changetype<Frontier>(scratch.take(offsetof<Frontier>()));
  const swaps = rankOf(a) < rankOf(b);
  heap.block = block;
  heap.depth = depth;
  heap.left = swaps ? b : a;
  heap.right = swaps ? a : b;
  heap.rank = rankOf(heap.right) + 1;
  heap.mark = 0;
  return heap;
}

/** Recurses to a depth that is logarithmic in the heaps' sizes. */
function meld(a: Frontier, b: Frontier): Frontier {
  if (!a) return b;
  if (!b) return a;
  const top = a.depth > b.depth ? a : b;
  return cell(top.block, top.depth, top.left, meld(top.right, top == a ? b : a));
}

export function findFrontiers(): Column<Block, Frontier> {
  const frontiers = scratch.zeroed<Block, Frontier>(blocks.count);
  for (let at = dominators.count; at-- > 1;) {
    const block = dominators.preorder[at];
    let heap = frontiers[block];
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const above = dominators.parent[edges.to[edge]];
      if (above != block) heap = meld(heap, cell(edges.to[edge], dominators.start[above], EMPTY, EMPTY));
    }
    frontiers[block] = heap;
    const parent = dominators.parent[block];
    while (heap && heap.depth >= dominators.start[parent]) heap = meld(heap.left, heap.right);
    frontiers[parent] = meld(frontiers[parent], heap);
  }
  return frontiers;
}
