// Loop peeling: the first trip runs as a copy ahead of the loop. What is invariant and runs on every trip has then
// run once, so the loop can take its result from the copy even if it may trap, and an invariant test that would
// leave the loop is known to pass. Unlike rotation, this also holds for what comes after a store or another trap.
//
//   loop: store [q], i; x = load [p]      =>      store [q], 0; x = load [p]; loop: store [q], i
//
// A loop is peeled only if it has something of the kind, and never along with one inside it.
// Cost: linear; no instruction is copied twice.
import { AccessFlag, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Field, Hint } from "../abi/target";
import { haveSameAddress, isBarrier, mayOverlap, mayTrap, WRITES_MEMORY } from "../analysis/alias";
import { MAY_STOP, mayStop } from "../analysis/certainty";
import { IMMOVABLE } from "../analysis/cost";
import { dominates } from "../analysis/dominators";
import { needFrequency } from "../analysis/frequency";
import { forgetLoopEffects, loopClobberer } from "../analysis/loop-effects";
import { hasLoops, Loop, loopHeadedBy, loops, needLoops, NO_LOOP } from "../analysis/loops";
import { Counter, Option } from "../generated/passes";
import { addEdge } from "../ir/build";
import { merge } from "../ir/edit";
import { Block, blocks, edges, Instr, instrs, NO_BLOCK, NO_INSTR, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { target } from "../target/target";
import { canSpeculate } from "../transform/accesses";
import { remark } from "../transform/remarks";
import { decidingBranch, dropCutEdges, jumpInstead } from "../transform/branches";
import {
  canCopy,
  copies,
  copyLoop,
  finishCopies,
  lastOnEveryTrip,
  noteCopiedValues,
  prepareCopies,
} from "../transform/loop-copy";
import { needPreheader } from "../transform/loop-shape";
import { spend } from "../transform/budget";
import { count, options } from "../transform/settings";

/** Under a low limit, the search still goes this far, so that a remark can blame the limit. */
const SEARCHED_FOR_A_REMARK: u32 = 256;
/** A loop with this many levels inside it is never copied. */
const MOST_HEIGHT: u32 = 3;

/** How long a chain of invariants is followed. */
const MOST_DEPTH: u32 = 32;

const VARIES: u32 = IMMOVABLE | Trait.Convergent | Trait.Physical | Trait.Undefined | Trait.NoMerge;

@unmanaged
class Peeling {
  /** The last loop for which the instruction was asked about, and whether it gives the same result on every trip. */
  askedIn: Column<Instr, Loop>;
  isInvariant: Column<Instr, bool>;
  /** By loop, the list of the instructions that the first trip makes needless. Empty unless it is to be peeled. */
  firstGain: Column<Loop, Instr>;
  nextGain: Column<Instr, Instr>;
  /** The instruction for whose sake the loop is peeled, or none if it is not. */
  reason: Column<Loop, Instr>;
  holdsChosen: Column<Loop, bool>;
  /** For a block that ends in such a test: its successor in the loop. */
  staysAt: Column<Block, Block>;
}

const peeling = changetype<Peeling>(memory.data(offsetof<Peeling>()));

export function run(): void {
  needLoops();
  if (!hasLoops() || !chooseLoops()) return;
  needFrequency();
  prepareCopies();
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    const loop = loopHeadedBy(loops.order[at]);
    if (loop && peeling.reason[loop]) peel(loop);
  }
  for (let index: u32 = 1; index < loops.count; index++) removeGuards(id<Loop>(index));
  finishCopies();
}

function chooseLoops(): bool {
  forgetLoopEffects();
  peeling.askedIn = scratch.zeroed<Instr, Loop>(instrs.count);
  peeling.isInvariant = scratch.column<Instr, bool>(instrs.count);
  peeling.nextGain = scratch.column<Instr, Instr>(instrs.count);
  peeling.staysAt = scratch.column<Block, Block>(blocks.count);
  peeling.firstGain = scratch.zeroed<Loop, Instr>(loops.count);
  peeling.reason = scratch.zeroed<Loop, Instr>(loops.count);
  peeling.holdsChosen = scratch.zeroed<Loop, bool>(loops.count);
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (!peeling.holdsChosen[loop] && loops.height[loop] < MOST_HEIGHT) choose(loop);
    if (peeling.holdsChosen[loop] || peeling.reason[loop]) peeling.holdsChosen[loop.parent] = true;
  }
  return peeling.holdsChosen[NO_LOOP];
}

function choose(loop: Loop): void {
  const reason = findGains(loop);
  if (reason && canCopy(loop, options[Option.Limit])) {
    peeling.reason[loop] = reason;
    return;
  }
  peeling.firstGain[loop] = NO_INSTR;
  if (reason) remark(Remark.OverBudget, reason);
}

