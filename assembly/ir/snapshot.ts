// A copy of what passes change in a function, so that a run that fails can be undone. The copy goes through a
// window of fixed size: a small function stays there, and the host keeps the windowfuls of a large one, so a
// snapshot never adds to the engine's peak memory. The tables left out only ever gain rows.
import { Snapshot } from "../abi/ir";
import { copyBytes } from "../store/bytes";
import { allocate } from "../store/heap";
import { Table } from "../store/table";
import { invalidateAnalyses } from "./cache";
import { blocks, edges, fn, instrs, derived, NO_BLOCK, operands, regs } from "./tables";

let window: usize = 0;
/** The place in the window of the next byte of the copy. It is negative while the walk is before the window. */
let cursor: i64 = 0;
let isRestoring = false;
let entry = NO_BLOCK;
let lastBlock = NO_BLOCK;

export function snapshotWindow(): usize {
  return window ? window : (window = allocate(Snapshot.WindowBytes));
}

/**
 * Copies windowful number `part` out of the function or back into it, and returns how many more follow.
 * The parts must go back in the order in which they came out.
 */
export function copySnapshot(part: u32, restores: bool): u32 {
  snapshotWindow();
  cursor = -i64(part) * Snapshot.WindowBytes;
  isRestoring = restores;
  if (!part && restores) {
    invalidateAnalyses();
    fn.entry = entry;
    fn.lastBlock = lastBlock;
  } else if (!part) {
    entry = fn.entry;
    lastBlock = fn.lastBlock;
  }
  copyTable(changetype<Table<u32>>(instrs));
  copyTable(changetype<Table<u32>>(derived));
  copyTable(changetype<Table<u32>>(operands));
  copyTable(changetype<Table<u32>>(regs));
  copyTable(changetype<Table<u32>>(blocks));
  copyTable(changetype<Table<u32>>(edges));
  return u32((cursor - 1) / Snapshot.WindowBytes);
}

function copyTable(table: Table<u32>): void {
  copySpan(changetype<usize>(table) + offsetof<Table<u32>>("count"), sizeof<u32>());
  // A table that has never had a row has no columns either.
  const bytes = table.count > 1 ? table.count << 2 : 0;
  for (let field = changetype<usize>(table) + offsetof<Table<u32>>(); field != table.end; field += sizeof<usize>()) {
    copySpan(load<usize>(field), bytes);
  }
}

function copySpan(address: usize, bytes: u32): void {
  const start = max<i64>(cursor, 0);
  const length = min<i64>(cursor + bytes, Snapshot.WindowBytes) - start;
  const inFunction = address + usize(start - cursor);
  const inWindow = window + usize(start);
  cursor += bytes;
  if (length > 0) copyBytes(isRestoring ? inFunction : inWindow, isRestoring ? inWindow : inFunction, usize(length));
}
