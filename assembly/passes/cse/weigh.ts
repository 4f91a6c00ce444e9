// Whether a merge pays, by the weighed policy: the instruction saved, against what it costs to keep the
// earlier value alive until here.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { effortOf, isFoldedLoad, isPhiConstant } from "../../analysis/cost";
import { callsBefore, hasCallBetween } from "../../analysis/calls";
import { dominators } from "../../analysis/dominators";
import { frequency, needFrequency } from "../../analysis/frequency";
import { loops, needLoops } from "../../analysis/loops";
import { hasRegisterLimits } from "../../analysis/pressure";
import { Option } from "../../generated/passes";
import { Instr, operands, Reg, regs } from "../../ir/tables";
import { refuse } from "../../transform/remarks";
import { isOn } from "../../transform/settings";
import { hasVirtualInputs, isOnlyCopied, isUsedByPhiAndNotIn } from "./rules";

/** What a register that calls preserve costs for each call of the function. */
const SAVE_AND_RESTORE: f32 = 2;
/** An input with more uses is taken to live on. */
const MOST_USES: u32 = 8;

export function paysByWeight(instr: Instr, earlier: Instr): bool {
  if (!hasRegisterLimits() || isOn(Option.Aggressive) || !instr.result) return true;
  if ((!hasVirtualInputs(instr) && isOnlyCopied(instr.result)) || (isFoldedLoad(instr) && isFoldedLoad(earlier))) {
    return refuse(Remark.Cheap, instr, earlier);
  }
  if (instr.block != earlier.block && isPhiConstant(instr)) return refuse(Remark.Cheap, instr, earlier);
  if (hasCallBetween(earlier, instr) && !paysAcrossCall(instr)) return refuse(Remark.AcrossCall, instr, earlier);
  return !isUsedByPhiAndNotIn(throughCopy(earlier), instr.block) || refuse(Remark.Cheap, instr, earlier);
}

/** A constant often reaches its phi by way of a copy to another class. While that is its one use, it can sink to the edge. */
function throughCopy(instr: Instr): Reg {
  const user = operands.user[regs.firstUse[instr.result]];
  const isCopied = regs.useCount[instr.result] == 1 && user.is(Trait.Copy) && !hasVirtualInputs(instr);
  return isCopied ? user.result : instr.result;
}

export function paysAcrossCall(instr: Instr): bool {
  if (freesInput(instr)) return true;
  needLoops();
  // Outside loops no block runs more than once.
  if (!loops.innermost[instr.block] && effortOf(instr) <= SAVE_AND_RESTORE) return false;
  needFrequency();
  return effortOf(instr) * frequency.ofBlock[instr.block] > SAVE_AND_RESTORE;
}

/** Whether an input outlives the call for this instruction alone, so that the result can have its register. */
function freesInput(instr: Instr): bool {
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next)
    if (op.readsVirtual && (regs.useCount[op.reg] == 2 || isOnlyUseAfterCall(op.reg, instr))) return true;
  return false;
}

function isOnlyUseAfterCall(reg: Reg, instr: Instr): bool {
  if (regs.useCount[reg] > MOST_USES) return false;
  for (let use = regs.firstUse[reg], left = 2 * MOST_USES; use; use = operands.nextUse[use], left--) {
    const user = operands.user[use];
    if (!left) return false;
    if (user == instr || user.is(Trait.Debug)) continue;
    if (
      user.block == instr.block
        ? callsBefore(user) >= callsBefore(instr)
        : dominators.rank[user.block] > dominators.rank[instr.block]
    )
      return false;
  }
  needLoops();
  return !loops.innermost[instr.block] || loops.innermost[instr.block].contains(reg.block);
}
