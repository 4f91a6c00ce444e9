// The instructions that may leave one loop if those before them do, in program order. Equal expressions form a
// group under the first of them, their leader, since they will share one register once they have left.
import { Trait } from "../../abi/ir";
import { Field } from "../../abi/target";
import { isMovable } from "../../analysis/candidates";
import { isCertain, isStopped, MAY_STOP, mayStop, noteStays, restartWalk, stopWalk } from "../../analysis/certainty";
import { isPhiConstant } from "../../analysis/cost";
import { areSameOperand, wordOf } from "../../analysis/expression";
import { Loop, loops } from "../../analysis/loops";
import { Block, blocks, Instr, instrs, Operand, Reg, regs } from "../../ir/tables";
import { temporary, scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { HashChains, mix } from "../../store/hash";
import { Table } from "../../store/table";
import { target } from "../../target/target";
import { plannedPreheader } from "../../transform/preheaders";
import { isShareable } from "./hoist";
import { isHeadedByLandingPad, isInvariantStore, mayLeave } from "../../transform/hoistable";

/** An instruction, as an invariant of one loop. */
@unmanaged
@final
export class Invariant {
  get instr(): Instr {
    return invariants.instr[this];
  }

  get leader(): Invariant {
    return invariants.leader[this];
  }

  get next(): Invariant {
    return id<Invariant>(indexOf(this) + 1);
  }
}

/** Few instructions are invariant, so these have rows of their own. */
@unmanaged
class InvariantTable extends Table<Invariant> {
  instr: Column<Invariant, Instr>;
  wasCertain: Column<Invariant, u32>;
  leader: Column<Invariant, Invariant>;
  /** The next of the same group. */
  follower: Column<Invariant, Invariant>;
}

@unmanaged
class Search {
  /** The invariants of the loop at hand go from here to the end of the table. */
  first: Invariant;
  /** The union of the traits of its own blocks. */
  traitsSeen: u32;
  /** For one that varies, one more than its block's position. For an invariant, minus its latest id. 0 if unseen. */
  state: Column<Instr, i32>;
  /** The invariants of a loop end where those of the next begin. */
  firstOf: Column<Loop, Invariant>;
}

const NO_INVARIANT = changetype<Invariant>(0);
/** A table that has grown past this gives its storage back when the pass ends. */
const LARGEST_KEPT: u32 = 1 << 10;

export const invariants = changetype<InvariantTable>(memory.data(offsetof<InvariantTable>()));
export const search = changetype<Search>(memory.data(offsetof<Search>()));

export function endOfInvariants(): Invariant {
  return id<Invariant>(invariants.count);
}

export function prepareInvariants(capacity: u32): void {
  invariants.reset(offsetof<InvariantTable>());
  search.state = scratch.zeroed<Instr, i32>(capacity);
  search.firstOf = scratch.column<Loop, Invariant>(loops.count);
}

export function releaseInvariants(): void {
  if (invariants.capacity > LARGEST_KEPT) invariants.free();
}

/** The leader of the group that defines a register, or none if it is no invariant of the loop at hand. */
export function groupOf(reg: Reg): Invariant {
  const index = -search.state[regs.def[reg]];
  return index >= i32(indexOf(search.first)) ? id<Invariant>(index).leader : NO_INVARIANT;
}

/** The register that will stand for this one if its definition leaves the loop. */
export function standInFor(reg: Reg): Reg {
  const leader = groupOf(reg);
  return leader && leader.instr != regs.def[reg] ? leader.instr.result : reg;
}

/** Loops must be taken in the order of their ids. One that is too tall to search is passed to `skipLoop`. */
export function findInvariants(loop: Loop): void {
  skipLoop(loop);
  search.traitsSeen = 0;
  restartWalk(loop);
  for (let at = loop.start; at < loop.end;) {
    const block = loops.order[at];
    const inner = loops.innermost[block];
    if (inner == loop) searchBlock(block, at, loop);
    else searchInner(inner, loop);
    at = inner == loop ? at + 1 : inner.end;
  }
  if (invariants.count - indexOf(search.first) > 1) group();
}

export function skipLoop(loop: Loop): void {
  search.first = search.firstOf[loop] = endOfInvariants();
}

function searchBlock(block: Block, position: u32, loop: Loop): void {
  const isOpen = !isHeadedByLandingPad(loop);
  const start = i32(loop.start);
  search.traitsSeen |= blocks.traits[block];
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    search.state[instr] = position + 1;
    if (
      inline.always(isCandidate(instr)) &&
      inline.always(inputsCanLeave(instr, start)) &&
      isOpen &&
      mayLeave(instr, loop)
    ) {
      add(instr, loop);
    } else if (instr.is(MAY_STOP) && !isStopped(loop)) {
      noteStays(instr, loop);
    }
  }
}

