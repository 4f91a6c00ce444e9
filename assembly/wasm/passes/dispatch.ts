// Wasm has no `goto`, so many compilers set a number and jump to a table at the top of a loop. Where that number is a
// constant, the jump goes straight to its case.
//
//   loop: switch (pc) { a: pc = 2; continue    b: ...    c: ... }    =>    a: jump c
//
// Invariant: no cycle gains a second entry. A new edge goes forward, or back to a case that dominates it.
// Cost: linear in the inputs of the header's phis, and the SSA builder's; the cases' phis draw on the budget.
import { Computes, NumberType } from "../../abi/computes";
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { constantOf } from "../../analysis/constants";
import { dominates } from "../../analysis/dominators";
import { Loop, loops, needLoops } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { addBlock, addCopyOf, addDef, addEdge, addReg, beginInstr } from "../../ir/build";
import { invalidateAnalyses } from "../../ir/cache";
import { divertEdges, solePredecessor, UNKNOWN_WEIGHT } from "../../ir/cfg";
import { emit, emitJump } from "../../ir/edit";
import { firstOrdinary, placeBlockBefore } from "../../ir/layout";
import { Block, blocks, Instr, instrs, NO_BLOCK, NO_INSTR, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id } from "../../store/column";
import { Opcode, target } from "../../target/target";
import { copyPhiInputs, costOfEditing, dropPhiInputs, isPlainJump } from "../../transform/branches";
import { spend } from "../../transform/budget";
import { remark } from "../../transform/remarks";
import { addDefinition, beginRepair, finishRepair } from "../../transform/repair";
import { count } from "../../transform/settings";

/** By block: the new block on its way to a case, in which the header's phis get their values. */
let bypasses = changetype<Column<Block, Block>>(0);

export function run(): void {
  needLoops();
  // One loop at a time, since each changes the graph. Such a compiler makes one for each function.
  for (let index = loops.count; --index;) if (threadCases(id<Loop>(index))) return;
}

/** Returns whether it has changed anything. */
function threadCases(loop: Loop): bool {
  const header = loop.header;
  let table = blocks.last[header];
  if (firstOrdinary(header) != table) return false;
  // The builder gives a table a block of its own.
  while (isPlainJump(table) && solePredecessor(table.start.block)) table = blocks.first[table.start.block];
  if (table.opcode.computes != Computes.BranchTable) return false;
  const number = regs.def[table.start.reg];
  if (number.block != header) return false;
  const blockCount = blocks.count;
  bypasses = scratch.zeroed<Block, Block>(blockCount);
  for (let op = number.start.next; op != number.end; op = op.plus(2)) {
    const from = op.next.block;
    const constant = constantOf(op, NumberType.I32);
    if (!constant || !loop.contains(from) || blocks.last[from].is(Trait.Call | Trait.SideEffects)) continue;
    const to = table.start.plus(1 + min(u32(constant.integer), table.operandCount - 2)).block;
    if (to == header || !keepsOneEntry(from, to)) continue;
    if (spend(costOfEditing(to))) bypasses[from] = addBypass(table.block, to);
    remark(bypasses[from] ? Remark.Threaded : Remark.OverBudget, blocks.last[from]);
  }
  if (blocks.count == blockCount) return false;
  beginRepair();
  for (let phi = blocks.first[header]; phi.is(Trait.Phi); phi = instrs.next[phi]) defineOnBypasses(phi);
  divertEdges(header, bypasses);
  dropPhiInputs(header, scratch.zeroed<Block, Block>(blocks.count));
  invalidateAnalyses();
  finishRepair();
  return true;
}

/** No case dominates another, since the table reaches each. So the other new edges leave the dominance as it is. */
function keepsOneEntry(from: Block, to: Block): bool {
  return loops.position[to] > loops.position[from] || dominates(to, from);
}

function addBypass(past: Block, to: Block): Block {
  const bypass = addBlock(BlockFlag.ExplicitSuccessors);
  placeBlockBefore(bypass, NO_BLOCK);
  emitJump(bypass, to);
  addEdge(bypass, to, UNKNOWN_WEIGHT);
  copyPhiInputs(to, past, bypass);
  count(Counter.Threaded);
  return bypass;
}

/** Phis act at once, so the values may be swapped on the way. */
function defineOnBypasses(phi: Instr): void {
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    const bypass = bypasses[op.next.block];
    if (!bypass) continue;
    beginInstr();
    addDef(addReg(regs.regClass[phi.result]));
    addCopyOf(op);
    addCopyOf(op.next);
    addDefinition(phi.result, emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, bypass, blocks.first[bypass]).result);
  }
}
