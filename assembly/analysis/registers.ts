// What is known about physical registers: which never change, and which are live where.
import { BlockFlag, FunctionFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { Field, Hint, RegisterFlag } from "../abi/target";
import { addLiveIn } from "../ir/build";
import { Block, blocks, edges, fn, Instr, instrs, liveIns, Operand, operands } from "../ir/tables";
import { scratch } from "../store/arena";
import { BitSet } from "../store/bitset";
import { id, indexOf } from "../store/column";
import { clobberedUnits, overwrittenUnits, Physical, target, unitWords } from "../target/target";

/** Whether it has a fixed job in this function, so that it is live everywhere though no list says so. */
export function isReserved(register: Physical): bool {
  return register.is(RegisterFlag.Reserved) || isReservedHere(register);
}

function isReservedHere(register: Physical): bool {
  return fn.reservesAny != 0 && register.touches(fn.reservedUnits);
}

/** Whether the register holds one value from the start of the function to its end. */
export function isConstantRegister(register: Physical): bool {
  if (register.is(RegisterFlag.Constant)) return true;
  if (register.is(RegisterFlag.Allocatable) || register.touches(fn.writtenUnits)) return false;
  if (isReservedHere(register)) return false;
  if (register.is(RegisterFlag.Control)) return !(fn.traits & writersOfControlRegisters());
  return register.is(RegisterFlag.Reserved) || !register.touches(fn.maskedUnits);
}

/** Whether reading the register gives the same value wherever the function reads it. */
export function isInvariantRegister(register: Physical): bool {
  return register.is(RegisterFlag.Restored) || isConstantRegister(register);
}

/** The traits of instructions that may write a control register without naming it. */
export function writersOfControlRegisters(): u32 {
  return fn.flags & FunctionFlag.StrictFp ? Trait.Call | Trait.SideEffects : 0;
}

/** Whether nothing sees a write. Live-in lists leave reserved registers out, so their marks prove nothing. */
export function isDeadWrite(op: Operand): bool {
  if (op.physical.is(RegisterFlag.Constant)) return true;
  return op.has(OperandBit.Dead) && !isReserved(op.physical);
}

export function isLiveInto(register: Physical, block: Block): bool {
  for (let entry = blocks.liveIn[block]; entry; entry = liveIns.next[entry]) {
    if (liveIns.register[entry].overlaps(register)) return true;
  }
  return false;
}

export function isLiveOutOf(register: Physical, block: Block): bool {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (isLiveInto(register, edges.to[edge])) return true;
  }
  return false;
}

/** Whether a call may throw to a landing pad that needs the register, whatever the rest of its block writes. */
function throwsWith(call: Instr, register: Physical): bool {
  for (let edge = blocks.firstOut[call.block]; edge; edge = edges.nextOut[edge]) {
    if (blocks.flags[edges.to[edge]] & BlockFlag.LandingPad && isLiveInto(register, edges.to[edge])) return true;
  }
  return false;
}

export function readsRegister(instr: Instr, register: Physical): bool {
  if (instr.is(Trait.Call) && throwsWith(instr, register)) return true;
  if (!instr.is(Trait.Physical)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && !op.has(OperandBit.Def) && op.physical.overlaps(register)) return true;
  }
  return false;
}

/** Whether the instruction may write any part of the register. */
export function writesRegister(instr: Instr, register: Physical): bool {
  if (register.is(RegisterFlag.Control) && instr.is(writersOfControlRegisters())) return true;
  if (instr.is(Trait.Call | Trait.SideEffects) && isReservedHere(register)) return true;
  if (!instr.is(Trait.Physical)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Mask && register.touches(clobberedUnits(operands.value[op]))) return true;
    if (op.isPhysical && op.has(OperandBit.Def) && op.physical.overlaps(register)) return true;
  }
  return false;
}

/** Whether the instruction replaces all of the register. */
export function overwritesRegister(instr: Instr, register: Physical): bool {
  if (!instr.is(Trait.Physical)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Mask && register.isWithin(overwrittenUnits(operands.value[op]))) return true;
    if (op.isPhysical && op.has(OperandBit.Def) && op.physical.covers(register)) return true;
  }
  return false;
}

/** How far `mayBeLiveBefore` looks before it assumes the worst. */
const LIVENESS_REACH = 64;

/** Whether a write just before `next`, or at the end of the block if that is none, might be seen. */
function mayBeLiveBefore(register: Physical, block: Block, next: Instr): bool {
  for (let instr = next, left = LIVENESS_REACH; instr; instr = instrs.next[instr]) {
    if (instr.is(Trait.Debug)) continue;
    if (!left-- || readsRegister(instr, register) || readsEverything(instr)) return true;
    if (overwritesRegister(instr, register)) return false;
  }
  return isLiveOutOf(register, block);
}

