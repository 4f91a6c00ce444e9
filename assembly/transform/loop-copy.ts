// Copying a loop, as its own first trip or as a second version beside it. Loops that share no block can be copied
// one after another on the same analyses, if each comes before those that it dominates.
import { BlockFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { Field, Hint } from "../abi/target";
import { commonDominator, dominators, needDominators } from "../analysis/dominators";
import { frequency } from "../analysis/frequency";
import { Loop, loops } from "../analysis/loops";
import {
  addBlock,
  addBlockOperand,
  addCopyOf,
  addEdge,
  addOperand,
  addReg,
  beginInstr,
  endInstr,
  shareAccesses,
  shareLiveIns,
} from "../ir/build";
import { isOpen } from "../ir/cfg";
import { emitJump, replaceOperands } from "../ir/edit";
import { endsInBarrier, insertBefore, placeBlockBefore } from "../ir/layout";
import { Block, blocks, edges, Instr, instrs, NO_BLOCK, NO_INSTR, Operand, operands, Reg, regs } from "../ir/tables";
import { markChanged } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { isWasm, target } from "../target/target";
import { noteOtherTrip } from "./accesses";
import { forgetCutEdges, pruneGraph } from "./branches";
import { spend } from "./budget";
import { beginRewriting, giveWay, settle } from "./construct";
import { beginReshaping, isIn, isNew } from "./loop-shape";
import { addDefinition, beginRepair, finishRepair } from "./repair";

@unmanaged
class Copies {
  loop: Loop;
  isFirstTrip: bool;
  ofBlock: Column<Block, Block>;
  /** For the registers that the loop at hand defines. */
  ofReg: Column<Reg, Reg>;
  regCapacity: u32;
  /** For an exit: the header of the last copy that its phis were told of. */
  toldOf: Column<Block, Block>;
  blockCapacity: u32;
}

export const copies = changetype<Copies>(memory.data(offsetof<Copies>()));

export function prepareCopies(): void {
  beginReshaping();
  beginRepair();
  copies.ofBlock = scratch.column<Block, Block>(blocks.count);
  copies.regCapacity = copies.blockCapacity = 0;
}

/** The lowest block that dominates all the back edges. */
export function lastOnEveryTrip(loop: Loop): Block {
  let last = NO_BLOCK;
  for (let edge = blocks.firstIn[loop.header]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (loop.contains(from)) last = last ? commonDominator(last, from) : from;
  }
  return last;
}

/** Whether the loop can be copied, and has at most `limit` instructions. */
export function canCopy(loop: Loop, limit: u32): bool {
  if (!target(Field.JumpOpcode)) return false;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    if (block.isEnteredUnseen || !isOpen(block)) return false;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (instr.is(Trait.Debug)) continue;
      if (!limit-- || instr.is(Trait.Pinned | Trait.Convergent)) return false;
      if (instr.opcode.hints(Hint.NotDuplicable | Hint.Indirect) || (instr.is(Trait.Terminator) && instr.result)) {
        return false;
      }
    }
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = edges.to[edge];
      // An exit's phis are written anew, and gain an input for each copy that leads there.
      for (let phi = blocks.first[to]; phi.is(Trait.Phi) && !loop.contains(to); phi = instrs.next[phi]) {
        if (!spend(phi.operandCount)) return false;
      }
    }
  }
  return true;
}

/**
 * Returns the copy's header, which nothing enters yet, though its phis expect the preheader. A first trip goes on
 * to the loop's own header, whose phis no longer expect the preheader, and needs the frequencies.
 * `noteCopiedValues` must follow.
 */
export function copyLoop(loop: Loop, isFirstTrip: bool): Block {
  copies.loop = loop;
  copies.isFirstTrip = isFirstTrip;
  if (regs.count > copies.regCapacity) copies.ofReg = scratch.column<Reg, Reg>((copies.regCapacity = 2 * regs.count));
  if (blocks.count > copies.blockCapacity) {
    copies.toldOf = scratch.zeroed<Block, Block>((copies.blockCapacity = 2 * blocks.count));
  }
  const above = blocks.previous[loop.header];
  if (fallsInto(above)) emitJump(above, loop.header);
  for (let at = loop.start; at < loop.end; at++) nameCopies(loops.order[at]);
  for (let at = loop.start; at < loop.end; at++) copyBlock(loops.order[at]);
  for (let at = loop.start; at < loop.end; at++) placeBlockBefore(copies.ofBlock[loops.order[at]], loop.header);
  if (isFirstTrip) addInputsFromCopy(loop.header);
  return copies.ofBlock[loop.header];
}

