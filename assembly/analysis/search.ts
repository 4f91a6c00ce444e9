// The depth-first search of the graph that dominators start from. It numbers the reachable blocks from 1.
import { cached } from "../ir/cache";
import { Block, blocks, Edge, edges, fn } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column } from "../store/column";

@unmanaged
class Search {
  count: u32;
  /** 0 if the block is unreachable. */
  numberOf: Column<Block, u32>;
  blockAt: Column<u32, Block>;
  parent: Column<u32, u32>;
  /** This one alone lasts as long as the cache. */
  reversePostorder: Column<u32, Block>;
}

export const search = changetype<Search>(memory.data(offsetof<Search>()));

export function searchGraph(): void {
  const capacity = blocks.count;
  const numberOf = (search.numberOf = temporary.zeroed<Block, u32>(capacity));
  const blockAt = (search.blockAt = temporary.column<u32, Block>(capacity));
  const parent = (search.parent = temporary.column<u32, u32>(capacity));
  const unvisited = temporary.column<u32, Edge>(capacity);
  const finished = cached.column<u32, Block>(capacity);
  const to = edges.to;
  const nextOut = edges.nextOut;
  let slot = capacity;
  let count: u32 = 1;
  numberOf[fn.entry] = 1;
  blockAt[1] = fn.entry;
  parent[1] = 0;
  for (let at: u32 = 1, edge = blocks.firstOut[fn.entry]; at;) {
    if (!edge) {
      finished[--slot] = blockAt[at];
      edge = unvisited[at];
      at = parent[at];
      continue;
    }
    const block = to[edge];
    edge = nextOut[edge];
    if (numberOf[block]) continue;
    numberOf[block] = ++count;
    blockAt[count] = block;
    parent[count] = at;
    unvisited[count] = edge;
    edge = blocks.firstOut[block];
    at = count;
  }
  search.count = count;
  search.reversePostorder = finished.from(slot);
}
