// Whether a function's new body takes the place of the bytes that it came from. A clearly smaller one always does.
// Any other has to save time, by an estimate of the instructions that one call runs, and to fit what the module may
// still grow by.
import { Computes } from "../abi/computes";
import { Trait } from "../abi/ir";
import { CALL_EFFORT, effortOf } from "../analysis/cost";
import { givesTruth } from "../analysis/evaluate";
import { frequency, needFrequency } from "../analysis/frequency";
import { loops, NO_LOOP } from "../analysis/loops";
import { Op } from "../generated/opcodes";
import { blocks, Instr, instrs, operands, regs } from "../ir/tables";
import { indexOf } from "../store/column";
import { Func, module } from "./module/entities";
import { inlining } from "./passes/inline";
import { isConstantOp } from "./tape";

/** An access takes an address and a bounds check besides its own instruction. */
const ACCESS_EFFORT: f32 = 2;
/** The share of its time that a body of the same size must save, and how that rises with its size. */
const LEAST_GAIN: f32 = 0.02;
const GAIN_FOR_DOUBLING: f32 = 0.2;
/**
 * A body needs no gain if it is smaller by one part in so many. One that saves less mostly comes from an optimizing
 * compiler, whose own bytes have fewer copies between locals, and so run faster in V8's baseline tier.
 */
const SHRINKAGE_SHARE = 32;

/** A JIT's module is small and hot, so it may grow by these bytes. Beyond them, a module grows by one part in so many. */
const FREE_GROWTH = 2048;
const GROWTH_SHARE = 16;
/** An emulator's module is one large function, which loses all its gains if it is refused. So small modules get more. */
const SMALL_MODULE: usize = 1 << 16;
const SMALL_GROWTH_SHARE = 3;
/** What a module may grow by beyond that, for a gain that a pass has counted exactly. */
const OVERDRAFT = 1024;

let costBefore: f32 = 0;
let bytesLeft = 0;
let isGrowthAccepted = false;

export function resetGrowth(): void {
  bytesLeft = FREE_GROWTH;
}

/** Adds the function's share to what the module may grow by. Returns whether that leaves room for passes that copy code. */
export function allowGrowth(func: Func): bool {
  const size = i32(func.end - func.start);
  bytesLeft += size / (module.end - module.start <= SMALL_MODULE ? SMALL_GROWTH_SHARE : GROWTH_SHARE);
  return bytesLeft >= min(size / 2, FREE_GROWTH);
}

/** For a pass that has weighed its own growth, by a gain that the estimate cannot see. */
export function acceptGrowth(): void {
  isGrowthAccepted = true;
}

/** How many things of this size such a pass can add before the new body would be refused. */
export function roomFor(bytesEach: u32): u32 {
  return module.start ? u32(max(bytesLeft + OVERDRAFT, 0)) / bytesEach : u32.MAX_VALUE;
}

/** For the function as it has been lifted. */
export function noteCostBefore(): void {
  isGrowthAccepted = false;
  costBefore = estimateCost();
  for (let at: u32 = 0; at < inlining.sites.count; at++)
    costBefore += CALL_EFFORT * frequency.ofBlock[inlining.sites[at].block];
}

function growthOf(func: Func, size: u32): i32 {
  return i32(size) - i32(func.end - func.start) - inlining.movedBytes;
}

export function isOverBudget(func: Func, size: u32): bool {
  return growthOf(func, size) > max(bytesLeft + (isGrowthAccepted ? OVERDRAFT : 0), 0);
}

/** If it says yes, it has charged the growth to the module. */
export function isWorthItsSize(func: Func, size: u32, isOptimized: bool): bool {
  const growth = growthOf(func, size);
  if (isOptimized ? isOverBudget(func, size) || !savesEnough(growth, size) : growth >= 0) return false;
  bytesLeft -= growth;
  return true;
}

function savesEnough(growth: i32, size: u32): bool {
  if (isGrowthAccepted || -growth * SHRINKAGE_SHARE >= i32(size)) return true;
  const neededGain = LEAST_GAIN + (GAIN_FOR_DOUBLING * f32(growth)) / f32(size - growth);
  return estimateCost() <= costBefore * (1 - neededGain);
}

function isTested(comparison: Instr): bool {
  const use = regs.firstUse[comparison.result];
  const reader = use ? operands.user[use].opcode.computes : Computes.Unknown;
  return reader == Computes.BranchIf || reader == Computes.Select;
}

function estimateCost(): f32 {
  needFrequency();
  let cost: f32 = 0;
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    let effort: f32 = 0;
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (isConstantOp(indexOf(instr.opcode)) || indexOf(instr.opcode) == Op.Br) continue;
      effort += instr.is(Trait.Loads | Trait.Stores) && !instr.is(Trait.Call) ? ACCESS_EFFORT : effortOf(instr);
      // A comparison that no branch or select reads has to put its result in a register.
      if (givesTruth(instr.opcode.computes) && !isTested(instr)) effort++;
    }
    cost += effort * frequency.ofBlock[loops.order[at]];
  }
  return cost;
}
