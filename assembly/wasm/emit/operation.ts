// Writes one operation whose inputs are ready. The rest of the emitter knows of operations and types only through here.
import { OperandKind, Trait } from "../../abi/ir";
import { Likelihood, Setting } from "../../abi/tape";
import { Feature, Form, Immediate, SymbolOperand, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { blocks, edges, Instr, Operand, operands, regs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { origins } from "../lift";
import { addMark } from "../module/code";
import { writeClass, writeHeap, writeOpcode, writeScalar } from "../module/encoding";
import { module } from "../module/entities";
import { request } from "../module/settings";
import { isReference, withNull } from "../module/types";
import { alignmentOf, hasForm, immediateOf } from "../operations";
import { writeByte, writeBytes, writeSigned, writeUnsigned, writeWide } from "../output";
import { isConstantOp } from "../tape";
import { noteNullCheck, takeBackNullCheck } from "./access";

/** The alignment of an access has this bit if a memory's index follows. */
const NAMES_MEMORY: u32 = 1 << 6;
/** A stack trace can name only these. */
const MAY_BE_ON_STACK: u32 = Trait.MayTrap | Trait.Loads | Trait.Stores | Trait.Call;
/** A branch gets a hint if one way is this many times as likely as the other. */
const HINTED_RATIO: f32 = 100;

export function opOf(instr: Instr): Op {
  return indexOf(instr.opcode);
}

export function isConstant(instr: Instr): bool {
  return isConstantOp(opOf(instr));
}

/** Whether it is written by `writeSequence`, which fetches each input from a local or as a constant. */
export function isSequence(instr: Instr): bool {
  return setsItsResults(instr) || opOf(instr) == Op.CallMemoized || instr.opcode.isSpeculated;
}

/** Whether it is a sequence that stores its results with `writeSet`, and leaves none on the stack. */
export function setsItsResults(instr: Instr): bool {
  return opOf(instr) == Op.CallCatching;
}

/** The type of a local or of a block's result. A local always allows null, so that it needs no first value. */
export function writeType(type: u32): void {
  writeClass(isReference(type) ? withNull(type) : type);
}

/** Called just before the `if` or `br_if` of a branch is written. If `isInverted`, that tests the opposite condition. */
export function noteBranch(branch: Instr, isInverted: bool): void {
  if (!(module.features & Feature.BranchHints)) return;
  const one = blocks.firstOut[branch.block];
  const other = edges.nextOut[one];
  const lighter = edges.weight[one] < edges.weight[other] ? one : other;
  if (edges.weight[lighter] < 0 || edges.weight[lighter] * HINTED_RATIO > max(edges.weight[one], edges.weight[other]))
    return;
  addMark((edges.to[lighter] == branch.start.next.block) != isInverted ? Likelihood.Unlikely : Likelihood.Likely, 0);
}

/** Writes an instruction whose inputs are on the stack. It leaves its results there. */
export function writeOperation(instr: Instr): void {
  const op = opOf(instr);
  if (op == Op.I64Extend32U) {
    // Shorter than its mask, which V8's baseline compiler would build in a register.
    writeOpcode(Op.I32WrapI64);
    return writeOpcode(Op.I64ExtendI32U);
  }
  if (op >= Op.I32Extend8U && op < Op.I64Extend32U) writeMask(op);
  if (!(module.features & Feature.SignExtension) && writeShifts(op)) return;
  if ((op >= Op.StructGet && op <= Op.StructGetU) || op == Op.ArrayLen) takeBackNullCheck();
  writeOperationAs(op, instr, instr.start);
  if (op == Op.RefAsNonNull) noteNullCheck();
}

/** The immediates are those among the instruction's operands from `first` on. */
export function writeOperationAs(op: Op, instr: Instr, first: Operand): void {
  if (request.settings & Setting.Origins && (instr.is(MAY_BE_ON_STACK) || op == Op.CallPure)) noteOrigin(instr);
  inline.always(writeOpcode(op));
  if (hasForm(op, Form.Plain)) return;
  if (op < Op.V128Const) return writeScalar(op, first.next.integer);
  if (op == Op.SelectTyped) {
    writeByte(1);
    return writeClass(indexOf(regs.regClass[instr.result]));
  }
  // The first immediate of an access or a field is its offset, which only an access has in Wasm.
  let skipsOffset = instr.opcode.addressLength > 1;
  if (hasForm(op, Form.Accesses)) writeAddress(op, instr.input(1));
  for (let operand = first, end = instr.end; operand != end && op != Op.RefUpcast; operand = operand.next) {
    if (operand.kind == OperandKind.Virtual) continue;
    if (skipsOffset || (hasForm(op, Form.Accesses) && operand == instr.input(1))) skipsOffset = false;
    else writeImmediate(op, operand);
  }
}

function noteOrigin(instr: Instr): void {
  const source = indexOf(instr.origin);
  if (source < origins.count && origins[source]) addMark(Likelihood.Unknown, origins[source]);
}

export function offsetOf(operand: Operand): u64 {
  return module.memories[operand.memoryIndex].addressClass == ValueClass.I32
    ? u64(u32(operand.integer))
    : operand.integer;
}

function writeAddress(op: Op, offset: Operand): void {
  writeByte(alignmentOf(op) | (offset.memoryIndex ? NAMES_MEMORY : 0));
  if (offset.memoryIndex) writeUnsigned(offset.memoryIndex);
  writeWide(offsetOf(offset));
}

function writeImmediate(op: Op, operand: Operand): void {
  const word = operands.value[operand];
  if (operand.kind == OperandKind.Symbol) writeUnsigned(word >> SymbolOperand.IndexShift);
  else if (op == Op.V128Const || op == Op.I8x16Shuffle) writeBytes(word, 4);
  else if (immediateOf(op, 0) == Immediate.Heap) writeHeap(word);
  else writeUnsigned(word);
}

export function writeInteger(op: Op, value: i64): void {
  writeOpcode(op);
  writeSigned(value);
}

function writeMask(op: Op): void {
  const isWide = op >= Op.I64Extend8U;
  writeInteger(
    isWide ? Op.I64Const : Op.I32Const,
    (i64(1) << (8 << (op - (isWide ? Op.I64Extend8U : Op.I32Extend8U)))) - 1,
  );
}

/** A sign extension, for a module that has none of its own. Returns false for any other operation. */
function writeShifts(op: Op): bool {
  const isWide = op >= Op.I64Extend8S && op <= Op.I64Extend32S;
  if (!isWide && op != Op.I32Extend8S && op != Op.I32Extend16S) return false;
  const distance = (isWide ? 64 : 32) - (8 << (op - (isWide ? Op.I64Extend8S : Op.I32Extend8S)));
  writeInteger(isWide ? Op.I64Const : Op.I32Const, distance);
  writeOpcode(isWide ? Op.I64Shl : Op.I32Shl);
  writeInteger(isWide ? Op.I64Const : Op.I32Const, distance);
  writeOpcode(isWide ? Op.I64ShrS : Op.I32ShrS);
  return true;
}
