// Writes the instructions that get and set locals.
import { Op } from "../../generated/opcodes";
import { Reg } from "../../ir/tables";
import { writeOpcode } from "../module/encoding";
import { cursor, start, writeByte, writeUnsigned } from "../output";
import { Code } from "./code";
import { locals } from "./locals";
import { isPlainType, typeOf } from "./steps";

@unmanaged
class LastSet {
  local: u32;
  /** Where in the output that instruction starts and ends. */
  start: usize;
  end: usize;
}

const lastSet = changetype<LastSet>(memory.data(offsetof<LastSet>()));

export function forgetLastSet(): void {
  lastSet.end = 0;
}

/** Puts a register that is no constant on the stack. */
export function writeGet(reg: Reg): void {
  const local = locals.of[reg];
  if (lastSet.end == cursor - start && lastSet.local == local && isPlainType(typeOf(reg))) {
    store<u8>(start + lastSet.start, Code.LocalTee);
    lastSet.end = 0;
  } else {
    writeAccess(Code.LocalGet, local);
    if (!isPlainType(typeOf(reg))) writeOpcode(Op.RefAsNonNull);
  }
}

/** Takes a register's value from the stack. One that nothing reads has no local. */
export function writeSet(reg: Reg): void {
  const local = locals.of[reg];
  if (!local) return writeByte(Code.Drop);
  lastSet.local = local;
  lastSet.start = cursor - start;
  writeAccess(Code.LocalSet, local);
  lastSet.end = cursor - start;
}

export function writeAccess(code: Code, local: u32): void {
  writeByte(code);
  writeUnsigned(locals.index[local]);
}
