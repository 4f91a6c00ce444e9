// The one constructor. Every new instruction, from a front end or a pass, is folded, simplified and numbered here.
// Its tables are in the scratch arena, so `beginConstructing` must be called again once that has been reset.
import { Computes, NumberType } from "../abi/computes";
import { Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { isPureExpression } from "../analysis/candidates";
import { Counter } from "../generated/passes";
import { merge } from "../ir/edit";
import { Block, Instr, NO_REG, Reg } from "../ir/tables";
import { findOrEnter, resetNumbering } from "./numbering";
import { isWasm, makeOperation, moveCursor, resetOperations } from "./operations";
import { remark } from "./remarks";
import { count } from "./settings";
import { setComplete, simplify } from "./simplify";

export { constantReg } from "./operations";

/** Forgets the numbering. Phis may still lack inputs, and registers may gain uses: no rule relies on either. */
export function beginConstructing(): void {
  resetOperations();
  resetNumbering();
  setComplete(false);
}

/** The same, for a function whose phis have all their inputs. */
export function beginRewriting(): void {
  beginConstructing();
  setComplete(true);
}

/**
 * Returns the register that stands for the instruction's result. If that is another's, the instruction has been removed
 * and its uses redirected. Any instruction may be given, once it is in its block. The caller walks the dominator tree in
 * preorder, and each block from its start.
 */
export function settle(instr: Instr): Reg {
  const result = simplify(instr);
  // On a machine, merging can cost a register, so it is left to `cse`.
  if (!instr.block || !isWasm() || instr.is(Trait.Loads) || !isPureExpression(instr) || !result) return result;
  const earlier = findOrEnter(instr);
  if (!earlier) return result;
  count(Counter.Identities);
  remark(Remark.Merged, instr, earlier);
  merge(instr, earlier);
  return earlier.result;
}

/** Makes `compute` put its instructions before `next`, or last in the block if that is none. `origin` may be none. */
export function constructAt(block: Block, next: Instr, origin: Instr): void {
  moveCursor(block, next, origin);
}

/**
 * A register with the result of an operation, folded and simplified, or none where the target has no such opcode.
 * `type` is the one that the operation's name starts with, and `b` is none if it has one input. It needs no dominators
 * and no order of calls, so it numbers nothing.
 */
export function compute(operation: Computes, type: NumberType, a: Reg, b: Reg): Reg {
  const instr = makeOperation(operation, type, a, b);
  return instr ? simplify(instr) : NO_REG;
}
