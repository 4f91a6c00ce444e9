// Whether an earlier instruction can stand for a later one as far as physical registers go. The registers
// to watch are those that the later one reads, unless they never change, and those that it leaves live.
import { OperandBit, Trait } from "../../abi/ir";
import { Field, RegisterFlag } from "../../abi/target";
import {
  isDeadWrite,
  isInvariantRegister,
  isLiveOutOf,
  isReserved,
  overwritesRegister,
  readsEverything,
  readsRegister,
  writesRegister,
} from "../../analysis/registers";
import { Counter, Option, Policy } from "../../generated/passes";
import { addLiveIn } from "../../ir/build";
import { isOpen, solePredecessor } from "../../ir/cfg";
import { Block, blocks, Instr, instrs, Operand } from "../../ir/tables";
import { clearBits } from "../../ir/uses";
import { indexOf } from "../../store/column";
import { target } from "../../target/target";
import { wantsRemarks } from "../../transform/remarks";
import { count, options, policyIs } from "../../transform/settings";

export const enum Watch {
  Nothing,
  Registers,
  /** It writes a control register, or one that it also reads. */
  Impossible,
}

function lookAhead(): u32 {
  return options[Option.LookAhead] ? options[Option.LookAhead] : target(Field.LookAhead);
}

export function watchOf(instr: Instr): Watch {
  if (!instr.is(Trait.Physical)) return Watch.Nothing;
  let watch = Watch.Nothing;
  let unmarkedWrites = 0;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.isPhysical) continue;
    if (op.has(OperandBit.Def)) {
      if (op.physical.is(RegisterFlag.Control)) return Watch.Impossible;
      if (!op.has(OperandBit.Dead) && ++unmarkedWrites > 1 && policyIs(Policy.Classic)) return Watch.Impossible;
    } else if (policyIs(Policy.Classic)) {
      return Watch.Impossible;
    }
    if (!isWatched(instr, op)) continue;
    if (!op.has(OperandBit.Def) && writesRegister(instr, op.physical)) return Watch.Impossible;
    watch = Watch.Registers;
  }
  return watch;
}

/** The register to blame when a merge is refused for its registers. */
export function firstWatched(instr: Instr): u32 {
  let found: u32 = 0;
  for (let op = instr.start; op != instr.end && wantsRemarks; op = op.next) {
    if (isWatched(instr, op)) return indexOf(op.physical);
    if (op.isPhysical && !found) found = indexOf(op.physical);
  }
  return found;
}

function isWatched(instr: Instr, op: Operand): bool {
  if (!op.isPhysical) return false;
  return op.has(OperandBit.Def) ? !isDeadWrite(op) && !diesUnread(instr, op) : !isInvariantRegister(op.physical);
}

/** Whether a write that is not marked dead is soon overwritten all the same. */
function diesUnread(instr: Instr, write: Operand): bool {
  const register = write.physical;
  if (isReserved(register)) return false;
  let left = lookAhead();
  for (let later = instrs.next[instr]; later; later = instrs.next[later]) {
    if (later.is(Trait.Debug)) continue;
    if (!left-- || readsRegister(later, register) || readsEverything(later)) return false;
    if (overwritesRegister(later, register)) return true;
  }
  return !policyIs(Policy.Modern) && !isLiveOutOf(register, instr.block);
}

/** Whether the watched registers of `instr` keep their values from just before `from`, in `block`, up to it. */
export function registersReach(instr: Instr, block: Block, from: Instr): bool {
  if (block != instr.block && !mayCrossFrom(block, instr)) return false;
  let left = lookAhead();
  for (let at = from ? from : blocks.first[instr.block]; at != instr; at = stepToward(at, instr)) {
    if (at.is(Trait.Debug)) continue;
    if (left-- <= 1 || at.is(Trait.Call)) return false;
    for (let op = instr.start; op != instr.end; op = op.next) {
      if (op.isPhysical && writesRegister(at, op.physical) && isWatched(instr, op)) return false;
    }
  }
  return left > 0;
}

/** Live-in lists hold only registers that the allocator leaves alone, such as flags, at this stage. */
function mayCrossFrom(block: Block, instr: Instr): bool {
  if (policyIs(Policy.Classic) || solePredecessor(instr.block) != block || !isOpen(block)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.has(OperandBit.Def) || !isWatched(instr, op)) continue;
    if (op.physical.is(RegisterFlag.Allocatable) || isReserved(op.physical)) return false;
  }
  return true;
}

function stepToward(at: Instr, goal: Instr): Instr {
  return instrs.next[at] ? instrs.next[at] : blocks.first[goal.block];
}

/** Makes the survivor's writes live up to where the redundant instruction was. */
export function extendRegisters(redundant: Instr, survivor: Instr): void {
  count(Counter.Physical);
  if (redundant.block != survivor.block) count(Counter.AcrossBlocks);
  for (let op = redundant.start, twin = survivor.start; op != redundant.end; op = op.next, twin = twin.next) {
    if (!op.has(OperandBit.Def) || !isWatched(redundant, op)) continue;
    clearBits(survivor, twin, OperandBit.Dead);
    if (redundant.block != survivor.block) addLiveIn(redundant.block, op.physical);
    for (let at = stepToward(survivor, redundant); at != redundant; at = stepToward(at, redundant)) {
      for (let use = at.start; use != at.end; use = use.next) {
        if (use.isPhysical && use.physical.overlaps(op.physical)) clearBits(at, use, OperandBit.Kill);
      }
    }
  }
}