/** Whether putting the instruction at this place would overwrite a live register with one of its dead writes. */
export function clobbersLiveRegister(instr: Instr, block: Block, next: Instr): bool {
  if (!instr.is(Trait.Physical)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.isPhysical || !op.has(OperandBit.Def) || op.physical.is(RegisterFlag.Constant)) continue;
    if (mayBeLiveBefore(op.physical, block, next)) return true;
  }
  return false;
}

/** A call, a return or an undescribed opcode that names no register to read, not even `$noreg`, may read any allocatable one. */
export function readsEverything(instr: Instr): bool {
  if (!instr.is(Trait.Call | Trait.Return | Trait.SideEffects) || fn.flags & FunctionFlag.LivenessGiven) return false;
  if (!instr.is(Trait.Call | Trait.Return) && !instr.opcode.hints(Hint.Undescribed)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Physical && !op.has(OperandBit.Def)) return false;
  }
  return true;
}

/** Works out live-in lists and dead marks, by backward data flow over register units. */
export function inferPhysicalLiveness(): void {
  if (!MACHINE || !(fn.traits & Trait.Physical)) return;
  const words = unitWords();
  const liveIn = BitSet.empty(scratch, blocks.count * words);
  const live = BitSet.empty(scratch, words);
  const allocatable = BitSet.empty(scratch, words);
  for (let index: u32 = 1; index < target(Field.RegisterCount); index++) {
    if (id<Physical>(index).is(RegisterFlag.Allocatable)) id<Physical>(index).addTo(allocatable);
  }
  const pending = scratch.column<u32, Block>(blocks.count);
  const isPending = scratch.column<Block, bool>(blocks.count);
  let depth: u32 = 0;
  for (let block = fn.entry; block; block = blocks.next[block]) isPending[(pending[depth++] = block)] = true;
  while (depth) {
    const block = pending[--depth];
    isPending[block] = false;
    live.clear(words);
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      live.addAll(liveIn.row(indexOf(edges.to[edge]), words), words);
    }
    let mayThrow = true;
    for (let instr = blocks.last[block]; instr; instr = instrs.previous[instr]) {
      stepBack(instr, live, allocatable);
      if (!mayThrow || !instr.is(Trait.Call)) continue;
      mayThrow = false;
      addLandingPads(block, live, liveIn);
    }
    if (!liveIn.row(indexOf(block), words).addAll(live, words)) continue;
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      if (!isPending[edges.from[edge]]) isPending[(pending[depth++] = edges.from[edge])] = true;
    }
  }
  // Lists only grow at the front, so neighbours with the same registers can share one.
  for (let block = fn.entry; block; block = blocks.next[block]) {
    const own = liveIn.row(indexOf(block), words);
    const above = blocks.previous[block];
    if (above && !blocks.liveIn[block] && own.equals(liveIn.row(indexOf(above), words), words)) {
      blocks.liveIn[block] = blocks.liveIn[above];
      continue;
    }
    live.clear(words);
    if (live.addAll(own, words)) listLiveIns(block, live);
  }
}

/** A landing pad is entered from within the block's last call, before its results and all that follows are written. */
function addLandingPads(block: Block, live: BitSet, liveIn: BitSet): void {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    if (blocks.flags[to] & BlockFlag.LandingPad) live.addAll(liveIn.row(indexOf(to), unitWords()), unitWords());
  }
}

function stepBack(instr: Instr, live: BitSet, allocatable: BitSet): void {
  if (instr.is(Trait.Physical) && !instr.is(Trait.Debug)) {
    for (let op = instr.start; op != instr.end; op = op.next) {
      if (!op.isPhysical || !op.has(OperandBit.Def)) continue;
      const dead = !op.physical.touches(live) && !isReserved(op.physical);
      operands.info[op] = dead ? operands.info[op] | OperandBit.Dead : operands.info[op] & ~OperandBit.Dead;
    }
    for (let op = instr.start; op != instr.end; op = op.next) {
      if (op.kind == OperandKind.Mask) live.deleteAll(overwrittenUnits(operands.value[op]), unitWords());
      else if (op.isPhysical && op.has(OperandBit.Def)) op.physical.deleteFrom(live);
    }
    for (let op = instr.start; op != instr.end; op = op.next) {
      if (op.isPhysical && !op.has(OperandBit.Def | OperandBit.Undef)) op.physical.addTo(live);
    }
  }
  if (readsEverything(instr)) live.addAll(allocatable, unitWords());
}

/** Registers are numbered with parts before wholes, so this lists the smallest ones that cover the set. */
function listLiveIns(block: Block, live: BitSet): void {
  for (let index: u32 = 1; index < target(Field.RegisterCount); index++) {
    const register = id<Physical>(index);
    if (!register.touches(live)) continue;
    register.deleteFrom(live);
    if (!isReserved(register)) addLiveIn(block, register);
  }
}
