// What an instruction costs to run, and to run again instead of keeping its result in a register.
import { OperandBit, Trait } from "../abi/ir";
import { Field, Hint } from "../abi/target";
import { Instr, NO_REG, operands, regs } from "../ir/tables";
import { target } from "../target/target";
import { isConstantRegister, isDeadWrite } from "./registers";

const HIGH_LATENCY: u32 = 10;
/** What a call costs beyond its callee's own work. Wasm's `call.pure` has the same cost. */
export const CALL_EFFORT: f32 = 8;

/** The traits that keep an instruction where it is. A load needs more thought than that. */
export const IMMOVABLE: u32 =
  Trait.Stores |
  Trait.Call |
  Trait.Phi |
  Trait.Terminator |
  Trait.Pinned |
  Trait.Debug |
  Trait.Ordered |
  Trait.SideEffects |
  Trait.FpException;

/** Whether it costs no more than a move between registers. */
export function isCheapAsMove(instr: Instr): bool {
  const opcode = instr.opcode;
  if (opcode.hints(Hint.CheapAsMove)) return amountsToMove(instr);
  if (opcode.hints(Hint.CheapIfShort)) return costOf(instr) <= 2;
  return opcode.hints(Hint.Cheap);
}

function amountsToMove(instr: Instr): bool {
  let source = NO_REG;
  let changesSource = false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.has(OperandBit.Def | OperandBit.Implicit)) continue;
    if (op.readsVirtual) {
      if (source && source != op.reg) return false;
      source = op.reg;
    } else if (op.isInteger) {
      if (op.integer) changesSource = true;
    } else if (!op.isPhysical) {
      return false;
    }
  }
  return !source || !changesSource;
}

/** A latency of 0 is unknown, and is neither low nor high. */
export function hasLowLatency(instr: Instr): bool {
  return instr.opcode.latency == 1;
}

export function hasHighLatency(instr: Instr): bool {
  return instr.opcode.latency >= HIGH_LATENCY;
}

/** How many machine instructions it becomes. */
export function costOf(instr: Instr): u32 {
  if (instr.is(Trait.Copy) && crossesFiles(instr)) return 1;
  if (!instr.opcode.hints(Hint.CheapIfShort)) return instr.opcode.cost;
  const input = instr.input(0);
  if (!input || !input.isInteger) return instr.opcode.cost;
  let zero = 0;
  let ones = 0;
  for (let shift = 0; shift < 64; shift += 16) {
    const piece = u16(input.integer >> shift);
    if (piece == 0) zero++;
    if (piece == 0xffff) ones++;
  }
  return max(1, 4 - max(zero, ones));
}

/** A copy within one register file can be allocated away, but one between two files is a real instruction. */
export function crossesFiles(copy: Instr): bool {
  const source = copy.start.next;
  return (
    MACHINE &&
    copy.start.definesVirtual &&
    source.readsVirtual &&
    regs.regClass[source.reg].file != regs.regClass[copy.result].file
  );
}

/** Whether it is a load that its only user can take as an operand, so that it costs no instruction of its own. */
export function isFoldedLoad(instr: Instr): bool {
  if (!target(Field.FoldsLoads) || !instr.opcode.hints(Hint.PlainLoad) || regs.useCount[instr.result] != 1)
    return false;
  let use = regs.firstUse[instr.result];
  while (use.has(OperandBit.Debug)) use = operands.nextUse[use];
  const user = operands.user[use];
  return user.block == instr.block && !user.is(Trait.CopyLike | Trait.Phi | Trait.Loads | Trait.Stores);
}

/** Whether it is a constant that one instruction can build on the edge to its phi, where a shared one needs a copy. */
export function isPhiConstant(instr: Instr): bool {
  if (!instr.opcode.hints(Hint.Rematerializable) && !instr.is(Trait.Undefined)) return false;
  if (regs.useCount[instr.result] != 1) return false;
  let use = regs.firstUse[instr.result];
  while (use.has(OperandBit.Debug)) use = operands.nextUse[use];
  return operands.user[use].is(Trait.Phi) && !instr.is(Trait.Loads) && costOf(instr) <= 1 && isRematerializable(instr);
}

/** What running it once is worth, in simple instructions. Part of a long latency is hidden by other work. */
export function effortOf(instr: Instr): f32 {
  if (instr.is(Trait.Call)) return CALL_EFFORT;
  return f32(max(inline.always(costOf(instr)), instr.opcode.latency / 4));
}

/** Whether a register allocator can compute the result again wherever it needs it, instead of spilling it. */
export function isRematerializable(instr: Instr): bool {
  if (instr.is(Trait.Undefined)) return instr.operandCount == 1;
  if (!instr.opcode.hints(Hint.Rematerializable) || instr.opcode.hints(Hint.NotDuplicable)) return false;
  if (!instr.result || instr.is(IMMOVABLE) || (instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad))) return false;
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.readsVirtual || op.definesVirtual) return false;
    if (op.isPhysical && !(op.has(OperandBit.Def) ? isDeadWrite(op) : isConstantRegister(op.physical))) return false;
  }
  return true;
}
