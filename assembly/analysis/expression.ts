// When two instructions are the same expression: the same opcode and operands, perhaps after commuting.
// Which virtual registers they define does not count, nor do marks, promises, or any fact of an access but its extent.
import { OperandBit, OperandKind, Trait } from "../abi/ir";
import { CommuteByte, Packed } from "../abi/target";
import { Instr, NO_OPERAND, NO_REG, Operand, operands, Reg } from "../ir/tables";
import { indexOf } from "../store/column";
import { mix } from "../store/hash";
import { byteOf } from "../target/target";
import { haveSameExtent } from "./address";

const IDENTITY: u32 = ~(OperandBit.Dead | OperandBit.Kill | OperandBit.Renamable | OperandBit.Implicit);

/** Equal for the same expression, whichever way round a commuting instruction is written. */
export function hashOf(instr: Instr): u32 {
  if (instr.is(Trait.Commutes)) return hashOfCommuting(instr);
  let hash = mix(0, indexOf(instr.opcode));
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (!op.definesVirtual) hash = mix(hash, wordOf(op));
  }
  return hash;
}

function hashOfCommuting(instr: Instr): u32 {
  const opcode = instr.opcode;
  const flipped = flippedInput(instr);
  let sum: u32 = 0;
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.definesVirtual || op == flipped) continue;
    const word = mix(0, wordOf(op));
    sum += word ^ (word >> 15);
  }
  return mix(sum, min(indexOf(opcode), indexOf(opcode.commuted)));
}

export function wordOf(op: Operand): u32 {
  return operands.value[op] ^ rotr(operands.info[op] & IDENTITY, 4);
}

function flippedInput(instr: Instr): Operand {
  const input = byteOf(instr.opcode.commute, CommuteByte.Immediate);
  return input == Packed.None ? NO_OPERAND : instr.input(input);
}

export function areSameOperand(a: Operand, b: Operand): bool {
  if ((operands.info[a] ^ operands.info[b]) & IDENTITY) return false;
  return operands.value[a] == operands.value[b] || a.definesVirtual;
}

export function areSameExpression(a: Instr, b: Instr): bool {
  if (a.opcode != b.opcode || a.operandCount != b.operandCount) return false;
  for (let x = a.start, y = b.start, end = a.end; x != end; x = x.next, y = y.next) {
    if (!areSameOperand(x, y)) return false;
  }
  return haveSameExtent(a, b);
}

/** Whether `a` with its inputs swapped is the same expression as `b`. */
export function areSameCommuted(a: Instr, b: Instr): bool {
  if (!a.is(Trait.Commutes) || a.opcode.commuted != b.opcode || a.operandCount != b.operandCount) return false;
  const rule = a.opcode.commute;
  const first = a.input(byteOf(rule, CommuteByte.First));
  const second = a.input(byteOf(rule, CommuteByte.Second));
  const flipped = flippedInput(a);
  if (!first || !second) return false;
  for (let x = a.start, y = b.start; x != a.end; x = x.next, y = y.next) {
    if (x == flipped) {
      if (x.kind != OperandKind.Immediate || y.kind != OperandKind.Immediate) return false;
      if ((operands.value[x] ^ operands.value[y]) != byteOf(rule, CommuteByte.Flip)) return false;
    } else if (!areSameOperand(x == first ? second : x == second ? first : x, y)) {
      return false;
    }
  }
  return haveSameExtent(a, b);
}

/** The one value, other than its own, that a phi can have. */
export function soleInput(phi: Instr): Reg {
  let sole = NO_REG;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (op.detail || op.has(OperandBit.Undef) || (sole && op.reg != sole && op.reg != phi.result)) return NO_REG;
    if (op.reg != phi.result) sole = op.reg;
  }
  return sole.block != phi.block ? sole : NO_REG;
}

export function hashOfPhi(phi: Instr): u32 {
  let hash = mix(0, indexOf(phi.block));
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) hash = mix(hash, op.reg == phi.result ? 0 : wordOf(op));
  return hash;
}
