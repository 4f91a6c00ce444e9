// Remarks for repeated instructions that stay only because nothing is said of their opcode. The sweep never files
// those, so this is a walk of its own. It keeps the latest instruction for each hash, which finds nearly every repeat.
import { Remark } from "../../abi/remarks";
import { Hint } from "../../abi/target";
import { dominates, dominators } from "../../analysis/dominators";
import { areSameExpression, hashOf } from "../../analysis/expression";
import { blocks, Instr, instrs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { remark } from "../../transform/remarks";

export function explainUndescribed(): void {
  const latest = scratch.zeroed<u32, Instr>(instrs.count);
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      if (!instr.opcode.hints(Hint.Undescribed) || !instr.result) continue;
      const bucket = hashOf(instr) % instrs.count;
      const earlier = latest[bucket];
      if (earlier && areSameExpression(instr, earlier) && dominates(earlier.block, instr.block))
        remark(Remark.Undescribed, instr, earlier);
      else latest[bucket] = instr;
    }
  }
}
