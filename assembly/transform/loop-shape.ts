// Giving a loop a preheader, and exits that only it leads to. These change the graph at once, and go on answering
// from the loops as they were found, so one sweep can reshape many loops that share no block.
import { Trait } from "../abi/ir";
import { isReachable } from "../analysis/dominators";
import { Loop } from "../analysis/loops";
import { addBlock } from "../ir/build";
import { canInsertBefore, canRedirectFrom, insertBlockBefore, isOpen, soleSuccessor } from "../ir/cfg";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, edges, fn, NO_BLOCK } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { isPlainJump } from "./branches";
import { spend } from "./budget";

/** The analyses know the blocks below this id. */
let knownBlocks: u32 = 0;
let redirected = changetype<Column<Block, Block>>(0);
let capacity: u32 = 0;

/** For when the loops have just been found. */
export function beginReshaping(): void {
  knownBlocks = blocks.count;
  capacity = 0;
}

export function isNew(block: Block): bool {
  return indexOf(block) >= knownBlocks;
}

export function mayRun(block: Block): bool {
  return isNew(block) || isReachable(block);
}

export function isIn(loop: Loop, block: Block): bool {
  return !isNew(block) && loop.contains(block);
}

/** The one block that enters the loop, if it does nothing at its end but go there. Otherwise none. */
export function findPreheader(loop: Loop): Block {
  let found = NO_BLOCK;
  for (let edge = blocks.firstIn[loop.header]; edge; edge = edges.nextIn[edge]) {
    if (isIn(loop, edges.from[edge])) continue;
    if (found) return NO_BLOCK;
    found = edges.from[edge];
  }
  if (!found || loop.header == fn.entry || !soleSuccessor(found) || !isOpen(found)) return NO_BLOCK;
  const end = firstTerminator(found);
  return !end || (isPlainJump(end) && !end.is(Trait.Physical)) ? found : NO_BLOCK;
}

/** None if the loop can have no preheader. */
export function needPreheader(loop: Loop): Block {
  const found = findPreheader(loop);
  return found || loop.header == fn.entry ? found : gatherEdges(loop.header, loop, false);
}

/** Whether control comes to the block from the loop alone. */
export function isOwnExit(block: Block, loop: Loop): bool {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (!spend(1) || (!isIn(loop, from) && mayRun(from))) return false;
  }
  return block != fn.entry;
}

/** A new block that takes over the edges to `block` from inside the loop, or those from outside. None if it cannot. */
export function gatherEdges(block: Block, loop: Loop, fromInside: bool): Block {
  // A block ahead of the entry becomes the entry, so it would not be the loop's alone.
  if (!canInsertBefore(block) || (fromInside && block == fn.entry)) return NO_BLOCK;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (!spend(1)) return NO_BLOCK;
    if (isIn(loop, from) == fromInside && !(canRedirectFrom(from) && spend(blocks.last[from].operandCount))) {
      return NO_BLOCK;
    }
  }
  const fresh = addBlock(0);
  blocks.liveIn[fresh] = blocks.liveIn[block];
  if (blocks.count > capacity) redirected = scratch.zeroed<Block, Block>((capacity = 2 * blocks.count));
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (isIn(loop, edges.from[edge]) == fromInside) redirected[edges.from[edge]] = fresh;
  }
  insertBlockBefore(fresh, block, redirected);
  return fresh;
}
