// The instructions that may leave one loop if those before them do, in program order. Equal expressions form a
// group under the first of them, their leader, since they will share one register once they have left.
import { Trait } from "../../abi/ir";
import { isCertain, noteStays, restartWalk } from "../../analysis/certainty";
import { areSameOperand, wordOf } from "../../analysis/expression";
import { Loop, loops } from "../../analysis/loops";
import { Block, blocks, Instr, instrs, NO_INSTR, Operand, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { HashChains, mix } from "../../store/hash";
import { isShareable } from "./hoist";
import { isHeadedByLandingPad, isInvariantStore, isMovable, mayLeave } from "./legality";

@unmanaged
class Invariants {
  count: u32;
  list: Column<u32, Instr>;
  /** The loop for which the instruction was last found invariant. */
  foundFor: Column<Instr, Loop>;
  wasCertain: Column<Instr, bool>;
  leader: Column<Instr, Instr>;
  /** The next of the same group. */
  follower: Column<Instr, Instr>;
  loop: Loop;
}

export const invariants = changetype<Invariants>(memory.data(offsetof<Invariants>()));

export function prepareInvariants(capacity: u32): void {
  invariants.list = scratch.column<u32, Instr>(capacity);
  invariants.foundFor = scratch.zeroed<Instr, Loop>(capacity);
  invariants.wasCertain = scratch.column<Instr, bool>(capacity);
  invariants.leader = scratch.column<Instr, Instr>(capacity);
  invariants.follower = scratch.column<Instr, Instr>(capacity);
}

export function isInvariant(instr: Instr): bool {
  return invariants.foundFor[instr] == invariants.loop;
}

/** The register that will stand for this one if its definition leaves the loop. */
export function leaderOf(reg: Reg): Reg {
  const def = regs.def[reg];
  return isInvariant(def) && def.result == reg ? invariants.leader[def].result : reg;
}

export function findInvariants(loop: Loop, body: Column<u32, Block>, count: u32): void {
  invariants.loop = loop;
  invariants.count = 0;
  for (let at: u32 = 0; at < count; at++) {
    const block = body[at];
    const innermost = loops.innermost[block];
    if (block == innermost.header) restartWalk(innermost);
    const isOpen = !isHeadedByLandingPad(innermost);
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (
        (isMovable(instr) || isInvariantStore(instr)) &&
        isOpen &&
        inputsCanLeave(instr, loop) &&
        mayLeave(instr, loop)
      ) {
        invariants.foundFor[instr] = loop;
        invariants.wasCertain[instr] = isCertain(block, loop);
        invariants.list[invariants.count++] = instr;
      } else {
        noteStays(instr, innermost);
      }
    }
  }
  group();
}

function inputsCanLeave(instr: Instr, loop: Loop): bool {
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.readsVirtual && loop.contains(op.reg.block) && !isInvariant(regs.def[op.reg])) return false;
  }
  return true;
}

function group(): void {
  // Keyed by position in the list, plus one.
  const leaders = HashChains.create<u32>(scratch, invariants.count + 1, invariants.count);
  for (let at: u32 = 0; at < invariants.count; at++) {
    const instr = invariants.list[at];
    invariants.leader[instr] = instr;
    invariants.follower[instr] = NO_INSTR;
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
