// The weighed policy for a target whose registers have no limit, such as Wasm. Nothing competes for room there, so
// one walk takes each invariant straight to the outermost place where it runs less often. Repeats are left to `cse`.
import { FunctionFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { isMovable } from "../../analysis/candidates";
import { MAY_STOP, noteStays } from "../../analysis/certainty";
import { entryFrequency, frequency, needFrequency } from "../../analysis/frequency";
import { Loop, loops, NO_LOOP } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { blocks, fn, Instr, instrs } from "../../ir/tables";
import { canHavePreheader } from "../../transform/preheaders";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { isTooHot, moveOut } from "./hoist";
import {
  hasInvariantInputs,
  isHeadedByLandingPad,
  isInvariantStore,
  mayLeave,
  MOST_LEVELS,
} from "../../transform/hoistable";

/** Without a profile, a loop that a JIT has chosen to compile is taken to go round this many times its estimate. */
const OPTIMISM: f32 = 3;

export function hoistEagerly(): void {
  needFrequency();
  for (let at: u32 = 0, end = NO_LOOP.end; at < end; at++) {
    const block = loops.order[at];
    const loop = loops.innermost[block];
    for (let instr = blocks.first[block], next = instr; loop && instr; instr = next) {
      next = instrs.next[instr];
      const mayMove = isMovable(instr) || (instr.is(Trait.Stores) && isInvariantStore(instr));
      const left = mayMove && inline.always(hasInvariantInputs(instr, loop)) ? outermostToLeave(instr, loop) : NO_LOOP;
      if (left) {
        moveOut(instr, left);
        count(Counter.Hoisted);
      }
      if (instr.is(MAY_STOP)) noteStays(instr, left ? left.parent : loop);
    }
  }
}

function outermostToLeave(instr: Instr, loop: Loop): Loop {
  const often = frequency.ofBlock[instr.block] * (fn.flags & FunctionFlag.HasProfile ? 1 : OPTIMISM);
  let best = NO_LOOP;
  for (let levels = MOST_LEVELS; levels && !isHeadedByLandingPad(loop) && mayLeave(instr, loop); levels--) {
    if (entryFrequency(loop) >= often) {
      if (!best) remark(Remark.NotColder, instr);
    } else if (canHavePreheader(loop) && !isTooHot(instr, loop)) {
      best = loop;
    }
    loop = loop.parent;
    if (!loop || !hasInvariantInputs(instr, loop)) break;
  }
  return best;
}
