// Writes the instructions that get and set locals.
import { Op } from "../../generated/opcodes";
import { Reg } from "../../ir/tables";
import { writeOpcode } from "../module/encoding";
import { cursor, start, takeBack, writeByte, writeUnsigned } from "../output";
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
/** Where in the output the last `ref.as_non_null` ends. */
let nullCheckEnd: usize = 0;

export function forgetLastSet(): void {
  lastSet.end = nullCheckEnd = 0;
}

/** Puts a register that is no constant on the stack. */
export function writeGet(reg: Reg): void {
  const local = locals.of[reg];
  if (lastSet.end == cursor - start && lastSet.local == local) {
    store<u8>(start + lastSet.start, Code.LocalTee);
    lastSet.end = 0;
  } else {
    writeAccess(Code.LocalGet, local);
  }
  if (isPlainType(typeOf(reg))) return;
  writeOpcode(Op.RefAsNonNull);
  noteNullCheck();
}

export function noteNullCheck(): void {
  nullCheckEnd = cursor - start;
}

/** For an operation that traps by itself if its last input is null. */
export function takeBackNullCheck(): void {
  if (nullCheckEnd == cursor - start) takeBack(1);
  nullCheckEnd = 0;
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