/** Returns an instruction for whose sake the loop should be peeled, or none. */
function findGains(loop: Loop): Instr {
  const latch = lastOnEveryTrip(loop);
  let reason = NO_INSTR;
  // Up to here, `licm` can hoist what may trap without any copy.
  let isCertain = true;
  let room = max(options[Option.Limit], SEARCHED_FOR_A_REMARK);
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    if (!dominates(block, latch)) continue;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (!instr.is(MAY_STOP)) continue;
      // The loop is too large to copy, so there is no need to know more.
      if (!room--) return reason;
      if (!instr.is(VARIES) && mayTrap(instr) && !canSpeculate(instr) && hasInvariantInputs(instr, loop, 0)) {
        if (!isInvariant(instr, loop, 0)) {
          if (!reason && opensWayToPromotion(instr, loop, latch)) reason = instr;
        } else if (instr.result && !instr.opcode.hints(Hint.NoHoist)) {
          addGain(loop, instr);
          if (isCertain) continue;
          reason = instr;
        }
      }
      if (isCertain && mayStop(instr)) isCertain = false;
    }
    isCertain = false;
    if (endsInGuard(block, loop)) addGain(loop, (reason = decidingBranch(block)));
  }
  return reason;
}

function addGain(loop: Loop, instr: Instr): void {
  peeling.nextGain[instr] = peeling.firstGain[loop];
  peeling.firstGain[loop] = instr;
}

/** For an instruction that runs on every trip. Asking backwards leaves most of a loop unvisited. */
function isInvariant(instr: Instr, loop: Loop, depth: u32): bool {
  if (instr.is(VARIES) || depth == MOST_DEPTH) return false;
  if (peeling.askedIn[instr] != loop) {
    const reads = instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad);
    const answer = hasInvariantInputs(instr, loop, depth) && !(reads && loopClobberer(loop, instr, false));
    peeling.askedIn[instr] = loop;
    peeling.isInvariant[instr] = answer;
  }
  return peeling.isInvariant[instr];
}

function hasInvariantInputs(instr: Instr, loop: Loop, depth: u32): bool {
  // The last input goes first, since in `base + index` it is the one that varies.
  for (let op = instr.end, start = instr.start; op != start;) {
    op = op.plus(-1);
    if (op.readsVirtual && loop.contains(op.reg.block) && !isInvariant(regs.def[op.reg], loop, depth + 1)) return false;
  }
  return true;
}

/** Once a location has been accessed it cannot trap, so `promote` may take it, unless every trip disturbs it. */
function opensWayToPromotion(load: Instr, loop: Loop, latch: Block): bool {
  if (!target(Field.UniformMemory) || !load.opcode.hints(Hint.PlainLoad)) return false;
  for (let at = loop.start; at < loop.end; at++) {
    if (!dominates(loops.order[at], latch)) continue;
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (!spend(1) || isBarrier(instr)) return false;
      if (!instr.is(WRITES_MEMORY) || haveSameAddress(instr, load)) continue;
      if (mayOverlap(instr, AccessFlag.Writes, load, AccessFlag.Reads, false)) return false;
    }
  }
  return true;
}

/** Whether the block ends in an invariant test, all of whose outcomes but one leave the loop. */
function endsInGuard(block: Block, loop: Loop): bool {
  if (!edges.nextOut[blocks.firstOut[block]]) return false;
  let inside = NO_BLOCK;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (!loop.contains(edges.to[edge])) continue;
    if (inside) return false;
    inside = edges.to[edge];
  }
  const branch = decidingBranch(block);
  peeling.staysAt[block] = inside;
  return branch != NO_INSTR && branch.start.readsVirtual && hasInvariantInputs(branch, loop, 0);
}

function peel(loop: Loop): void {
  const preheader = needPreheader(loop);
  if (!preheader) {
    peeling.firstGain[loop] = NO_INSTR;
    return;
  }
  const firstCopy = instrs.count;
  const first = copyLoop(loop, true);
  const size = instrs.count - firstCopy;
  jumpInstead(preheader, first);
  addEdge(preheader, first, -1);
  dropCutEdges(loop.header);
  for (let instr = peeling.firstGain[loop]; instr; instr = peeling.nextGain[instr]) {
    if (instr.is(Trait.Terminator)) continue;
    merge(instr, regs.def[copies.ofReg[instr.result]]);
    remark(Remark.Hoisted, instr);
    count(Counter.Invariants);
  }
  noteCopiedValues();
  const reason = peeling.reason[loop];
  remark(Remark.Peeled, blocks.last[loop.header], reason.is(Trait.Terminator) ? NO_INSTR : reason, size);
  count(Counter.Loops);
}

function removeGuards(loop: Loop): void {
  for (let instr = peeling.firstGain[loop]; instr; instr = peeling.nextGain[instr]) {
    if (!instr.is(Trait.Terminator)) continue;
    remark(Remark.GuardHoisted, instr);
    count(Counter.Guards);
    jumpInstead(instr.block, peeling.staysAt[instr.block]);
  }
}
