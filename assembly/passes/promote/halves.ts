// A float that is copied as two words is promoted as two variables, and would be taken apart and put together on every
// trip. Where one phi takes its lower half and another its upper, one phi of the whole takes their place.
//
//   lo = phi(a, low(x)); hi = phi(b, high(x))      =>      w = phi(a | b << 32, x); lo = low(w); hi = high(w)
import { Computes, NumberType } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { constantOf } from "../../analysis/constants";
import { addBlockOperand, addDef, addReg, addUse, beginInstr } from "../../ir/build";
import { emit } from "../../ir/edit";
import { firstOrdinary, firstTerminator } from "../../ir/layout";
import { Instr, NO_INSTR, NO_OPERAND, NO_REG, Operand, operands, Reg, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { id, indexOf } from "../../store/column";
import { RegClass } from "../../target/target";
import { spend } from "../../transform/budget";
import { constructAt, giveWay } from "../../transform/construct";
import { extract, HALF_BYTES, joinHalves } from "../../transform/subwords";

/** Each sweep finds the pairs that take their halves from those of the last, as an outer loop does from an inner one. */
const MOST_SWEEPS = 4;

/** The i64 that the register is the lower half of, or none. */
function wholeOfLower(reg: Reg): Reg {
  return regs.def[reg].opcode.computes == Computes.Wrap ? regs.def[reg].start.next.reg : NO_REG;
}

function wholeOfUpper(reg: Reg): Reg {
  const shift = regs.def[wholeOfLower(reg)];
  if (shift.opcode.computes != Computes.ShiftRightUnsigned) return NO_REG;
  const amount = constantOf(shift.start.plus(2), NumberType.I64);
  return amount && amount.integer == 8 * HALF_BYTES ? shift.start.next.reg : NO_REG;
}

export function isHalfOfFloat(reg: Reg): bool {
  return regs.def[wholeOfLower(reg)].opcode.computes == Computes.Reinterpret;
}

/** Among the registers from `first` on. Equal expressions must have been merged. */
export function joinPairedPhis(first: u32): void {
  const end = regs.count;
  for (let left = MOST_SWEEPS, before: u32 = 0; left && before != regs.count; left--) {
    before = regs.count;
    for (let index = first; index < end; index++) {
      const upper = regs.def[id<Reg>(index)];
      const lower = upper.is(Trait.Phi) ? findLower(upper, end) : NO_INSTR;
      if (lower) join(lower, upper);
    }
  }
}

/** The registers from `firstJoined` on are made here, so a phi among them is a pair that has been joined. */
function findLower(upper: Instr, firstJoined: u32): Instr {
  for (let op = upper.start.next; op != upper.end; op = op.plus(2)) {
    const whole = wholeOfUpper(op.reg);
    const def = regs.def[whole];
    if (def.is(Trait.Phi) ? indexOf(whole) < firstJoined : def.opcode.computes != Computes.Reinterpret) continue;
    for (let use = regs.firstUse[whole]; use && spend(1); use = operands.nextUse[use]) {
      if (operands.user[use].opcode.computes != Computes.Wrap) continue;
      for (let half = regs.firstUse[operands.user[use].result]; half && spend(1); half = operands.nextUse[half]) {
        const user = operands.user[half];
        if (user.is(Trait.Phi) && user.block == upper.block && half.next.block == op.next.block) return user;
      }
    }
  }
  return NO_INSTR;
}

function inputLike(phi: Instr, other: Operand): Operand {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) if (op.next.block == other.next.block) return op;
  return NO_OPERAND;
}

function join(lower: Instr, upper: Instr): void {
  if (!spend(lower.operandCount * lower.operandCount)) return;
  const whole = addReg(id<RegClass>(NumberType.I64));
  beginInstr();
  addDef(whole);
  for (let op = lower.start.next; op != lower.end; op = op.plus(2)) {
    addUse(whole);
    addBlockOperand(op.next.block);
  }
  const phi = emit(lower.opcode, lower, lower.block, lower);
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    constructAt(op.next.block, firstTerminator(op.next.block), NO_INSTR);
    redirectUse(op, joinHalves(inputLike(lower, op).reg, inputLike(upper, op).reg));
  }
  constructAt(phi.block, firstOrdinary(phi.block), NO_INSTR);
  giveWay(lower, extract(whole, 0, NumberType.I32));
  giveWay(upper, extract(whole, HALF_BYTES, NumberType.I32));
}
