// Creating, opening and releasing functions. A handle is the address of the record that holds a function's
// column addresses while another function is open.
import { BitSet } from "../store/bitset";
import { copyBytes } from "../store/bytes";
import { allocate, isFragmented, release, resize } from "../store/heap";
import { LARGE_TABLE, Table } from "../store/table";
import { unitWords, useTarget } from "../target/target";
import { invalidateAnalyses } from "./cache";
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
  wides,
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
  fn.writtenUnits = changetype<BitSet>(allocate(words << 3));
  fn.writtenUnits.clear(2 * words);
  fn.maskedUnits = fn.writtenUnits.row(1, words);
  fn.flags = flags;
  fn.lastBuilt = i32.MAX_VALUE;
  fn.traits = fn.blockFlags = 0;
  fn.packed = fn.packedEnd = 0;
  fn.entry = fn.lastBlock = NO_BLOCK;
  spare = 0;
  return open;
}

/**
 * For a function that will wait while others are built. It moves into one block that fits it, which `prefetchFunction`
 * brings back into the cache much faster than a pass would, and leaves its old columns to the next function.
 */
export function packFunction(): void {
  if (spare || fn.packed || instrs.capacity > LARGEST_PACKED) return;
  let bytes: usize = 0;
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) bytes += (packedCapacity(table) * table.width) << 2;
  needSpare();
  let end = (fn.packed = allocate(bytes));
  copyBytes(spare, OPEN_RECORD, RECORD_SIZE);
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) end = table.moveTo(end, packedCapacity(table));
  fn.packedEnd = end;
}

/**
 * Closes the holes that a large function's growth has left in the heap, and with `trims` gives up most of its slack.
 * Its columns move, so only the engine's exports call this.
 */
export function compactFunction(trims: bool): void {
  if (instrs.count < LARGE_TABLE || !(trims || isFragmented())) return;
  for (let table = FIRST_TABLE; table && trims; table = tableAfter(table)) table.capacity = packedCapacity(table);
  // Lowest first, so that each column can move into the room that those below it have left.
  for (let done: usize = 0; ;) {
    let owner = changetype<Table<u32>>(0);
    let field: usize = 0;
    for (let table = FIRST_TABLE; table; table = tableAfter(table)) {
      for (let column: u32 = 0; column < table.width && table.capacity && !table.borrowed; column++) {
        const address = load<usize>(table.field(column));
        if (address <= done || (field && address > load<usize>(field))) continue;
        owner = table;
        field = table.field(column);
      }
    }
    if (!field) return;
    done = load<usize>(field);
    store<usize>(field, resize(done, owner.capacity << 2, owner.capacity << 2));
  }
}

/** With room for the few rows that passes add. The buckets of wide constants depend on the capacity. */
function packedCapacity(table: Table<u32>): u32 {
  if (changetype<usize>(table) == changetype<usize>(wides) && wides.count > 1) return table.capacity;
  return min(table.capacity, table.count + (table.count >> 5) + 4);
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
