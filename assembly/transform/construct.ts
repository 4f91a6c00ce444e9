// The one constructor. Every new instruction, from a front end or a pass, is folded, simplified and numbered here.
// Its tables are in the scratch arena, so `beginConstructing` must be called again once that has been reset.
import { Computes, NumberType } from "../abi/computes";
import { Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { isPureExpression } from "../analysis/candidates";
import { useFactTable } from "../analysis/facts";
import { Counter } from "../generated/passes";
import { merge, removeFor, replaceReg } from "../ir/edit";
import { Block, Instr, instrs, NO_BLOCK, NO_INSTR, NO_REG, Reg, regs } from "../ir/tables";
import { id } from "../store/column";
import { isWasm } from "../target/target";
import { trustUseCounts } from "./match";
import { findOrEnter, resetNumbering } from "./numbering";
import { constantReg, makeOperation, resetOperations } from "./operations";
import { remark } from "./remarks";
import { count } from "./settings";
import { simplifyOnce } from "./simplify";

export { constantReg } from "./operations";

/** Rewriting always ends, but one instruction could take a step for each link of a chain that many others share. */
const MOST_STEPS = 12;

let stepsLeft = 0;
let cursorBlock: Block = NO_BLOCK;
let cursorNext: Instr = NO_INSTR;
let cursorOrigin: Instr = NO_INSTR;

/** Forgets the numbering. Phis may still lack inputs, and registers may gain uses: no rule relies on either. */
export function beginConstructing(): void {
  resetOperations();
  resetNumbering();
  useFactTable(0, 0);
  trustUseCounts(false);
}

/** The same, for a function that is complete. */
export function beginRewriting(): void {
  beginConstructing();
  trustUseCounts(true);
}

/**
 * Returns the register that stands for the instruction's result. If that is another's, the instruction has been removed
 * and its uses redirected. Any instruction may be given, once it is in its block. The caller walks the dominator tree in
 * preorder, and each block from its start.
 */
export function settle(instr: Instr): Reg {
  if (instr.opcode.computes == Computes.Constant) {
    return isWasm() ? giveWay(instr, constantReg(instr.opcode.numberType, instr.start.next.integer)) : instr.result;
  }
  stepsLeft = MOST_STEPS;
  const result = simplify(instr, true);
  if (stepsLeft != MOST_STEPS) noteFolded(instr, result);
  return result;
}

/** Counts an instruction that has been changed, or has given way to `result`. */
export function noteFolded(instr: Instr, result: Reg): void {
  const def = regs.def[result];
  const isConstant = def.opcode.computes == Computes.Constant;
  count(isConstant ? Counter.Constants : Counter.Identities);
  remark(Remark.Folded, instr, def == instr || isConstant ? NO_INSTR : def);
}

/** Lets `reg` stand for the instruction's result, if it is another's. Returns it. */
export function giveWay(instr: Instr, reg: Reg): Reg {
  if (reg == instr.result) return reg;
  replaceReg(instr.result, reg);
  removeFor(instr, regs.def[reg]);
  return reg;
}

function simplify(instr: Instr, numbers: bool): Reg {
  while (instr.opcode.computes && stepsLeft > 0) {
    const firstNew = instrs.count;
    const reg = simplifyOnce(instr);
    if (!reg) break;
    stepsLeft--;
    if (reg != instr.result) return giveWay(instr, reg);
    for (let index = firstNew, end = instrs.count; index < end; index++) {
      if (id<Instr>(index).opcode.computes != Computes.Constant) simplify(id<Instr>(index), numbers);
    }
  }
  // On a machine, merging can cost a register, so it is left to `cse`.
  if (!numbers || !isWasm() || instr.is(Trait.Loads) || !isPureExpression(instr) || !instr.result) return instr.result;
  const earlier = findOrEnter(instr);
  if (!earlier) return instr.result;
  stepsLeft--;
  merge(instr, earlier);
  return earlier.result;
}

/** Makes `compute` put its instructions before `next`, or last in the block if that is none. `origin` may be none. */
export function constructAt(block: Block, next: Instr, origin: Instr): void {
  cursorBlock = block;
  cursorNext = next;
  cursorOrigin = origin;
}

/**
 * A register with the result of an operation, folded and simplified, or none where the target has no such opcode.
 * `type` is the one that the operation's name starts with, and `b` is none if it has one input. It needs no dominators
 * and no order of calls, so it numbers nothing.
 */
export function compute(operation: Computes, type: NumberType, a: Reg, b: Reg): Reg {
  const instr = makeOperation(operation, type, a, b, cursorBlock, cursorNext, cursorOrigin);
  stepsLeft = MOST_STEPS;
  return instr ? simplify(instr, false) : NO_REG;
}
