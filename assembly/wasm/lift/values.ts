// What the lifter's second walk stands on: the block and the tape at hand, and the registers of the tape's values.
import { OperandKind } from "../../abi/ir";
import { External, SymbolOperand, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { addDef, addOperand, addReg, addUse, beginInstr, endInstr } from "../../ir/build";
import { insertBefore } from "../../ir/layout";
import { Block, blocks, fn, Instr, NO_INSTR, Reg, regs } from "../../ir/tables";
import { id, indexOf } from "../../store/column";
import { Opcode, RegClass } from "../../target/target";
import { constantReg, settle } from "../../transform/construct";
import { Words } from "../module/entities";
import { bitsOfConstant } from "../module/request";
import { heapOf, isNonNull, withoutNull } from "../module/types";
import { after, Code, firstInputOf, opAt } from "../tape";
import { Activation } from "./activation";

@unmanaged
class Lifter {
  activation: Activation;
  code: Code;
  entities: Words;
  block: Block;
  /** Without it, the code stays as it was written. */
  folds: bool;
}

export const lifter = changetype<Lifter>(memory.data(offsetof<Lifter>()));

export function standAt(activation: Activation): void {
  lifter.activation = activation;
  lifter.code = activation.code;
  lifter.entities = activation.entities;
}

export function define(position: u32, reg: Reg): void {
  lifter.entities[position] = indexOf(reg);
}

/** A constant is made when it is first used, so this must not be called while an instruction is being put together. */
export function valueAt(position: u32): Reg {
  const known = lifter.entities[position];
  return known ? id<Reg>(known) : liftConstant(position);
}

function liftConstant(position: u32): Reg {
  const op = opAt(lifter.code, position);
  const words = lifter.code.from(position + 1);
  const reg = op == Op.V128Const ? vectorOf(words) : constantReg(op, bitsOfConstant(op, words));
  define(position, reg);
  return reg;
}

function vectorOf(words: Words): Reg {
  begin(ValueClass.V128);
  for (let at: u32 = 0; at < 4; at++) addImmediate(words[at]);
  const instr = endInstr(id<Opcode>(Op.V128Const), id<Opcode>(Op.V128Const).traits, 0);
  insertBefore(instr, fn.entry, blocks.first[fn.entry]);
  return lifter.folds ? settle(instr) : instr.result;
}

const ZEROS = changetype<Words>(memory.data(16));

export function zeroOf(valueClass: ValueClass): Reg {
  if (valueClass < ValueClass.V128) return constantReg(valueClass, 0);
  if (valueClass == ValueClass.V128) return vectorOf(ZEROS);
  begin(valueClass);
  addImmediate(heapOf(valueClass));
  return endValue(Op.RefNull);
}

/** Makes sure that the record's inputs have registers, for `addInputs`. */
export function prepareInputs(record: u32): void {
  const code = lifter.code;
  for (let at = firstInputOf(code, record), end = after(code, record); at < end; at++) inline.always(valueAt(code[at]));
}

/** Adds the values that the words from `first` to the end of the record name. */
export function addInputs(record: u32, first: u32): void {
  const code = lifter.code;
  for (let at = first, end = after(code, record); at < end; at++) addUse(id<Reg>(lifter.entities[code[at]]));
}

/** Starts an instruction, with a result unless the class is none. */
export function begin(result: ValueClass): void {
  beginInstr();
  if (result) inline.always(addResult(result));
}

export function addResult(valueClass: ValueClass): Reg {
  const reg = inline.always(addReg(id<RegClass>(valueClass)));
  addDef(reg);
  return reg;
}

export function addImmediate(word: u32): void {
  addOperand(OperandKind.Immediate, word);
}

export function addSymbol(external: External, index: u32): void {
  addOperand(OperandKind.Symbol, (index << SymbolOperand.IndexShift) | external);
}

/** `traits` are added to those of the opcode. */
export function end(op: Op, traits: u32): Instr {
  const instr = endInstr(id<Opcode>(op), id<Opcode>(op).traits | traits, 0);
  insertBefore(instr, lifter.block, NO_INSTR);
  return instr;
}

/** Returns the register that stands for the result, if there is one. */
export function endValue(op: Op): Reg {
  const instr = inline.always(end(op, 0));
  return lifter.folds ? settle(instr) : instr.result;
}

export function classOf(reg: Reg): ValueClass {
  return indexOf(regs.regClass[reg]);
}

/** The value as one of a class that is the same as its own, or above it. */
export function asClass(reg: Reg, valueClass: ValueClass): Reg {
  if (classOf(reg) == valueClass) return reg;
  reg = precise(reg);
  if (classOf(reg) == valueClass) return reg;
  begin(valueClass);
  addUse(reg);
  addImmediate(valueClass);
  return endValue(Op.RefUpcast);
}

/** The same reference, with the lowest class that it is known to have. */
export function precise(reg: Reg): Reg {
  const def = regs.def[reg];
  return indexOf(def.opcode) == Op.RefUpcast ? def.start.next.reg : reg;
}

/** Traps if the reference is null. */
export function checkedForNull(reference: Reg): Reg {
  reference = precise(reference);
  if (isNonNull(classOf(reference))) return reference;
  begin(withoutNull(classOf(reference)));
  addUse(reference);
  return endValue(Op.RefAsNonNull);
}
