// Keeps the columns of a large function close together, since holes and slack are most of what it could waste.
// These move every column, so only the engine's exports call them.
import { isFragmented, raise, reserve, resize } from "../store/heap";
import { LARGE_TABLE, Table } from "../store/table";
import { blocks, edges, FIRST_TABLE, instrs, operands, regs, tableAfter, wides } from "./tables";

/** For each instruction: what passes add to the memory anyway. Until they run, the tables grow into it. */
const BYTES_FOR_PASSES: u32 = 32;

/** The answer of `nextColumn`: the table that the column belongs to. */
let owner = changetype<Table<u32>>(0);

/** Where the address is kept of the column that lies nearest above or below `address`, or 0. */
function nextColumn(address: usize, upwards: bool): usize {
  let found: usize = 0;
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) {
    for (let column: u32 = 0; column < table.width && table.capacity && !table.borrowed; column++) {
      const other = load<usize>(table.field(column));
      if (other == address || other > address != upwards) continue;
      if (found && other > load<usize>(found) == upwards) continue;
      owner = table;
      found = table.field(column);
    }
  }
  return found;
}

/** The buckets of wide constants depend on the capacity. */
function hasFixedCapacity(table: Table<u32>): bool {
  return changetype<usize>(table) == changetype<usize>(wides) && wides.count > 1;
}

/** With room for the few rows that passes add. */
export function packedCapacity(table: Table<u32>): u32 {
  return hasFixedCapacity(table) ? table.capacity : min(table.capacity, table.count + (table.count >> 5) + 4);
}

/** Lowest first, so that each column can move into the room that those below it have left. */
function closeHoles(): void {
  for (let field = nextColumn(0, true); field;) {
    const address = load<usize>(field);
    store<usize>(field, resize(address, owner.capacity << 2, owner.capacity << 2));
    field = nextColumn(address, true);
  }
}

/** For a function that is complete. */
export function trimLargeFunction(): void {
  if (instrs.count < LARGE_TABLE) return;
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) table.capacity = packedCapacity(table);
  closeHoles();
}

function mayGrow(table: Table<u32>): bool {
  return table.count >= LARGE_TABLE && !hasFixedCapacity(table);
}

function roomyCapacity(table: Table<u32>): u32 {
  return mayGrow(table) ? max(table.capacity, table.count + (table.count >> 3)) : table.capacity;
}

/**
 * For a function that is being built. Before a large table is full, all grow together and slide up. One that grew by
 * itself would leave its old columns as holes, and the memory would grow many times, each of which can cost the host a
 * collection of its whole heap.
 */
export function makeRoomInLargeFunction(): void {
  let isTight = false;
  let growth: usize = 0;
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) {
    if (mayGrow(table) && table.count + (table.count >> 6) > table.capacity) isTight = true;
    growth += ((roomyCapacity(table) - table.capacity) * table.width) << 2;
  }
  if (!isTight) return;
  if (isFragmented()) closeHoles();
  reserve(u32(growth), instrs.count * BYTES_FOR_PASSES);
  for (let field = nextColumn(usize.MAX_VALUE, false); field;) {
    const address = load<usize>(field);
    store<usize>(field, raise(address, owner.capacity << 2, roomyCapacity(owner) << 2, growth));
    field = nextColumn(address, false);
  }
  for (let table = FIRST_TABLE; table; table = tableAfter(table)) table.capacity = roomyCapacity(table);
}

/** Often enough that a large table is seldom full between two calls. */
export function beforeNewInstr(): void {
  if (!(instrs.count & 0x7f) && instrs.count >= LARGE_TABLE >> 2) makeRoomInLargeFunction();
}

/** For a front end that knows the size of a function before it builds it. Most instructions have one result. */
export function expectRows(instrCount: u32, operandCount: u32, blockCount: u32): void {
  if (instrCount < LARGE_TABLE) return;
  const cells =
    u64(instrCount) * (instrs.width + regs.width) +
    u64(operandCount) * operands.width +
    u64(blockCount) * (blocks.width + edges.width);
  // A cell has four bytes, and slack and a pass's own columns take three quarters more.
  reserve(u32(min<u64>(cells * 7, i32.MAX_VALUE)));
}
