// Whether a function's new body takes the place of the bytes that it came from. A smaller one always does. A larger one
// has to save time, by an estimate of the instructions that one call runs.
import { Trait } from "../abi/ir";
import { effortOf } from "../analysis/cost";
import { frequency, needFrequency } from "../analysis/frequency";
import { loops, NO_LOOP } from "../analysis/loops";
import { Op } from "../generated/opcodes";
import { blocks, instrs } from "../ir/tables";
import { indexOf } from "../store/column";
import { Func } from "./module/entities";
import { inlining } from "./passes/inline";
import { isConstantOp } from "./tape";

/** In simple instructions: what a call costs beyond its callee's own work. */
const CALL_EFFORT: f32 = 8;
/** An access takes an address and a bounds check besides its own instruction. */
const ACCESS_EFFORT: f32 = 2;
/** The share of its time that a body must save to be kept at all, and in addition for doubling its size. */
const LEAST_GAIN: f32 = 0.02;
const GAIN_FOR_DOUBLING: f32 = 0.2;

let costBefore: f32 = 0;

/** For the function as it has been lifted. */
export function noteCostBefore(): void {
  costBefore = estimateCost();
  for (let at: u32 = 0; at < inlining.sites.count; at++)
    costBefore += CALL_EFFORT * frequency.ofBlock[inlining.sites[at].block];
}

export function isWorthItsSize(func: Func, size: u32, isOptimized: bool): bool {
  const original = u32(func.end - func.start) + inlining.movedBytes;
  if (size < original || !isOptimized) return size < original;
  const growth = f32(size - original) / f32(original);
  return estimateCost() <= costBefore * (1 - LEAST_GAIN - GAIN_FOR_DOUBLING * growth);
}

function estimateCost(): f32 {
  needFrequency();
  let cost: f32 = 0;
  for (let at: u32 = 0; at < NO_LOOP.end; at++) {
    let effort: f32 = 0;
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (isConstantOp(indexOf(instr.opcode)) || indexOf(instr.opcode) == Op.Br) continue;
      effort += instr.is(Trait.Call)
        ? CALL_EFFORT
        : instr.is(Trait.Loads | Trait.Stores)
          ? ACCESS_EFFORT
          : effortOf(instr);
    }
    cost += effort * frequency.ofBlock[loops.order[at]];
  }
  return cost;
}
