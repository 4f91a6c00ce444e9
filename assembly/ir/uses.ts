// Each virtual register's uses, as a doubly linked list through the operand pool.
import { Mark, OperandBit, OperandKind } from "../abi/ir";
import { indexOf } from "../store/column";
import { Digest, Instr, instrs, NO_OPERAND, Operand, operands, Reg, regs, UseHint } from "./tables";

export function linkUse(op: Operand, user: Instr): void {
  const reg = op.reg;
  const info = operands.info[op];
  const first = regs.firstUse[reg];
  operands.user[op] = user;
  operands.nextUse[op] = first;
  // The row of "none" takes the write that has no place, and gets its zero back.
  const previous = operands.previousUse;
  previous[first] = op;
  previous[op] = previous[NO_OPERAND] = NO_OPERAND;
  regs.firstUse[reg] = op;
  regs.useCount[reg] += u32(!(info & OperandBit.Debug));
  if (UseHint.Kill & UseHint.Phi) ERROR("the hints borrow their bits from two other words, and need one each");
  regs.hints[reg] |= (info & UseHint.Kill) | (instrs.traits[user] & UseHint.Phi);
}

export function unlinkUse(op: Operand): void {
  const reg = op.reg;
  const previous = operands.previousUse[op];
  const next = operands.nextUse[op];
  if (!op.has(OperandBit.Debug)) regs.useCount[reg] -= 1;
  if (previous) operands.nextUse[previous] = next;
  else regs.firstUse[reg] = next;
  if (next) operands.previousUse[next] = previous;
}

export function markChanged(instr: Instr): void {
  instrs.marks[instr] |= Mark.Changed;
}

export function clearBits(instr: Instr, op: Operand, bits: u32): void {
  if (!op.has(bits)) return;
  operands.info[op] &= ~bits;
  markChanged(instr);
}

export function setBits(instr: Instr, op: Operand, bits: u32): void {
  operands.info[op] |= bits;
  markChanged(instr);
}

/** Makes a use read another register. That register now lives longer, so its marks go. */
export function redirectUse(op: Operand, to: Reg): void {
  const user = operands.user[op];
  unlinkUse(op);
  operands.value[op] = indexOf(to);
  operands.info[op] &= ~OperandBit.Kill;
  linkUse(op, user);
  markChanged(user);
  instrs.digest[user] = Digest.Unknown;
}

export function redirectAllUses(from: Reg, to: Reg): void {
  while (regs.firstUse[from]) redirectUse(regs.firstUse[from], to);
}

/** Turns a use into "no register". For a debug use, that shows the variable as optimized out. */
export function undefineUse(op: Operand): void {
  unlinkUse(op);
  operands.info[op] = OperandKind.Physical;
  operands.value[op] = 0;
  markChanged(operands.user[op]);
}
