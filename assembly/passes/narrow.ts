// Finds the bits of each value that anything reads, and lets each use skip the operations that change none of its bits.
//
//   a = (w & ~1) | carry;  b = (a & ~1) | borrow    =>    b = (w & ~1) | borrow
//
// Invariant: a use is redirected only to a value of which its bits were demanded already, so the analysis stays true.
// Cost: linear for each sweep. A function without loops takes one.
import { Computes, NumberType } from "../abi/computes";
import { BlockFlag, Mark, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { constantOf, isWholeValue, operationOf } from "../analysis/constants";
import { dominators, needDominators } from "../analysis/dominators";
import { fieldOf, isConversion, isFloat, widthOf } from "../analysis/evaluate";
import { smearedDown } from "../analysis/fact";
import { factOf } from "../analysis/facts";
import { Counter } from "../generated/passes";
import { canStandFor, extendFor, noteEdit } from "../ir/edit";
import { accesses, blocks, fn, Instr, instrs, NO_OPERAND, Operand, operands, Reg, regs } from "../ir/tables";
import { redirectUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { isWasm } from "../target/target";
import { spend } from "../transform/budget";
import { remark } from "../transform/remarks";
import { count } from "../transform/settings";

const ALL = u64.MAX_VALUE;
/** After this many sweeps, a value whose demand still grows round a loop is demanded in full. */
const EXACT_SWEEPS = 3;
const MOST_SWEEPS = 10;

let demanded = changetype<Column<Reg, u64>>(0);

export function run(): void {
  if (MACHINE && fn.blockFlags & BlockFlag.HiddenEntry) return;
  if (!hasMaskInArithmetic()) return;
  needDominators();
  demanded = scratch.zeroed<Reg, u64>(regs.count);
  for (let sweeps = 1; sweep(sweeps > EXACT_SWEEPS); sweeps++) {
    if (sweeps == MOST_SWEEPS) return remark(Remark.OverBudget, blocks.last[fn.entry]);
  }
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      // The bits that nobody reads may change, and with them whether it overflows.
      if (MACHINE && operationOf(instr) && ~demandOf(instr)) instrs.marks[instr] &= ~Mark.Promises;
      for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) skipAhead(instr, op);
    }
  }
}

/** Nearly all that the pass can skip is a mask, an extension or an `or` whose user may not need all of it. */
function hasMaskInArithmetic(): bool {
  for (let index: u32 = 1; index < instrs.count; index++) {
    const instr = id<Instr>(index);
    const operation = instr.opcode.computes;
    const isExtension = operation >= Computes.Extend8Signed && operation <= Computes.Extend32Unsigned;
    if (!(isExtension || operation == Computes.And || operation == Computes.Or) || !instr.block) continue;
    for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
      const user = operands.user[use];
      const next = user.opcode.computes;
      if (next ? next >= Computes.Extend8Signed && next < Computes.RotateLeft : user.is(Trait.Phi)) return true;
      if (bitsStoredBy(user, use) < u32.MAX_VALUE) return true;
    }
  }
  return false;
}

/** All of them, unless the operand is the value of a narrow store. */
function bitsStoredBy(user: Instr, op: Operand): u64 {
  const size = accesses.size[instrs.access[user]];
  const position = user.opcode.storedInput;
  return isWasm() && position && size - 1 < 7 && op == user.input(position) ? ~(ALL << (8 * size)) : ALL;
}

/** Goes backwards. Returns whether the demand has grown for a value that it has passed. */
function sweep(givesUp: bool): bool {
  let hasGrown = false;
  for (let at = dominators.count; at--;) {
    for (let instr = blocks.last[dominators.preorder[at]]; instr; instr = instrs.previous[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (!op.readsVirtual || demanded[op.reg] == ALL) continue;
        let more = demandOn(instr, op) & ~demanded[op.reg];
        if (more && instr.is(Trait.Phi) && dominators.start[op.reg.block] >= at) {
          hasGrown = true;
          if (givesUp) more = ALL;
        }
        demanded[op.reg] |= more;
      }
    }
  }
  return hasGrown;
}

/** On a machine, what lies above an i32 in its register may depend on any of its bits. */
function demandOf(instr: Instr): u64 {
  const demand = demanded[instr.result];
  if (instr.opcode.numberType != NumberType.I32) return demand;
  return isWasm() ? u64(i64(i32(demand))) : demand >> 32 ? ALL : demand;
}

/** The bits of an input that matter. Only the lower half counts for an i32. */
function demandOn(user: Instr, op: Operand): u64 {
  const operation = operationOf(user);
  if (!isWholeValue(op)) return ALL;
  if (user.is(Trait.Phi)) return demanded[user.result];
  if (!operation) return bitsStoredBy(user, op);
  const type = user.opcode.numberType;
  const first = user.start.next;
  const demand = demandOf(user);
  const field = fieldOf(operation);
  if (operation == Computes.Select) return op == first.plus(2) ? ALL : demand;
  if (field) return (demand & field) | (demand & ~field && operation != Computes.Wrap ? field ^ (field >> 1) : 0);
  if (isFloat(type) || operation < Computes.Add || operation > Computes.ShiftRightUnsigned) return ALL;
  if (operation <= Computes.Multiply) return smearedDown(demand);
  const constant = constantOf(op == first ? first.next : first, type);
  if (operation == Computes.Xor || (operation < Computes.Xor && !constant)) return demand;
  if (!constant || (op != first && operation > Computes.Xor)) return ALL;
  if (operation < Computes.Xor) return demand & (operation == Computes.And ? constant.integer : ~constant.integer);
  const width = widthOf(type);
  const shift = constant.integer & (width - 1);
  const within = demand & (ALL >> (64 - width));
  if (operation == Computes.ShiftLeft) return within >> shift;
  return (within << shift) | (operation == Computes.ShiftRightSigned && within ? u64(1) << (width - 1) : 0);
}

function skipAhead(user: Instr, op: Operand): void {
  const operation = operationOf(regs.def[op.reg]);
  if (operation <= Computes.Constant) return;
  const demand = demandOn(user, op);
  if (demand == ALL) return;
  const before = op.reg;
  while (spend(1)) {
    const source = sourceOf(regs.def[op.reg], demand);
    if (!source || !isWholeValue(source) || !canStandFor(source.reg, op.reg)) break;
    extendFor(source.reg, op.reg);
    redirectUse(op, source.reg);
  }
  if (op.reg == before) return;
  noteEdit();
  count(Counter.Uses);
  remark(Remark.Narrowed, user, regs.def[before]);
}

/** The input that has the same demanded bits as the result, or none. */
function sourceOf(def: Instr, demand: u64): Operand {
  const operation = operationOf(def);
  const type = def.opcode.numberType;
  const first = def.start.next;
  if (!operation || isFloat(type) || isConversion(operation)) return NO_OPERAND;
  if (type == NumberType.I32 && isWasm()) demand = u32(demand);
  if (type == NumberType.I32 && demand >> 32) return NO_OPERAND;
  if (fieldOf(operation)) return demand & ~fieldOf(operation) ? NO_OPERAND : first;
  if (operation < Computes.Add || operation > Computes.Xor || operation == Computes.Multiply) return NO_OPERAND;
  if (operation <= Computes.Subtract) demand = smearedDown(demand);
  for (let at = u32(operation != Computes.Subtract) + 1; at--;) {
    const other = factOf(first.plus(at ^ 1), type);
    if (!(demand & (operation == Computes.And ? ~other.ones : other.maybe))) return first.plus(at);
  }
  return NO_OPERAND;
}
