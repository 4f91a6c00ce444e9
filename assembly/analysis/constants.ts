// Which operands hold a number that is known, and which operations give the others, by what
// the target says its opcodes compute.
import { Computes, NumberType } from "../abi/computes";
import { OperandBit, Trait } from "../abi/ir";
import { Instr, NO_INSTR, NO_OPERAND, Operand, regs } from "../ir/tables";
import { isWasm } from "../target/target";
import { IMMOVABLE } from "./cost";
import { inputCountOf, resultTypeOf } from "./evaluate";

const OPAQUE: u32 = IMMOVABLE | Trait.Loads | Trait.Physical | Trait.Convergent;

export function isWholeValue(op: Operand): bool {
  return !MACHINE || (op.readsVirtual && !op.detail && !op.has(OperandBit.Undef));
}

/** What an instruction computes, if it does nothing else and has just a result and its inputs. Otherwise `Unknown`. */
export function operationOf(instr: Instr): Computes {
  const operation = instr.opcode.computes;
  if (!MACHINE)
    return operation == Computes.BranchIf || operation == Computes.BranchTable ? Computes.Unknown : operation;
  if (operation < Computes.Select || instr.is(OPAQUE)) return Computes.Unknown;
  if (isWasm()) return operation;
  if (!instr.result || instr.start.detail || instr.operandCount != 1 + inputCountOf(operation)) return Computes.Unknown;
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (!op.isInteger && (operation == Computes.Constant || !op.readsVirtual)) return Computes.Unknown;
  }
  return operation;
}

/** The definition of an operand, unless that gives another type than the one that it is read as. Otherwise none. */
export function definitionOf(op: Operand, type: NumberType): Instr {
  if (!isWholeValue(op)) return NO_INSTR;
  const def = regs.def[op.reg];
  return isWasm() || resultTypeOf(def.opcode.computes, def.opcode.numberType) == type ? def : NO_INSTR;
}

/** The immediate that gives the operand its value when it is read as `type`, or none. */
export function constantOf(op: Operand, type: NumberType): Operand {
  if (!op.readsVirtual) return op.isInteger ? op : NO_OPERAND;
  const def = regs.def[op.reg];
  if (def.opcode.computes != Computes.Constant || !isWholeValue(op)) return NO_OPERAND;
  const made = def.opcode.numberType;
  if (!MACHINE) return made == type ? def.start.next : NO_OPERAND;
  // An i32 says nothing about the upper half of its register.
  const fits = made == type || (made == NumberType.I64 && type == NumberType.I32);
  return fits && def.operandCount > 1 && def.start.next.isInteger ? def.start.next : NO_OPERAND;
}
