// Moving one instruction out of a loop, or merging it with the same expression that has already left.
import { FunctionFlag, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { mayTrap } from "../../analysis/alias";
import { isInBoundsOnEntry } from "../../analysis/bounds";
import { mayReturnTwice } from "../../analysis/calls";
import { isCertain } from "../../analysis/certainty";
import { IMMOVABLE } from "../../analysis/cost";
import { dominates } from "../../analysis/dominators";
import { areSameExpression, hashOf } from "../../analysis/expression";
import { entryFrequency, frequency, needFrequency } from "../../analysis/frequency";
import { Loop, loops } from "../../analysis/loops";
import { isInvariantRegister } from "../../analysis/registers";
import { Counter, HotnessGuard, Option } from "../../generated/passes";
import { canMerge, clearKills, markSpeculated, merge, moveBefore } from "../../ir/edit";
import { firstTerminator } from "../../ir/layout";
import { blocks, fn, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { canSpeculate, speculate } from "../../transform/accesses";
import { existingPreheader, preheaderOf } from "../../transform/preheaders";
import { remark } from "../../transform/remarks";
import { count, options } from "../../transform/settings";

/** How many equal expressions in other preheaders a search passes before it gives up. */
const MOST_PROBES = 8;

const enum Seen {
  Available = 1 << 0,
  Hoisted = 1 << 1,
}

/** An instruction in a preheader. Few are, so the buckets list these and no column has a cell for each instruction. */
@unmanaged
@final
class Offer {
  instr: Instr;
  hash: u32;
  older: Offer;
}

let offers = changetype<Column<u32, Offer>>(0);
let hashShift: u32 = 0;
let seen = changetype<Column<Instr, u8>>(0);
let isSeeded = changetype<Column<Loop, bool>>(0);

export function forgetHoisted(): void {
  hashShift = clz((instrs.count >> 3) | 15);
  offers = scratch.zeroed<u32, Offer>(1 << (32 - hashShift));
  // Unfolding adds at most one instruction for each that there is.
  seen = scratch.zeroed<Instr, u8>(2 * instrs.count);
  isSeeded = scratch.zeroed<Loop, bool>(loops.count);
}

/** Whether the guard against moving code to a block that runs more often forbids this move. */
export function isTooHot(instr: Instr, loop: Loop): bool {
  const guard = options[Option.HotnessGuard];
  if (guard == u32(HotnessGuard.None)) return false;
  if (guard == u32(HotnessGuard.Pgo) && !(fn.flags & FunctionFlag.HasProfile)) return false;
  needFrequency();
  const source = frequency.ofBlock[instr.block];
  if (source > 0 && entryFrequency(loop) <= source * f32(options[Option.HotnessRatio])) return false;
  count(Counter.TooHot);
  remark(Remark.NotColder, instr);
  return true;
}

/** The same expression in a preheader that runs before the loop, or none. */
export function findDuplicate(instr: Instr, loop: Loop): Instr {
  return isShareable(instr) ? findOffer(instr, hashOf(instr), loop) : NO_INSTR;
}

function findOffer(instr: Instr, hash: u32, loop: Loop): Instr {
  if (mayReturnTwice()) return NO_INSTR;
  seed(loop);
  for (let entry = offers[hash >> hashShift], probes = MOST_PROBES; entry && probes; entry = entry.older) {
    if (entry.hash != hash) continue;
    const other = entry.instr;
    probes--;
    if (!other.block || loop.contains(other.block) || !dominates(other.block, loop.header)) continue;
    if (areSameExpression(instr, other) && canMerge(instr, other)) return other;
  }
  return NO_INSTR;
}

/** Returns false if the instruction was merged and is gone. */
export function hoist(instr: Instr, loop: Loop): bool {
  if (!(seen[instr] & Seen.Hoisted)) count(Counter.Hoisted);
  seen[instr] |= u8(Seen.Hoisted);
  const shares = isShareable(instr);
  const hash = shares ? hashOf(instr) : 0;
  const duplicate = shares ? findOffer(instr, hash, loop) : NO_INSTR;
  if (duplicate) {
    count(Counter.Duplicates);
    remark(Remark.Merged, instr, duplicate);
    merge(instr, duplicate);
    return false;
  }
  moveOut(instr, loop);
  if (shares) offer(instr, hash);
  return true;
}

export function moveOut(instr: Instr, loop: Loop): void {
  if (instr.is(Trait.Stores)) count(Counter.Stores);
  if (instr.is(Trait.Loads) && !isCertain(instr.block, loop)) {
    if (canSpeculate(instr) && mayTrap(instr) && isInBoundsOnEntry(instr, loop)) markSpeculated(instr);
    else speculate(instr);
  }
  remark(Remark.Hoisted, instr);
  const preheader = preheaderOf(loop);
  moveBefore(instr, preheader, firstTerminator(preheader));
  // A mark on an input's last use before the loop would now come too early.
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next)
    if (op.readsVirtual || op.definesVirtual) clearKills(op.reg);
}

function seed(loop: Loop): void {
  if (isSeeded[loop]) return;
  isSeeded[loop] = true;
  for (let instr = blocks.first[existingPreheader(loop)]; instr; instr = instrs.next[instr]) {
    if (isShareable(instr)) offer(instr, hashOf(instr));
  }
}

function offer(instr: Instr, hash: u32): void {
  if (seen[instr] & Seen.Available) return;
  seen[instr] |= u8(Seen.Available);
  const entry = changetype<Offer>(scratch.take(offsetof<Offer>()));
  entry.instr = instr;
  entry.hash = hash;
  entry.older = offers[hash >> hashShift];
  offers[hash >> hashShift] = entry;
}

/** Whether it gives the same result wherever it runs. */
export function isShareable(instr: Instr): bool {
  if (instr.is(IMMOVABLE | Trait.Convergent | Trait.Undefined | Trait.NoMerge)) return false;
  if (instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad)) return false;
  if (!instr.is(Trait.Physical)) return true;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isPhysical && !op.has(OperandBit.Def) && !isInvariantRegister(op.physical)) return false;
  }
  return true;
}
