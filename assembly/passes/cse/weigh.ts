// Whether a merge pays, by the weighed policy: the instruction saved, against what it costs to keep the
// earlier value alive until here.
import { Trait } from "../../abi/ir";
import { Option } from "../../abi/passes";
import { effortOf, isFoldedLoad, isCheapAsMove, isRematerializable } from "../../analysis/cost";
import { hasCallBetween } from "../../analysis/calls";
import { frequency, needFrequency } from "../../analysis/frequency";
import { hasRegisterLimits } from "../../analysis/pressure";
import { Instr, regs } from "../../ir/tables";
import { isOn, tune } from "../settings";
import { hasVirtualInputs, isOnlyCopied, isSameOrPredecessor, isUsedByPhiAndNotIn, paysByRules } from "./rules";

export function paysByWeight(instr: Instr, earlier: Instr): bool {
  if (!hasRegisterLimits() || isOn(Option.Aggressive) || !instr.result) return true;
  if (isFoldedLoad(instr) && isFoldedLoad(earlier)) return false;
  const mode = u32(tune(11));
  if (hasCallBetween(earlier, instr) && !(mode & 1 && freesInput(instr))) {
    needFrequency();
    const often = frequency.ofBlock[instr.block];
    if (effortOf(instr) * often <= tune(13) / 100) return false;
    if (mode & 2 && effortOf(instr) <= 1) return false;
  }
  if (
    !(mode & 4) &&
    isCheapAsMove(instr) &&
    !instr.is(Trait.CopyLike) &&
    !isSameOrPredecessor(earlier.block, instr.block)
  )
    return false;
  if (!(mode & 8) && !hasVirtualInputs(instr) && isOnlyCopied(instr.result)) return false;
  if (!(mode & 16) && isUsedByPhiAndNotIn(earlier.result, instr.block)) return false;
  return true;
}

function freesInput(instr: Instr): bool {
  for (let op = instr.start; op != instr.end; op = op.next)
    if (op.readsVirtual && regs.useCount[op.reg] == 2) return true;
  return false;
}
