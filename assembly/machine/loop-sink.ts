// Sinking into loops: moves instructions from a nest's preheader back to their users, which shortens live ranges
// where registers are short. It is the reverse of hoisting, and no default pipeline runs it.
// Invariant: the new place dominates every use that it serves. Cost: linear in the preheaders and their uses.
import { OperandBit, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Field, Hint } from "../abi/target";
import { mayTrap } from "../analysis/alias";
import { isMovable } from "../analysis/candidates";
import { hasLowLatency } from "../analysis/cost";
import { blockCapacity, commonDominator, dominates, isReachable } from "../analysis/dominators";
import { needFrequency } from "../analysis/frequency";
import { forgetLoopEffects, physicalObstacle } from "../analysis/loop-effects";
import { hasLoops, Loop, loops, needLoops } from "../analysis/loops";
import { hasRegisterLimits, measurePressure, preparePressure, shortageFrequency } from "../analysis/pressure";
import { clobbersLiveRegister, isInvariantRegister } from "../analysis/registers";
import { Counter, Form, Option } from "../generated/passes";
import { clearKills, emitClone, moveBefore, removeFor } from "../ir/edit";
import { firstOrdinary } from "../ir/layout";
import { Block, blocks, fn, Instr, instrs, NO_BLOCK, NO_INSTR, operands, regs } from "../ir/tables";
import { redirectUse, undefineUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { target } from "../target/target";
import { feedsPhi } from "../analysis/phi-users";
import { existingPreheader, forgetPreheaders } from "../transform/preheaders";
import { refuse, remark } from "../transform/remarks";
import { count, options } from "../transform/settings";

const enum Round {
  Copies,
  Quick,
  All,
}

/** The latest clone in each block, and the instruction that it is a clone of. */
let cloneIn = changetype<Column<Block, Instr>>(0);
let clonedFrom = changetype<Column<Block, Instr>>(0);

export function run(): void {
  needLoops();
  if (!hasLoops()) return;
  forgetPreheaders();
  forgetLoopEffects();
  cloneIn = scratch.column<Block, Instr>(blockCapacity());
  clonedFrom = scratch.zeroed<Block, Instr>(blockCapacity());
  const isStaged = options[Option.Form] == u32(Form.Staged);
  for (let round = Round.Copies; round <= Round.All; round++) {
    for (let index: u32 = 1; index < loops.count; index++) {
      if (isSunkInto(id<Loop>(index))) sinkFromPreheader(id<Loop>(index), isStaged, round);
    }
    if (!isStaged || !isAnyNestShort()) return;
  }
}

function isSunkInto(loop: Loop): bool {
  return !loop.parent && existingPreheader(loop) != NO_BLOCK;
}

/** Last to first, so that users go before their inputs. */
function sinkFromPreheader(loop: Loop, isStaged: bool, round: Round): void {
  let left = isStaged && round == Round.Copies ? options[Option.Limit] : u32.MAX_VALUE;
  for (let instr = blocks.last[existingPreheader(loop)], previous = instr; instr && left; instr = previous) {
    previous = instrs.previous[instr];
    if (!maySink(instr, loop)) continue;
    left--;
    if (!isStaged) sinkToCopies(instr, loop);
    else if (round == Round.All || (round == Round.Quick ? hasLowLatency(instr) : instr.is(Trait.Copy)))
      sinkToEachUser(instr, loop);
  }
}

function maySink(instr: Instr, loop: Loop): bool {
  if (!isMovable(instr) || !instr.result) return false;
  if (instr.opcode.hints(Hint.NoSink)) return refuse(Remark.Forbidden, instr);
  if (instr.is(Trait.Loads) && !instr.is(Trait.ConstantLoad)) return refuse(Remark.Clobbered, instr);
  // A trap that is behaviour must not come later than it did, and a call may free what a load reads.
  const mayBeFreed = instr.is(Trait.Loads) && (fn.traits & (Trait.Call | Trait.SideEffects)) != 0;
  if ((target(Field.TrapsAreBehaviour) || mayBeFreed) && mayTrap(instr)) return refuse(Remark.MayTrap, instr);
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.definesVirtual) return false;
    // The rest of the preheader could write a register that the loop does not.
    if (op.isPhysical && !op.has(OperandBit.Def) && !isInvariantRegister(op.physical)) return false;
  }
  return !physicalObstacle(instr, loop);
}

function sinkToCopies(instr: Instr, loop: Loop): void {
  let block = NO_BLOCK;
  for (let use = regs.firstUse[instr.result]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (user.is(Trait.Debug)) continue;
    if (!user.is(Trait.Copy) || !isReachable(user.block)) return;
    block = block ? commonDominator(block, user.block) : user.block;
  }
  if (!block || block == instr.block || feedsPhi(instr, loop) || !canStartBlock(instr, block)) return;
  moveBefore(instr, block, firstOrdinary(block));
  noteSunk(instr);
  for (let use = regs.firstUse[instr.result], next = use; use; use = next) {
    next = operands.nextUse[use];
    if (!dominates(block, operands.user[use].block)) undefineUse(use);
  }
}

function sinkToEachUser(instr: Instr, loop: Loop): void {
  if (instr.opcode.hints(Hint.NotDuplicable) || (instr.is(Trait.Loads) && mayTrap(instr))) return;
  let clone = NO_INSTR;
  for (let use = regs.firstUse[instr.result], next = use; use; use = next) {
    next = operands.nextUse[use];
    const user = operands.user[use];
    const block = user.block;
    if (user.is(Trait.Phi | Trait.Label | Trait.Debug) || !loop.contains(block)) continue;
    if (clonedFrom[block] != instr) {
      clonedFrom[block] = instr;
      cloneIn[block] = canStartBlock(instr, block) ? emitClone(instr, block, firstOrdinary(block)) : NO_INSTR;
      if (cloneIn[block]) noteSunk((clone = cloneIn[block]));
    }
    if (cloneIn[block]) redirectUse(use, cloneIn[block].result);
  }
  if (clone && !regs.useCount[instr.result]) removeFor(instr, clone);
}

function canStartBlock(instr: Instr, block: Block): bool {
  return !clobbersLiveRegister(instr, block, firstOrdinary(block)) || refuse(Remark.PhysicalRegister, instr);
}

function noteSunk(instr: Instr): void {
  count(Counter.Sunk);
  remark(Remark.SunkIntoLoop, instr);
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) clearKills(op.reg);
}

function isAnyNestShort(): bool {
  if (!hasRegisterLimits()) return false;
  needFrequency();
  preparePressure(regs.count);
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (!isSunkInto(loop)) continue;
    measurePressure(loop, loops.order.from(loop.start), loop.end - loop.start);
    for (let file: u32 = 1; file < target(Field.FileCount); file++) if (shortageFrequency(file, 0) > 0) return true;
  }
  return false;
}
