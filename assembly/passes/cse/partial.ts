// Partial redundancy: when two blocks compute the same expression and neither dominates the other, the earlier
// instruction moves up to their common dominator, where it serves both.
import { FunctionFlag, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Hint } from "../../abi/target";
import { hasCallSince, mayReturnTwice, noteAfterCalls } from "../../analysis/calls";
import { isCheapAsMove } from "../../analysis/cost";
import { dominates, dominators } from "../../analysis/dominators";
import { areSameExpression } from "../../analysis/expression";
import { frequency, needFrequency } from "../../analysis/frequency";
import { hasRegisterLimits } from "../../analysis/pressure";
import { clobbersLiveRegister, isDeadWrite } from "../../analysis/registers";
import { isOpen, solePredecessor } from "../../ir/cfg";
import { canMerge, clearKills, moveBefore } from "../../ir/edit";
import { firstTerminator } from "../../ir/layout";
import { Block, blocks, edges, fn, Instr, NO_REG, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { remark } from "../../transform/remarks";
import { count, policyIs } from "../../transform/settings";
import { isPureExpression } from "../../analysis/candidates";
import { Counter, Policy } from "../../generated/passes";
import { registersReach, Watch, watchOf } from "./physical";
import { hasVirtualInputs, isOnlyCopied, paysForResult } from "./rules";
import { paysAcrossCall } from "./weigh";

/** How far up the dominator tree an instruction goes, and how many blocks a search for a path visits. */
const MOST_STEPS: u32 = 64;

let visitedBy = changetype<Column<Block, Instr>>(0);
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

export function preparePartial(): void {
  visitedBy = scratch.zeroed<Block, Instr>(blocks.count);
}

/** If this returns true, `earlier` now dominates `instr` and must take its place. */
export function tryToLift(earlier: Instr, instr: Instr): bool {
  if (policyIs(Policy.Classic) || mayReturnTwice() || !earlier.block || !isCandidate(instr)) return false;
  if (!hasVirtualInputs(instr) && isOnlyCopied(instr.result)) return false;
  if (!areSameExpression(instr, earlier) || !isCandidate(earlier) || !canMerge(instr, earlier)) return false;
  let above = instr.block;
  for (let steps: u32 = 0; !dominates(above, earlier.block); above = dominators.parent[above]) {
    if (++steps > MOST_STEPS) return false;
  }
  if (above == instr.block || !isOpen(above) || !pays(earlier, instr, above)) return false;
  const next = firstTerminator(above);
  if (!inputsAreReady(instr, above, next) || !inputsAreReady(earlier, above, next)) return false;
  if (clobbersLiveRegister(earlier, above, next)) return false;
  moveBefore(earlier, above, next);
  if (MACHINE) noteAfterCalls(earlier);
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) clearKills(op.reg);
  count(Counter.Clones);
  remark(Remark.Lifted, earlier, instr);
  return true;
}

function isCandidate(instr: Instr): bool {
  if (!isPureExpression(instr) || instr.is(Trait.Loads | Trait.MayTrap | Trait.Convergent)) return false;
  if (!instr.result || instr.opcode.hints(Hint.NotDuplicable | Hint.NoHoist) || isCheapAsMove(instr)) return false;
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.has(OperandBit.Def) && !(policyIs(Policy.Weighed) && op.isPhysical && isDeadWrite(op))) return false;
  }
  return true;
}

function inputsAreReady(instr: Instr, block: Block, next: Instr): bool {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.readsVirtual && op.reg.block == block && regs.def[op.reg].is(Trait.Terminator)) return false;
  }
  const watch = watchOf(instr);
  return watch == Watch.Nothing || (watch == Watch.Registers && registersReach(instr, block, next));
}

function pays(earlier: Instr, instr: Instr, above: Block): bool {
  if (MACHINE && !paysForResult(instr, instr.result, above, NO_REG)) return false;
  const isWeighed = policyIs(Policy.Weighed);
  if (isWeighed && hasRegisterLimits() && (hasCallSince(above, instr) || hasCallSince(above, earlier))) {
    if (!paysAcrossCall(instr)) return false;
  }
  // With both arms of a diamond no path gets shorter, but the code does.
  const isDiamond = isWeighed && solePredecessor(instr.block) == above && solePredecessor(earlier.block) == above;
  if (!isDiamond && !leadsTo(earlier.block, instr, above)) return false;
  if (fn.flags & FunctionFlag.MinimizeSize) return true;
  needFrequency();
  return frequency.ofBlock[above] <= (frequency.ofBlock[earlier.block] + frequency.ofBlock[instr.block]) * 1.001;
}

/** Whether a path leads from `other` to the instruction, without going round through `above`. */
function leadsTo(other: Block, instr: Instr, above: Block): bool {
  let count: u32 = 1;
  pending[0] = instr.block;
  for (let at: u32 = 0; at < count; at++) {
    for (let edge = blocks.firstIn[pending[at]]; edge && count < MOST_STEPS; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (from == other) return true;
      if (from == above || visitedBy[from] == instr) continue;
      visitedBy[from] = instr;
      pending[count++] = from;
    }
  }
  return false;
}
