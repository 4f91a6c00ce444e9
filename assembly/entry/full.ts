// The engine's exports. All but the first few work on the function that was opened last.
import { View } from "../abi/ir";
import { addInteger, endInstr } from "../ir/build";
import { replaceOperands as giveOperands } from "../ir/edit";
import { beforeNewInstr, makeRoomInLargeFunction } from "../ir/large";
import { insertBefore, placeBlockBefore } from "../ir/layout";
import {
  accesses,
  Block,
  blocks,
  edges,
  fn,
  Instr,
  instrs,
  liveIns,
  derived,
  NO_BLOCK,
  operands,
  Reg,
  regs,
  wides,
} from "../ir/tables";
import { Column } from "../store/column";
import { Opcode, RegClass } from "../target/target";

export { allocate } from "../store/heap";
export { createFunction, openFunction, releaseFunction } from "../ir/function";
export {
  addAccess,
  addBlock,
  addEdge,
  addLiveIn,
  addOperand,
  addPlace,
  addReg,
  addSlot,
  beginInstr,
  flagBlock,
  reserveRegister,
} from "../ir/build";
export { expectRows } from "../ir/large";
export { remarksAddress, remarksLength, resetRemarks } from "../transform/remarks";
export { copySnapshot, snapshotWindow } from "../ir/snapshot";
export { verifyFunction, verifyLinks } from "../verify";
export { endRun, finishFunction, runPass } from "../driver/run";
export { countersAddress, optionsAddress } from "../transform/settings";
export * from "../wasm";
export { survey } from "../driver/survey";

const views = changetype<Column<View, usize>>(memory.data(View.Count * sizeof<usize>()));

export function appendBlock(block: Block): void {
  placeBlockBefore(block, NO_BLOCK);
}

export function setClass(reg: Reg, regClass: RegClass): void {
  regs.regClass[reg] = regClass;
}

export function addWideInteger(detail: u32, low: u32, high: i32): void {
  addInteger(detail, (i64(high) << 32) | i64(low));
}

/** Ends an instruction and puts it in `block`, before `next` or last. */
export function placeInstr(opcode: Opcode, traits: u32, marks: u32, block: Block, next: Instr): Instr {
  beforeNewInstr();
  const instr = endInstr(opcode, traits, marks);
  insertBefore(instr, block, next);
  return instr;
}

/** The builder gives all its phis their inputs at the end. */
export function replaceOperands(instr: Instr): void {
  if (operands.count + (operands.count >> 6) > operands.capacity) makeRoomInLargeFunction();
  giveOperands(instr);
}

/** The address of a list of the function's columns, indexed by `View`. It holds until the function changes. */
export function viewColumns(): usize {
  views[View.InstrOpcode] = changetype<usize>(instrs.opcode);
  views[View.InstrMarks] = changetype<usize>(instrs.marks);
  views[View.InstrOperands] = changetype<usize>(instrs.operands);
  views[View.InstrOperandsEnd] = changetype<usize>(instrs.operandsEnd);
  views[View.InstrBlock] = changetype<usize>(instrs.block);
  views[View.InstrNext] = changetype<usize>(instrs.next);
  views[View.InstrSurvivor] = changetype<usize>(instrs.previous);
  views[View.DerivedOrigin] = changetype<usize>(derived.origin);
  views[View.InstrAccess] = changetype<usize>(instrs.access);
  views[View.OperandInfo] = changetype<usize>(operands.info);
  views[View.OperandValue] = changetype<usize>(operands.value);
  views[View.RegClass] = changetype<usize>(regs.regClass);
  views[View.RegDef] = changetype<usize>(regs.def);
  views[View.BlockFirst] = changetype<usize>(blocks.first);
  views[View.BlockNext] = changetype<usize>(blocks.next);
  views[View.BlockFirstOut] = changetype<usize>(blocks.firstOut);
  views[View.BlockLiveIn] = changetype<usize>(blocks.liveIn);
  views[View.EdgeTo] = changetype<usize>(edges.to);
  views[View.EdgeNextOut] = changetype<usize>(edges.nextOut);
  views[View.EdgeWeight] = changetype<usize>(edges.weight);
  views[View.LiveInRegister] = changetype<usize>(liveIns.register);
  views[View.LiveInNext] = changetype<usize>(liveIns.next);
  views[View.AccessTag] = changetype<usize>(accesses.tag);
  views[View.AccessNext] = changetype<usize>(accesses.next);
  views[View.WideLow] = changetype<usize>(wides.low);
  views[View.WideHigh] = changetype<usize>(wides.high);
  views[View.Entry] = changetype<usize>(fn.entry);
  views[View.LastBuilt] = fn.lastBuilt;
  return changetype<usize>(views);
}
