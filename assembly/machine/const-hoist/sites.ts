// Where code can go. A site is a block, and the instruction in it that new code goes before, or none for its end.
// All answers are about the instructions that were there when the pass began.
import { BlockFlag } from "../../abi/ir";
import { dominators } from "../../analysis/dominators";
import { loops, needLoops } from "../../analysis/loops";
import { bottomOf } from "../../ir/cfg";
import { firstOrdinary } from "../../ir/layout";
import { Block, blocks, Instr, instrs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";

@unmanaged
class Sites {
  /** Positions count from 1 along the blocks in the loops' order. A block's end has one of its own. */
  position: Column<Instr, u32>;
  endPosition: Column<Block, u32>;
  positionCount: u32;
  /** After the block's phis and labels. */
  top: Column<Block, Instr>;
  /** The last site that is sure to be passed on the way to every successor. */
  bottom: Column<Block, Instr>;
}

export const sites = changetype<Sites>(memory.data(offsetof<Sites>()));

export function findSites(): void {
  needLoops();
  sites.position = scratch.zeroed<Instr, u32>(instrs.count);
  sites.endPosition = scratch.zeroed<Block, u32>(blocks.count);
  sites.top = scratch.column<Block, Instr>(blocks.count);
  sites.bottom = scratch.column<Block, Instr>(blocks.count);
  let position: u32 = 0;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = loops.order[at];
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) sites.position[instr] = ++position;
    sites.endPosition[block] = ++position;
    sites.top[block] = firstOrdinary(block);
    sites.bottom[block] = bottomOf(block);
  }
  sites.positionCount = position + 1;
}

export function positionOf(block: Block, site: Instr): u32 {
  return site ? sites.position[site] : sites.endPosition[block];
}

export function isPad(block: Block): bool {
  return (blocks.flags[block] & (BlockFlag.LandingPad | BlockFlag.FuncletEntry)) != 0;
}

/** The nearest strict dominator that is no pad, or none. */
export function ordinaryDominator(block: Block): Block {
  do block = dominators.parent[block];
  while (isPad(block));
  return block;
}
