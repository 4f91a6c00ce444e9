// Turning branches into jumps, and removing the blocks that this cuts off. A cut edge loses its source but stays
// in its destination's list, so that a pass can cut many and `pruneGraph` then mends each list and phi once.
import { BlockFlag, OperandKind, Trait } from "../abi/ir";
import { Field, Hint } from "../abi/target";
import { Counter } from "../generated/passes";
import { addBlockOperand, addCopyOf, beginInstr } from "../ir/build";
import { invalidateAnalyses } from "../ir/cache";
import { isOpen } from "../ir/cfg";
import { emitClone, emitJump, remove, replaceOperands } from "../ir/edit";
import { firstTerminator } from "../ir/layout";
import { Block, blocks, edges, fn, Instr, instrs, NO_BLOCK, NO_EDGE, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { target } from "../target/target";
import { addDefinition } from "./repair";
import { count } from "./settings";

export const DOES_MORE: u32 =
  Trait.Physical |
  Trait.Loads |
  Trait.Stores |
  Trait.Call |
  Trait.MayTrap |
  Trait.SideEffects |
  Trait.FpException |
  Trait.Convergent;

export function isPlainJump(instr: Instr): bool {
  return indexOf(instr.opcode) == target(Field.JumpOpcode);
}

/** The block's branch, if its inputs alone decide where the block goes and it does nothing else. Otherwise none. */
export function decidingBranch(block: Block): Instr {
  const edge = blocks.firstOut[block];
  if (!edge || !target(Field.JumpOpcode)) return NO_INSTR;
  const branch = firstTerminator(block);
  if (!branch || isPlainJump(branch) || branch.is(DOES_MORE) || branch.result) return NO_INSTR;
  const after = instrs.next[branch];
  return branch.opcode.hints(Hint.Indirect) || (after && !isPlainJump(after)) || !isOpen(block) ? NO_INSTR : branch;
}

/** The block that a deciding branch names at `position`. After the last comes where it goes if it is not taken. */
export function destinationOf(branch: Instr, position: u32): Block {
  let named = NO_BLOCK;
  for (let op = branch.start; op != branch.end; op = op.next) {
    if (op.kind != OperandKind.Block) continue;
    named = op.block;
    if (!position--) return named;
  }
  if (branch.is(Trait.Barrier)) return named;
  return instrs.next[branch] ? instrs.next[branch].start.block : blocks.next[branch.block];
}

/** Makes the block end in a jump to `to`, and cuts its edges to all other blocks. */
export function jumpInstead(block: Block, to: Block): void {
  removeFrom(firstTerminator(block));
  emitJump(block, to);
  cutEdges(block, to);
}

export function removeFrom(first: Instr): void {
  for (let instr = first; instr; instr = instrs.next[instr]) remove(instr);
}

function cutEdges(block: Block, except: Block): void {
  let kept = NO_EDGE;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (edges.to[edge] == except && !kept) kept = edge;
    else edges.from[edge] = NO_BLOCK;
  }
  blocks.firstOut[block] = kept;
  if (!kept) return;
  edges.nextOut[kept] = NO_EDGE;
  edges.weight[kept] = -1;
}

/** Forgets the cut edges, and removes what can no longer be reached. */
export function pruneGraph(): void {
  const isReached = markReached();
  const leadsTo = scratch.zeroed<Block, Block>(blocks.count);
  for (let block = fn.entry; block; block = blocks.next[block]) if (!isReached[block]) cutEdges(block, NO_BLOCK);
  for (let block = fn.entry; block; block = blocks.next[block]) {
    if (!isReached[block]) removeBlock(block);
    else if (dropCutEdges(block)) dropPhiInputs(block, leadsTo);
  }
  invalidateAnalyses();
}

