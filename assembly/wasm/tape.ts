// The tape that is being written, by the decoder or by lowering. abi/tape.ts has its records.
import { Trait } from "../abi/ir";
import { Header, Likelihood } from "../abi/tape";
import { ValueClass } from "../abi/wasm";
import { Op } from "../generated/opcodes";
import { Column, id } from "../store/column";
import { LARGE_TABLE, Table } from "../store/table";
import { Opcode } from "../target/target";
import { wordsBeforeInputs } from "./operations";

export type Code = Column<u32, u32>;

/** The word of a `Variable` record after its class: what it holds as its function starts. */
export const enum Initial {
  Nothing,
  Zero,
  /** Plus the parameter's index. */
  Parameter,
}

export const LABEL_WORDS: u32 = 2;
export const VARIABLE_WORDS: u32 = 3;
const CATCH_WORDS: u32 = 4;

@unmanaged
class Tape extends Table<u32> {
  code: Code;
  /** For the position of a record: the offset of the bytes that it comes from. */
  origin: Column<u32, u32>;
}

export const tape = changetype<Tape>(memory.data(offsetof<Tape>()));

let origin: u32 = 0;

export function clearTape(): void {
  if (tape.capacity > LARGE_TABLE) tape.free();
  tape.reset(offsetof<Tape>());
  origin = 0;
}

export function setOrigin(offset: u32): void {
  origin = offset;
}

export function opAt(code: Code, position: u32): Op {
  return code[position] & Header.Kind;
}

/** The position of the next record. */
export function after(code: Code, position: u32): u32 {
  return position + (code[position] >> Header.LengthShift);
}

/** The words from here to the record's end are values or variables that it uses. */
export function firstInputOf(code: Code, position: u32): u32 {
  const op = opAt(code, position);
  if (op == Op.BrTable) return after(code, position) - 1;
  return op >= Op.Label && op != Op.Get && op != Op.Set ? after(code, position) : position + 1 + wordsBeforeInputs(op);
}

export function firstResultOf(code: Code, call: u32): u32 {
  const next = after(code, call);
  return opAt(code, next) == Op.Catch || opAt(code, next) == Op.Catching ? next + CATCH_WORDS : next;
}

export function isTerminator(op: Op): bool {
  return (id<Opcode>(op).traits & Trait.Terminator) != 0;
}

export function isConstantOp(op: Op): bool {
  return op <= Op.V128Const;
}

export function headerOf(op: Op, length: u32): u32 {
  return op | (length << Header.LengthShift);
}

/** Adds a record whose other words hold anything, and returns its position. This moves `tape.code`. */
export function addRecord(op: Op, length: u32): u32 {
  const position = tape.count;
  while (position + length > tape.capacity) tape.grow();
  tape.count = position + length;
  tape.code[position] = headerOf(op, length);
  tape.origin[position] = origin;
  return position;
}

export function addUnary(op: Op, word: u32): u32 {
  const position = addRecord(op, 2);
  tape.code[position + 1] = word;
  return position;
}

export function addBinary(op: Op, first: u32, second: u32): u32 {
  const position = addRecord(op, 3);
  tape.code[position + 1] = first;
  tape.code[position + 2] = second;
  return position;
}

/** Appends a word to the last record, which is at `position`. */
export function extend(position: u32, word: u32): void {
  const at = tape.add();
  tape.code[at] = word;
  tape.code[position] += 1 << Header.LengthShift;
}

export function addLabel(): u32 {
  return addUnary(Op.Label, 0);
}

/** What is written next is the label's code. */
export function beginLabel(label: u32): void {
  tape.code[label + 1] = tape.count;
}

export function addVariable(valueClass: ValueClass, initial: Initial): u32 {
  return addBinary(Op.Variable, valueClass, initial);
}

export function addBranch(condition: u32, then: u32, otherwise: u32, likelihood: Likelihood): u32 {
  const position = addBinary(Op.BrIf, then, otherwise);
  extend(position, likelihood);
  extend(position, condition);
  return position;
}
