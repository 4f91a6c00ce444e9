import { OperandBit, Trait } from "../../abi/ir";
import { canStandFor, extendFor, noteEdit, remove } from "../../ir/edit";
import { Instr, Operand, operands, regs } from "../../ir/tables";
import { redirectAllUses, redirectUse } from "../../ir/uses";
import { count, policyIs } from "../../transform/settings";
import { copiesWhole, isOrdinaryLoad, isPureExpression } from "../../analysis/candidates";
import { Counter, Policy } from "../../generated/passes";

const LONGEST_CHAIN = 4;

/** Makes the expressions that use a copy read its source instead, so that more of them match. */
export function bypassCopy(copy: Instr): void {
  if (!copiesWhole(copy)) return;
  for (let use = regs.firstUse[copy.result], next = use; use && copy.block; use = next) {
    next = operands.nextUse[use];
    const user = operands.user[use];
    if (!isPureExpression(user) && !(policyIs(Policy.Weighed) && isOrdinaryLoad(user))) continue;
    for (let left = LONGEST_CHAIN; left && regs.def[use.reg].is(Trait.Copy) && readThrough(user, use);) left--;
  }
}

function readThrough(user: Instr, use: Operand): bool {
  const copied = use.reg;
  const copy = regs.def[copied];
  const source = copy.start.next;
  if (!source.readsVirtual || source.detail || source.has(OperandBit.Undef) || copy.start.detail) return false;
  if (policyIs(Policy.Classic) && (copy.block != user.block || regs.useCount[copied] != 1)) return false;
  if (copy.operandCount != 2 || !canStandFor(source.reg, copied)) return false;
  extendFor(source.reg, copied);
  redirectUse(use, source.reg);
  noteEdit();
  if (regs.useCount[copied]) return true;
  redirectAllUses(copied, source.reg);
  remove(copy);
  count(Counter.Copies);
  return true;
}
