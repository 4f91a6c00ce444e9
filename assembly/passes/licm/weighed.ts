// The walk of the weighed policy: one loop at a time, from the inside out, so that the hottest code has the first
// claim on registers. What left an inner loop is weighed again, at its new frequency, for the loop around it.
import { Trait } from "../../abi/ir";
import { Field } from "../../abi/target";
import { noteStays, restartWalk } from "../../analysis/certainty";
import { entryFrequency, frequency, needFrequency } from "../../analysis/frequency";
import { Loop, loopHeadedBy, loops } from "../../analysis/loops";
import { hasRegisterLimits, measurePressure, preparePressure } from "../../analysis/pressure";
import { markSpeculated } from "../../ir/edit";
import { Block, blocks, fn, instrs, NO_INSTR, regs } from "../../ir/tables";
import { temporary, scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { target } from "../../target/target";
import { canHavePreheader, plannedPreheader } from "../../transform/preheaders";
import { chooseInvariants, isChosen, prepareChoices, takeSpareRegister, weighInvariants } from "./choose";
import { findDuplicate, hoist, isTooHot } from "./hoist";
import {
  endOfInvariants,
  findInvariants,
  invariants,
  prepareInvariants,
  releaseInvariants,
  search,
  skipLoop,
} from "./invariants";
import { hasInvariantInputs, mayLeave, MOST_LEVELS } from "../../transform/hoistable";
import { beginUnfolding, cancelUnfolding, finishUnfolding } from "./unfold";

/** How many loads are tried for unfolding, so that columns can be sized without a search for them. */
const UNFOLDS_FOR_ANY_FUNCTION: u32 = 64;
const INSTRUCTIONS_PER_UNFOLD: u32 = 8;

let unfoldsLeft: u32 = 0;
let body = changetype<Column<u32, Block>>(0);
let bodyCount: u32 = 0;

export function hoistByWeight(): void {
  needFrequency();
  body = scratch.column<u32, Block>(blocks.count + loops.count);
  // Unfolding an instruction adds a load with its register.
  const mayUnfold = target(Field.FoldsLoads) != 0 && (fn.traits & Trait.ConstantLoad) != 0;
  const room = mayUnfold ? UNFOLDS_FOR_ANY_FUNCTION + instrs.count / INSTRUCTIONS_PER_UNFOLD : 0;
  unfoldsLeft = room;
  prepareInvariants(instrs.count + room);
  prepareChoices(regs.count + room);
  if (hasRegisterLimits()) preparePressure(regs.count + room);
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (loops.height[loop] >= MOST_LEVELS) skipLoop(loop);
    else hoistFrom(loop);
    temporary.reset();
  }
  releaseInvariants();
}

function hoistFrom(loop: Loop): void {
  findInvariants(loop);
  const mayUnfold = unfoldsLeft != 0 && (search.traitsSeen & Trait.ConstantLoad) != 0;
  const unfolds = mayUnfold && !loops.height[loop] && hasUnfoldable(loop);
  if ((search.first == endOfInvariants() && !unfolds) || !canHavePreheader(loop)) return;
  if (!weighInvariants(loop) && !unfolds) return;
  listBody(loop);
  if (hasRegisterLimits()) measurePressure(loop, body, bodyCount);
  chooseInvariants();
  moveChosen(loop);
  if (unfolds) unfoldLoads(loop);
  if (plannedPreheader(loop)) frequency.ofBlock[plannedPreheader(loop)] = entryFrequency(loop);
}

function listBody(loop: Loop): void {
  bodyCount = 0;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    const planned = plannedPreheader(loopHeadedBy(block));
    if (planned) body[bodyCount++] = planned;
    body[bodyCount++] = block;
  }
}

/** Legality is asked again, since an invariant that stays may hold back one that could trap after it. */
function moveChosen(loop: Loop): void {
  for (let at = loop.start; at < loop.end; at++) restartWalk(loops.innermost[loops.order[at]]);
  for (let invariant = search.first; invariant != endOfInvariants(); invariant = invariant.next) {
    const instr = invariant.instr;
    const innermost = loops.innermost[instr.block];
    if (instr.is(Trait.Loads) && !invariants.wasCertain[invariant]) markSpeculated(instr);
    if (isChosen(invariant) && hasInvariantInputs(instr, loop) && mayLeave(instr, loop) && !isTooHot(instr, loop))
      hoist(instr, loop);
    else noteStays(instr, innermost);
  }
}

function hasUnfoldable(loop: Loop): bool {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (instr.is(Trait.ConstantLoad) && instr.opcode.unfold) return true;
    }
  }
  return false;
}

/** Unfolding saves a load and no instruction, so it gets only the registers that are left over. */
function unfoldLoads(loop: Loop): void {
  restartWalk(loop);
  for (let at: u32 = 0; at < bodyCount; at++) {
    const isHot = frequency.ofBlock[body[at]] > 4 * entryFrequency(loop);
    for (let instr = blocks.first[body[at]]; instr; instr = instrs.next[instr]) {
      const load = isHot && unfoldsLeft ? beginUnfolding(instr, loop) : NO_INSTR;
      if (load) unfoldsLeft--;
      if (load && mayLeave(load, loop) && (findDuplicate(load, loop) || takeSpareRegister(load.result))) {
        finishUnfolding(instr, load);
        hoist(load, loop);
      } else if (load) {
        cancelUnfolding(load);
      }
      noteStays(instr, loop);
    }
  }
}
