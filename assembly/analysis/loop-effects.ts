// What a loop, inner loops included, may write. The writers of all loops are listed once, in an order where each
// loop's lie together. The list is made at the first question, and holds while no writer is added.
// Code in a planned preheader is in no block of the graph, so it goes on counting as part of its loop's header.
import { AccessFlag, OperandBit, Trait } from "../abi/ir";
import { RegisterFlag } from "../abi/target";
import { Block, blocks, Instr, instrs, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { Physical } from "../target/target";
import { isBarrier, mayClobber, mayOverlap, WRITES_MEMORY } from "./alias";
import { Footprint } from "./footprint";
import { Loop, loopHeadedBy, loops, NO_LOOP } from "./loops";
import { isDeadWrite, isInvariantRegister, isLiveInto, writesRegister } from "./registers";

/** Questions stop being answered, and the worst is assumed, after this many steps for each instruction. */
const STEPS_PER_INSTRUCTION: u32 = 64;
const STEPS_FOR_ANY_FUNCTION: u32 = 1 << 16;
/** Most questions end within so many writers. Footprints pay only in a function where one does not. */
const FEW_WRITERS: u32 = 6;

@unmanaged
class LoopEffects {
  isListed: bool;
  stepsLeft: i32;
  writers: Column<u32, Instr>;
  writerCount: u32;
  lastBarrier: Instr;
  /** By position in `loops.order`: how many come in earlier blocks. */
  writersBefore: Column<u32, u32>;
  lastBarrierBefore: Column<u32, Instr>;
  planned: Column<Loop, Block>;
  /** Those of the writers, end to end. None until they are needed. */
  footprints: Footprint;
}

const effects = changetype<LoopEffects>(memory.data(offsetof<LoopEffects>()));
const read = changetype<Footprint>(memory.data(offsetof<Footprint>()));

export function forgetLoopEffects(): void {
  effects.isListed = false;
  effects.stepsLeft = STEPS_FOR_ANY_FUNCTION + STEPS_PER_INSTRUCTION * instrs.count;
  effects.planned = scratch.zeroed<Loop, Block>(loops.count);
}

export function countWithHeader(preheader: Block, loop: Loop): void {
  effects.planned[loop] = preheader;
}

/** The first instruction at a position of `loops.order`. */
function firstAt(at: u32): Instr {
  const block = loops.order[at];
  const waiting = blocks.first[effects.planned[loopHeadedBy(block)]];
  return waiting ? waiting : blocks.first[block];
}

function nextAt(at: u32, instr: Instr): Instr {
  const next = instrs.next[instr];
  return next || instr.block == loops.order[at] ? next : blocks.first[loops.order[at]];
}

function listWriters(): void {
  effects.isListed = true;
  effects.writers = scratch.column<u32, Instr>(instrs.count);
  effects.writersBefore = scratch.column<u32, u32>(NO_LOOP.end + 1);
  effects.lastBarrierBefore = scratch.column<u32, Instr>(NO_LOOP.end + 1);
  effects.writerCount = 0;
  effects.footprints = changetype<Footprint>(0);
  effects.lastBarrier = NO_INSTR;
  for (let at: u32 = 0; at <= NO_LOOP.end; at++) {
    effects.writersBefore[at] = effects.writerCount;
    effects.lastBarrierBefore[at] = effects.lastBarrier;
    if (at == NO_LOOP.end || !loops.innermost[loops.order[at]]) continue;
    const waiting = effects.planned[loopHeadedBy(loops.order[at])];
    if (waiting) listWritersOf(waiting);
    listWritersOf(loops.order[at]);
  }
}

function listWritersOf(block: Block): void {
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    if (!instr.is(WRITES_MEMORY)) continue;
    if (isBarrier(instr)) effects.lastBarrier = instr;
    effects.writers[effects.writerCount++] = instr;
  }
}

/** None if the loop writes no memory. */
export function firstWriterIn(loop: Loop): Instr {
  if (!effects.isListed) listWriters();
  const first = effects.writersBefore[loop.start];
  return first == effects.writersBefore[loop.end] ? NO_INSTR : effects.writers[first];
}

