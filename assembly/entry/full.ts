// The exports of the full engine. Most of its own work on the function that was opened last.
import { addInteger, endInstr } from "../ir/build";
import { replaceOperands as giveOperands } from "../ir/edit";
import { beforeNewInstr, makeRoomInLargeFunction } from "../ir/large";
import { insertBefore, placeBlockBefore } from "../ir/layout";
import { Block, Instr, NO_BLOCK, operands, Reg, regs } from "../ir/tables";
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
export { copySnapshot, snapshotWindow } from "../ir/snapshot";
export { verifyFunction, verifyLinks } from "../verify";
export { finishFunction, runPass } from "../driver/run";
export * from "./wasm";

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
