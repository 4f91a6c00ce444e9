// Creating, opening and releasing functions. A handle is the address of the record that holds a function's
// column addresses while another function is open.
import { BitSet } from "../store/bitset";
import { copyBytes } from "../store/bytes";
import { allocate, growAhead, release } from "../store/heap";
import { unitWords, useTarget } from "../target/target";
import { invalidateAnalyses } from "./cache";
import { packedCapacity } from "./large";
import {
  blocks,
  derived,
  FIRST_TABLE,
  fn,
  instrs,
  NO_BLOCK,
  OPEN_RECORD,
  places,
  RECORD_SIZE,
  regs,
  resetTables,
  tableAfter,
} from "./tables";

/** A released function with tables up to this size keeps them for the next function. */
const LARGEST_SPARE: u32 = 1 << 12;
/** Packing a larger one would add to the peak memory, and the cache could not hold it. */
const LARGEST_PACKED: u32 = 1 << 14;
const CACHE_LINE: usize = 64;

let open: usize = 0;
let spare: usize = 0;

export function openFunction(handle: usize): void {
  if (handle == open) return;
  invalidateAnalyses();
  if (open) copyBytes(open, OPEN_RECORD, RECORD_SIZE);
  copyBytes(OPEN_RECORD, handle, RECORD_SIZE);
  open = handle;
  useTarget(fn.target);
}

/** Makes a function, opens it and returns its handle. */
export function createFunction(target: usize, flags: u32): usize {
  needSpare();
  openFunction(spare);
  useTarget((fn.target = target));
  resetTables();
  // Passes read the cells of "none" in these, even if they have no rows.
  if (!regs.capacity) regs.grow();
  if (!instrs.capacity) instrs.grow();
  if (!blocks.capacity) blocks.grow();
  const words = unitWords();
  fn.writtenUnits = changetype<BitSet>(allocate(words << 4));
  fn.writtenUnits.clear(4 * words);
  fn.maskedUnits = fn.writtenUnits.row(1, words);
  fn.reservedUnits = fn.writtenUnits.row(2, words);
  fn.possiblyReservedUnits = fn.writtenUnits.row(3, words);
  fn.reservesAny = 0;
  fn.flags = flags;
  fn.lastBuilt = fn.placesInSets = i32.MAX_VALUE;
  fn.traits = fn.blockFlags = 0;
  fn.settledAt = u32.MAX_VALUE;
  fn.packed = fn.packedEnd = 0;
  fn.entry = fn.lastBlock = NO_BLOCK;
  spare = 0;
  return open;
}

/** Empties the open function for the next of its module, with which it shares its places. */
export function clearFunction(): void {
  const placeCount = places.count;
  invalidateAnalyses();
  resetTables();
  places.count = placeCount;
  fn.flags = fn.lastBuilt = fn.traits = fn.blockFlags = 0;
  fn.entry = fn.lastBlock = NO_BLOCK;
}

/** From here on, an instruction that is made stands for one of those that there are now. */
export function markAllBuilt(): void {
  fn.lastBuilt = instrs.count - 1;
  derived.count = 1;
}

/**
 * For a function that will wait while others are built. It moves into one block that fits it, which `prefetchFunction`
 * brings back into the cache much faster than a pass would, and leaves its old columns to the next function. On a
 * file of many functions, that saves a quarter of the time of the passes.
 */
export function packFunction(): void {
  if (spare || fn.packed || instrs.capacity > LARGEST_PACKED) return;
  let bytes: usize = 0;
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) bytes += (packedCapacity(table) * table.width) << 2;
  growAhead();
  needSpare();
  let end = (fn.packed = allocate(bytes));
  copyBytes(spare, OPEN_RECORD, RECORD_SIZE);
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) end = table.moveTo(end, packedCapacity(table));
  fn.packedEnd = end;
}

/** Wasm has no prefetch instruction, but loads that do not depend on each other wait for memory together. */
export function prefetchFunction(): void {
  let sum: u32 = 0;
  // The processor fetches ahead in several streams at once.
  const part = (fn.packedEnd - fn.packed) >> 3;
  for (let at = fn.packed, end = at + part; at < end; at += CACHE_LINE) {
    sum += load<u32>(at) + load<u32>(at + part) + load<u32>(at + 2 * part) + load<u32>(at + 3 * part);
    sum += load<u32>(at + 4 * part) + load<u32>(at + 5 * part) + load<u32>(at + 6 * part) + load<u32>(at + 7 * part);
  }
  store<u32>(memory.data(4), sum);
}

function needSpare(): void {
  if (spare) return;
  spare = allocate(RECORD_SIZE);
  memory.fill(spare, 0, RECORD_SIZE);
}

export function releaseFunction(handle: usize): void {
  openFunction(handle);
  invalidateAnalyses();
  release(changetype<usize>(fn.writtenUnits));
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) {
    if (spare || fn.packed || table.capacity > LARGEST_SPARE) table.free();
  }
  release(fn.packed);
  if (spare) {
    release(handle);
    open = 0;
  } else {
    spare = handle;
  }
}
