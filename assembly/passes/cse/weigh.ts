// Whether a merge pays, by the weighed policy: the instruction saved, against what it costs to keep the
// earlier value alive until here.
import { Trait } from "../../abi/ir";
import { Option } from "../../abi/passes";
import { costOf, isCheapAsMove, isRematerializable } from "../../analysis/cost";
import { hasRegisterLimits } from "../../analysis/pressure";
import { Instr } from "../../ir/tables";
import { isOn, tune } from "../settings";
import { hasVirtualInputs, isOnlyCopied, isSameOrPredecessor, isUsedByPhiAndNotIn, paysByRules } from "./rules";

export function paysByWeight(instr: Instr, earlier: Instr, crossesCall: bool): bool {
  if (!hasRegisterLimits() || isOn(Option.Aggressive) || !instr.result) return true;
  const mode = u32(tune(11));
  if (mode & 1 && crossesCall && !hasVirtualInputs(instr)) return false;
  if (mode & 2 && crossesCall && costOf(instr) == 1) return false;
  if (!(mode & 4) && isCheapAsMove(instr) && !isSameOrPredecessor(earlier.block, instr.block)) return false;
  if (!(mode & 8) && !hasVirtualInputs(instr) && isOnlyCopied(instr.result)) return false;
  if (!(mode & 16) && isUsedByPhiAndNotIn(earlier.result, instr.block)) return false;
  return true;
}
