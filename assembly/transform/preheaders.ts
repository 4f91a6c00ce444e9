// Where code that leaves a loop goes. A loop without a preheader gets a planned one: a block that takes
// instructions at once, but joins the graph only at the end of the pass, and only if it still holds any.
// So the analyses stay valid through the pass, and no edge is split for nothing.
import { OperandKind, Trait } from "../abi/ir";
import { notePreheader } from "../analysis/certainty";
import { dominators } from "../analysis/dominators";
import { countWithHeader } from "../analysis/loop-effects";
import { Loop, loops } from "../analysis/loops";
import { Counter } from "../generated/passes";
import { addBlock } from "../ir/build";
import { invalidateAnalyses } from "../ir/cache";
import { canInsertBefore, canRedirectFrom, insertBlockBefore, isOpen, soleSuccessor } from "../ir/cfg";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, edges, fn, instrs, NO_BLOCK } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { count } from "./settings";

const enum State {
  Unknown,
  Exists,
  Possible,
  Planned,
  Impossible,
}

let states = changetype<Column<Loop, u8>>(0);
let preheaders = changetype<Column<Loop, Block>>(0);

export function forgetPreheaders(): void {
  states = scratch.zeroed<Loop, u8>(loops.count);
  preheaders = scratch.zeroed<Loop, Block>(loops.count);
}

/** The preheader that is part of the graph, or none. */
export function existingPreheader(loop: Loop): Block {
  return stateOf(loop) == State.Exists ? preheaders[loop] : NO_BLOCK;
}

/** The preheader that is not yet part of the graph, or none. */
export function plannedPreheader(loop: Loop): Block {
  return states[loop] == State.Planned ? preheaders[loop] : NO_BLOCK;
}

export function canHavePreheader(loop: Loop): bool {
  return stateOf(loop) != State.Impossible;
}

/** The loop must be able to have one. */
export function preheaderOf(loop: Loop): Block {
  if (stateOf(loop) != State.Possible) return preheaders[loop];
  const block = addBlock(0);
  // Lists grow at the front, so what the header gains later stays out of this one.
  blocks.liveIn[block] = blocks.liveIn[loop.header];
  loops.innermost[block] = loop.parent;
  // It will dominate just what the header does.
  dominators.start[block] = dominators.start[loop.header];
  dominators.size[block] = dominators.size[loop.header];
  notePreheader(block, loop);
  countWithHeader(block, loop);
  states[loop] = u8(State.Planned);
  return (preheaders[loop] = block);
}

function stateOf(loop: Loop): State {
  if (states[loop] == State.Unknown) states[loop] = u8(examine(loop));
  return states[loop];
}

function examine(loop: Loop): State {
  let entries = loop.header == fn.entry ? 2 : 0;
  let outside = NO_BLOCK;
  let canRedirect = canInsertBefore(loop.header);
  for (let edge = blocks.firstIn[loop.header]; edge; edge = edges.nextIn[edge]) {
    if (loop.contains(edges.from[edge])) continue;
    outside = edges.from[edge];
    entries++;
    if (!canRedirectFrom(outside)) canRedirect = false;
  }
  if (entries == 1 && soleSuccessor(outside) && isOpen(outside) && onlyJumps(outside)) {
    preheaders[loop] = outside;
    return State.Exists;
  }
  return canRedirect ? State.Possible : State.Impossible;
}

/** Hoisted code goes before the terminators, so they must not use a register or do anything else. */
function onlyJumps(block: Block): bool {
  for (let instr = firstTerminator(block); instr; instr = instrs.next[instr]) {
    if (instr.is(Trait.Debug)) continue;
    if (instr.is(Trait.Physical | Trait.Loads | Trait.Stores | Trait.Call | Trait.MayTrap | Trait.SideEffects))
      return false;
    for (let op = instr.start; op != instr.end; op = op.next) if (op.kind == OperandKind.Virtual) return false;
  }
  return true;
}

/** Links the planned preheaders that hold code into the graph. */
export function commitPreheaders(): void {
  let redirected = changetype<Column<Block, Block>>(0);
  let hasPlanned = false;
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    const block = plannedPreheader(loop);
    if (block) hasPlanned = true;
    if (!block || !blocks.first[block]) continue;
    if (!redirected) redirected = scratch.zeroed<Block, Block>(blocks.count);
    for (let edge = blocks.firstIn[loop.header]; edge; edge = edges.nextIn[edge]) {
      if (!loop.contains(edges.from[edge])) redirected[edges.from[edge]] = block;
    }
    insertBlockBefore(block, loop.header, redirected);
    count(Counter.Preheaders);
  }
  // Even one that stays out of the graph has used up its place in the analyses' columns.
  if (hasPlanned) invalidateAnalyses();
}
