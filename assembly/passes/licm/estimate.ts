// The running guess at register pressure that the modern policy decides by. It follows the walk through a
// loop nest, and keeps for each block the highest figure on the dominator path that leads to it.
import { OperandBit, Trait } from "../../abi/ir";
import { Field } from "../../abi/target";
import { dominators } from "../../analysis/dominators";
import { Loop } from "../../analysis/loops";
import { Option } from "../../generated/passes";
import { solePredecessor, soleSuccessor } from "../../ir/cfg";
import { Block, blocks, edges, Instr, instrs, NO_BLOCK, Operand, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { RegisterFile, target } from "../../target/target";
import { isOn } from "../../transform/settings";

/** How many blocks of straight-line code before the loop are scanned. */
const MOST_BLOCKS_BEFORE = 8;

@unmanaged
class Estimate {
  files: u32;
  nest: Loop;
  block: Block;
  seenIn: Column<Reg, Loop>;
  running: Column<u32, i32>;
  /** What the moves so far have added. Snapshots are stored less this, so that a move need not visit them. */
  moved: Column<u32, i32>;
  delta: Column<u32, i32>;
  /** `files` cells for each block. */
  peaks: Column<u32, i32>;
}

const estimate = changetype<Estimate>(memory.data(offsetof<Estimate>()));

export function forgetEstimate(): void {
  estimate.files = target(Field.FileCount);
  // Each trial of unfolding makes a register.
  estimate.seenIn = scratch.zeroed<Reg, Loop>(regs.count + instrs.count);
  estimate.running = scratch.column<u32, i32>(estimate.files);
  estimate.moved = scratch.column<u32, i32>(estimate.files);
  estimate.delta = scratch.column<u32, i32>(estimate.files);
  estimate.peaks = scratch.column<u32, i32>(estimate.files * blocks.count);
}

export function enterNest(nest: Loop): void {
  estimate.nest = nest;
  for (let file: u32 = 0; file < estimate.files; file++) estimate.running[file] = estimate.moved[file] = 0;
  let last = NO_BLOCK;
  for (let edge = blocks.firstIn[nest.header]; edge; edge = edges.nextIn[edge]) {
    if (!nest.contains(edges.from[edge])) last = edges.from[edge];
  }
  let first = last;
  for (let left = MOST_BLOCKS_BEFORE; left && soleSuccessor(solePredecessor(first)); left--)
    first = solePredecessor(first);
  for (let block = first; block; block = block == last ? NO_BLOCK : soleSuccessor(block)) {
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) account(instr, true);
  }
}

export function enterBlock(block: Block): void {
  estimate.block = block;
  const mine = indexOf(block) * estimate.files;
  const above = indexOf(dominators.parent[block]) * estimate.files;
  for (let file: u32 = 0; file < estimate.files; file++) {
    const now = estimate.running[file] - estimate.moved[file];
    estimate.peaks[mine + file] = block == estimate.nest.header ? now : max(now, estimate.peaks[above + file]);
  }
}

/** For an instruction that stays. With `seesLiveIns`, the first use of a register that lives on counts too. */
export function account(instr: Instr, seesLiveIns: bool): void {
  if (instr.is(Trait.Undefined | Trait.Debug)) return;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!isCounted(op)) continue;
    const regClass = regs.regClass[op.reg];
    const isNew = estimate.seenIn[op.reg] != estimate.nest;
    estimate.seenIn[op.reg] = estimate.nest;
    let change = 0;
    if (op.definesVirtual || (isNew && seesLiveIns && !isLastUse(op))) change = regClass.weight;
    else if (!isNew && isLastUse(op)) change = -regClass.weight;
    estimate.running[indexOf(regClass.file)] = max(0, estimate.running[indexOf(regClass.file)] + change);
  }
}

export function accountForMove(instr: Instr): void {
  findDelta(instr);
  for (let file: u32 = 0; file < estimate.files; file++) estimate.moved[file] += estimate.delta[file];
}

export function wouldRaiseTooHigh(instr: Instr, isCheap: bool): bool {
  findDelta(instr);
  for (let file: u32 = 0; file < estimate.files; file++) {
    const delta = estimate.delta[file];
    if (delta <= 0) continue;
    if (isCheap && !isOn(Option.HoistCheap)) return true;
    const peak = estimate.peaks[indexOf(estimate.block) * estimate.files + file] + estimate.moved[file];
    if (peak + delta >= id<RegisterFile>(file).limit) return true;
  }
  return false;
}

function findDelta(instr: Instr): void {
  for (let file: u32 = 0; file < estimate.files; file++) estimate.delta[file] = 0;
  if (instr.is(Trait.Undefined)) return;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!isCounted(op)) continue;
    const regClass = regs.regClass[op.reg];
    const file = indexOf(regClass.file);
    if (op.definesVirtual) estimate.delta[file] += regClass.weight;
    else if (isLastUse(op)) estimate.delta[file] -= regClass.weight;
  }
}

function isCounted(op: Operand): bool {
  return (op.readsVirtual || op.definesVirtual) && !op.has(OperandBit.Implicit);
}

function isLastUse(op: Operand): bool {
  return op.has(OperandBit.Kill) || regs.useCount[op.reg] == 1;
}
