// The log of remarks. While it is off, a remark costs one test of a global. A pass that must work to find a reason
// or a culprit asks `wantsRemarks` first, and that work must not change what the pass decides.
import { Remark, RemarkWord } from "../abi/remarks";
import { certainOverlap } from "../analysis/overlap";
import { Instr } from "../ir/tables";
import { Column, indexOf } from "../store/column";
import { allocate, release } from "../store/heap";

const FIRST_CAPACITY: u32 = 64 * RemarkWord.Count;

export let wantsRemarks = false;
let log = changetype<Column<u32, u32>>(0);
let length: u32 = 0;
let capacity: u32 = 0;

/**
 * Says what became of `instr`, or why nothing did. Either instruction may have been removed already. Of several
 * reasons that one pass gives for an instruction the host keeps the last, and none once the instruction is gone.
 * Only a literal default, such as null, spares each call a stub that counts the arguments.
 */
export function remark(kind: Remark, instr: Instr, other: Instr | null = null, amount: i32 = 0): void {
  if (wantsRemarks) recordAbout(kind, instr, changetype<Instr>(other), amount);
}

function recordAbout(kind: Remark, instr: Instr, other: Instr, amount: i32): void {
  if (other && (kind == Remark.Clobbered || kind == Remark.Observed)) amount = certainOverlap(instr, other);
  record(kind, indexOf(instr), indexOf(other), amount);
}

/** Gives a reason and returns false, for a test that fails. */
export function refuse(kind: Remark, instr: Instr, other: Instr | null = null, amount: i32 = 0): bool {
  remark(kind, instr, other, amount);
  return false;
}

export function record(kind: Remark, subject: u32, other: u32, amount: u32): void {
  if (length == capacity) grow();
  log[length + RemarkWord.Kind] = kind;
  log[length + RemarkWord.Subject] = subject;
  log[length + RemarkWord.Other] = other;
  log[length + RemarkWord.Number] = amount;
  length += RemarkWord.Count;
}

function grow(): void {
  const larger = max(FIRST_CAPACITY, 2 * capacity);
  const address = allocate(larger << 2);
  memory.copy(address, changetype<usize>(log), length << 2);
  release(changetype<usize>(log));
  log = changetype<Column<u32, u32>>(address);
  capacity = larger;
}

/** Empties the log, and turns it on or off. */
export function resetRemarks(wanted: bool): void {
  wantsRemarks = wanted;
  release(changetype<usize>(log));
  log = changetype<Column<u32, u32>>(0);
  length = capacity = 0;
}

export function remarksAddress(): usize {
  return changetype<usize>(log);
}

/** In words. */
export function remarksLength(): u32 {
  return length;
}
