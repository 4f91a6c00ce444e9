// Partial redundancy: when two blocks compute the same expression and neither dominates the other, a clone in
// their common dominator lets the sweep that follows remove both.
import { FunctionFlag, OperandBit, Trait } from "../../abi/ir";
import { Counter, Policy } from "../../abi/passes";
import { Hint } from "../../abi/target";
import { isCheapAsMove } from "../../analysis/cost";
import { dominates, dominators } from "../../analysis/dominators";
import { areSameExpression, hashOf } from "../../analysis/expression";
import { frequency, needFrequency } from "../../analysis/frequency";
import { loops } from "../../analysis/loops";
import { clobbersLiveRegister, isDeadWrite } from "../../analysis/registers";
import { isOpen } from "../../ir/cfg";
import { clearKills, discard, cloneOnTrial } from "../../ir/edit";
import { firstTerminator } from "../../ir/layout";
import { Block, blocks, edges, fn, Instr, instrs, NO_BLOCK, NO_REG, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { HashChains } from "../../store/hash";
import { count, policyIs } from "../settings";
import { isPureExpression } from "./candidates";
import { registersReach, Watch, watchOf } from "./physical";
import { paysForResult } from "./rules";

/** How far up the dominator tree a clone goes, and how many blocks a search for a path visits. */
const MOST_STEPS: u32 = 64;

let firstClone: u32 = 0;
let visitedBy = changetype<Column<Block, Instr>>(0);
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

export function insertClones(): void {
  firstClone = instrs.count;
  visitedBy = scratch.zeroed<Block, Instr>(blocks.count);
  const seen = HashChains.create<Instr>(scratch, firstClone, firstClone >> 1);
  const computedIn = scratch.column<Instr, Block>(firstClone);
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      if (!isCandidate(instr)) continue;
      const hash = hashOf(instr);
      let earlier = seen.first(hash);
      while (earlier && !areSameExpression(instr, earlier)) earlier = seen.next(earlier);
      if (!earlier) {
        seen.add(hash, instr);
        computedIn[instr] = instr.block;
      } else if (!dominates(computedIn[earlier], instr.block)) {
        const above = tryToClone(instr, computedIn[earlier]);
        computedIn[earlier] = above ? above : instr.block;
      }
    }
  }
}

/** Removes the clones that the sweep found no use for. */
export function removeUnusedClones(end: u32): void {
  for (let index = end; index-- > firstClone;) {
    const clone = id<Instr>(index);
    if (!clone.block) continue;
    if (regs.useCount[clone.result]) count(Counter.PartialClones);
    else discard(clone);
  }
}

function isCandidate(instr: Instr): bool {
  if (!isPureExpression(instr) || instr.is(Trait.Loads | Trait.MayTrap | Trait.Convergent) || !instr.result)
    return false;
  if (instr.opcode.hints(Hint.NotDuplicable | Hint.NoHoist) || isCheapAsMove(instr)) return false;
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.has(OperandBit.Def) && !(policyIs(Policy.Weighed) && op.isPhysical && isDeadWrite(op))) return false;
  }
  return true;
}

/** Returns the block that got a clone, or none. */
function tryToClone(instr: Instr, other: Block): Block {
  const block = instr.block;
  let above = block;
  for (let steps: u32 = 0; !dominates(above, other); above = dominators.parent[above])
    if (++steps > MOST_STEPS) return NO_BLOCK;
  const next = firstTerminator(above);
  if (!isOpen(above) || !inputsAreReady(instr, above, next) || clobbersLiveRegister(instr, above, next))
    return NO_BLOCK;
  if (!pays(instr, other, above)) return NO_BLOCK;
  cloneOnTrial(instr, above, next);
  for (let op = instr.start; op != instr.end; op = op.next) if (op.readsVirtual) clearKills(op.reg);
  return above;
}

function inputsAreReady(instr: Instr, block: Block, next: Instr): bool {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.readsVirtual && op.reg.block == block && regs.def[op.reg].is(Trait.Terminator)) return false;
  }
  const watch = watchOf(instr);
  return watch == Watch.Nothing || (watch == Watch.Registers && registersReach(instr, block, next));
}

function pays(instr: Instr, other: Block, above: Block): bool {
  needFrequency();
  const often = frequency.ofBlock;
  if (often[above] > (often[other] + often[instr.block]) * 1.001 && !(fn.flags & FunctionFlag.MinimizeSize))
    return false;
  return paysForResult(instr, instr.result, above, NO_REG) && leadsTo(other, instr, above);
}

/** Whether a path leads from `other` to the instruction, without going round through `above`. */
function leadsTo(other: Block, instr: Instr, above: Block): bool {
  if (loops.innermost[other] != loops.innermost[above] && loops.innermost[other].contains(instr.block)) return true;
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
