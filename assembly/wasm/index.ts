// The engine's half of the Wasm door. It is a client of the rest, like a user's own emitter: no pass knows of it.
import { Emitted } from "../abi/wasm";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { allocate, release } from "../store/heap";
import { listSteps } from "./emit/control";
import { encodeFunction } from "./emit/encode";
import { assignLocals, locals } from "./emit/locals";
import { clearOutput, cursor, start } from "./output";
import { steps } from "./emit/steps";
import { findStructure } from "./emit/structure";

export {
  wasmAccess,
  wasmBlock,
  wasmBranch,
  wasmCompute,
  wasmConstant,
  wasmEndConstant,
  wasmJump,
  wasmNewestInstr,
  wasmNumbered,
  wasmSet,
} from "./build";
export { wasmFinish } from "./finish";

const emitted = changetype<Column<Emitted, usize>>(memory.data(Emitted.Count * sizeof<usize>()));

let indices: usize = 0;
let indexCapacity: u32 = 0;

/** Where the host is to write the index of each of a module's symbols, before it has functions emitted. */
export function wasmIndices(count: u32): usize {
  if (count > indexCapacity) {
    const larger = allocate(count << 2);
    release(indices);
    indices = larger;
    indexCapacity = count;
  }
  return indices;
}

/** Emits the open function, and leaves it as it is. Returns the address of an `Emitted` record. If it fails, `endRun` must follow. */
export function wasmEmit(paramCount: u32, encodings: Column<u32, u32>): usize {
  findStructure();
  listSteps();
  assignLocals(paramCount);
  clearOutput();
  encodeFunction(paramCount, encodings, changetype<Column<u32, u32>>(indices));
  emitted[Emitted.Start] = start;
  emitted[Emitted.End] = cursor;
  emitted[Emitted.Locals] = locals.count;
  emitted[Emitted.LongestTable] = steps.longestTable;
  scratch.reset();
  return changetype<usize>(emitted);
}
