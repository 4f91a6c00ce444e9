// The walk of the modern and the classic policy: each nest once, in dominator preorder, deciding on the spot.
// A definition is met before its users, so a chain of invariants leaves in one sweep.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { isMovable } from "../../analysis/candidates";
import { noteStays, stopWalk } from "../../analysis/certainty";
import { dominators } from "../../analysis/dominators";
import { Loop, loops, NO_LOOP } from "../../analysis/loops";
import { Policy } from "../../generated/passes";
import { Block, blocks, edges, Instr, instrs } from "../../ir/tables";
import { Column } from "../../store/column";
import { canHavePreheader, existingPreheader } from "../../transform/preheaders";
import { remark } from "../../transform/remarks";
import { policyIs } from "../../transform/settings";
import { account, accountForMove, enterBlock, enterNest, forgetEstimate } from "./estimate";
import { hoist, isTooHot } from "./hoist";
import {
  hasInvariantInputs,
  isHeadedByLandingPad,
  isInvariantStore,
  mayLeave,
  MOST_LEVELS,
} from "../../transform/hoistable";
import { paysByClassicRules, paysByModernRules } from "./rules";
import { beginUnfolding, cancelUnfolding, finishUnfolding } from "./unfold";

/** Below a block with this many successors, each case runs too rarely to hoist from. */
const WIDE_SWITCH = 25;

/** The loops that code in the block at hand may leave, innermost first. */
const destinations = changetype<Column<u32, Loop>>(memory.data(MOST_LEVELS * sizeof<u32>()));
let destinationCount: u32 = 0;

export function hoistInOrder(): void {
  forgetEstimate();
  for (let at: u32 = 0; at < NO_LOOP.end;) {
    const nest = loops.innermost[loops.order[at]];
    if (nest) walkNest(nest);
    at = nest ? nest.end : at + 1;
  }
}

function walkNest(nest: Loop): void {
  enterNest(nest);
  const start = dominators.start[nest.header];
  for (let at = start; at < start + dominators.size[nest.header];) {
    const block = dominators.preorder[at];
    const loop = loops.innermost[block];
    const isWalked = nest.contains(block) && !isHeadedByLandingPad(loop);
    if (isWalked) walkBlock(block, nest);
    const descends = isWalked && (policyIs(Policy.Classic) || !isWideSwitch(block));
    if (!descends && nest.contains(block)) stopWalk(loop);
    at += descends ? 1 : dominators.size[block];
  }
}

function isWideSwitch(block: Block): bool {
  let count = 0;
  for (let edge = blocks.firstOut[block]; edge && count < WIDE_SWITCH; edge = edges.nextOut[edge]) count++;
  return count == WIDE_SWITCH;
}

function walkBlock(block: Block, nest: Loop): void {
  const loop = loops.innermost[block];
  listDestinations(loop, nest);
  enterBlock(block);
  for (let instr = blocks.first[block], next = instr; instr; instr = next) {
    next = instrs.next[instr];
    if ((isMovable(instr) || isInvariantStore(instr)) && tryToHoist(instr)) continue;
    if (instr.is(Trait.ConstantLoad)) tryToUnfold(instr, loop);
    account(instr, false);
    noteStays(instr, loop);
  }
}

function listDestinations(innermost: Loop, nest: Loop): void {
  destinationCount = 0;
  if (policyIs(Policy.Classic)) {
    if (existingPreheader(nest)) destinations[destinationCount++] = nest;
    return;
  }
  for (let loop = innermost, level: u32 = 0; loop && level < MOST_LEVELS; loop = loop.parent, level++) {
    if (canHavePreheader(loop)) destinations[destinationCount++] = loop;
  }
}

function tryToHoist(instr: Instr): bool {
  const loop = findDestination(instr);
  if (loop) moveOut(instr, loop);
  return loop != NO_LOOP;
}

function tryToUnfold(instr: Instr, innermost: Loop): void {
  if (policyIs(Policy.Classic) && instr.start.next.definesVirtual) return;
  const load = beginUnfolding(instr, innermost);
  if (!load) return;
  const loop = findDestination(load);
  if (!loop) return cancelUnfolding(load);
  finishUnfolding(instr, load);
  moveOut(load, loop);
}

/** The outermost loop that the instruction may leave, and that it pays to leave. */
function findDestination(instr: Instr): Loop {
  let levels: u32 = 0;
  while (levels < destinationCount && hasInvariantInputs(instr, destinations[levels])) levels++;
  while (levels--) {
    const loop = destinations[levels];
    if (!mayLeave(instr, loop)) continue;
    if (
      policyIs(Policy.Classic) ? paysByClassicRules(instr) : !isTooHot(instr, loop) && paysByModernRules(instr, loop)
    ) {
      return loop;
    }
    if (policyIs(Policy.Classic)) remark(Remark.Disabled, instr);
  }
  return NO_LOOP;
}

function moveOut(instr: Instr, loop: Loop): void {
  if (!hoist(instr, loop)) return;
  accountForMove(instr);
  noteStays(instr, loop.parent);
}