/** The last instruction of the loop that no load may pass, or none. */
export function barrierIn(loop: Loop): Instr {
  if (!effects.isListed) listWriters();
  const barrier = effects.lastBarrierBefore[loop.end];
  return barrier != effects.lastBarrierBefore[loop.start] ? barrier : NO_INSTR;
}

/**
 * Something in the loop that may change what `load` reads, or none; `load` itself once the budget is spent.
 * Its address must not vary in the loop.
 */
export function loopClobberer(loop: Loop, load: Instr, loadRuns: bool): Instr {
  if (!firstWriterIn(loop)) return NO_INSTR;
  if (barrierIn(loop)) return barrierIn(loop);
  const start = effects.writersBefore[loop.start];
  const end = effects.writersBefore[loop.end];
  const reach = min(end, start + effects.stepsLeft);
  if (effects.footprints) read.take(load);
  let at = start;
  for (; at < reach; at++) {
    if (at - start == FEW_WRITERS && !effects.footprints) takeFootprints(load);
    if (effects.footprints) at = skipMissed(at, reach);
    if (at == reach || mayClobber(effects.writers[at], load, loadRuns)) break;
  }
  effects.stepsLeft -= min(at + 1, reach) - start;
  return at < reach ? effects.writers[at] : reach < end ? load : NO_INSTR;
}

/** Whether the memory that a constant load reads may grow in the loop. A call that grows it writes all of it. */
export function loopMayGrow(loop: Loop, load: Instr): bool {
  if (!firstWriterIn(loop)) return false;
  for (let at = effects.writersBefore[loop.start]; at < effects.writersBefore[loop.end]; at++) {
    const writer = effects.writers[at];
    if (!takeStep() || isBarrier(writer)) return true;
    if (writer.is(Trait.Call) && mayOverlap(writer, AccessFlag.Writes, load, AccessFlag.Reads, false)) return true;
  }
  return false;
}

function takeFootprints(load: Instr): void {
  read.take(load);
  effects.footprints = changetype<Footprint>(scratch.take(effects.writerCount * offsetof<Footprint>()));
  for (let at: u32 = 0; at < effects.writerCount; at++) effects.footprints.at(at).take(effects.writers[at]);
}

/** The first writer from `at` on whose footprint may meet that of the load, or `end`. */
function skipMissed(at: u32, end: u32): u32 {
  for (const all = effects.footprints; at < end && read.misses(all.at(at));) at++;
  return at;
}

/** Whether a load or another store in the loop may meet `store`. Calls are left to the caller to judge. */
export function loopMayTouch(loop: Loop, store: Instr): bool {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = firstAt(at); instr; instr = nextAt(at, instr)) {
      if (!takeStep()) return true;
      if (instr == store || instr.is(Trait.Call) || !instr.is(Trait.Loads | Trait.Stores)) continue;
      if (mayOverlap(instr, AccessFlag.Reads | AccessFlag.Writes, store, AccessFlag.Writes, false)) return true;
    }
  }
  return false;
}

/** A physical register that keeps the instruction in the loop, or none. */
export function physicalObstacle(instr: Instr, loop: Loop): Physical {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.isPhysical) continue;
    const register = op.physical;
    if (op.has(OperandBit.Def)) {
      // A preheader's terminators use no register, so what is live at its end is what is live into the header.
      if (!isDeadWrite(op) || (!register.is(RegisterFlag.Constant) && isLiveInto(register, loop.header)))
        return register;
    } else if (!isInvariantRegister(register)) {
      if (!register.is(RegisterFlag.CheckedPerLoop) || loopMayWrite(loop, register)) return register;
    }
  }
  return id<Physical>(0);
}

function loopMayWrite(loop: Loop, register: Physical): bool {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = firstAt(at); instr; instr = nextAt(at, instr)) {
      if (!takeStep() || writesRegister(instr, register)) return true;
    }
  }
  return false;
}

function takeStep(): bool {
  return effects.stepsLeft > 0 && --effects.stepsLeft > 0;
}
