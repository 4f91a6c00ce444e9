// Simplifying one instruction: to a constant, to one of its inputs, or to one step where it was the second of two.
// Floating-point operations are only evaluated, since few identities survive -0 and NaN.
import { Computes, NumberType } from "../../abi/computes";
import { Mark, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { constantOf } from "../../analysis/constants";
import { IMMOVABLE } from "../../analysis/cost";
import { Counter } from "../../generated/passes";
import { addCopyOf, addDef, addInteger, addReg, beginInstr } from "../../ir/build";
import { canStandFor, clearKills, emit, removeFor, replaceOperands, replaceReg } from "../../ir/edit";
import { fn, Instr, instrs, Operand, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { cell, Opcode } from "../../target/target";
import { isWidened } from "../../transform/forward";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { bitsKeptBy, fitsIn, isWholeValue, valueOf } from "./bits";
import { evaluate, evaluated, givesTruth, isDivision, isFloat } from "./evaluate";

export const OPAQUE: u32 = IMMOVABLE | Trait.Loads | Trait.Physical | Trait.Convergent;

export function simplify(instr: Instr, operation: Computes): void {
  const a = instr.start.next;
  if (!instr.result || instr.start.detail || a == instr.end || a.has(OperandBit.Def)) return;
  if (fn.traits & Trait.Widens && isWidened(instr.result)) return;
  if (operation == Computes.Select) return simplifySelect(instr, a);
  const isBinary = operation >= Computes.Add;
  if (instr.operandCount != (isBinary ? 3 : 2)) return;
  const type = instr.opcode.numberType;
  const first = constantOf(
    a,
    operation == Computes.WidenSigned || operation == Computes.WidenUnsigned ? NumberType.I32 : type,
  );
  const second = isBinary ? inline.always(constantOf(a.next, type)) : first;
  if (first && second) {
    if (evaluate(operation, type, valueOf(first, type), valueOf(second, type))) becomeConstant(instr, evaluated);
  } else if (isFloat(type)) {
    return;
  } else if (second) {
    simplifyWithConstant(instr, a, a.next, valueOf(second, type));
  } else if (first) {
    if (isAssociative(operation)) simplifyWithConstant(instr, a.next, a, valueOf(first, type));
  } else if (!isBinary) {
    if (bitsKeptBy(operation) && fitsIn(a, type, bitsKeptBy(operation))) becomeInput(instr, a);
  } else if (readSame(a, a.next)) {
    if (operation == Computes.And || operation == Computes.Or) becomeInput(instr, a);
    else if (operation == Computes.Subtract || operation == Computes.Xor) becomeConstant(instr, 0);
    else if (givesTruth(operation)) becomeConstant(instr, i64(operation < Computes.NotEqual));
  }
}

function simplifySelect(instr: Instr, a: Operand): void {
  if (instr.operandCount != 4) return;
  const condition = constantOf(a.plus(2), NumberType.I32);
  if (condition) becomeInput(instr, i32(condition.integer) ? a : a.next);
  else if (readSame(a, a.next)) becomeInput(instr, a);
}

function simplifyWithConstant(instr: Instr, x: Operand, holder: Operand, constant: i64): void {
  const operation = instr.opcode.computes;
  const type = instr.opcode.numberType;
  if (isDivision(operation)) {
    if (constant && (constant != -1 || operation != Computes.DivideSigned)) instrs.traits[instr] &= ~Trait.MayTrap;
    if (constant != 1) return;
    if (operation <= Computes.DivideUnsigned) becomeInput(instr, x);
    else becomeConstant(instr, 0);
  } else if (isNeutral(operation, type, x, constant)) {
    becomeInput(instr, x);
  } else if (
    constant ? constant == -1 && operation == Computes.Or : operation == Computes.And || operation == Computes.Multiply
  ) {
    becomeConstant(instr, constant);
  } else if (isAssociative(operation) && holder.readsVirtual) {
    // An immediate is left alone, since the combined one might not fit its opcode.
    combineConstants(instr, x, holder, constant);
  }
}

function isNeutral(operation: Computes, type: NumberType, x: Operand, constant: i64): bool {
  if (operation == Computes.Multiply) return constant == 1;
  if (operation == Computes.And) return fitsIn(x, type, constant);
  if (operation < Computes.ShiftLeft) return constant == 0;
  return operation <= Computes.RotateRight && !(constant & (type == NumberType.I32 ? 31 : 63));
}

/** They all commute too. */
function isAssociative(operation: Computes): bool {
  return operation == Computes.Add || (operation >= Computes.Multiply && operation <= Computes.Xor);
}

/** `(y + 4) + 8` becomes `y + 12`, where nothing else needs `y + 4`. */
function combineConstants(instr: Instr, x: Operand, holder: Operand, constant: i64): void {
  if (!isWholeValue(x) || regs.useCount[x.reg] != 1) return;
  const inner = regs.def[x.reg];
  if (inner.opcode != instr.opcode || inner.is(OPAQUE) || inner.operandCount != 3) return;
  const type = instr.opcode.numberType;
  const y = inner.start.next;
  const earlier = constantOf(y.next, type);
  const opcode = constantOpcode(type);
  if (!earlier || !opcode || !isWholeValue(y) || !canStandFor(y.reg, x.reg)) return;
  evaluate(instr.opcode.computes, type, valueOf(earlier, type), constant);
  beginInstr();
  addDef(addReg(regs.regClass[holder.reg]));
  addInteger(0, evaluated);
  redirectUse(holder, emit(opcode, instr, instr.block, instr).result);
  clearKills(y.reg);
  redirectUse(x, y.reg);
  instrs.marks[instr] &= ~Mark.Promises;
  count(Counter.Identities);
  remark(Remark.Folded, instr);
}

function readSame(a: Operand, b: Operand): bool {
  return isWholeValue(a) && isWholeValue(b) && a.reg == b.reg;
}

function constantOpcode(type: NumberType): Opcode {
  const opcode = cell<u32, Opcode>(Field.ConstantOpcode, type);
  return opcode || type != NumberType.I32 ? opcode : cell<u32, Opcode>(Field.ConstantOpcode, NumberType.I64);
}

function becomeConstant(instr: Instr, value: i64): void {
  const opcode = constantOpcode(givesTruth(instr.opcode.computes) ? NumberType.I32 : instr.opcode.numberType);
  if (!opcode) return;
  beginInstr();
  addCopyOf(instr.start);
  addInteger(0, value);
  instrs.opcode[instr] = opcode;
  instrs.traits[instr] = opcode.traits;
  instrs.marks[instr] &= ~Mark.Promises;
  replaceOperands(instr);
  count(Counter.Constants);
  remark(Remark.Folded, instr);
}

export function becomeInput(instr: Instr, input: Operand): void {
  if (!isWholeValue(input) || input.reg == instr.result || !canStandFor(input.reg, instr.result)) return;
  const survivor = regs.def[input.reg];
  replaceReg(instr.result, input.reg);
  removeFor(instr, survivor);
  count(Counter.Identities);
  remark(Remark.Folded, instr, survivor);
}
