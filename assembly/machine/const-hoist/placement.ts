// The set of blocks that covers some uses and runs least often. The search works up the dominator tree from the
// uses: a block takes the place of those that were picked below it if it runs less often than they do together.
// It visits only the points where paths meet, and crosses the stretches between them by skew-binary jump pointers
// (Myers, 1983), so a placement costs O(log n) for each use, however deep the tree is.
import { dominates, dominators } from "../../analysis/dominators";
import { frequency, needFrequency } from "../../analysis/frequency";
import { loops, NO_LOOP } from "../../analysis/loops";
import { Block, blocks, NO_BLOCK } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { isPad } from "./sites";
import { Use, Uses, uses } from "./uses";

/** Frequencies that differ by less than this factor are equal but for rounding. */
const TOLERANCE: f32 = 1.001;

@unmanaged
class Placement {
  often: Column<Block, f32>;
  outside: Column<Block, f32>;
  /** The same as `often`, but infinite where nothing may be put for other blocks' sake. */
  price: Column<Block, f32>;
  level: Column<Block, u32>;
  jump: Column<Block, Block>;
  /** The lowest block of least price, from this one up to but without its `jump`. */
  coldest: Column<Block, Block>;
  /** Whether one block is better than several that run as often together. */
  prefersFewer: bool;
  picks: Column<u32, Block>;
  pickCount: u32;
  /** The subtrees that are open, each with its root, the first of its picks, and their total frequency. */
  roots: Column<u32, Block>;
  firstPicks: Column<u32, u32>;
  totals: Column<u32, f32>;
  depth: u32;
}

const tree = changetype<Placement>(memory.data(offsetof<Placement>()));

/** Without frequencies every block counts once, which makes for the least code. */
export function preparePlacement(byFrequency: bool, prefersFewer: bool): void {
  if (byFrequency) needFrequency();
  tree.prefersFewer = prefersFewer;
  tree.often = scratch.column<Block, f32>(blocks.count);
  tree.outside = scratch.column<Block, f32>(blocks.count);
  tree.price = scratch.column<Block, f32>(blocks.count);
  tree.level = scratch.column<Block, u32>(blocks.count);
  tree.jump = scratch.column<Block, Block>(blocks.count);
  tree.coldest = scratch.column<Block, Block>(blocks.count);
  tree.picks = scratch.column<u32, Block>(uses.count);
  tree.roots = scratch.column<u32, Block>(uses.count);
  tree.firstPicks = scratch.column<u32, u32>(uses.count);
  tree.totals = scratch.column<u32, f32>(uses.count);
  const level = tree.level;
  const jump = tree.jump;
  level[NO_BLOCK] = 0;
  jump[NO_BLOCK] = NO_BLOCK;
  tree.price[NO_BLOCK] = Infinity;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    const parent = dominators.parent[block];
    const above = jump[parent];
    tree.often[block] = byFrequency ? frequency.ofBlock[block] : 1;
    tree.price[block] = isPad(block) ? Infinity : tree.often[block];
    // The parent of a block in a loop is in that loop too, unless the block is its header.
    const isLifted = parent != NO_BLOCK && loops.innermost[block] != NO_LOOP;
    tree.outside[block] = isLifted ? min(tree.often[block], tree.outside[parent]) : tree.often[block];
    level[block] = level[parent] + 1;
    const leaps = above != NO_BLOCK && level[parent] - level[above] == level[above] - level[jump[above]];
    jump[block] = leaps ? jump[above] : parent;
    tree.coldest[block] = leaps ? colder(colder(block, tree.coldest[parent]), tree.coldest[above]) : block;
  }
}

export function oftenIn(block: Block): f32 {
  return tree.often[block];
}

/** How often the block's invariant code would run if it left all the loops that it gains from leaving. */
export function oftenOutsideLoops(block: Block): f32 {
  return tree.outside[block];
}

export function meetingPoint(a: Block, b: Block): Block {
  while (!dominates(a, b)) a = tree.jump[a] && !dominates(tree.jump[a], b) ? tree.jump[a] : dominators.parent[a];
  return a;
}

/**
 * Gives each use a home that dominates it, no higher than `top`, and returns how often the homes run in all.
 * The list must be sorted by site, so the uses that get one home are next to each other.
 */
export function place(list: Uses, count: u32, top: Block, homes: Column<Use, Block>): f32 {
  if (!count) return 0;
  tree.depth = tree.pickCount = 0;
  for (let at: u32 = 0, last = NO_BLOCK; at < count; at++) {
    const block = list[at].block;
    if (dominates(last, block)) continue;
    if (last) closeBelow(meetingPoint(last, block));
    open(block, tree.pickCount, oftenIn(block));
    tree.picks[tree.pickCount++] = last = block;
  }
  closeBelow(dominators.parent[top]);
  for (let at: u32 = 0, pick: u32 = 0; at < count; at++) {
    if (!dominates(tree.picks[pick], list[at].block)) pick++;
    homes[list[at]] = tree.picks[pick];
  }
  return tree.totals[0];
}

/** Where the uses end that have the same home as the one at `start`. */
export function endOfHome(list: Uses, start: u32, count: u32, homes: Column<Use, Block>): u32 {
  let end = start + 1;
  while (end < count && homes[list[end]] == homes[list[start]]) end++;
  return end;
}

function open(root: Block, firstPick: u32, total: f32): void {
  const at = tree.depth++;
  tree.roots[at] = root;
  tree.firstPicks[at] = firstPick;
  tree.totals[at] = total;
}

/** Decides on the open subtrees that lie below `meeting`, and leaves that one open. */
function closeBelow(meeting: Block): void {
  const floor = tree.level[meeting];
  while (tree.level[tree.roots[tree.depth - 1]] > floor) {
    const at = --tree.depth;
    const joinsOpen = at > 0 && tree.level[tree.roots[at - 1]] >= floor;
    const best = coldestBetween(tree.roots[at], joinsOpen ? tree.roots[at - 1] : meeting);
    const price = tree.price[best];
    const first = tree.firstPicks[at];
    let total = tree.totals[at];
    if (total > price * TOLERANCE || (tree.prefersFewer && tree.pickCount > first + 1 && total * TOLERANCE >= price)) {
      tree.picks[first] = best;
      tree.pickCount = first + 1;
      total = price;
    }
    if (joinsOpen) tree.totals[at - 1] += total;
    else open(meeting, first, total);
  }
}

function coldestBetween(block: Block, above: Block): Block {
  let best = NO_BLOCK;
  while (block != above) {
    const leaps = tree.level[tree.jump[block]] >= tree.level[above];
    best = colder(best, leaps ? tree.coldest[block] : block);
    block = leaps ? tree.jump[block] : dominators.parent[block];
  }
  return best;
}

function colder(lower: Block, higher: Block): Block {
  return tree.price[higher] * TOLERANCE < tree.price[lower] ? higher : lower;
}
