import { OperandBit, Trait } from "../../abi/ir";
import { Counter, Policy } from "../../abi/passes";
import { canStandFor, extendFor, noteEdit, remove } from "../../ir/edit";
import { Instr, Operand, regs } from "../../ir/tables";
import { redirectAllUses, redirectUse } from "../../ir/uses";
import { count, policyIs } from "../settings";

const LONGEST_CHAIN = 4;

/** Makes an instruction read the sources of copies in place of their results, so that more expressions match. */
export function readThroughCopies(instr: Instr): void {
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (!op.readsVirtual) continue;
    for (let left = LONGEST_CHAIN; left && regs.def[op.reg].is(Trait.Copy) && readThrough(instr, op);) left--;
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
  count(Counter.CopiesDeleted);
  return true;
}
