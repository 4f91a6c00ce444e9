// Merging an instruction into an equal one that dominates it: whether that is legal and pays, and doing it.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { areSameExpression } from "../../analysis/expression";
import { blamedWriter, mayChangeBetween } from "../../analysis/memory-paths";
import { Counter, Policy } from "../../generated/passes";
import { canMerge, merge } from "../../ir/edit";
import { Instr, instrs, NO_INSTR } from "../../ir/tables";
import { refuse, remark } from "../../transform/remarks";
import { count, policyIs } from "../../transform/settings";
import { extendRegisters, firstWatched, registersReach, Watch, watchOf } from "./physical";
import { paysByRules } from "./rules";
import { paysByWeight } from "./weigh";

export function mayMerge(instr: Instr, earlier: Instr): bool {
  if (instr.is(Trait.Convergent) && earlier.block != instr.block) return refuse(Remark.Forbidden, instr, earlier);
  if (!(policyIs(Policy.Weighed) ? paysByWeight(instr, earlier) : paysByRules(instr, earlier))) return false;
  if (!canMerge(instr, earlier)) return refuse(Remark.ClassMismatch, instr, earlier);
  const watch = watchOf(instr);
  if (watch == Watch.Impossible) return refuse(Remark.PhysicalRegister, instr, NO_INSTR, firstWatched(instr));
  if (watch == Watch.Registers && !registersReach(instr, earlier.block, instrs.next[earlier])) {
    return refuse(Remark.PhysicalRegister, instr, NO_INSTR, firstWatched(instr));
  }
  if (readsMemory(instr, earlier) && mayChangeBetween(earlier, instr)) {
    return refuse(Remark.Clobbered, instr, blamedWriter());
  }
  return true;
}

/** Two accesses can be described differently though their operands are the same, so both must be constant. */
function readsMemory(instr: Instr, earlier: Instr): bool {
  return instr.is(Trait.Loads) && !(instr.is(Trait.ConstantLoad) && earlier.is(Trait.ConstantLoad));
}

export function mergeInto(earlier: Instr, instr: Instr): void {
  if (readsMemory(instr, earlier)) count(Counter.Loads);
  if (watchOf(instr) == Watch.Registers) extendRegisters(instr, earlier);
  if (instr.is(Trait.Commutes) && !areSameExpression(instr, earlier)) count(Counter.Commuted);
  count(Counter.Removed);
  remark(Remark.Merged, instr, earlier);
  merge(instr, earlier);
}