function isCandidate(instr: Instr): bool {
  if (isMovable(instr)) return !passesRegister(instr);
  return target(Field.RestoresRegisters) != 0 && isInvariantStore(instr);
}

/** A quick answer for the copies of arguments and results around calls, which are many. */
function passesRegister(instr: Instr): bool {
  const both = Trait.Copy | Trait.Physical;
  return (instrs.traits[instr] & both) == both && instr.start.isPhysical;
}

/** What varies in an inner loop varies in this one too, so only the invariants that stayed there are looked at again. */
function searchInner(inner: Loop, loop: Loop): void {
  if (plannedPreheader(inner)) searchBlock(plannedPreheader(inner), inner.start, loop);
  let hasStopped = false;
  const end = search.firstOf[id<Loop>(indexOf(inner) + 1)];
  for (let kept = search.firstOf[inner]; kept != end; kept = kept.next) {
    const instr = kept.instr;
    if (!inner.contains(instr.block)) continue;
    search.state[instr] = inner.start + 1;
    if (invariants.wasCertain[kept] && !hasStopped) restartWalk(loops.innermost[instr.block]);
    else stopWalk(loops.innermost[instr.block]);
    if (inputsCanLeave(instr, loop.start) && mayLeave(instr, loop)) add(instr, loop);
    else if (mayStop(instr)) hasStopped = true;
  }
}

function add(instr: Instr, loop: Loop): void {
  const invariant = invariants.add();
  search.state[instr] = -i32(indexOf(invariant));
  invariants.instr[invariant] = instr;
  invariants.wasCertain[invariant] = u32(isCertain(instr.block, loop));
  invariants.leader[invariant] = invariant;
  invariants.follower[invariant] = NO_INVARIANT;
}

/** A definition comes before its uses in the order of blocks, so one that lies past `start` is in the loop. */
function inputsCanLeave(instr: Instr, start: i32): bool {
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next) {
    if (op.readsVirtual && search.state[regs.def[op.reg]] > start) return false;
  }
  return true;
}

function group(): void {
  // The chains are keyed from 1.
  const base = indexOf(search.first) - 1;
  const leaders = HashChains.create<u32>(temporary, invariants.count - base, invariants.count - base);
  for (let invariant = search.first; invariant != endOfInvariants(); invariant = invariant.next) {
    const instr = invariant.instr;
    if (!hasOneResult(instr) || !(instr.is(Trait.Loads) || isShareable(instr)) || isPhiConstant(instr)) continue;
    const hash = hashByLeaders(instr);
    let entry = leaders.first(hash);
    while (entry && !areSameByLeaders(instr, id<Invariant>(base + entry).instr)) entry = leaders.next(entry);
    if (!entry) {
      leaders.add(hash, indexOf(invariant) - base);
      continue;
    }
    const leader = (invariants.leader[invariant] = id<Invariant>(base + entry));
    invariants.follower[invariant] = invariants.follower[leader];
    invariants.follower[leader] = invariant;
  }
}

function hasOneResult(instr: Instr): bool {
  return !!instr.result && (instr.operandCount == 1 || !instr.start.next.definesVirtual);
}

function hashByLeaders(instr: Instr): u32 {
  let hash = mix(0, indexOf(instr.opcode));
  for (let op = instr.start.next, end = instr.end; op != end; op = op.next) {
    hash = mix(hash, op.readsVirtual ? indexOf(standInFor(op.reg)) : wordOf(op));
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
  return x.readsVirtual && y.readsVirtual && x.detail == y.detail && standInFor(x.reg) == standInFor(y.reg);
}
