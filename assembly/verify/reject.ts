import { Failure, OperandKind } from "../abi/ir";
import { FaultWord, Rule } from "../abi/verify";
import { Block, Instr, NO_INSTR, Operand, operands } from "../ir/tables";
import { Column, indexOf } from "../store/column";
import { fail } from "../store/fail";

const fault = changetype<Column<FaultWord, u32>>(memory.data(FaultWord.Count * sizeof<u32>()));

/** Tells the host that a rule is broken. Like the others here, it never returns. */
export function reject(rule: Rule, block: Block, instr: Instr, kind: OperandKind, subject: u32): void {
  fault[FaultWord.Rule] = rule;
  fault[FaultWord.Block] = indexOf(block);
  fault[FaultWord.Instr] = indexOf(instr);
  fault[FaultWord.SubjectKind] = kind;
  fault[FaultWord.Subject] = subject;
  fail(Failure.Malformed, changetype<u32>(fault));
}

export function rejectBlock(rule: Rule, block: Block): void {
  reject(rule, block, NO_INSTR, OperandKind.Block, indexOf(block));
}

export function rejectInstr(rule: Rule, instr: Instr): void {
  reject(rule, instr.block, instr, OperandKind.Block, indexOf(instr.block));
}

export function rejectOperand(rule: Rule, instr: Instr, op: Operand): void {
  reject(rule, instr.block, instr, op.kind, operands.value[op]);
}
