// Turns a branch on two conditions into two branches. V8 joins a comparison to the branch that reads it, but builds each
// input of an `and` in a register first.
//
//   if (a < b & c == d) fast else slow    =>    if (a < b) { if (c == d) fast else slow } else slow
//
// It does so only where the way that either condition alone can decide is unlikely. Both new branches are then as easy
// to predict as the old one. Cost: linear.
import { Computes, NumberType } from "../../abi/computes";
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { operationOf } from "../../analysis/constants";
import { givesTruth } from "../../analysis/evaluate";
import { frequency, needFrequency } from "../../analysis/frequency";
import { Counter } from "../../generated/passes";
import { addBlock, addEdge } from "../../ir/build";
import { invalidateAnalyses } from "../../ir/cache";
import { canInsertBefore, insertBlockBefore } from "../../ir/cfg";
import { edits, emitClone, moveBefore, remove } from "../../ir/edit";
import { Block, blocks, Edge, edges, Instr, NO_INSTR, Operand, operands, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { copyPhiInputs, costOfEditing } from "../../transform/branches";
import { spend } from "../../transform/budget";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/** A way that is taken more often than this may be hard to predict. */
const HIGHEST_CHANCE: f32 = 0.2;
/** How many levels of conditions one branch may have, and of a condition's inputs follow it to its new block. */
const MOST_LEVELS = 4;

let redirected = changetype<Column<Block, Block>>(0);

export function run(): void {
  const editsBefore = edits;
  for (let index: u32 = 1, end = blocks.count; index < end; index++) {
    const branch = blocks.last[id<Block>(index)];
    if (branch.opcode.computes != Computes.BranchIf) continue;
    const test = soleDefinition(branch.start);
    const isNegated = test.opcode.computes == Computes.IsZero && test.opcode.numberType == NumberType.I32;
    const joined = isNegated ? soleDefinition(test.start.next) : test;
    const operation = joined.opcode.computes;
    if ((operation != Computes.And && operation != Computes.Or) || !isCondition(joined, MOST_LEVELS)) continue;
    const first = branch.start.next;
    if (first.block == first.next.block || !canInsertBefore(first.block) || !canInsertBefore(first.next.block))
      continue;
    if (!spend(1)) {
      remark(Remark.OverBudget, branch);
      break;
    }
    if (edits == editsBefore) needFrequency();
    if (!isUnlikely(edgeTo(branch.block, first.plus(u32((operation == Computes.And) != isNegated)).block))) {
      remark(Remark.NotColder, branch);
      continue;
    }
    // Each new block stands for a condition, which has a register.
    if (edits == editsBefore) redirected = scratch.zeroed<Block, Block>(blocks.count + regs.count);
    if (isNegated) {
      const taken = first.block;
      operands.value[first] = indexOf(first.next.block);
      operands.value[first.next] = indexOf(taken);
      redirectUse(branch.start, joined.result);
      remove(test);
    }
    split(branch, operation);
  }
  if (edits != editsBefore) invalidateAnalyses();
}

/** The operation that gives an operand's value, if it has no other use and is in the same block. Otherwise none. */
function soleDefinition(op: Operand): Instr {
  const def = regs.def[op.reg];
  const isSole = regs.useCount[op.reg] == 1 && def.block == operands.user[op].block;
  return isSole && operationOf(def) > Computes.Constant && !def.is(Trait.MayTrap) ? def : NO_INSTR;
}

/** Whether it gives 0 or 1, so that an `and` of its bits is an `and` of its truth. */
function isCondition(def: Instr, levels: i32): bool {
  const operation = def.opcode.computes;
  if (!levels || (operation != Computes.And && operation != Computes.Or)) return givesTruth(operation);
  return (
    isCondition(regs.def[def.start.next.reg], levels - 1) && isCondition(regs.def[def.start.plus(2).reg], levels - 1)
  );
}

function edgeTo(from: Block, to: Block): Edge {
  const edge = blocks.firstOut[from];
  return edges.to[edge] == to ? edge : edges.nextOut[edge];
}

/** Where nothing else is known, a way that starts with a call is taken for the slow path. */
function isUnlikely(edge: Edge): bool {
  const chance = frequency.chance[edge];
  return chance <= HIGHEST_CHANCE || (chance <= 0.5 && (blocks.traits[edges.to[edge]] & Trait.Call) != 0);
}

function split(branch: Instr, operation: Computes): void {
  const block = branch.block;
  const joined = soleDefinition(branch.start);
  const onward = 1 + u32(operation == Computes.Or);
  const to = branch.start.plus(onward).block;
  const shortcut = branch.start.plus(3 - onward).block;
  if (joined.opcode.computes != operation || !spend(costOfEditing(to) + costOfEditing(shortcut))) return;
  const fresh = (redirected[block] = addBlock(BlockFlag.ExplicitSuccessors));
  const second = joined.start.plus(2);
  insertBlockBefore(fresh, to, redirected);
  remove(blocks.last[fresh]);
  const next = emitClone(branch, fresh, NO_INSTR);
  operands.value[next.start.plus(onward)] = indexOf(to);
  edges.weight[blocks.firstOut[fresh]] = edges.weight[edgeTo(block, fresh)];
  addEdge(fresh, shortcut, edges.weight[edgeTo(block, shortcut)]);
  copyPhiInputs(shortcut, block, fresh);
  moveAlong(soleDefinition(second), next, MOST_LEVELS);
  redirectUse(next.start, second.reg);
  redirectUse(branch.start, joined.start.next.reg);
  remove(joined);
  count(Counter.Branches);
  remark(Remark.Split, branch);
  split(branch, operation);
  split(next, operation);
}

/** Moves an operation, which may be none, and those that only it needs. */
function moveAlong(instr: Instr, next: Instr, levels: i32): void {
  if (!instr || !levels) return;
  for (let op = instr.start.next; op != instr.end; op = op.next) moveAlong(soleDefinition(op), next, levels - 1);
  moveBefore(instr, next.block, next);
}
