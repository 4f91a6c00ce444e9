// Where code that leaves a loop goes. A loop without a preheader gets a planned one: a block that takes
// instructions at once, but joins the graph only at the end of the pass, and only if it still holds any.
// So the analyses stay valid through the pass, and no edge is split for nothing.
import { notePreheader } from "../analysis/certainty";
import { dominators } from "../analysis/dominators";
import { countWithHeader } from "../analysis/loop-effects";
import { Loop, loops } from "../analysis/loops";
import { Counter } from "../generated/passes";
import { invalidateAnalyses } from "../ir/cache";
import { Block, blocks, NO_BLOCK } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { addBlockAheadOf, beginReshaping, canGather, findPreheader, gatherInto } from "./loop-shape";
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
  beginReshaping();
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
  const block = addBlockAheadOf(loop.header);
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
  preheaders[loop] = findPreheader(loop);
  return preheaders[loop] ? State.Exists : canGather(loop.header, loop, false) ? State.Possible : State.Impossible;
}

/** Links the planned preheaders that hold code into the graph. */
export function commitPreheaders(): void {
  let hasPlanned = false;
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    const block = plannedPreheader(loop);
    if (block) hasPlanned = true;
    if (!block || !blocks.first[block]) continue;
    gatherInto(block, loop.header, loop, false);
    count(Counter.Preheaders);
  }
  // Even one that stays out of the graph has used up its place in the analyses' columns.
  if (hasPlanned) invalidateAnalyses();
}
