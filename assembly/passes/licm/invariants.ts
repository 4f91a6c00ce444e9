// The instructions that may leave one loop if those before them do, in program order. Equal expressions form a
// group under the first of them, their leader, since they will share one register once they have left.
import { OperandBit, Trait } from "../../abi/ir";
import { isCertain, MAY_STOP, mayStop, noteStays, restartWalk, stopWalk } from "../../analysis/certainty";
import { areSameOperand, wordOf } from "../../analysis/expression";
import { Loop, loops } from "../../analysis/loops";
import { Block, blocks, Instr, instrs, NO_INSTR, NO_REG, Operand, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { HashChains, mix } from "../../store/hash";
import { plannedPreheader } from "../preheaders";
import { isShareable } from "./hoist";
import { isHeadedByLandingPad, isInvariantStore, isMovable, mayLeave } from "./legality";

@unmanaged
class Invariants {
  count: u32;
  list: Column<u32, Instr>;
  /** For an instruction that varies in its loop: one more than its block's position. 0 for an invariant, or if unseen. */
  variesAt: Column<Instr, u32>;
  /** For the results of the invariants in the list: the register of the group's leader. Otherwise none. */
  standIn: Column<Reg, Reg>;
  wasCertain: Column<Instr, bool>;
  leader: Column<Instr, Instr>;
  /** The next of the same group. */
  follower: Column<Instr, Instr>;
  loop: Loop;
  /** The union of the traits of the instructions in its own blocks. */
  traitsSeen: u32;
  /** The invariants that stayed in each loop, in program order. */
  firstKept: Column<Loop, Instr>;
  nextKept: Column<Instr, Instr>;
}

export const invariants = changetype<Invariants>(memory.data(offsetof<Invariants>()));

export function prepareInvariants(capacity: u32, regCapacity: u32): void {
  invariants.list = scratch.column<u32, Instr>(capacity);
  invariants.variesAt = scratch.zeroed<Instr, u32>(capacity);
  invariants.standIn = scratch.zeroed<Reg, Reg>(regCapacity);
  invariants.wasCertain = scratch.column<Instr, bool>(capacity);
  invariants.leader = scratch.column<Instr, Instr>(capacity);
  invariants.firstKept = scratch.column<Loop, Instr>(loops.count);
  invariants.nextKept = scratch.column<Instr, Instr>(capacity);
  invariants.follower = scratch.column<Instr, Instr>(capacity);
}

export function isInvariant(reg: Reg): bool {
  return invariants.standIn[reg] != NO_REG;
}

/** The register that will stand for this one if its definition leaves the loop. */
export function leaderOf(reg: Reg): Reg {
  const standIn = invariants.standIn[reg];
  return standIn ? standIn : reg;
}

/** Each loop inside must have been searched before, and what stayed in it passed to `keepForParent`. */
export function findInvariants(loop: Loop): void {
  invariants.loop = loop;
  invariants.count = 0;
  invariants.traitsSeen = 0;
  restartWalk(loop);
  for (let at = loop.start; at < loop.end;) {
    const block = loops.order[at];
    const inner = loops.innermost[block];
    if (inner == loop) searchBlock(block, at, loop);
    else searchInner(inner, loop);
    at = inner == loop ? at + 1 : inner.end;
  }
  group();
}

function searchBlock(block: Block, position: u32, loop: Loop): void {
  const isOpen = !isHeadedByLandingPad(loop);
  let seen: u32 = 0;
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    seen |= instrs.traits[instr];
    invariants.variesAt[instr] = position + 1;
    const isCandidate = isMovable(instr) ? !passesRegister(instr) : isInvariantStore(instr);
    if (isCandidate && isOpen && inputsCanLeave(instr, loop.start) && mayLeave(instr, loop)) add(instr, loop);
    else if (instr.is(MAY_STOP)) noteStays(instr, loop);
  }
  invariants.traitsSeen |= seen;
}

