// Phis that are not needed: one whose inputs are all the same value, and one that repeats another of its block.
import { OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { areSameOperand, wordOf } from "../../analysis/expression";
import { Counter } from "../../generated/passes";
import { canStandFor, removeFor, replaceReg } from "../../ir/edit";
import { Instr, NO_REG, Operand, Reg, regs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { mix } from "../../store/hash";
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

/** The one value, other than its own, that a phi can have. */
export function soleInput(phi: Instr): Reg {
  let sole = NO_REG;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (op.detail || op.has(OperandBit.Undef) || (sole && op.reg != sole && op.reg != phi.result)) return NO_REG;
    if (op.reg != phi.result) sole = op.reg;
  }
  return sole.block != phi.block ? sole : NO_REG;
}

export function hashOfPhi(phi: Instr): u32 {
  let hash = mix(0, indexOf(phi.block));
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) hash = mix(hash, op.reg == phi.result ? 0 : wordOf(op));
  return hash;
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
