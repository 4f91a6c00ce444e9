// Hoisting after register allocation, of the reloads and constants that the allocator left in loops.
// There is no SSA and no renaming: an instruction leaves if it is the loop's only writer of its results,
// nothing reads their old values, and the loop writes none of its inputs. Live-in lists must be accurate.
// Cost: linear in a loop's instructions, for each of the innermost levels of a nest.
import { BlockFlag, OperandBit, OperandKind, SlotFlag, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { AddressByte, Field, Hint, RegisterFlag } from "../abi/target";
import { isBarrier, mayClobber, mayTrap, WRITES_MEMORY } from "../analysis/alias";
import { isMovable } from "../analysis/candidates";
import { findCertainBlocks, isCertain, noteStays, restartWalk } from "../analysis/certainty";
import { forgetLoopEffects } from "../analysis/loop-effects";
import { hasLoops, Loop, loops, needLoops } from "../analysis/loops";
import { isConstantRegister, isDeadWrite, isReserved, writersOfControlRegisters } from "../analysis/registers";
import { Counter, Option } from "../generated/passes";
import { addLiveIn } from "../ir/build";
import { moveBefore } from "../ir/edit";
import { firstTerminator } from "../ir/layout";
import { blocks, fn, Instr, instrs, liveIns, NO_INSTR, operands, Slot, slots } from "../ir/tables";
import { clearBits } from "../ir/uses";
import { scratch } from "../store/arena";
import { BitSet } from "../store/bitset";
import { Column, id, indexOf } from "../store/column";
import { byteOf, clobberedUnits, Physical, target, unitWords } from "../target/target";
import { effectsMayLeave, isHeadedByLandingPad, isInvariantStore, MOST_LEVELS } from "../transform/hoistable";
import { canHavePreheader, commitPreheaders, forgetPreheaders, preheaderOf } from "../transform/preheaders";
import { refuse, remark, wantsRemarks } from "../transform/remarks";
import { count, isOn } from "../transform/settings";

const MOST_SEARCHED: u32 = 1024;

/** Sets of register units, for the loop at hand. */
@unmanaged
class Scan {
  written: BitSet;
  /** Written more than once, or by something that cannot move. */
  clobbered: BitSet;
  liveIntoHeader: BitSet;
  /** The results that have left. */
  hoisted: BitSet;
  storedIn: Column<Slot, Loop>;
  storedBy: Column<Slot, Instr>;
}

const scan = changetype<Scan>(memory.data(offsetof<Scan>()));

export function run(): void {
  needLoops();
  if (!hasLoops()) return;
  findCertainBlocks();
  forgetLoopEffects();
  forgetPreheaders();
  scan.written = BitSet.empty(scratch, 4 * unitWords());
  scan.clobbered = scan.written.row(1, unitWords());
  scan.liveIntoHeader = scan.written.row(2, unitWords());
  scan.hoisted = scan.written.row(3, unitWords());
  scan.storedIn = scratch.zeroed<Slot, Loop>(slots.count);
  scan.storedBy = scratch.column<Slot, Instr>(slots.count);
  // Outer loops first, so that nothing is put in a planned preheader of a loop that is scanned later.
  for (let index = loops.count - 1; index; index--) {
    const loop = id<Loop>(index);
    if (loops.height[loop] >= MOST_LEVELS || !canHavePreheader(loop)) continue;
    scanLoop(loop);
    if (hoistFrom(loop)) keepResultsAlive(loop);
  }
  commitPreheaders();
}

function scanLoop(loop: Loop): void {
  scan.written.clear(4 * unitWords());
  for (let entry = blocks.liveIn[loop.header]; entry; entry = liveIns.next[entry]) {
    liveIns.register[entry].addTo(scan.liveIntoHeader);
  }
  let unnamed: u32 = 0;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    if (blocks.flags[block] & BlockFlag.FuncletEntry) unnamed = ~0;
    if (blocks.flags[block] & BlockFlag.LandingPad) unnamed |= RegisterFlag.Exception;
    restartWalk(loops.innermost[block]);
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (instr.is(writersOfControlRegisters())) unnamed |= RegisterFlag.Control;
      if (instr.is(Trait.Call | Trait.SideEffects)) scan.clobbered.addAll(fn.reservedUnits, unitWords());
      if (!instr.is(Trait.Debug)) recordWrites(instr, loop);
    }
  }
  for (let index: u32 = 1; unnamed && index < target(Field.RegisterCount); index++) {
    if (unnamed == ~0 || id<Physical>(index).is(unnamed)) id<Physical>(index).addTo(scan.clobbered);
  }
}