/** For the loop that was copied last. A use beyond it may now get its value from the loop or from the copy. */
export function noteCopiedValues(): void {
  for (let at = copies.loop.start; at < copies.loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      for (let op = instr.start; op != instr.end; op = op.next) {
        if (op.definesVirtual && isUsedBeyond(op.reg)) addDefinition(op.reg, copies.ofReg[op.reg]);
      }
    }
  }
}

function isUsedBeyond(reg: Reg): bool {
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (!isIn(copies.loop, user.is(Trait.Phi) ? use.next.block : user.block)) return true;
  }
  return false;
}

/** Once all copies are made and their branches decided: mends the graph and SSA form, and simplifies the copies. */
export function finishCopies(): void {
  // A definition that nothing reaches any more still names its value, so it goes only after the repair.
  const blockCount = forgetCutEdges();
  finishRepair();
  needDominators();
  if (dominators.count < blockCount) pruneGraph();
  if (!isWasm()) return;
  needDominators();
  beginRewriting();
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    for (let instr = blocks.first[block]; instr && isNew(block); instr = instrs.next[instr]) {
      if (instr.is(Trait.Phi) && instr.operandCount == 3) giveWay(instr, instr.start.next.reg);
      else if (!instr.is(Trait.Terminator)) settle(instr);
    }
  }
}

/** Where the copy goes in place of a successor of one of the loop's blocks. */
function copiedDestination(block: Block): Block {
  const stays = !isIn(copies.loop, block) || (copies.isFirstTrip && block == copies.loop.header);
  return stays ? block : copies.ofBlock[block];
}

/** The block that this one goes on to without a jump, or none. */
function fallsInto(block: Block): Block {
  if (endsInBarrier(block)) return NO_BLOCK;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (edges.to[edge] == blocks.next[block]) return blocks.next[block];
  }
  return NO_BLOCK;
}

function nameCopies(block: Block): void {
  const copy = addBlock(blocks.flags[block] & BlockFlag.ExplicitSuccessors);
  copies.ofBlock[block] = copy;
  shareLiveIns(copy, block);
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    for (let op = instr.start; op != instr.end; op = op.next) {
      if (op.definesVirtual) copies.ofReg[op.reg] = addReg(regs.regClass[op.reg]);
    }
  }
}

function copyBlock(block: Block): void {
  const copy = copies.ofBlock[block];
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    beginInstr();
    if (instr.is(Trait.Phi)) addPhiOperands(instr);
    else for (let op = instr.start; op != instr.end; op = op.next) addCopied(op);
    shareAccesses(instr);
    const twin = endInstr(instr.opcode, instrs.traits[instr], instrs.marks[instr]);
    twin.origin = instr.origin;
    markChanged(twin);
    if (copies.isFirstTrip) noteOtherTrip(twin);
    insertBefore(twin, copy, NO_INSTR);
  }
  const below = fallsInto(block);
  if (below) emitJump(copy, copiedDestination(below));
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    // A first trip is in no loop, so nothing would show any more that its exits are unlikely.
    const isMeasured = copies.isFirstTrip && indexOf(edge) < frequency.edgeCount;
    addEdge(copy, copiedDestination(to), isMeasured ? frequency.chance[edge] : edges.weight[edge]);
    if (isIn(copies.loop, to) || copies.toldOf[to] == copies.ofBlock[copies.loop.header]) continue;
    copies.toldOf[to] = copies.ofBlock[copies.loop.header];
    addInputsFromCopy(to);
  }
}

function addCopied(op: Operand): void {
  if (op.kind == OperandKind.Block) addBlockOperand(copiedDestination(op.block));
  else if (op.kind != OperandKind.Virtual || !isIn(copies.loop, op.reg.block)) addCopyOf(op);
  else addOperand(operands.info[op] & ~OperandBit.Kill, indexOf(copies.ofReg[op.reg]));
}

function addPhiOperands(phi: Instr): void {
  const isHeader = phi.block == copies.loop.header;
  addCopied(phi.start);
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (isIn(copies.loop, op.next.block)) {
      if (!isHeader || !copies.isFirstTrip) addInputFromCopy(op);
    } else if (isHeader) {
      addCopyOf(op);
      addCopyOf(op.next);
    }
  }
}

function addInputFromCopy(input: Operand): void {
  addCopied(input);
  addBlockOperand(copies.ofBlock[input.next.block]);
}

function addInputsFromCopy(block: Block): void {
  const isHeader = block == copies.loop.header;
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    beginInstr();
    addCopyOf(phi.start);
    for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
      if (isIn(copies.loop, op.next.block)) addInputFromCopy(op);
      else if (isHeader) continue;
      addCopyOf(op);
      addCopyOf(op.next);
    }
    replaceOperands(phi);
  }
}
