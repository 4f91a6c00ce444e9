// Writes one operation whose inputs are ready. The rest of the emitter knows of operations and types only through here.
import { OperandKind, Trait } from "../../abi/ir";
import { Encoding, ValueClass, WasmOp } from "../../abi/wasm";
import { accesses, Instr, instrs, Operand, operands, Reg, regs } from "../../ir/tables";
import { Column, indexOf } from "../../store/column";
import { writeByte, writeBytes, writeSigned, writeUnsigned } from "../output";
import { writeGet } from "./access";
import { Code } from "./code";

const PAGE_BITS = 16;

@unmanaged
class Tables {
  encodings: Column<u32, u32>;
  /** By symbol: its index in the module. */
  indices: Column<u32, u32>;
}

const tables = changetype<Tables>(memory.data(offsetof<Tables>()));

export function prepareOperations(encodings: Column<u32, u32>, indices: Column<u32, u32>): void {
  tables.encodings = encodings;
  tables.indices = indices;
}

export function isConstant(instr: Instr): bool {
  return indexOf(instr.opcode) <= u32(WasmOp.V128Const);
}

/** Whether the instruction is written by `writeSequence`, which fetches each input from a local or as a constant. */
export function isSequence(instr: Instr): bool {
  return instr.opcode.isSpeculated;
}

/** Whether the instruction is a sequence that stores its results with `writeSet`, and leaves none on the stack. */
export function setsItsResults(instr: Instr): bool {
  return instr.is(Trait.Call) && isSequence(instr);
}

/** Writes the type of a local or of a block's result. */
export function writeType(type: u32): void {
  writeByte(type <= u32(ValueClass.V128) ? 0x80 - type : 0x70 + ValueClass.FuncRef - type);
}

/** Called just before the `if` or `br_if` of a branch is written. If `isInverted`, that tests the opposite condition. */
export function noteBranch(_branch: Instr, _isInverted: bool): void {}

function writeInput(reg: Reg): void {
  if (isConstant(regs.def[reg])) writeOperation(regs.def[reg]);
  else writeGet(reg);
}

function writeOpcode(opcode: u32): void {
  const encoding = tables.encodings[opcode];
  writeBytes(encoding, encoding >> Encoding.LengthShift);
}

/** Writes an instruction whose inputs are on the stack. It leaves its results there. */
export function writeOperation(instr: Instr): void {
  const opcode = indexOf(instr.opcode);
  if (opcode - WasmOp.I32Extend8U <= u32(WasmOp.I64Extend32U - WasmOp.I32Extend8U)) writeMask(opcode);
  writeOpcode(opcode);
  if (isConstant(instr)) return writeConstant(opcode, instr.start.next);
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.kind == OperandKind.Symbol) writeUnsigned(tables.indices[operands.value[op]]);
    else if (op.isInteger) writeUnsigned(u32(op.integer));
  }
}

function writeMask(opcode: u32): void {
  const isWide = opcode >= u32(WasmOp.I64Extend8U);
  const bits = 8 << (opcode - (isWide ? WasmOp.I64Extend8U : WasmOp.I32Extend8U));
  writeByte(isWide ? Code.I64Const : Code.I32Const);
  writeSigned((i64(1) << bits) - 1);
}

function writeConstant(opcode: u32, op: Operand): void {
  const bits = op.integer;
  if (opcode == WasmOp.I32Const) return writeSigned(i32(bits));
  if (opcode == WasmOp.I64Const) return writeSigned(bits);
  writeBytes(u32(bits), 4);
  if (opcode == WasmOp.F64Const) writeBytes(u32(bits >> 32), 4);
  if (opcode == WasmOp.V128Const) for (let at: u32 = 1; at < 4; at++) writeBytes(u32(op.plus(at).integer), 4);
}

/** A speculated load, which gives 0 out of bounds. */
export function writeSequence(instr: Instr): void {
  const base = instr.input(0);
  writeInput(base.reg);
  writeBytes(Code.I64ExtendU | (Code.I64Const << 8), 2);
  writeSigned(i64(u32(base.next.integer)) + accesses.size[instrs.access[instr]]);
  writeBytes(Code.I64Add | (Code.MemorySize << 8) | (Code.I64ExtendU << 24), 4);
  writeBytes(Code.I64Const | (PAGE_BITS << 8) | (Code.I64Shl << 16) | (Code.I64LeU << 24), 4);
  const type = indexOf(regs.regClass[instr.result]);
  writeByte(Code.If);
  writeType(type);
  writeInput(base.reg);
  writeOperation(instr);
  writeByte(Code.Else);
  writeOpcode(type);
  const size = type == ValueClass.V128 ? 16 : type == ValueClass.F64 ? 8 : type == ValueClass.F32 ? 4 : 1;
  for (let at = 0; at < size; at++) writeByte(0);
  writeByte(Code.End);
}
