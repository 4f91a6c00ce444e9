// Whether a call lies on some path between two instructions, so that a value kept from one to the other needs a
// register that calls preserve. The walk gives up, and says yes, after a fixed number of steps.
import { FunctionFlag, Trait } from "../abi/ir";
import { Block, blocks, edges, fn, Instr, instrs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";

const MOST_STEPS: u32 = 64;

@unmanaged
class Calls {
  /** One more than the number of calls in the block, or 0 if they have not been counted. */
  inBlock: Column<Block, u32>;
  /** How many come before the instruction in its block. */
  before: Column<Instr, u32>;
  visitedBy: Column<Block, u32>;
  question: u32;
}

const calls = changetype<Calls>(memory.data(offsetof<Calls>()));
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

/** Answers hold for the instructions that exist now, while they stay where they are. */
export function prepareCalls(): void {
  calls.inBlock = scratch.zeroed<Block, u32>(blocks.count);
  calls.visitedBy = scratch.zeroed<Block, u32>(blocks.count);
  calls.before = scratch.column<Instr, u32>(instrs.count);
  calls.question = 0;
}

/** `earlier` must dominate `later`. */
export function hasCallBetween(earlier: Instr, later: Instr): bool {
  if (!(fn.traits & Trait.Call)) return false;
  const before = inline.always(callsBefore(later));
  if (later.block == earlier.block) return before != 0 && before != calls.before[earlier];
  return before != 0 || hasCallBefore(earlier, later.block);
}

/** The same, up to the start of a block that the instruction's own block strictly dominates. */
export function hasCallBefore(earlier: Instr, block: Block): bool {
  const count = countCalls(earlier.block);
  return (count != 0 && count != calls.before[earlier]) || hasCallOnPath(earlier.block, block);
}

/** Within its block. */
export function callsBefore(instr: Instr): u32 {
  return inline.always(countCalls(instr.block)) ? calls.before[instr] : 0;
}

function hasCallOnPath(home: Block, block: Block): bool {
  if (!(fn.traits & Trait.Call)) return false;
  calls.visitedBy[home] = ++calls.question;
  let stepsLeft = MOST_STEPS;
  let depth: u32 = 1;
  pending[0] = block;
  while (depth) {
    for (let edge = blocks.firstIn[pending[--depth]]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (!--stepsLeft) return true;
      if (calls.visitedBy[from] == calls.question) continue;
      if (blocks.traits[from] & Trait.Call) return true;
      calls.visitedBy[from] = calls.question;
      pending[depth++] = from;
    }
  }
  return false;
}

/** For an instruction that has moved to the end of a block. */
export function noteAfterCalls(instr: Instr): void {
  calls.before[instr] = countCalls(instr.block);
}

/** The same question as `hasCallBetween`, from the end of a block that strictly dominates the instruction's. */
export function hasCallSince(block: Block, instr: Instr): bool {
  return callsBefore(instr) != 0 || hasCallOnPath(block, instr.block);
}

function countCalls(block: Block): u32 {
  if (!(blocks.traits[block] & Trait.Call)) return 0;
  return calls.inBlock[block] ? calls.inBlock[block] - 1 : numberCalls(block);
}

function numberCalls(block: Block): u32 {
  let count: u32 = 0;
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    calls.before[instr] = count;
    count += u32(instr.is(Trait.Call));
  }
  calls.inBlock[block] = count + 1;
  return count;
}

/**
 * When a call returns a second time, registers are as they were at the first, but spill slots are not. So in such a
 * function no value may be made to live across a call.
 */
export function mayReturnTwice(): bool {
  return MACHINE && (fn.flags & FunctionFlag.ReturnsTwice) != 0;
}
