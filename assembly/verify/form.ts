// What every pass takes for granted, checked in one sweep: phis match predecessors, terminators end their blocks,
// each register has one definition that dominates its uses, and instructions have the inputs that their opcodes'
// descriptions name. Order is not checked in unreachable code, where dominance means nothing.
import { OperandBit, OperandKind, Trait } from "../abi/ir";
import { AddressByte, CommuteByte, Packed } from "../abi/target";
import { Rule } from "../abi/verify";
import { dominates, isReachable, needDominators } from "../analysis/dominators";
import { Block, blocks, edges, fn, Instr, instrs, Operand, operands, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { byteOf } from "../target/target";
import { reject, rejectInstr, rejectOperand } from "./reject";

/** Such an operand needs no value. */
export const READS_NOTHING: u32 = OperandBit.Undef | OperandBit.Debug;

/** The block in which the sweep has met the register's definition. */
let definedIn = changetype<Column<Reg, Block>>(0);
/** The latest block that the sweep has found to be a successor of this one, and a predecessor. */
let precedes = changetype<Column<Block, Block>>(0);
let follows = changetype<Column<Block, Block>>(0);
/** The latest phi input from this block. */
let inputFrom = changetype<Column<Block, Operand>>(0);

export function checkForm(): void {
  definedIn = scratch.zeroed<Reg, Block>(regs.count);
  precedes = scratch.zeroed<Block, Block>(blocks.count);
  follows = scratch.zeroed<Block, Block>(blocks.count);
  inputFrom = scratch.zeroed<Block, Operand>(blocks.count);
  for (let block = fn.entry; block; block = blocks.next[block]) checkBlock(block);
}

function checkBlock(block: Block): void {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    follows[to] = block;
    if (to != fn.entry && !blocks.previous[to]) {
      reject(Rule.BlockIsPlaced, block, blocks.last[block], OperandKind.Block, indexOf(to));
    }
  }
  let instr = blocks.first[block];
  if (instr.is(Trait.Phi)) {
    if (block == fn.entry) rejectInstr(Rule.PhiInEntry, instr);
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) precedes[edges.from[edge]] = block;
    for (; instr.is(Trait.Phi); instr = instrs.next[instr]) checkPhi(instr, block);
  }
  let hasEnded = false;
  for (; instr; instr = instrs.next[instr]) {
    if (instr.is(Trait.Phi | Trait.Terminator | Trait.Copy) || hasEnded) {
      if (instr.is(Trait.Phi)) rejectInstr(Rule.PhiAtTop, instr);
      if (hasEnded && !instr.is(Trait.Terminator | Trait.Debug | Trait.Pinned))
        rejectInstr(Rule.TerminatorsLast, instr);
      if (instr.is(Trait.Copy)) checkCopy(instr);
      if (instr.is(Trait.Terminator)) {
        hasEnded = true;
        checkTargets(instr, block);
      }
    }
    if (instr.is(Trait.Commutes | Trait.Loads | Trait.Stores)) checkDescribedInputs(instr);
    // Results come first, but take effect last.
    for (let op = instr.start, end = instr.end; op != end; op = op.next) {
      if (op.readsVirtual && definedIn[op.reg] != block) checkUse(instr, op, block);
    }
    for (let op = instr.start, end = instr.end; op != end; op = op.next) {
      if (op.definesVirtual) define(instr, op, block);
    }
  }
}

function define(instr: Instr, op: Operand, block: Block): void {
  if (definedIn[op.reg]) rejectOperand(Rule.DefinedOnce, instr, op);
  definedIn[op.reg] = block;
}

/** For a register that the sweep has not seen defined in `block`. A phi reads at the end of that block. */
function checkUse(instr: Instr, op: Operand, block: Block): void {
  if (op.has(READS_NOTHING)) return;
  const home = op.reg.block;
  if (!home) rejectOperand(Rule.Defined, instr, op);
  if (home == block ? instr.is(Trait.Phi) : home == fn.entry) return;
  needDominators();
  if (isReachable(block) && (home == block || !dominates(home, block))) {
    rejectOperand(Rule.DefinitionDominates, instr, op);
  }
}

function checkPhi(phi: Instr, block: Block): void {
  if (!(phi.operandCount & 1) || !phi.result) rejectInstr(Rule.PhiShape, phi);
  define(phi, phi.start, block);
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (op.next.kind != OperandKind.Block || op.has(OperandBit.Def)) rejectInstr(Rule.PhiShape, phi);
    const from = op.next.block;
    if (precedes[from] != block) rejectOperand(Rule.PhiInputFromPredecessor, phi, op.next);
    const earlier = inputFrom[from];
    if (isOperandOf(earlier, phi) && (earlier.kind != op.kind || operands.value[earlier] != operands.value[op])) {
      rejectOperand(Rule.PhiInputsAgree, phi, op.next);
    }
    inputFrom[from] = op;
    if (op.readsVirtual) checkUse(phi, op, from);
  }
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    if (isOperandOf(inputFrom[edges.from[edge]], phi)) continue;
    needDominators();
    if (isReachable(block)) {
      reject(Rule.PhiInputForEveryPredecessor, block, phi, OperandKind.Block, indexOf(edges.from[edge]));
    }
  }
}

function isOperandOf(op: Operand, instr: Instr): bool {
  return indexOf(op) - indexOf(instr.start) < instr.operandCount;
}

function checkTargets(instr: Instr, block: Block): void {
  // A return from an exception's handler also names the block where its parent starts.
  if (instr.is(Trait.Return)) return;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.kind == OperandKind.Block && follows[op.block] != block) rejectOperand(Rule.TargetIsSuccessor, instr, op);
  }
}

function checkCopy(copy: Instr): void {
  const source = copy.start.next;
  if (copy.operandCount < 2 || copy.input(0) != source || source.kind > OperandKind.Physical) {
    rejectInstr(Rule.CopyShape, copy);
  }
}

function checkDescribedInputs(instr: Instr): void {
  const address = instr.opcode.address;
  let needed = byteOf(address, AddressByte.Base) + byteOf(address, AddressByte.Count);
  if (address) needed = max(max(needed, countUpTo(address, AddressByte.Offset)), instr.opcode.storedInput + 1);
  if (instr.is(Trait.Commutes)) {
    const form = instr.opcode.commute;
    for (let byte = CommuteByte.First; byte < CommuteByte.Flip; byte++) needed = max(needed, countUpTo(form, byte));
  }
  if (!needed) return;
  const last = instr.input(needed - 1);
  if (!last || last.has(OperandBit.Implicit)) rejectInstr(Rule.InputsDescribed, instr);
}

function countUpTo(word: u32, byte: u32): u32 {
  const position = byteOf(word, byte);
  return position == Packed.None ? 0 : position + 1;
}
