// A speculated load gives 0 where it is out of bounds, so it is written behind a test. Such loads from one frame share
// the test of the highest, since a memory has no gaps. Only if that fails is each tested by itself.
//
//   if (has(p + 16)) { a = load [p]; b = load [p + 16] } else { a = has(p) ? load [p] : 0; b = has(p + 16) ? ... }
import { ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { Instr, NO_INSTR } from "../../ir/tables";
import { id } from "../../store/column";
import { writeClass, writeOpcode } from "../module/encoding";
import { module } from "../module/entities";
import { alignmentOf, resultOf } from "../operations";
import { writeByte, writeBytes, writeUnsigned } from "../output";
import { writeSet } from "./access";
import { Code } from "./code";
import { writeInput, writeInputs } from "./inputs";
import { offsetOf, opOf, writeInteger, writeOperation } from "./operation";
import { kindAt, Step, steps } from "./steps";

const PAGE_BITS = 16;
/** By class, a byte each: the bytes of the immediate of a zero. */
const ZERO_BYTES: u64 = 0x10_08_04_01_01_00;
/** A load that goes to a local is an empty step, its own, and the set. */
const STEPS_OF_LOAD: u32 = 3;

export function writeSpeculatedLoad(load: Instr): void {
  const type = resultOf(opOf(load));
  writeBoundsTest(load);
  writeByte(Code.If);
  writeClass(type);
  writeInputs(load);
  writeOperation(load);
  writeByte(Code.Else);
  writeOpcode(type);
  for (let left = u8(ZERO_BYTES >> (8 * type)); left; left--) writeByte(0);
  writeByte(Code.End);
}

/** If several loads from one frame start at the step `first`, writes them. Returns how many steps they have, or 0. */
export function writeFrame(first: u32, limit: u32): u32 {
  let highest = loadAt(first, limit);
  let end = first;
  for (let load = highest; load && isOfFrame(load, highest); load = loadAt((end += STEPS_OF_LOAD), limit)) {
    if (lastByteOf(load) > lastByteOf(highest)) highest = load;
  }
  if (end - first <= STEPS_OF_LOAD) return 0;
  writeBoundsTest(highest);
  writeBytes(Code.If | (Code.NoResult << 8), 2);
  for (let at = first; at < end; at += STEPS_OF_LOAD) {
    const load = loadAt(at, limit);
    writeInputs(load);
    writeOperation(load);
    writeSet(load.result);
  }
  writeByte(Code.Else);
  for (let at = first; at < end; at += STEPS_OF_LOAD) {
    writeSpeculatedLoad(loadAt(at, limit));
    writeSet(loadAt(at, limit).result);
  }
  writeByte(Code.End);
  return end - first;
}

/** The speculated load whose statement starts at the step, if it only sets a local. Otherwise none. */
function loadAt(at: u32, limit: u32): Instr {
  if (at + STEPS_OF_LOAD > limit || kindAt(at) != Step.Nothing) return NO_INSTR;
  if (kindAt(at + 1) != Step.Sequence || kindAt(at + 2) != Step.Set) return NO_INSTR;
  const instr = id<Instr>(steps.list[at + 1] >> Step.Bits);
  return instr.opcode.isSpeculated ? instr : NO_INSTR;
}

function isOfFrame(load: Instr, other: Instr): bool {
  return load.input(0).reg == other.input(0).reg && load.input(1).memoryIndex == other.input(1).memoryIndex;
}

function lastByteOf(load: Instr): u64 {
  return offsetOf(load.input(1)) + (1 << alignmentOf(opOf(load))) - 1;
}

/** Whether its last byte lies in one of the memory's pages. */
function writeBoundsTest(load: Instr): void {
  const base = load.input(0);
  const memoryIndex = base.next.memoryIndex;
  const isNarrow = module.memories[memoryIndex].addressClass == ValueClass.I32;
  writeInput(base.reg);
  if (isNarrow) writeOpcode(Op.I64ExtendI32U);
  writeInteger(Op.I64Const, lastByteOf(load));
  writeOpcode(Op.I64Add);
  writePageTest(memoryIndex, isNarrow);
  if (isNarrow) return;
  // That sum may have wrapped.
  writeInput(base.reg);
  writePageTest(memoryIndex, false);
  writeOpcode(Op.I32And);
}

/** Takes an address as an i64, and gives whether the memory has it. */
function writePageTest(memoryIndex: u32, isNarrow: bool): void {
  writeInteger(Op.I64Const, PAGE_BITS);
  writeOpcode(Op.I64ShrU);
  if (isNarrow) writeOpcode(Op.I32WrapI64);
  writeOpcode(Op.MemorySize);
  writeUnsigned(memoryIndex);
  writeOpcode(isNarrow ? Op.I32LtU : Op.I64LtU);
}