function recordWrites(instr: Instr, loop: Loop): void {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Mask) {
      scan.clobbered.addAll(clobberedUnits(operands.value[op]), unitWords());
    } else if (op.kind == OperandKind.Slot && instr.is(Trait.Stores | Trait.Call | Trait.SideEffects)) {
      scan.storedIn[op.slot] = loop;
      scan.storedBy[op.slot] = instr;
    } else if (op.isPhysical && op.has(OperandBit.Def)) {
      op.physical.copyUnits(scan.written, scan.clobbered);
    }
  }
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && op.has(OperandBit.Def)) op.physical.addTo(scan.written);
  }
}

function hoistFrom(loop: Loop): bool {
  let any = false;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    const innermost = loops.innermost[block];
    for (let instr = blocks.first[block], next = instr; instr; instr = next) {
      next = instrs.next[instr];
      if (!isHeadedByLandingPad(innermost) && mayLeave(instr, loop)) {
        moveOut(instr, loop);
        any = true;
      } else {
        noteStays(instr, innermost);
      }
    }
  }
  return any;
}

function mayLeave(instr: Instr, loop: Loop): bool {
  if (!(isMovable(instr) || isInvariantStore(instr)) || instr.opcode.hints(Hint.NoHoist)) return false;
  let hasResult = instr.is(Trait.Stores);
  let namesSlot = false;
  let taken = id<Physical>(0);
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Virtual) return false;
    if (op.kind == OperandKind.Slot) namesSlot = true;
    if (!op.isPhysical || op.physical.is(RegisterFlag.Constant)) continue;
    const register = op.physical;
    if (!op.has(OperandBit.Def)) {
      if (register.is(RegisterFlag.Restored)) continue;
      if (register.touches(scan.written)) return false;
      if (register.touches(scan.clobbered) && !isSparedByCalls(register)) return false;
      continue;
    }
    if (isReserved(register) || register.touches(scan.liveIntoHeader)) taken = register;
    if (isDeadWrite(op)) continue;
    if (register.touches(scan.clobbered)) taken = register;
    hasResult = true;
  }
  if (!hasResult || !(namesSlot ? isInvariantReload(instr, loop) : effectsAllow(instr, loop))) return false;
  return !taken || refuse(Remark.PhysicalRegister, instr, NO_INSTR, indexOf(taken));
}

function effectsAllow(instr: Instr, loop: Loop): bool {
  if (effectsMayLeave(instr, loop)) return true;
  if (!wantsRemarks) return false;
  if (instr.is(Trait.Stores)) return refuse(Remark.Observed, instr);
  const certain = isCertain(instr.block, loop);
  if (!certain && mayTrap(instr)) return refuse(Remark.MayTrap, instr);
  if (!isOn(Option.HoistLoads)) return refuse(Remark.Disabled, instr);
  return refuse(Remark.Clobbered, instr, findClobberer(instr, loop, certain));
}

/** A search of its own, since asking the analysis again would spend the pass's budget. None if it lies too far. */
function findClobberer(load: Instr, loop: Loop, certain: bool): Instr {
  let left = MOST_SEARCHED;
  for (let at = loop.start; at < loop.end && left; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr && left; instr = instrs.next[instr], left--) {
      if (isBarrier(instr) || (instr.is(WRITES_MEMORY) && mayClobber(instr, load, certain))) return instr;
    }
  }
  return NO_INSTR;
}

/** Call masks do not list reserved registers such as the program counter, yet calls leave them alone. */
function isSparedByCalls(register: Physical): bool {
  return register.is(RegisterFlag.Reserved) && isConstantRegister(register);
}

function isInvariantReload(instr: Instr, loop: Loop): bool {
  if (!instr.opcode.hints(Hint.PlainLoad) || !instr.opcode.address) return false;
  const base = instr.input(byteOf(instr.opcode.address, AddressByte.Base));
  if (!base || base.kind != OperandKind.Slot || mayTrap(instr)) return false;
  if (!(slots.flags[base.slot] & SlotFlag.Spill)) return false;
  return scan.storedIn[base.slot] != loop || refuse(Remark.Clobbered, instr, scan.storedBy[base.slot]);
}

function moveOut(instr: Instr, loop: Loop): void {
  const preheader = preheaderOf(loop);
  moveBefore(instr, preheader, firstTerminator(preheader));
  count(Counter.Hoisted);
  remark(Remark.Hoisted, instr);
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.isPhysical || !op.has(OperandBit.Def) || isDeadWrite(op)) continue;
    op.physical.addTo(scan.hoisted);
    // The result no longer varies, so an instruction that reads it can follow.
    op.physical.deleteFrom(scan.written);
    op.physical.addTo(scan.liveIntoHeader);
    for (let at = loop.start; at < loop.end; at++) addLiveIn(loops.order[at], op.physical);
  }
}

/** The results now live through the whole loop, so that no later pass may take their registers. */
function keepResultsAlive(loop: Loop): void {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (op.isPhysical && op.physical.touches(scan.hoisted)) clearBits(instr, op, OperandBit.Kill);
      }
    }
  }
}
