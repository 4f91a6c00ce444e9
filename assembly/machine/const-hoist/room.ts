// Whether there is a register for one more value. Each value is taken to be live from its definition to its last
// use along the loops' order, as a linear-scan allocator sees it, and a call takes the registers that it does not
// preserve. The demand at each position is in a segment tree, so a question or a claim costs O(log n).
import { ConstantWord } from "../../abi/constants";
import { Trait } from "../../abi/ir";
import { dominators } from "../../analysis/dominators";
import { loops } from "../../analysis/loops";
import { Block, blocks, Instr, instrs, Operand, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { constantWord } from "../../target/immediates";
import { RegClass, RegisterFile } from "../../target/target";
import { oftenIn } from "./placement";
import { sites } from "./sites";

/** A value that is used more loops deep than this is taken to be live to the end. */
const DEEPEST_FOLLOWED = 8;
/** An allocator splits live ranges around calls that run less often than this. */
const RARE_CALL: f32 = 1.0 / 64;
/** Saving a register on entry, and restoring it on exit. */
const SAVE_AND_RESTORE: f32 = 2;

@unmanaged
class Room {
  file: RegisterFile;
  leaves: u32;
  /** By node: the highest demand below it, which includes `added`, the claims that cover all of it. */
  peak: Column<u32, i32>;
  added: Column<u32, i32>;
}

const room = changetype<Room>(memory.data(offsetof<Room>()));

/** Must come before the pass adds any instruction. */
export function measureRoom(): void {
  const file = (room.file = id<RegClass>(constantWord(ConstantWord.Class)).file);
  if (!file) return;
  const leaves = (room.leaves = 1 << (32 - clz(sites.positionCount)));
  room.peak = scratch.zeroed<u32, i32>(2 * leaves);
  room.added = scratch.zeroed<u32, i32>(2 * leaves);
  // The leaves first hold the change in demand from one position to the next.
  const change = room.peak.from(leaves);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = loops.order[at];
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      const position = sites.position[instr];
      for (let op = instr.start; op != instr.end && op.definesVirtual; op = op.next) {
        const regClass = regs.regClass[op.reg];
        if (regClass.file != file) continue;
        change[position + i32(instr.is(Trait.Call))] += regClass.weight;
        change[max(position + 1, lastNeedOf(op.reg, block))] -= regClass.weight;
      }
      if (!instr.is(Trait.Call) || oftenIn(block) < RARE_CALL) continue;
      change[position] += file.limit - file.preserved;
      change[position + 1] -= file.limit - file.preserved;
    }
  }
  for (let at: u32 = 1; at < leaves; at++) change[at] += change[at - 1];
  for (let node = leaves - 1; node; node--) refresh(node);
}

function lastNeedOf(reg: Reg, home: Block): u32 {
  let last: u32 = 0;
  let lastBlock = home;
  for (let use: Operand = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    const user: Instr = operands.user[use];
    const block = user.is(Trait.Phi) ? use.next.block : user.block;
    const position = user.is(Trait.Phi) ? sites.endPosition[block] : sites.position[user];
    if (position <= last || user.is(Trait.Debug)) continue;
    last = position;
    lastBlock = block;
  }
  return neededUntil(home, lastBlock, last);
}

/** A value from `home` that is used at `position` in `block` is needed to the end of the loops between the two. */
export function neededUntil(home: Block, block: Block, position: u32): u32 {
  for (let loop = loops.innermost[block], depth = 0; loop && !loop.contains(home); loop = loop.parent) {
    if (++depth > DEEPEST_FOLLOWED) return sites.positionCount - 1;
    position = sites.endPosition[loops.order[loop.end - 1]];
  }
  return position;
}

/** How many registers are in use at the worst point from one position up to but without another. */
export function demandOver(from: u32, to: u32): i32 {
  if (!room.file || to <= from) return 0;
  let left = room.leaves + from - 1;
  let right = room.leaves + to;
  let onLeft = i32.MIN_VALUE;
  let onRight = i32.MIN_VALUE;
  while (left >> 1 != right >> 1) {
    if (!(left & 1)) onLeft = max(onLeft, room.peak[left + 1]);
    if (right & 1) onRight = max(onRight, room.peak[right - 1]);
    onLeft += room.added[(left >>= 1)];
    onRight += room.added[(right >>= 1)];
  }
  let demand = max(onLeft, onRight);
  while ((left >>= 1)) demand += room.added[left];
  return demand;
}

/** What one more register costs for each call of the function, on top of this demand. Infinite if there is none. */
export function priceOfRegister(demand: i32): f32 {
  const file = room.file;
  if (!file) return 0;
  if (demand >= file.limit) return Infinity;
  return demand >= max(room.peak[1], file.limit - file.preserved) ? SAVE_AND_RESTORE : 0;
}

export function claim(from: u32, to: u32): void {
  if (!room.file || to <= from) return;
  let left = room.leaves + from - 1;
  let right = room.leaves + to;
  while (left > 1) {
    if (left >> 1 != right >> 1) {
      if (!(left & 1)) raise(left + 1);
      if (right & 1) raise(right - 1);
    }
    refresh((left >>= 1));
    refresh((right >>= 1));
  }
}

function raise(node: u32): void {
  room.peak[node] += 1;
  room.added[node] += 1;
}

function refresh(node: u32): void {
  room.peak[node] = max(room.peak[2 * node], room.peak[2 * node + 1]) + room.added[node];
}
