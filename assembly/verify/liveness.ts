// Live-in lists, and the dead and kill marks, against what instructions read. A register counts as live if any
// part of it is, since code may read a whole register of which it has set only the part that matters.
import { BlockFlag, FunctionFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { RegisterFlag } from "../abi/target";
import { Rule } from "../abi/verify";
import { isReachable, needDominators } from "../analysis/dominators";
import { isConstantRegister } from "../analysis/registers";
import { Block, blocks, edges, fn, Instr, instrs, liveIns, NO_INSTR, operands, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { BitSet } from "../store/bitset";
import { Column, indexOf } from "../store/column";
import { overwrittenUnits, Physical, unitWords } from "../target/target";
import { READS_NOTHING } from "./form";
import { reject, rejectOperand } from "./reject";

export function checkLiveness(): void {
  const live = BitSet.empty(scratch, unitWords());
  const killedIn = scratch.zeroed<Reg, Block>(regs.count);
  for (let block = fn.entry; block; block = blocks.next[block]) {
    live.clear(unitWords());
    for (let entry = blocks.liveIn[block]; entry; entry = liveIns.next[entry]) liveIns.register[entry].addTo(live);
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (instr.is(Trait.Debug)) continue;
      checkReads(instr, live, killedIn);
      if (!instr.is(Trait.Phi)) stepOver(instr, live, killedIn);
    }
    checkSuccessors(block, live);
  }
}

function hasValue(register: Physical, live: BitSet): bool {
  if (register.touches(live) || register.is(RegisterFlag.Reserved | RegisterFlag.Restored)) return true;
  if (register.touches(fn.possiblyReservedUnits)) return true;
  // Passes move the readers of a register that nothing writes, and no one else sees the lists that the engine made.
  return !(fn.flags & FunctionFlag.LivenessGiven) && isConstantRegister(register);
}

function checkReads(instr: Instr, live: BitSet, killedIn: Column<Reg, Block>): void {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.definesVirtual && op.has(OperandBit.Dead) && isRead(op.reg)) rejectOperand(Rule.DeadHasNoUse, instr, op);
    if (op.has(OperandBit.Def | OperandBit.Internal | READS_NOTHING)) continue;
    if (op.isPhysical && !hasValue(op.physical, live)) rejectOperand(Rule.ReadIsLive, instr, op);
    if (op.readsVirtual && killedIn[op.reg] == instr.block) rejectOperand(Rule.KillIsLastUse, instr, op);
  }
}

function isRead(reg: Reg): bool {
  let use = regs.firstUse[reg];
  while (use && use.has(READS_NOTHING)) use = operands.nextUse[use];
  return indexOf(use) != 0;
}

function stepOver(instr: Instr, live: BitSet, killedIn: Column<Reg, Block>): void {
  // Where the engine worked liveness out, kill marks mean nothing and a call may leave values in any register.
  const isGiven = (fn.flags & FunctionFlag.LivenessGiven) != 0;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && op.has(OperandBit.Dead)) op.physical.deleteFrom(live);
    if (op.kind == OperandKind.Mask && isGiven) live.deleteAll(overwrittenUnits(operands.value[op]), unitWords());
    else if (op.kind == OperandKind.Mask) live.addAll(overwrittenUnits(operands.value[op]), unitWords());
    if (!isGiven) continue;
    // The members of a bundle read before any of them writes.
    if (!op.has(OperandBit.Kill) || instr.is(Trait.Pinned)) continue;
    if (op.isPhysical) op.physical.deleteFrom(live);
    else if (op.readsVirtual) killedIn[op.reg] = instr.block;
  }
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && op.has(OperandBit.Def) && !op.has(OperandBit.Dead)) op.physical.addTo(live);
  }
}

function checkSuccessors(block: Block, live: BitSet): void {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    if (blocks.flags[to] & (BlockFlag.LandingPad | BlockFlag.FuncletEntry)) continue;
    for (let entry = blocks.liveIn[to]; entry; entry = liveIns.next[entry]) {
      const register = liveIns.register[entry];
      if (hasValue(register, live)) continue;
      needDominators();
      if (isReachable(block)) reject(Rule.LiveInIsLiveOut, block, NO_INSTR, OperandKind.Physical, indexOf(register));
    }
  }
}
