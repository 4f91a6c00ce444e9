// Remarks for what stays in a loop although its inputs do not hold it there. It is a walk of its own, after all
// moves, so that it costs the pass nothing and cannot sway it. What stays only because it does not pay is remarked
// on by the policy.
import { OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Hint } from "../../abi/target";
import { mayTrap } from "../../analysis/alias";
import { isMovable } from "../../analysis/candidates";
import { findCertainBlocks, isCertain, mayStop, noteStays } from "../../analysis/certainty";
import { firstWriterIn, forgetLoopEffects, loopClobberer, physicalObstacle } from "../../analysis/loop-effects";
import { Loop, loops, needLoops, NO_LOOP } from "../../analysis/loops";
import { Option, Policy } from "../../generated/passes";
import { blocks, Instr, instrs, NO_INSTR, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { canHavePreheader, forgetPreheaders } from "../../transform/preheaders";
import { remark } from "../../transform/remarks";
import { isOn, policyIs } from "../../transform/settings";
import { isHeadedByLandingPad, mayLeave, MOST_LEVELS } from "../../transform/hoistable";

/** By instruction: whether only its own nature, or that of its inputs, keeps it in its loop. */
let isHeld = changetype<Column<Instr, bool>>(0);
let firstStop = changetype<Column<Loop, Instr>>(0);

export function explainWhatStays(): void {
  needLoops();
  findCertainBlocks();
  forgetLoopEffects();
  forgetPreheaders();
  isHeld = scratch.zeroed<Instr, bool>(instrs.count);
  firstStop = scratch.zeroed<Loop, Instr>(loops.count);
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    const loop = loops.innermost[loops.order[at]];
    for (let instr = blocks.first[loops.order[at]]; loop && instr; instr = instrs.next[instr]) {
      if (computesValue(instr)) explain(instr, loop);
      if (!firstStop[loop] && mayStop(instr)) firstStop[loop] = instr;
      noteStays(instr, loop);
    }
  }
}

/** Nobody wonders why a phi stays, or a copy of a call's result. */
function computesValue(instr: Instr): bool {
  if (!instr.result || instr.is(Trait.Phi | Trait.Terminator | Trait.Pinned | Trait.Undefined)) return false;
  return !(instr.is(Trait.Copy) && instr.is(Trait.Physical));
}

function explain(instr: Instr, loop: Loop): void {
  let heldInput = NO_INSTR;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.has(OperandBit.Def) || !op.readsVirtual || !loop.contains(op.reg.block)) continue;
    heldInput = regs.def[op.reg];
    if (!isHeld[heldInput] || loops.innermost[heldInput.block] != loop) return;
  }
  // What has effects may give another result each time, so its users are not invariant.
  isHeld[instr] = isMovable(instr);
  if (heldInput) remark(Remark.InputStays, instr, heldInput);
  else if (!isMovable(instr)) remark(whyImmovable(instr), instr);
  else if (isHeadedByLandingPad(loop) || !canHavePreheader(loop)) remark(Remark.NoPreheader, instr);
  else if (!mayLeave(instr, loop)) explainBan(instr, loop);
  else if (loops.height[loop] >= MOST_LEVELS) remark(Remark.OverBudget, instr);
}

function whyImmovable(instr: Instr): Remark {
  if (instr.opcode.hints(Hint.Undescribed)) return Remark.Undescribed;
  if (instr.is(Trait.Call | Trait.SideEffects | Trait.FpException)) return Remark.HasEffects;
  return instr.is(Trait.Ordered) ? Remark.Ordered : instr.is(Trait.Convergent) ? Remark.Forbidden : Remark.HasEffects;
}

function explainBan(instr: Instr, loop: Loop): void {
  if (instr.opcode.hints(Hint.NoHoist)) return remark(Remark.Forbidden, instr);
  const register = physicalObstacle(instr, loop);
  if (register) return remark(Remark.PhysicalRegister, instr, NO_INSTR, indexOf(register));
  const certain = isCertain(instr.block, loop);
  const readsMemory = instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad);
  if (readsMemory && !isOn(Option.HoistLoads)) return remark(Remark.Disabled, instr);
  let writer = NO_INSTR;
  if (readsMemory) writer = policyIs(Policy.Weighed) ? loopClobberer(loop, instr, certain) : firstWriterIn(loop);
  if (writer == instr) remark(Remark.OverBudget, instr);
  else if (writer) remark(Remark.Clobbered, instr, writer);
  else if (mayTrap(instr)) remark(Remark.MayTrap, instr, firstStop[loop]);
}
