// Whether hoisting pays, by the rules of the modern and the classic policy.
import { OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Hint } from "../../abi/target";
import { isCertain } from "../../analysis/certainty";
import { hasHighLatency, hasLowLatency, isCheapAsMove, isRematerializable } from "../../analysis/cost";
import { Loop } from "../../analysis/loops";
import { isConstantRegister } from "../../analysis/registers";
import { Counter, Option } from "../../generated/passes";
import { Instr, operands, regs } from "../../ir/tables";
import { refuse } from "../../transform/remarks";
import { count, isOn } from "../../transform/settings";
import { wouldRaiseTooHigh } from "./estimate";
import { findDuplicate } from "./hoist";
import { isInvariantStore } from "../../transform/hoistable";
import { feedsPhi } from "../../analysis/phi-users";

/** The first line that applies decides. */
export function paysByModernRules(instr: Instr, loop: Loop): bool {
  if (instr.is(Trait.Undefined) || feedsInvariantStore(instr)) return true;
  const isCheap = instr.is(Trait.CopyLike) || isCheapAsMove(instr) || hasLowLatency(instr);
  const leavesCopy = feedsPhi(instr, loop);
  if (isCheap && leavesCopy) return refuse(Remark.Cheap, instr);
  if (isRematerializable(instr)) return true;
  if (hasHighLatency(instr) && hasUserIn(instr, loop, Trait.CopyLike | Trait.Debug)) {
    count(Counter.HighLatency);
    return true;
  }
  if (!wouldRaiseTooHigh(instr, isCheap)) {
    count(Counter.LowPressure);
    return true;
  }
  const speculates = isOn(Option.AvoidSpeculation) && !isCertain(instr.block, loop);
  const mayStillPay = !leavesCopy && !(speculates && !findDuplicate(instr, loop));
  if (mayStillPay && (copyOpensTheWay(instr, loop) || instr.is(Trait.ConstantLoad))) return true;
  return refuse(isCheap ? Remark.Cheap : Remark.Pressure, instr);
}

export function paysByClassicRules(instr: Instr): bool {
  if (instr.is(Trait.Undefined | Trait.Stores) || instr.opcode.hints(Hint.HasImplicitRegisters)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && !op.has(OperandBit.Def) && !isConstantRegister(op.physical)) return false;
    if (!op.definesVirtual) continue;
    for (let use = regs.firstUse[op.reg]; use; use = operands.nextUse[use]) {
      if (operands.user[use].is(Trait.Phi)) return false;
    }
  }
  return isRematerializable(instr) || (instr.is(Trait.ConstantLoad) && isOn(Option.ClassicConstLoads));
}

function feedsInvariantStore(instr: Instr): bool {
  if (!instr.is(Trait.Copy) || !instr.is(Trait.Physical)) return false;
  for (let use = regs.firstUse[instr.result]; instr.result && use; use = operands.nextUse[use]) {
    if (isInvariantStore(operands.user[use])) return true;
  }
  return false;
}

function hasUserIn(instr: Instr, loop: Loop, ignored: u32): bool {
  for (let use = regs.firstUse[instr.result]; instr.result && use; use = operands.nextUse[use]) {
    if (!operands.user[use].is(ignored) && loop.contains(operands.user[use].block)) return true;
  }
  return false;
}

/** A copy is worth hoisting if there is room for it, or if a user can then follow it out. */
function copyOpensTheWay(instr: Instr, loop: Loop): bool {
  if (!instr.is(Trait.Copy) && !instr.opcode.hints(Hint.Aggregate)) return false;
  if (!hasUserIn(instr, loop, Trait.Debug)) return false;
  if (!wouldRaiseTooHigh(instr, false)) return true;
  for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (!user.is(Trait.Debug) && loop.contains(user.block) && variesOnlyWith(user, instr, loop)) return true;
  }
  return false;
}

function variesOnlyWith(user: Instr, def: Instr, loop: Loop): bool {
  for (let op = user.start; op != user.end; op = op.next) {
    if (op.readsVirtual && regs.def[op.reg] != def && loop.contains(op.reg.block)) return false;
    if (op.isPhysical && !op.has(OperandBit.Def) && !isConstantRegister(op.physical)) return false;
  }
  return true;
}
