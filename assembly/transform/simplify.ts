// Simplifying one instruction: to a constant, to one of its inputs, or to one step where it was the second of two.
// Floating-point operations are only evaluated, since few identities survive -0 and NaN.
import { Computes, NumberType } from "../abi/computes";
import { Mark, OperandBit, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { constantOf } from "../analysis/constants";
import { IMMOVABLE } from "../analysis/cost";
import { Counter } from "../generated/passes";
import { addCopyOf, addDef, addInteger, addReg, beginInstr } from "../ir/build";
import { canStandFor, clearKills, emit, removeFor, replaceOperands, replaceReg } from "../ir/edit";
import { fn, Instr, instrs, NO_REG, Operand, Reg, regs } from "../ir/tables";
import { redirectUse } from "../ir/uses";
import { constantOpcode, constantReg, isWasm } from "./operations";
import { isWidened } from "./forward";
import { remark } from "./remarks";
import { count } from "./settings";
import { bitsKeptBy, fitsIn, isWholeValue, valueOf } from "../analysis/bits";
import {
  evaluate,
  evaluated,
  givesTruth,
  inputTypeOf,
  isConversion,
  isDivision,
  isFloat,
  resultTypeOf,
} from "../analysis/evaluate";

export const OPAQUE: u32 = IMMOVABLE | Trait.Loads | Trait.Physical | Trait.Convergent;

let isComplete = false;
let result: Reg = NO_REG;

export function setComplete(complete: bool): void {
  isComplete = complete;
}

/** Returns the register that stands for the instruction's result. */
export function simplify(instr: Instr): Reg {
  const operation = instr.opcode.computes;
  result = instr.result;
  if (operation < Computes.Select || instr.is(OPAQUE)) return result;
  if (operation != Computes.Constant) simplifyOperation(instr, operation);
  else if (isWasm()) becomeReg(instr, constantReg(instr.opcode.numberType, instr.start.next.integer));
  return result;
}

function simplifyOperation(instr: Instr, operation: Computes): void {
  const a = instr.start.next;
  if (!instr.result || instr.start.detail || a == instr.end || a.has(OperandBit.Def)) return;
  if (fn.traits & Trait.Widens && isWidened(instr.result)) return;
  if (operation == Computes.Select) return simplifySelect(instr, a);
  const isBinary = operation >= Computes.Add;
  if (instr.operandCount != (isBinary ? 3 : 2)) return;
  const type = instr.opcode.numberType;
  const from = inputTypeOf(operation, type);
  const first = constantOf(a, from);
  const second = isBinary ? inline.always(constantOf(a.next, type)) : first;
  if (first && second) {
    if (evaluate(operation, type, valueOf(first, from), valueOf(second, from))) becomeConstant(instr, evaluated);
  } else if (isFloat(type) || isConversion(operation)) {
    return;
  } else if (second) {
    simplifyWithConstant(instr, a, a.next, valueOf(second, type));
  } else if (first) {
    if (isAssociative(operation)) simplifyWithConstant(instr, a.next, a, valueOf(first, type));
  } else if (!isBinary) {
    if (bitsKeptBy(operation) && fitsIn(a, type, bitsKeptBy(operation), isComplete)) becomeInput(instr, a);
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
  if (operation == Computes.And) return fitsIn(x, type, constant, isComplete);
  if (operation < Computes.ShiftLeft) return constant == 0;
  return operation <= Computes.RotateRight && !(constant & (type == NumberType.I32 ? 31 : 63));
}

/** They all commute too. */
function isAssociative(operation: Computes): bool {
  return operation == Computes.Add || (operation >= Computes.Multiply && operation <= Computes.Xor);
}

/** `(y + 4) + 8` becomes `y + 12`, where nothing else needs `y + 4`. */
function combineConstants(instr: Instr, x: Operand, holder: Operand, constant: i64): void {
  if (!isComplete || !isWholeValue(x) || regs.useCount[x.reg] != 1) return;
  const inner = regs.def[x.reg];
  if (inner.opcode != instr.opcode || inner.is(OPAQUE) || inner.operandCount != 3) return;
  const type = instr.opcode.numberType;
  const y = inner.start.next;
  const earlier = constantOf(y.next, type);
  const opcode = constantOpcode(type);
  if (!earlier || !opcode || !isWholeValue(y) || !canStandFor(y.reg, x.reg)) return;
  evaluate(instr.opcode.computes, type, valueOf(earlier, type), constant);
  if (isWasm()) {
    redirectUse(holder, constantReg(type, evaluated));
  } else {
    beginInstr();
    addDef(addReg(regs.regClass[holder.reg]));
    addInteger(0, evaluated);
    redirectUse(holder, emit(opcode, instr, instr.block, instr).result);
  }
  clearKills(y.reg);
  redirectUse(x, y.reg);
  instrs.marks[instr] &= ~Mark.Promises;
  count(Counter.Identities);
  remark(Remark.Folded, instr);
}

function readSame(a: Operand, b: Operand): bool {
  return isWholeValue(a) && isWholeValue(b) && a.reg == b.reg;
}

function becomeConstant(instr: Instr, value: i64): void {
  const type = resultTypeOf(instr.opcode.computes, instr.opcode.numberType);
  const opcode = constantOpcode(type);
  if (!opcode) return;
  count(Counter.Constants);
  remark(Remark.Folded, instr);
  if (isWasm()) return becomeReg(instr, constantReg(type, value));
  beginInstr();
  addCopyOf(instr.start);
  addInteger(0, value);
  instrs.opcode[instr] = opcode;
  instrs.traits[instr] = opcode.traits;
  instrs.marks[instr] &= ~Mark.Promises;
  replaceOperands(instr);
}

function becomeReg(instr: Instr, reg: Reg): void {
  if (reg == instr.result) return;
  replaceReg(instr.result, (result = reg));
  removeFor(instr, regs.def[reg]);
}

export function becomeInput(instr: Instr, input: Operand): void {
  if (!isWholeValue(input) || input.reg == instr.result || !canStandFor(input.reg, instr.result)) return;
  const survivor = regs.def[input.reg];
  becomeReg(instr, input.reg);
  count(Counter.Identities);
  remark(Remark.Folded, instr, survivor);
}
