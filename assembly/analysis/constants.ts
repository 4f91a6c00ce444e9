// Which operands hold a number that is known, by what the target says its opcodes compute.
import { Computes, NumberType } from "../abi/computes";
import { OperandBit } from "../abi/ir";
import { NO_OPERAND, Operand, regs } from "../ir/tables";

/** The immediate that gives the operand its value when it is read as `type`, or none. */
export function constantOf(op: Operand, type: NumberType): Operand {
  if (!op.readsVirtual) return op.isInteger ? op : NO_OPERAND;
  const def = regs.def[op.reg];
  if (def.opcode.computes != Computes.Constant || op.detail || op.has(OperandBit.Undef)) return NO_OPERAND;
  const made = def.opcode.numberType;
  // An i32 says nothing about the upper half of its register.
  const fits = made == type || (made == NumberType.I64 && type == NumberType.I32);
  return fits && def.operandCount > 1 && def.start.next.isInteger ? def.start.next : NO_OPERAND;
}
