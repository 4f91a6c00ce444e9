// Giving a loop a preheader, and exits that only it leads to. These change the graph at once, and go on answering
// from the loops as they were found, so one sweep can reshape many loops that share no block.
import { OperandKind, Trait } from "../abi/ir";
import { isReachable } from "../analysis/dominators";
import { Loop } from "../analysis/loops";
import { addBlock, shareLiveIns } from "../ir/build";
import { canInsertBefore, canRedirectFrom, insertBlockBefore, isOpen, soleSuccessor } from "../ir/cfg";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, Edge, edges, fn, instrs, NO_BLOCK } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { DOES_MORE } from "./branches";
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
  return onlyJumps(found) ? found : NO_BLOCK;
}

/** Hoisted code goes before the terminators, so they must not use a register or do anything else. */
function onlyJumps(block: Block): bool {
  for (let instr = firstTerminator(block); instr; instr = instrs.next[instr]) {
    if (instr.is(Trait.Debug)) continue;
    if (instr.is(DOES_MORE)) return false;
    for (let op = instr.start; op != instr.end; op = op.next) if (op.kind == OperandKind.Virtual) return false;
  }
  return true;
}

/** A preheader whose jump may be replaced, or none if the loop can have no such block. */
export function needPreheader(loop: Loop): Block {
  const found = findPreheader(loop);
  if (found) return canRedirectFrom(found) ? found : NO_BLOCK;
  return loop.header == fn.entry ? NO_BLOCK : gatherEdges(loop.header, loop, false);
}

/** Whether control comes to the block from the loop alone. */
export function isOwnExit(block: Block, loop: Loop): bool {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (!spend(1) || (!isIn(loop, from) && mayRun(from))) return false;
  }
  return block != fn.entry;
}

/** Whether a new block can take over the edges to `block` from inside the loop, or those from outside. */
export function canGather(block: Block, loop: Loop, fromInside: bool): bool {
  // A block ahead of the entry becomes the entry, so it would not be the loop's alone.
  if (!canInsertBefore(block) || (fromInside && block == fn.entry)) return false;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (isIn(loop, from) == fromInside && !canRedirectFrom(from)) return false;
  }
  return true;
}

/** A block that is to go ahead of another. It can take instructions before it is linked into the graph. */
export function addBlockAheadOf(block: Block): Block {
  const fresh = addBlock(0);
  shareLiveIns(fresh, block);
  return fresh;
}

export function gatherInto(fresh: Block, block: Block, loop: Loop, fromInside: bool): void {
  makeRoom();
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (isIn(loop, edges.from[edge]) == fromInside) redirected[edges.from[edge]] = fresh;
  }
  insertBlockBefore(fresh, block, redirected);
}

/** The three steps above in one. None if it cannot be done, or the budget is spent. */
export function gatherEdges(block: Block, loop: Loop, fromInside: bool): Block {
  if (!spendOnEdgesTo(block) || !canGather(block, loop, fromInside)) return NO_BLOCK;
  const fresh = addBlockAheadOf(block);
  gatherInto(fresh, block, loop, fromInside);
  return fresh;
}

/** A new block on the edge, or none likewise. */
export function splitEdge(edge: Edge): Block {
  const to = edges.to[edge];
  if (to == fn.entry || !canInsertBefore(to) || !canRedirectFrom(edges.from[edge]) || !spendOnEdgesTo(to))
    return NO_BLOCK;
  const fresh = addBlockAheadOf(to);
  makeRoom();
  redirected[edges.from[edge]] = fresh;
  insertBlockBefore(fresh, to, redirected);
  return fresh;
}

/** Redirecting goes through the block's edges, the branches that name it, and its phis. */
function spendOnEdgesTo(block: Block): bool {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (!spend(blocks.last[edges.from[edge]].operandCount + 1)) return false;
  }
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi])
    if (!spend(phi.operandCount)) return false;
  return true;
}

function makeRoom(): void {
  if (blocks.count > capacity) redirected = scratch.zeroed<Block, Block>((capacity = 2 * blocks.count));
}
