// Strength reduction: a loop's counter times a stride that is known only at run time becomes a variable of its own.
//
//   loop: load [base + i * stride]             p = base + i * stride
//         i = i + 1                     =>     loop: load [p]
//                                                    i = i + 1; p = p + stride
//
// V8 keeps such a product, and a processor multiplies at a fraction of the rate at which it adds. Constant strides gain
// nothing. In V8's baseline compiler a variable costs more than the product, so by default only a stride that has been
// hoisted is taken: what has left the loop pays for the variable there.
// Invariant: sums and products wrap alike, so the variable equals the expression on every trip.
// Cost: linear.
import { Computes } from "../../abi/computes";
import { Mark, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { dominates } from "../../analysis/dominators";
import { isFloat } from "../../analysis/evaluate";
import { hasLoops, Loop, loops, needLoops } from "../../analysis/loops";
import { Counter, Option } from "../../generated/passes";
import { addBlockOperand, addDef, addReg, addUse, beginInstr } from "../../ir/build";
import { emit, replaceOperands, replaceReg } from "../../ir/edit";
import { Block, blocks, Instr, instrs, NO_INSTR, NO_REG, Operand, operands, Reg, regs } from "../../ir/tables";
import { id } from "../../store/column";
import { Opcode, target } from "../../target/target";
import { beginConstructing, compute, constructAt } from "../../transform/construct";
import { remark } from "../../transform/remarks";
import { count, isOn } from "../../transform/settings";

/** Each variable takes a register, and its stride still needs one. */
const MOST_VARIABLES = 6;

let loop = changetype<Loop>(0);
let variableCount = 0;

export function run(): void {
  needLoops();
  if (!hasLoops()) return;
  beginConstructing();
  for (let index: u32 = 1; index < loops.count; index++) {
    loop = id<Loop>(index);
    variableCount = 0;
    if (loops.height[loop]) continue;
    for (let phi = blocks.first[loop.header]; phi.is(Trait.Phi); phi = instrs.next[phi]) reduceProductsOf(phi);
  }
}

/** The input of a sum or a product that is not `reg`, if it comes from outside the loop. Otherwise none. */
function invariantBeside(reg: Reg, instr: Instr, operation: Computes): Reg {
  if (instr.opcode.computes != operation || isFloat(instr.opcode.numberType)) return NO_REG;
  const first = instr.start.next;
  const other = first.reg == reg ? first.next.reg : first.next.reg == reg ? first.reg : NO_REG;
  return other && !loop.contains(other.block) ? other : NO_REG;
}

function reduceProductsOf(counter: Instr): void {
  // The result, and a value and a block for the way in and for the way round.
  if (counter.operandCount != 5) return;
  const first = counter.start.next;
  const round = loop.contains(first.next.block) ? first : first.plus(2);
  const entering = round == first ? first.plus(2) : first;
  // What a call that catches gives is not there until its block has ended.
  if (blocks.last[entering.next.block].is(Trait.Call)) return;
  const step = invariantBeside(counter.result, regs.def[round.reg], Computes.Add);
  for (let use = regs.firstUse[counter.result], next = use; step && use; use = next) {
    next = operands.nextUse[use];
    const product = operands.user[use];
    const stride = invariantBeside(counter.result, product, Computes.Multiply);
    if (!stride || regs.def[stride].opcode.computes == Computes.Constant) continue;
    if (!loop.contains(product.block) || !dominates(product.block, round.next.block)) continue;
    if (!isOn(Option.Always) && !(instrs.marks[regs.def[stride]] & Mark.LocationDropped)) remark(Remark.Cheap, product);
    else if (variableCount++ >= MOST_VARIABLES) remark(Remark.Pressure, product);
    else reduce(product, stride, step, entering, round.next.block);
  }
}

/** The one user of the result, if that lies in the loop. */
function soleUser(instr: Instr): Instr {
  const user = operands.user[regs.firstUse[instr.result]];
  return regs.useCount[instr.result] == 1 && loop.contains(user.block) ? user : NO_INSTR;
}

function reduce(product: Instr, stride: Reg, step: Reg, entering: Operand, latch: Block): void {
  const type = product.opcode.numberType;
  const before = entering.next.block;
  remark(Remark.Reduced, product);
  count(Counter.Products);
  constructAt(before, blocks.last[before], product);
  let start = compute(Computes.Multiply, type, entering.reg, stride);
  let increment = compute(Computes.Multiply, type, step, stride);
  let last = product;
  // The shifts and sums that make an address of the product go too.
  for (let user = soleUser(last); user; user = soleUser((last = user))) {
    const isShift = user.opcode.computes == Computes.ShiftLeft && user.start.next.reg == last.result;
    const operation = isShift ? Computes.ShiftLeft : Computes.Add;
    const other = invariantBeside(last.result, user, operation);
    if (!other) break;
    start = compute(operation, type, start, other);
    if (isShift) increment = compute(operation, type, increment, other);
  }
  const variable = addReg(regs.regClass[last.result]);
  beginInstr();
  addDef(variable);
  const phi = emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, loop.header, blocks.first[loop.header]);
  constructAt(latch, blocks.last[latch], product);
  const next = compute(Computes.Add, type, variable, increment);
  beginInstr();
  addDef(variable);
  addUse(start);
  addBlockOperand(before);
  addUse(next);
  addBlockOperand(latch);
  replaceOperands(phi);
  replaceReg(last.result, variable);
}
