// Cross-jumping: exits that end in the same stores and calls share one copy of them, with phis for the values that differ.
//
//   a: store [p], x; call resume, 1; return            a: jump c
//   b: store [p], y; call resume, 2; return     =>     b: jump c
//                                                      c: store [p], phi(x, y); call resume, phi(1, 2); return
//
// `promote` gives each exit of a loop its own write-back, which would otherwise double the size of a JIT's function.
// Blocks are grouped by how they end. Each group shares what all of it has, and is then grouped again by what is left.
// Invariant: every path runs the same effects in the same order. Only blocks outside all loops are taken.
// Cost: n log n in those blocks for each round, within the budget.
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Setting } from "../../abi/tape";
import { Field } from "../../abi/target";
import { traps } from "../../analysis/alias";
import { wordOf } from "../../analysis/expression";
import { loops, needLoops, NO_LOOP } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { addBlock, addBlockOperand, addDef, addEdge, addReg, addUse, beginInstr } from "../../ir/build";
import { invalidateAnalyses } from "../../ir/cache";
import { insertBlockBefore, soleSuccessor, UNKNOWN_WEIGHT } from "../../ir/cfg";
import { emit, emitJump, markSpeculated, merge, moveBefore, remove, replaceReg } from "../../ir/edit";
import { firstOrdinary, placeBlockBefore } from "../../ir/layout";
import {
  accesses,
  Block,
  blocks,
  fn,
  Instr,
  instrs,
  NO_BLOCK,
  NO_INSTR,
  Operand,
  operands,
  regs,
} from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { mix } from "../../store/hash";
import { sortBy } from "../../store/sort";
import { Opcode, target } from "../../target/target";
import { costOfEditing, isPlainJump } from "../../transform/branches";
import { spend } from "../../transform/budget";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { request } from "../module/settings";

/** With fewer blocks, or fewer stores in common, the new jumps and phis are as large as what they save. */
const FEWEST_BLOCKS: u32 = 3;
const FEWEST_STORES = 2;
const HAS_EFFECT: u32 = Trait.Loads | Trait.Stores | Trait.Call | Trait.SideEffects | Trait.MayTrap;

@unmanaged
class Exits {
  /** The blocks that may still share something. The group at hand is those from `start` up to `end`. */
  all: Column<u32, Block>;
  start: u32;
  end: u32;
  /** The last instruction that the block has not given up. */
  last: Column<Block, Instr>;
  redirected: Column<Block, Block>;
}

const exits = changetype<Exits>(memory.data(offsetof<Exits>()));

export function run(): void {
  if (!(fn.traits & Trait.Stores)) return;
  needLoops();
  const all = (exits.all = scratch.column<u32, Block>(blocks.count));
  let left: u32 = 0;
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    const block = loops.order[at];
    if (loops.innermost[block] || !(blocks.traits[block] & Trait.Stores)) continue;
    if (!blocks.firstOut[block] || isPlainJump(blocks.last[block])) all[left++] = block;
  }
  if (left < FEWEST_BLOCKS) return;
  exits.last = scratch.column<Block, Instr>(blocks.count);
  // A group that has shared all it can falls apart, so there are fewer new blocks than old ones.
  exits.redirected = scratch.zeroed<Block, Block>(2 * blocks.count);
  const endings = scratch.column<Block, u64>(blocks.count);
  while (left >= FEWEST_BLOCKS) {
    for (let at: u32 = 0; at < left; at++) endings[all[at]] = endingOf(all[at]);
    sortBy<Block, u64>(all, 0, left, endings);
    let kept: u32 = 0;
    for (exits.start = exits.end = 0; exits.start < left; exits.start = exits.end) {
      const ending = endings[all[exits.start]];
      while (exits.end < left && endings[all[exits.end]] == ending) exits.end++;
      if (!ending || exits.end - exits.start < FEWEST_BLOCKS || !shareGroup()) continue;
      for (let at = exits.start; at < exits.end; at++) all[kept++] = all[at];
    }
    left = kept;
  }
}

/** Where the block goes, and a hash of its last effects, back to the fewest stores that pay. 0 if it has too few. */
function endingOf(block: Block): u64 {
  const last = blocks.last[block];
  let instr = (exits.last[block] = isPlainJump(last) ? effectBefore(last) : last);
  let hash: u32 = 1;
  for (let stores = 0; stores < FEWEST_STORES; instr = effectBefore(instr)) {
    if (!canShare(instr)) return 0;
    stores += i32(!instr.is(Trait.Call | Trait.Terminator));
    hash = mix(hash, indexOf(instr.opcode));
    for (let op = instr.start; op != instr.end; op = op.next) if (mustAgree(instr, op)) hash = mix(hash, wordOf(op));
  }
  return (u64(indexOf(soleSuccessor(block))) << 32) | hash | 1;
}

