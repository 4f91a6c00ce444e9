// Which bits of a value can be 1. It lets a mask or an extension go where the value fits already, as it does
// when a promoted byte only ever takes constants, flags and other bytes.
import { Computes, NumberType } from "../abi/computes";
import { OperandBit, Trait } from "../abi/ir";
import { Hint, ReadBackWord } from "../abi/target";
import { constantOf } from "./constants";
import { IMMOVABLE } from "./cost";
import { Instr, Operand, regs } from "../ir/tables";
import { Column, id } from "../store/column";
import { Opcode } from "../target/target";
import { givesTruth, normalized } from "./evaluate";

/** How many definitions one question looks at. */
const MOST_STEPS: u32 = 32;

const visited = changetype<Column<u32, Instr>>(memory.data(MOST_STEPS * sizeof<u32>()));
let visitedCount: u32 = 0;
let stepsLeft: u32 = 0;
let followsPhis = false;

export function isWholeValue(op: Operand): bool {
  return op.readsVirtual && !op.detail && !op.has(OperandBit.Undef);
}

export function valueOf(constant: Operand, type: NumberType): i64 {
  return normalized(constant.integer, type);
}

/** The bits that an extension passes on as they are, if no higher bit is set. 0 for any other operation. */
export function bitsKeptBy(operation: Computes): i64 {
  if (operation < Computes.Extend8Signed || operation > Computes.Extend32Unsigned) return 0;
  const step = operation - Computes.Extend8Signed;
  return (i64(1) << ((8 << (step >> 1)) - 1 + (step & 1))) - 1;
}

/** Whether the value is known to have no 1 outside `mask`. */
export function fitsIn(op: Operand, type: NumberType, mask: i64, throughPhis: bool): bool {
  followsPhis = throughPhis;
  visitedCount = 0;
  stepsLeft = MOST_STEPS;
  return mask == -1 || fits(op, type, mask);
}

/** Any failure fails the whole question, so a phi that is met again can be taken to fit. */
function fits(op: Operand, type: NumberType, mask: i64): bool {
  const constant = constantOf(op, type);
  if (constant) return !(valueOf(constant, type) & ~mask);
  if (!isWholeValue(op) || !stepsLeft) return false;
  stepsLeft--;
  const def = regs.def[op.reg];
  const operation = def.opcode.computes;
  if (def.result != op.reg || def.start.detail) return false;
  if (def.is(Trait.Phi)) {
    if (!followsPhis) return false;
    for (let at: u32 = 0; at < visitedCount; at++) if (visited[at] == def) return true;
    visited[visitedCount++] = def;
    if (def.operandCount > 2 * MOST_STEPS) return false;
    for (let input = def.start.next; input != def.end; input = input.plus(2))
      if (!fits(input, type, mask)) return false;
    return true;
  }
  const isBitwise = def.opcode.numberType == type && (operation == Computes.Or || operation == Computes.Xor);
  if (isBitwise ? def.operandCount == 3 : operation == Computes.Select && def.operandCount == 4) {
    return !def.is(IMMOVABLE) && fits(def.start.next, type, mask) && fits(def.start.plus(2), type, mask);
  }
  return !(possibleOnes(def, type) & ~mask);
}

/** As far as the instruction itself shows. */
function possibleOnes(def: Instr, type: NumberType): i64 {
  let opcode = def.opcode;
  // A load gives what its conversion would make of the stored value.
  if (opcode.hints(Hint.PlainLoad) && opcode.readsBack) opcode = id<Opcode>(opcode.readsBack[ReadBackWord.Convert]);
  const operation = opcode.computes;
  if (givesTruth(operation)) return type == NumberType.I32 ? 1 : -1;
  if (opcode.numberType != type) return -1;
  const kept = bitsKeptBy(operation);
  if (kept) return (operation - Computes.Extend8Signed) & 1 ? kept : -1;
  if (opcode != def.opcode || def.operandCount != 3) return -1;
  const constant = constantOf(def.start.plus(2), type);
  if (!constant) return -1;
  if (operation == Computes.And) return valueOf(constant, type);
  if (operation != Computes.ShiftRightUnsigned) return -1;
  return type == NumberType.I32 ? i64(i32(u32(-1) >> u32(constant.integer))) : i64(u64(-1) >> constant.integer);
}
