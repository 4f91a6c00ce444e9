// One step of simplifying an instruction: evaluating it, or applying a rule of simplify.rules.
//
// On a machine a rule applies only if it makes no more than one instruction and its constants, in a form that the
// function already has, and if it frees what it looks through: no rule may then cost a register.
import { Computes, NumberType } from "../abi/computes";
import { Mark, Trait } from "../abi/ir";
import { Term } from "../abi/rules";
import { constantOf, operationOf } from "../analysis/constants";
import {
  evaluate,
  evaluated,
  inputCountOf,
  inputTypeOf,
  isDivision,
  normalized,
  resultTypeOf,
} from "../analysis/evaluate";
import { addCopyOf, addInteger, beginInstr } from "../ir/build";
import { canStandFor, extendFor, noteEdit, replaceOperands } from "../ir/edit";
import { fn, Instr, instrs, NO_OPERAND, NO_REG, Operand, operands, Reg, regs } from "../ir/tables";
import { redirectUse } from "../ir/uses";
import { Column } from "../store/column";
import { isWasm, Opcode, wasmTypeOf } from "../target/target";
import { isWidened } from "./forward";
import { boundTo, calculate, findRule, firstRule, isOnce, readByte, readType } from "./match";
import {
  accepts,
  addInputs,
  constantOpcode,
  constantReg,
  emitConstant,
  formOf,
  learnForm,
  makeOperation,
  opcodeOf,
} from "./operations";

/**
 * Returns none if nothing fits. Otherwise it returns the register that has the instruction's value now, which is its
 * own result if it has been changed in place. New instructions go just ahead of it, and are not simplified.
 */
export function simplifyOnce(instr: Instr): Reg {
  const operation = operationOf(instr);
  if (!operation || operation == Computes.Constant) return NO_REG;
  if (MACHINE && fn.traits & Trait.Widens && isWidened(instr.result)) return NO_REG;
  if (!isWasm()) learnForm(instr);
  const input = instr.start.next;
  let type = instr.opcode.numberType;
  if (operation == Computes.Select) {
    type = wasmTypeOf(regs.regClass[instr.result]);
    simplifyCondition(input.plus(2));
  } else {
    const from = inputTypeOf(operation, type);
    const a = constantOf(input, from);
    const b = operation < Computes.Add ? a : constantOf(input.next, from);
    const value = b ? normalized(b.integer, from) : 0;
    if (a && b) {
      if (!evaluate(operation, type, normalized(a.integer, from), value)) return NO_REG;
      return becomeConstant(instr, resultTypeOf(operation, type), evaluated);
    }
    // This holds wherever the instruction is moved to, which a fact about a variable divisor need not.
    if (isDivision(operation) && value && (value != -1 || operation != Computes.DivideSigned)) {
      instrs.traits[instr] &= ~Trait.MayTrap;
    }
  }
  for (let rule = firstRule(operation); (rule = findRule(rule, operation, type, instr, input));) {
    const reg = replace(instr, resultTypeOf(operation, type));
    if (reg) return reg;
  }
  return NO_REG;
}

/** For an input of which only the truth matters. */
export function simplifyCondition(op: Operand): void {
  while (
    op.readsVirtual &&
    findRule(firstRule(Computes.BranchIf), Computes.BranchIf, NumberType.I32, operands.user[op], op)
  ) {
    const reg = boundTo(readByte()).reg;
    if (!canStandFor(reg, op.reg) || !(isWasm() || isOnce)) return;
    extendFor(reg, op.reg);
    redirectUse(op, reg);
    noteEdit();
  }
}

/** Returns the register of the constant, or none if the target cannot make one. */
export function becomeConstant(instr: Instr, type: NumberType, bits: i64): Reg {
  if (isWasm()) return constantReg(type, bits);
  if (!constantOpcode(type) || isWidened(instr.result)) return NO_REG;
  beginInstr();
  addCopyOf(instr.start);
  addInteger(0, normalized(bits, type));
  return become(instr, constantOpcode(type));
}

function become(instr: Instr, opcode: Opcode): Reg {
  instrs.opcode[instr] = opcode;
  instrs.traits[instr] = opcode.traits;
  instrs.marks[instr] &= ~Mark.Promises;
  replaceOperands(instr);
  return instr.result;
}

function replace(instr: Instr, type: NumberType): Reg {
  const term = i32(readByte());
  if (term == Term.Calculated) return becomeConstant(instr, type, calculate(type));
  if (term >= Term.Value) return canStandFor(boundTo(term).reg, instr.result) ? boundTo(term).reg : NO_REG;
  return isWasm() ? buildOperation(term, instr, true) : replaceOnMachine(term, instr);
}

function build(type: NumberType, root: Instr): Reg {
  const term = i32(readByte());
  if (term == Term.Calculated) return constantReg(type, calculate(type));
  return term >= Term.Value ? boundTo(term).reg : buildOperation(term, root, false);
}

function buildOperation(operation: Computes, root: Instr, isRoot: bool): Reg {
  const type = readType();
  const from = inputTypeOf(operation, type);
  const a = build(from, root);
  const b = inputCountOf(operation) > 1 ? build(from, root) : NO_REG;
  if (!isRoot) return makeOperation(operation, type, a, b, root.block, root, root).result;
  const c = operation == Computes.Select ? build(NumberType.I32, root) : NO_REG;
  beginInstr();
  addCopyOf(root.start);
  addInputs(a, b, c);
  return become(root, opcodeOf(operation, type));
}

const inputs = changetype<Column<u32, Reg>>(memory.data(2 * sizeof<u32>()));
const constants = changetype<Column<u32, i64>>(memory.data(2 * sizeof<i64>()));

function replaceOnMachine(operation: Computes, root: Instr): Reg {
  const type = readType();
  const from = inputTypeOf(operation, type);
  const form = formOf(operation, type);
  const count = inputCountOf(operation);
  if (!form || !isOnce || !accepts(form, 0, root.result)) return NO_REG;
  // An immediate costs nothing, and the constant in its place would.
  for (let op = root.start.next; op != root.end; op = op.next) if (op.isInteger) return NO_REG;
  for (let at: u32 = 0; at < count; at++) {
    const term = i32(readByte());
    const op = term >= Term.Value ? boundTo(term) : NO_OPERAND;
    if (term == Term.Calculated) constants[at] = calculate(from);
    if (op ? !accepts(form, at + 1, op.reg) : term != Term.Calculated || !constantOpcode(from)) return NO_REG;
    inputs[at] = op ? op.reg : NO_REG;
  }
  for (let at: u32 = 0; at < count; at++) {
    if (!inputs[at]) inputs[at] = emitConstant(from, constants[at], form.classes[at + 1], root.block, root, root);
    form.constrain(at + 1, inputs[at]);
  }
  form.constrain(0, root.result);
  beginInstr();
  addCopyOf(root.start);
  addInputs(inputs[0], count > 1 ? inputs[1] : NO_REG, NO_REG);
  return become(root, form.opcode);
}
