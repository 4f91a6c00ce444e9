// The engine's half of the Wasm door. It is a client of the rest, like a user's own emitter: no pass knows of it.
import { Emitted } from "../abi/wasm";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { allocate, release } from "../store/heap";
import { emitBody, encoder, locals } from "./emit";
import { prepareOperations } from "./emit/operation";
import { clearOutput, cursor, start } from "./output";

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
  clearOutput();
  prepareOperations(encodings, changetype<Column<u32, u32>>(indices));
  emitBody(paramCount);
  emitted[Emitted.Start] = start;
  emitted[Emitted.End] = cursor;
  emitted[Emitted.Locals] = locals.count;
  emitted[Emitted.LongestTable] = encoder.longestTable;
  scratch.reset();
  return changetype<usize>(emitted);
}