/** The first half of that alone. Returns how many blocks there are. */
export function forgetCutEdges(): u32 {
  const leadsTo = scratch.zeroed<Block, Block>(blocks.count);
  let count: u32 = 0;
  for (let block = fn.entry; block; block = blocks.next[block], count++) {
    if (dropCutEdges(block)) dropPhiInputs(block, leadsTo);
  }
  invalidateAnalyses();
  return count;
}

function markReached(): Column<Block, bool> {
  const isReached = scratch.zeroed<Block, bool>(blocks.count);
  const pending = scratch.column<u32, Block>(blocks.count);
  let depth: u32 = 0;
  for (let block = fn.entry; block; block = blocks.next[block]) {
    if (block == fn.entry || blocks.flags[block] & BlockFlag.HiddenEntry) isReached[(pending[depth++] = block)] = true;
  }
  while (depth) {
    for (let edge = blocks.firstOut[pending[--depth]]; edge; edge = edges.nextOut[edge]) {
      if (!isReached[edges.to[edge]]) isReached[(pending[depth++] = edges.to[edge])] = true;
    }
  }
  return isReached;
}

/** Its `next` stays, so a walk can go on from it. */
function removeBlock(block: Block): void {
  removeFrom(blocks.first[block]);
  blocks.firstIn[block] = NO_EDGE;
  const previous = blocks.previous[block];
  const next = blocks.next[block];
  blocks.next[previous] = next;
  if (next) blocks.previous[next] = previous;
  else fn.lastBlock = previous;
  count(Counter.Blocks);
}

/** Returns whether the block had any. */
export function dropCutEdges(block: Block): bool {
  let hadAny = false;
  let kept = NO_EDGE;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (edges.from[edge]) {
      kept = edge;
      continue;
    }
    hadAny = true;
    if (kept) edges.nextIn[kept] = edges.nextIn[edge];
    else blocks.firstIn[block] = edges.nextIn[edge];
  }
  return hadAny;
}

export function dropPhiInputs(block: Block, leadsTo: Column<Block, Block>): void {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) leadsTo[edges.from[edge]] = block;
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    beginInstr();
    addCopyOf(phi.start);
    for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
      if (leadsTo[op.next.block] != block) continue;
      addCopyOf(op);
      addCopyOf(op.next);
    }
    replaceOperands(phi);
  }
}

/** What it takes to change one edge into the block. */
export function costOfEditing(block: Block): u32 {
  let cost: u32 = 0;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) cost++;
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) cost += phi.operandCount;
  return cost;
}

/** For a new edge from `fresh`, on which the block's phis get what they get from `old`. */
export function copyPhiInputs(to: Block, old: Block, fresh: Block): void {
  for (let phi = blocks.first[to]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    beginInstr();
    for (let op = phi.start; op != phi.end; op = op.next) addCopyOf(op);
    addPhiInput(phi, old, fresh);
    replaceOperands(phi);
  }
}

/** Adds the value that the phi has from `old`, as one from `fresh`. */
export function addPhiInput(phi: Instr, old: Block, fresh: Block): void {
  let op = phi.start.next;
  while (op.next.block != old) op = op.plus(2);
  addCopyOf(op);
  addBlockOperand(fresh);
}

/**
 * Copies all but the terminators of a block into `copy`, which has been put on the edge to it from `from`.
 * The copies still read the registers of the originals, so a repair must follow.
 */
export function copyBody(block: Block, copy: Block, from: Block): void {
  for (let instr = blocks.first[block]; !instr.is(Trait.Terminator); instr = instrs.next[instr]) {
    const twin = emitClone(instr, copy, blocks.last[copy]);
    if (instr.is(Trait.Phi)) {
      beginInstr();
      addCopyOf(twin.start);
      addPhiInput(instr, copy, from);
      replaceOperands(twin);
    }
    for (let at: u32 = 0; at < twin.operandCount && twin.start.plus(at).definesVirtual; at++) {
      addDefinition(instr.start.plus(at).reg, twin.start.plus(at).reg);
    }
  }
}
