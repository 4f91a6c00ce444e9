// The control-flow graph: finding its edges, and giving a block a new predecessor that takes over some of them.
import { BlockFlag, OperandKind, Trait } from "../abi/ir";
import { Field, Hint } from "../abi/target";
import { scratch } from "../store/arena";
import { Column, id, indexOf } from "../store/column";
import { Opcode, target } from "../target/target";
import { addBlock, addBlockOperand, addCopyOf, addDef, addEdge, addReg, addUse, beginInstr } from "./build";
import { emit, emitJump, emitLike, replaceOperands } from "./edit";
import { endsInBarrier, firstTerminator, insertBefore, placeBlockBefore, unlink } from "./layout";
import {
  Block,
  blocks,
  Edge,
  edges,
  ENTERED_UNSEEN,
  fn,
  Instr,
  instrs,
  NO_EDGE,
  NO_INSTR,
  NO_OPERAND,
  operands,
  Reg,
  regs,
} from "./tables";
import { markChanged } from "./uses";

export const UNKNOWN_WEIGHT: f32 = -1;
/** How far `mayBeSkipped` looks before it assumes the worst. */
const SKIP_REACH = 256;

/** Adds the edges that terminators name, and those of falling through, where successors were not given. */
export function inferEdges(): void {
  const linkedFrom = scratch.zeroed<Block, Block>(blocks.count);
  for (let block = fn.entry; block; block = blocks.next[block]) {
    if (blocks.flags[block] & BlockFlag.ExplicitSuccessors) continue;
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) linkedFrom[edges.to[edge]] = block;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (!instr.is(Trait.Terminator | Trait.Pinned)) continue;
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (op.kind == OperandKind.Block) link(block, op.block, linkedFrom);
      }
    }
    if (blocks.next[block] && !endsInBarrier(block)) link(block, blocks.next[block], linkedFrom);
  }
}

function link(from: Block, to: Block, linkedFrom: Column<Block, Block>): void {
  if (linkedFrom[to] == from) return;
  linkedFrom[to] = from;
  addEdge(from, to, UNKNOWN_WEIGHT);
}

export function setWeight(edge: Edge, weight: f32): void {
  edges.weight[edge] = weight;
}

export function soleSuccessor(block: Block): Block {
  const edge = blocks.firstOut[block];
  return edge && !edges.nextOut[edge] ? edges.to[edge] : id<Block>(0);
}

export function solePredecessor(block: Block): Block {
  const edge = blocks.firstIn[block];
  return edge && !edges.nextIn[edge] && block != fn.entry ? edges.from[edge] : id<Block>(0);
}

function hasUnseenEntries(): bool {
  return MACHINE && (fn.blockFlags & ENTERED_UNSEEN) != 0;
}

/** Whether code can go at the end of a block, and is then sure to run before any successor. */
export function isOpen(block: Block): bool {
  for (let edge = blocks.firstOut[block]; edge && hasUnseenEntries(); edge = edges.nextOut[edge]) {
    if (edges.to[edge].isEnteredUnseen) return false;
  }
  return !blocks.last[block].is(Trait.Return);
}

/** What code goes before so that it is sure to run on the way to every successor, or none for the end of the block. */
export function bottomOf(block: Block): Instr {
  if (!blocks.firstOut[block] || isOpen(block)) return firstTerminator(block);
  // Control may leave from the last call or `asm goto`.
  for (let instr = blocks.last[block]; instr && !instr.is(Trait.Phi); instr = instrs.previous[instr]) {
    if (!instr.is(Trait.Call) && !(instr.is(Trait.Pinned) && instr.is(Trait.SideEffects))) continue;
    if (!instr.is(Trait.Terminator)) return instr;
    break;
  }
  return firstTerminator(block);
}

/** Whether control may leave for a successor before the instruction has run: from a call or an `asm goto` above it. */
export function mayBeSkipped(instr: Instr): bool {
  return MACHINE && hasUnseenEntries() && mayLeaveBefore(instr);
}

function mayLeaveBefore(instr: Instr): bool {
  if (!blocks.firstOut[instr.block] || isOpen(instr.block)) return false;
  for (let later = instr, left = SKIP_REACH; later && left; later = instrs.next[later], left--) {
    if (later.is(Trait.Call) || (later.is(Trait.Pinned) && later.is(Trait.SideEffects))) return later == instr;
  }
  return true;
}

/** Whether `insertBlockBefore` can be used on this block, as far as the block itself goes. */
export function canInsertBefore(block: Block): bool {
  return target(Field.JumpOpcode) != 0 && !block.isEnteredUnseen;
}

/** Whether the branches of a block name all the places that they go to, and so can be rewritten. */
export function canRedirectFrom(block: Block): bool {
  for (let instr = firstTerminator(block); MACHINE && instr; instr = instrs.next[instr]) {
    if (instr.opcode.hints(Hint.Indirect) || instr.is(Trait.Return)) return false;
  }
  return true;
}

/**
 * Links `fresh`, a block without a terminator, into the graph just ahead of `block`. It takes over the edges
 * from those predecessors for which `redirected[predecessor]` is `fresh`.
 */
