import { Trait } from "../abi/ir";
import { Loop } from "./loops";
import { Instr, operands, Reg, regs } from "../ir/tables";
import { Column } from "../store/column";

/** How many copies of a result are followed. */
const MOST_COPIES: u32 = 16;
const followed = changetype<Column<u32, Reg>>(memory.data(MOST_COPIES * sizeof<u32>()));

/**
 * Whether a result reaches a phi of the loop or of one of its exits, directly or through copies.
 * Hoisting it would leave a copy behind in its place.
 */
export function feedsPhi(instr: Instr, loop: Loop): bool {
  let count: u32 = 0;
  for (let op = instr.start; op != instr.end && count < MOST_COPIES; op = op.next) {
    if (op.definesVirtual) followed[count++] = op.reg;
  }
  for (let at: u32 = 0; at < count; at++) {
    for (let use = regs.firstUse[followed[at]]; use; use = operands.nextUse[use]) {
      const user = operands.user[use];
      if (user.is(Trait.Phi)) {
        if (loop.contains(user.block) || loop.contains(use.next.block)) return true;
      } else if (user.is(Trait.Copy) && user.result && loop.contains(user.block) && count < MOST_COPIES) {
        followed[count++] = user.result;
      }
    }
  }
  return false;
}
