// Where instructions and blocks sit. Moving one relinks it, so it keeps its id.
import { Trait } from "../abi/ir";
import { Block, blocks, fn, Instr, instrs, NO_BLOCK, NO_INSTR } from "./tables";

/** Puts an instruction that is in no block before `next`, or last if that is none. */
export function insertBefore(instr: Instr, block: Block, next: Instr): void {
  const previous = next ? instrs.previous[next] : blocks.last[block];
  instrs.block[instr] = block;
  blocks.traits[block] |= instrs.traits[instr];
  instrs.previous[instr] = previous;
  instrs.next[instr] = next;
  if (previous) instrs.next[previous] = instr;
  else blocks.first[block] = instr;
  if (next) instrs.previous[next] = instr;
  else blocks.last[block] = instr;
}

/** Takes an instruction out of its block. Its `next` stays, so a walk can go on from it. */
export function unlink(instr: Instr): void {
  const block = instr.block;
  const previous = instrs.previous[instr];
  const next = instrs.next[instr];
  if (previous) instrs.next[previous] = next;
  else blocks.first[block] = next;
  if (next) instrs.previous[next] = previous;
  else blocks.last[block] = previous;
  instrs.block[instr] = NO_BLOCK;
  instrs.previous[instr] = NO_INSTR;
}

/** None if the block has no terminator. */
export function firstTerminator(block: Block): Instr {
  let first = NO_INSTR;
  for (let instr = blocks.last[block]; instr; instr = instrs.previous[instr]) {
    if (instr.is(Trait.Terminator)) first = instr;
    else if (!instr.is(Trait.Debug)) break;
  }
  return first;
}

/** The first instruction after the block's phis and labels, or none. */
export function firstOrdinary(block: Block): Instr {
  let instr = blocks.first[block];
  while (instr.is(Trait.Phi | Trait.Label)) instr = instrs.next[instr];
  return instr;
}

export function endsInBarrier(block: Block): bool {
  let last = blocks.last[block];
  while (last.is(Trait.Debug)) last = instrs.previous[last];
  return last.is(Trait.Barrier);
}

/** Puts a block that is not yet in the layout before `next`, or last if that is none. */
export function placeBlockBefore(block: Block, next: Block): void {
  const previous = next ? blocks.previous[next] : fn.lastBlock;
  blocks.previous[block] = previous;
  blocks.next[block] = next;
  if (previous) blocks.next[previous] = block;
  else fn.entry = block;
  if (next) blocks.previous[next] = block;
  else fn.lastBlock = block;
}