/** A quick answer for the copies of arguments and results around calls, which are many. */
function passesRegister(instr: Instr): bool {
  const both = Trait.Copy | Trait.Physical;
  return (instrs.traits[instr] & both) == both && instr.start.isPhysical;
}

/** What varies in an inner loop varies in this one too, so only what was found there is looked at again. */
function searchInner(inner: Loop, loop: Loop): void {
  if (plannedPreheader(inner)) searchBlock(plannedPreheader(inner), inner.start, loop);
  let isStopped = false;
  for (let instr = invariants.firstKept[inner]; instr; instr = invariants.nextKept[instr]) {
    if (invariants.wasCertain[instr] && !isStopped) restartWalk(loops.innermost[instr.block]);
    else stopWalk(loops.innermost[instr.block]);
    if (inputsCanLeave(instr, loop.start) && mayLeave(instr, loop)) add(instr, loop);
    else if (mayStop(instr)) isStopped = true;
  }
}

function add(instr: Instr, loop: Loop): void {
  invariants.variesAt[instr] = 0;
  invariants.wasCertain[instr] = isCertain(instr.block, loop);
  invariants.list[invariants.count++] = instr;
}

/** Ends the work on a loop, and lists the invariants that are still in it. */
export function keepForParent(): void {
  let first = NO_INSTR;
  for (let at = invariants.count; at-- > 0;) {
    const instr = invariants.list[at];
    standInFor(instr, NO_INSTR);
    if (!invariants.loop.contains(instr.block)) continue;
    invariants.variesAt[instr] = invariants.loop.start + 1;
    invariants.nextKept[instr] = first;
    first = instr;
  }
  invariants.firstKept[invariants.loop] = first;
}

/** A definition comes before its uses in the order of blocks, so one that lies past `start` is in the loop. */
function inputsCanLeave(instr: Instr, start: u32): bool {
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.readsVirtual && invariants.variesAt[regs.def[op.reg]] > start) return false;
  }
  return true;
}

function group(): void {
  if (!invariants.count) return;
  // Keyed by position in the list, plus one.
  const leaders = HashChains.create<u32>(scratch, invariants.count + 1, invariants.count);
  for (let at: u32 = 0; at < invariants.count; at++) {
    const instr = invariants.list[at];
    invariants.leader[instr] = instr;
    invariants.follower[instr] = NO_INSTR;
    standInFor(instr, instr);
    if (!instr.result || !(isShareable(instr) || instr.is(Trait.Loads))) continue;
    const hash = hashByLeaders(instr);
    let entry = leaders.first(hash);
    while (entry && !areSameByLeaders(instr, invariants.list[entry - 1])) entry = leaders.next(entry);
    if (!entry) {
      leaders.add(hash, at + 1);
      continue;
    }
    const leader = (invariants.leader[instr] = invariants.list[entry - 1]);
    invariants.follower[instr] = invariants.follower[leader];
    invariants.follower[leader] = instr;
    standInFor(instr, leader);
  }
}

function standInFor(instr: Instr, leader: Instr): void {
  for (
    let op = instr.start, twin = leader.start;
    op != instr.end && op.has(OperandBit.Def);
    op = op.next, twin = twin.next
  ) {
    if (op.definesVirtual) invariants.standIn[op.reg] = leader ? twin.reg : NO_REG;
  }
}

function hashByLeaders(instr: Instr): u32 {
  let hash = mix(0, indexOf(instr.opcode));
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (!op.definesVirtual) hash = mix(hash, op.readsVirtual ? indexOf(leaderOf(op.reg)) : wordOf(op));
  }
  return hash;
}

function areSameByLeaders(a: Instr, b: Instr): bool {
  if (a.opcode != b.opcode || a.operandCount != b.operandCount) return false;
  for (let x = a.start, y = b.start; x != a.end; x = x.next, y = y.next) {
    if (!areSameOperand(x, y) && !readSameLeader(x, y)) return false;
  }
  return true;
}

function readSameLeader(x: Operand, y: Operand): bool {
  return x.readsVirtual && y.readsVirtual && x.detail == y.detail && leaderOf(x.reg) == leaderOf(y.reg);
}
