// The commonest instructions of the Wasm door, each built in one call from the host.
import { BlockFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { AccessTag, ValueClass, WasmOp } from "../abi/wasm";
import {
  addAccess,
  addBlock,
  addBlockOperand,
  addEdge,
  addInteger,
  addOperand,
  addReg,
  addUse,
  beginInstr,
  endInstr,
} from "../ir/build";
import { beforeNewInstr } from "../ir/large";
import { insertBefore, placeBlockBefore, unlink } from "../ir/layout";
import { Block, blocks, fn, Instr, instrs, NO_BLOCK, NO_INSTR, NO_REG, Place, Reg } from "../ir/tables";
import { redirectUse } from "../ir/uses";
import { id, indexOf } from "../store/column";
import { Opcode, RegClass } from "../target/target";

const UNKNOWN_WEIGHT: f32 = -1;

function begin(result: ValueClass): Reg {
  beginInstr();
  if (!result) return NO_REG;
  const reg = inline.always(addReg(id<RegClass>(result)));
  inline.always(addOperand(OperandKind.Virtual | OperandBit.Def, indexOf(reg)));
  return reg;
}

function append(block: Block, opcode: u32, traits: u32 = 0): void {
  beforeNewInstr();
  inline.always(insertBefore(endInstr(id<Opcode>(opcode), id<Opcode>(opcode).traits | traits, 0), block, NO_INSTR));
}

export function wasmBlock(): Block {
  const block = addBlock(BlockFlag.ExplicitSuccessors);
  placeBlockBefore(block, NO_BLOCK);
  return block;
}

/** Inputs after the first may be none. */
export function wasmCompute(block: Block, opcode: u32, result: ValueClass, a: Reg, b: Reg, c: Reg): Reg {
  const reg = begin(result);
  inline.always(addUse(a));
  if (b) inline.always(addUse(b));
  if (c) addUse(c);
  append(block, opcode);
  return reg;
}

/** A parameter, a null, or the reading of a variable. */
export function wasmNumbered(block: Block, opcode: u32, result: ValueClass, number: u32): Reg {
  const reg = begin(result);
  addOperand(OperandKind.Immediate, number);
  append(block, opcode);
  return reg;
}

/** Only a variable's last set in a block matters, so an `earlier` one there is used again. Returns the instruction. */
export function wasmSet(block: Block, number: i32, value: Reg, earlier: Instr): Instr {
  if (earlier) {
    redirectUse(earlier.start.next, value);
    unlink(earlier);
    insertBefore(earlier, block, NO_INSTR);
    return earlier;
  }
  beginInstr();
  addOperand(OperandKind.Immediate, number);
  addUse(value);
  append(block, WasmOp.SetVariable);
  return blocks.last[block];
}

export function wasmConstant(type: ValueClass, low: u32, high: i32): Reg {
  const reg = begin(type);
  addInteger(0, (i64(high) << 32) | i64(low));
  wasmEndConstant(type);
  return reg;
}

/** It goes first in the function, where it serves every block. */
export function wasmEndConstant(type: ValueClass): void {
  insertBefore(endInstr(id<Opcode>(type), id<Opcode>(type).traits, 0), fn.entry, blocks.first[fn.entry]);
}

/** A load, or the store of `value`. */
export function wasmAccess(
  block: Block,
  opcode: u32,
  result: ValueClass,
  base: Reg,
  offset: u32,
  value: Reg,
  size: u32,
  place: Place,
  tag: u32,
): Reg {
  const reg = begin(result);
  addUse(base);
  addOperand(OperandKind.Immediate, offset);
  if (value) addUse(value);
  addAccess(tag & AccessTag.Flags, size, place, 0, id<Place>(0), 0, 0, tag);
  append(block, opcode);
  return reg;
}

export function wasmJump(block: Block, to: Block): void {
  beginInstr();
  addBlockOperand(to);
  append(block, WasmOp.Br);
  addEdge(block, to, UNKNOWN_WEIGHT);
}

/** The two targets must differ. */
export function wasmBranch(block: Block, condition: Reg, then: Block, otherwise: Block): void {
  beginInstr();
  addUse(condition);
  addBlockOperand(then);
  addBlockOperand(otherwise);
  append(block, WasmOp.BrIf, Trait.Barrier);
  addEdge(block, then, UNKNOWN_WEIGHT);
  addEdge(block, otherwise, UNKNOWN_WEIGHT);
}

export function wasmNewestInstr(): u32 {
  return instrs.count - 1;
}
