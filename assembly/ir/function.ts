// Creating, opening and releasing functions. A handle is the address of the record that holds a function's
// column addresses while another function is open.
import { BitSet } from "../store/bitset";
import { allocate, release } from "../store/heap";
import { unitWords, useTarget } from "../target/target";
import {
  blocks,
  FIRST_TABLE,
  fn,
  instrs,
  NO_BLOCK,
  OPEN_RECORD,
  RECORD_SIZE,
  regs,
  resetTables,
  tableAfter,
} from "./tables";

/** A released function with tables up to this size keeps them for the next function. */
const LARGEST_SPARE: u32 = 1 << 12;

let open: usize = 0;
let spare: usize = 0;

export function openFunction(handle: usize): void {
  if (handle == open) return;
  if (open) memory.copy(open, OPEN_RECORD, RECORD_SIZE);
  memory.copy(OPEN_RECORD, handle, RECORD_SIZE);
  open = handle;
  useTarget(fn.target);
}

/** Makes a function, opens it and returns its handle. */
export function createFunction(target: usize, flags: u32): usize {
  if (!spare) {
    spare = allocate(RECORD_SIZE);
    memory.fill(spare, 0, RECORD_SIZE);
  }
  openFunction(spare);
  useTarget((fn.target = target));
  resetTables();
  // Passes read the cells of "none" in these, even if they have no rows.
  if (!regs.capacity) regs.grow();
  if (!instrs.capacity) instrs.grow();
  if (!blocks.capacity) blocks.grow();
  const words = unitWords();
  fn.writtenUnits = changetype<BitSet>(allocate(words << 3));
  fn.writtenUnits.clear(2 * words);
  fn.maskedUnits = fn.writtenUnits.row(1, words);
  fn.flags = flags;
  fn.traits = 0;
  fn.entry = fn.lastBlock = NO_BLOCK;
  spare = 0;
  return open;
}

export function releaseFunction(handle: usize): void {
  openFunction(handle);
  release(changetype<usize>(fn.writtenUnits));
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) {
    if (spare || table.capacity > LARGEST_SPARE) table.free();
  }
  if (spare) {
    release(handle);
    open = 0;
  } else {
    spare = handle;
  }
}
