// Natural loops: a header, and the blocks that reach a back edge to it without passing it. They are found
// innermost first, with finished loops collapsed by union-find, so deep nests cost no more than flat ones.
// A cycle with several entries is no loop; its blocks belong to whatever loop encloses it.
// Valid until the graph changes.
import { Analysis, cached, isStale } from "../ir/cache";
import { Block, blocks, edges } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column, id } from "../store/column";
import { blockCapacity, dominates, dominators, isReachable, needDominators } from "./dominators";

/** A loop's id is higher than those of the loops inside it. */
@unmanaged
@final
export class Loop {
  get header(): Block {
    return loops.header[this];
  }

  get parent(): Loop {
    return loops.parent[this];
  }

  contains(block: Block): bool {
    const inner = loops.innermost[block];
    return changetype<u32>(inner) != 0 && loops.start[inner] - loops.start[this] < loops.size[this];
  }

  /** Its blocks are those of `loops.order` from `start` up to `end`, the header first. */
  get start(): u32 {
    return loops.start[this];
  }

  get end(): u32 {
    return loops.start[this] + loops.size[this];
  }
}

export const NO_LOOP = changetype<Loop>(0);

@unmanaged
class Loops {
  /** One more than the highest id. */
  count: u32;
  /** The reachable blocks, with each loop's together, and every edge that closes no cycle going forward. */
  order: Column<u32, Block>;
  position: Column<Block, u32>;
  innermost: Column<Block, Loop>;
  header: Column<Loop, Block>;
  parent: Column<Loop, Loop>;
  start: Column<Loop, u32>;
  size: Column<Loop, u32>;
  /** How many levels of loops lie inside it. */
  height: Column<Loop, u32>;
}

export const loops = changetype<Loops>(memory.data(offsetof<Loops>()));

export function hasLoops(): bool {
  return loops.count > 1;
}

/** The loop that a block is the header of, or none. */
export function loopHeadedBy(block: Block): Loop {
  const loop = loops.innermost[block];
  return loop.header == block ? loop : NO_LOOP;
}

export function needLoops(): void {
  if (!isStale(Analysis.Loops)) return;
  needDominators();
  const capacity = dominators.retreatCount + 1;
  loops.count = 1;
  loops.innermost = cached.zeroed<Block, Loop>(blockCapacity());
  loops.header = cached.column<Loop, Block>(capacity);
  loops.parent = cached.column<Loop, Loop>(capacity);
  loops.start = cached.column<Loop, u32>(capacity);
  loops.size = cached.column<Loop, u32>(capacity);
  loops.height = cached.column<Loop, u32>(capacity);
  loops.header[NO_LOOP] = id<Block>(0);
  loops.parent[NO_LOOP] = NO_LOOP;
  loops.start[NO_LOOP] = 0;
  loops.size[NO_LOOP] = dominators.count;
  loops.order = dominators.reversePostorder;
  loops.position = dominators.rank;
  if (!dominators.retreatCount) return;
  const outermost = temporary.column<Loop, Loop>(capacity);
  const pending = temporary.column<u32, Block>(edges.count);
  for (let at = dominators.retreatCount; at-- > 0;) discover(dominators.retreats[at], outermost, pending);
  orderBlocks();
  temporary.reset();
}

function discover(header: Block, outermost: Column<Loop, Loop>, pending: Column<u32, Block>): void {
  let depth: u32 = 0;
  for (let edge = blocks.firstIn[header]; edge; edge = edges.nextIn[edge]) {
    if (dominates(header, edges.from[edge])) pending[depth++] = edges.from[edge];
  }
  if (!depth) return;
  const loop = id<Loop>(loops.count++);
  loops.header[loop] = header;
  loops.parent[loop] = NO_LOOP;
  loops.size[loop] = 1;
  loops.height[loop] = 0;
  loops.innermost[header] = loop;
  outermost[loop] = loop;
  while (depth) {
    let block = pending[--depth];
    let inner = loops.innermost[block];
    if (inner) {
      for (; outermost[inner] != inner; inner = outermost[inner]) outermost[inner] = outermost[outermost[inner]];
      if (inner == loop) continue;
      outermost[inner] = loop;
      loops.parent[inner] = loop;
      loops.size[loop] += loops.size[inner];
      loops.height[loop] = max(loops.height[loop], loops.height[inner] + 1);
      block = inner.header;
    } else {
      loops.innermost[block] = loop;
      loops.size[loop] += 1;
    }
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      if (isReachable(edges.from[edge])) pending[depth++] = edges.from[edge];
    }
  }
}

/** Deals out reverse postorder, with a header reserving a run of positions for its whole loop. */
function orderBlocks(): void {
  const order = (loops.order = cached.column<u32, Block>(dominators.count));
  const position = (loops.position = cached.column<Block, u32>(blocks.count));
  const cursor = temporary.column<Loop, u32>(loops.count);
  cursor[NO_LOOP] = 0;
  for (let at: u32 = 0, count = dominators.count; at < count; at++) {
    const block = dominators.reversePostorder[at];
    const loop = loops.innermost[block];
    if (loop.header == block) {
      loops.start[loop] = cursor[loop.parent];
      cursor[loop] = cursor[loop.parent];
      cursor[loop.parent] += loops.size[loop];
    }
    const place = cursor[loop];
    order[place] = block;
    position[block] = place;
    cursor[loop] = place + 1;
  }
}