export function insertBlockBefore(fresh: Block, block: Block, redirected: Column<Block, Block>): void {
  const above = blocks.previous[block];
  let fallsIn = false;
  let kept = NO_EDGE;
  for (let edge = blocks.firstIn[block], next = edge; edge; edge = next) {
    next = edges.nextIn[edge];
    const from = edges.from[edge];
    if (redirected[from] == fresh) {
      edges.to[edge] = fresh;
      edges.nextIn[edge] = blocks.firstIn[fresh];
      blocks.firstIn[fresh] = edge;
      retarget(from, block, fresh);
    } else {
      edges.nextIn[edge] = kept;
      kept = edge;
      if (MACHINE && from == above) fallsIn = !endsInBarrier(above);
    }
  }
  blocks.firstIn[block] = kept;
  if (fallsIn) emitJump(above, block);
  placeBlockBefore(fresh, block);
  addEdge(fresh, block, UNKNOWN_WEIGHT);
  emitJump(fresh, block);
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) splitPhi(phi, fresh, redirected);
}

/** Makes each edge into the block go to `redirected[predecessor]` instead, unless that is none. Phis are left as they are. */
export function divertEdges(block: Block, redirected: Column<Block, Block>): void {
  let edge = blocks.firstIn[block];
  for (blocks.firstIn[block] = NO_EDGE; edge;) {
    const next = edges.nextIn[edge];
    const from = edges.from[edge];
    const to = (edges.to[edge] = redirected[from] ? redirected[from] : block);
    edges.nextIn[edge] = blocks.firstIn[to];
    blocks.firstIn[to] = edge;
    if (to != block) retarget(from, block, to);
    edge = next;
  }
}

function retarget(from: Block, old: Block, fresh: Block): void {
  for (let instr = firstTerminator(from); instr; instr = instrs.next[instr]) renameBlock(instr, old, fresh);
}

/** The inputs from the redirected predecessors become one input from `fresh`: a new phi there, if they differ. */
function splitPhi(phi: Instr, fresh: Block, redirected: Column<Block, Block>): void {
  let sample = NO_OPERAND;
  let differ = false;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (redirected[op.next.block] != fresh) continue;
    if (!sample) sample = op;
    else if (operands.value[op] != operands.value[sample] || operands.info[op] != operands.info[sample]) differ = true;
  }
  if (!sample) return;
  let gathered = NO_INSTR;
  if (differ) {
    beginInstr();
    addDef(addReg(regs.regClass[phi.result]));
    addPhiInputs(phi, fresh, redirected, true);
    gathered = emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, fresh, blocks.first[fresh]);
  }
  beginInstr();
  addCopyOf(phi.start);
  if (gathered) addUse(gathered.result);
  else addCopyOf(sample);
  addBlockOperand(fresh);
  addPhiInputs(phi, fresh, redirected, false);
  replaceOperands(phi);
}

function addPhiInputs(phi: Instr, fresh: Block, redirected: Column<Block, Block>, wanted: bool): void {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if ((redirected[op.next.block] == fresh) != wanted) continue;
    addCopyOf(op);
    addCopyOf(op.next);
  }
}

/** Moves all from `first` on to a new block, which takes over the edges out. The old block is left without an end. */
function splitBefore(first: Instr): Block {
  const block = first.block;
  const rest = addBlock(BlockFlag.ExplicitSuccessors);
  placeBlockBefore(rest, blocks.next[block]);
  for (let instr = first, next = instr; instr; instr = next) {
    next = instrs.next[instr];
    unlink(instr);
    insertBefore(instr, rest, NO_INSTR);
  }
  blocks.firstOut[rest] = blocks.firstOut[block];
  blocks.firstOut[block] = NO_EDGE;
  for (let edge = blocks.firstOut[rest]; edge; edge = edges.nextOut[edge]) {
    edges.from[edge] = rest;
    for (let phi = blocks.first[edges.to[edge]]; phi.is(Trait.Phi); phi = instrs.next[phi])
      renameBlock(phi, block, rest);
  }
  return rest;
}

/** Puts an instruction without results behind a test. `branch` takes a condition and two blocks, as Wasm's does. */
export function runOnlyIf(instr: Instr, condition: Reg, branch: Opcode): void {
  const block = instr.block;
  const rest = splitBefore(instrs.next[instr]);
  const arm = splitBefore(instr);
  emitJump(arm, rest);
  addEdge(arm, rest, UNKNOWN_WEIGHT);
  beginInstr();
  addUse(condition);
  addBlockOperand(arm);
  addBlockOperand(rest);
  emitLike(NO_INSTR, branch, branch.traits | Trait.Barrier, block, NO_INSTR);
  addEdge(block, arm, UNKNOWN_WEIGHT);
  addEdge(block, rest, UNKNOWN_WEIGHT);
}

/** Makes a branch or a phi name `fresh` wherever it names `old`. */
export function renameBlock(instr: Instr, old: Block, fresh: Block): void {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind != OperandKind.Block || op.block != old) continue;
    operands.value[op] = indexOf(fresh);
    markChanged(instr);
  }
}