/** None if there is none, or the budget is spent. What lies between reads no memory, so the effect can pass it. */
function effectBefore(instr: Instr): Instr {
  do instr = instrs.previous[instr];
  while (instr && !instr.is(HAS_EFFECT) && spend(1));
  return spend(1) ? instr : NO_INSTR;
}

function canShare(instr: Instr): bool {
  if (!instr.is(Trait.Stores | Trait.Call | Trait.Terminator)) return false;
  // An offset in a stack trace must lead to one place in the input.
  if (request.settings & Setting.Origins && (instr.is(Trait.Call | Trait.SideEffects) || traps(instr))) return false;
  if (!instr.result) return true;
  if (instr.firstInput != instr.start.next || regs.useCount[instr.result] > 1) return false;
  return !userOf(instr) || userOf(instr).is(Trait.Phi | Trait.Terminator);
}

function userOf(instr: Instr): Instr {
  return regs.useCount[instr.result] ? operands.user[regs.firstUse[instr.result]] : NO_INSTR;
}

/** A phi for an address would cost what sharing its store saves. */
function mustAgree(instr: Instr, op: Operand): bool {
  return op.readsVirtual ? op == instr.start && instr.opcode.addressLength > 1 : !op.definesVirtual;
}

function areAlike(a: Instr, b: Instr): bool {
  if (a.opcode != b.opcode || a.operandCount != b.operandCount || userOf(a) != userOf(b)) return false;
  for (let x = a.start, y = b.start; x != a.end; x = x.next, y = y.next) {
    if (operands.info[x] != operands.info[y]) return false;
    if (mustAgree(a, x) ? operands.value[x] != operands.value[y] : regs.regClass[x.reg] != regs.regClass[y.reg])
      return false;
  }
  // The one that stays has its promises on every path.
  let x = instrs.access[a];
  let y = instrs.access[b];
  for (; x && y; x = accesses.next[x], y = accesses.next[y]) {
    if (accesses.object[x] != accesses.object[y] || accesses.flags[x] != accesses.flags[y]) return false;
  }
  return x == y && !((instrs.traits[a] ^ instrs.traits[b]) & ~Trait.Speculated);
}

function lastOf(at: u32): Instr {
  return exits.last[exits.all[at]];
}

function allEndAlike(): bool {
  for (let at = exits.start; at < exits.end; at++) {
    if (!canShare(lastOf(at)) || !areAlike(lastOf(exits.start), lastOf(at))) return false;
  }
  return true;
}

/** Returns whether the group has given up anything. */
function shareGroup(): bool {
  const successor = soleSuccessor(exits.all[exits.start]);
  if (!allEndAlike()) return false;
  if (successor && !spend(costOfEditing(successor))) {
    remark(Remark.OverBudget, lastOf(exits.start));
    return false;
  }
  const shared = addBlock(BlockFlag.ExplicitSuccessors);
  for (let at = exits.start; at < exits.end; at++) {
    const block = exits.all[at];
    exits.redirected[block] = shared;
    if (successor) continue;
    emitJump(block, shared);
    addEdge(block, shared, UNKNOWN_WEIGHT);
  }
  if (successor) insertBlockBefore(shared, successor, exits.redirected);
  else placeBlockBefore(shared, NO_BLOCK);
  invalidateAnalyses();
  do shareLast(shared);
  while (allEndAlike());
  return true;
}

/** Moves the first block's instruction to the top of the shared block, and removes those of the others. */
function shareLast(shared: Block): void {
  const kept = lastOf(exits.start);
  for (let op = kept.firstInput; op != kept.end; op = op.next) if (!mustAgree(kept, op)) gather(kept, op, shared);
  for (let at = exits.start; at < exits.end; at++) {
    const instr = lastOf(at);
    exits.last[instr.block] = effectBefore(instr);
    if (instr == kept) {
      moveBefore(kept, shared, firstOrdinary(shared));
      continue;
    }
    if (instr.is(Trait.Speculated)) markSpeculated(kept);
    remark(Remark.Shared, instr, kept);
    count(Counter.Removed);
    merge(instr, kept);
  }
  // The phi that took each block's result now has only this one.
  const phi = userOf(kept);
  if (!phi) return;
  replaceReg(phi.result, kept.result);
  remove(phi);
}

/** Gives an input of the instruction that stays the value that it has in each of the blocks. */
function gather(kept: Instr, op: Operand, shared: Block): void {
  const position = indexOf(op) - indexOf(kept.start);
  let at = exits.start;
  while (at < exits.end && lastOf(at).start.plus(position).reg == op.reg) at++;
  if (at == exits.end) return;
  beginInstr();
  addDef(addReg(regs.regClass[op.reg]));
  for (at = exits.start; at < exits.end; at++) {
    addUse(lastOf(at).start.plus(position).reg);
    addBlockOperand(exits.all[at]);
  }
  redirectUse(op, emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, shared, blocks.first[shared]).result);
}
