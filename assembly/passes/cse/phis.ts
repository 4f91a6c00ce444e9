// Phis that are not needed: one whose inputs are all the same value, and one that repeats another of its block.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { areSameOperand } from "../../analysis/expression";
import { Counter } from "../../generated/passes";
import { canStandFor, removeFor, replaceReg } from "../../ir/edit";
import { Instr, Operand, Reg, regs } from "../../ir/tables";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/** Lets `same`, which always has the phi's value, stand for it, if their classes allow. */
export function removePhi(phi: Instr, same: Reg): void {
  const survivor = regs.def[same];
  // A result of a terminator exists only on the edges that leave it.
  if (survivor.is(Trait.Terminator) || !canStandFor(same, phi.result)) return;
  replaceReg(phi.result, same);
  remark(Remark.Merged, phi, survivor);
  removeFor(phi, survivor);
  count(Counter.Phis);
}

export function areTwinPhis(a: Instr, b: Instr): bool {
  if (!b.is(Trait.Phi) || a.block != b.block || a.operandCount != b.operandCount) return false;
  for (let x = a.start.next, y = b.start.next; x != a.end; x = x.next, y = y.next) {
    if (!areSameOperand(x, y) && !(keeps(a, x) && keeps(b, y))) return false;
  }
  return true;
}

function keeps(phi: Instr, input: Operand): bool {
  return input.readsVirtual && !input.detail && input.reg == phi.result;
}
