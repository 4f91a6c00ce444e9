// Scalar promotion: a location whose address does not vary in a loop lives in a variable while the loop runs.
// Loops are taken from the outside in, so a location is promoted as far out as it pays. A loop that lacks a
// preheader or exits of its own gets them at the end of a sweep, and is taken in the next, with the loops inside it.
// Invariant: wherever anything can see a location, memory holds what it would have held.
// Cost: linear; a loop with many levels inside it is left to those.
import { Trait } from "../../../abi/ir";
import { Remark } from "../../../abi/remarks";
import { invalidateAnalyses } from "../../../analysis/cache";
import { Loop, loops, needLoops, NO_LOOP } from "../../../analysis/loops";
import { isOpen } from "../../../ir/cfg";
import { firstTerminator } from "../../../ir/layout";
import { Block, blocks, edges, fn } from "../../../ir/tables";
import { scratch } from "../../../store/arena";
import { Column, id } from "../../../store/column";
import { remark } from "../../remarks";
import { decidingBranch, isPlainJump } from "../branches";
import { beginReshaping, findPreheader, gatherEdges, isIn, isOwnExit, needPreheader } from "../loop-shape";
import { findEvents, prepareEvents } from "./events";
import { firstOf, location } from "./locations";
import { makePlan, plan, preparePlans } from "./plan";
import { prepareRewriting, rewriteScope } from "./rewrite";
import { hasCycleOutsideLoops, openScope, prepareScopes, scope } from "./scope";

const MOST_HEIGHT: u32 = 8;

const enum State {
  Waiting,
  Reshaped,
  Done,
}

/** By header. Reshaping makes no new ones. */
let states = changetype<Column<Block, u8>>(0);

export function promoteLocations(): void {
  if (!(fn.traits & (Trait.Loads | Trait.Stores))) return;
  needLoops();
  const hasCycle = hasCycleOutsideLoops();
  if (loops.count == 1 && !hasCycle) return;
  states = scratch.zeroed<Block, u8>(blocks.count);
  prepare();
  if (hasCycle && canStartAtEntry() && isWorthwhile(NO_LOOP)) rewriteScope(fn.entry);
  while (sweep()) {
    invalidateAnalyses();
    needLoops();
    prepare();
  }
}

function prepare(): void {
  beginReshaping();
  prepareScopes();
  prepareEvents();
  preparePlans();
  prepareRewriting();
}

function canStartAtEntry(): bool {
  const end = firstTerminator(fn.entry);
  return !blocks.firstIn[fn.entry] && isOpen(fn.entry) && (!end || isPlainJump(end) || decidingBranch(fn.entry) == end);
}

function isWorthwhile(loop: Loop): bool {
  openScope(loop);
  return findEvents() && makePlan();
}

/** Returns whether loops are left for another sweep. */
function sweep(): bool {
  const isPostponed = scratch.zeroed<Loop, bool>(loops.count);
  let any = false;
  for (let index = loops.count; --index;) {
    const loop = id<Loop>(index);
    isPostponed[loop] = isPostponed[loop.parent];
    if (isPostponed[loop] || states[loop.header] == State.Done) continue;
    if (loops.height[loop] < MOST_HEIGHT && isWorthwhile(loop) && !tryToRewrite(loop)) {
      if (states[loop.header] == State.Waiting) any = isPostponed[loop] = true;
      else remark(Remark.NoPreheader, location(firstOf(plan.promoted)).instr);
    }
    states[loop.header] = u8(isPostponed[loop] ? State.Reshaped : State.Done);
  }
  for (let index: u32 = 1; any && index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (isPostponed[loop] && !isPostponed[loop.parent]) reshape(loop);
  }
  return any;
}

function tryToRewrite(loop: Loop): bool {
  for (let at = scope.firstExit; at < scope.count; at++) {
    if (plan.live[at] & plan.promoted && !isOwnExit(scope.block[at], loop)) return false;
  }
  const preheader = findPreheader(loop);
  if (preheader) rewriteScope(preheader);
  return changetype<u32>(preheader) != 0;
}

function reshape(loop: Loop): void {
  if (!needPreheader(loop)) return;
  for (let at = loop.start; at < loop.end; at++) {
    for (let edge = blocks.firstOut[loops.order[at]]; edge; edge = edges.nextOut[edge]) {
      const to = edges.to[edge];
      if (!isIn(loop, to) && !isOwnExit(to, loop)) gatherEdges(to, loop, true);
    }
  }
}
