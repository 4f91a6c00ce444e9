// Whether memory can change on the way from one access to a later one that it dominates. The walk goes backwards
// over the instructions that write, and gives up after a fixed number of steps.
import { AccessFlag, Trait } from "../abi/ir";
import { Block, blocks, edges, Instr, instrs, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { isBarrier, mayOverlap, WRITES_MEMORY } from "./alias";
import { isReachable } from "./dominators";

const MOST_STEPS: u32 = 256;

@unmanaged
class Paths {
  isChained: Column<Block, bool>;
  lastWriter: Column<Block, Instr>;
  /** For an instruction that touches memory: the nearest writer before it in its block. */
  writerBefore: Column<Instr, Instr>;
  visitedBy: Column<Block, u32>;
  question: u32;
  stepsLeft: i32;
}

const paths = changetype<Paths>(memory.data(offsetof<Paths>()));
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

/** Answers hold while no writer is added, moved or removed. */
export function prepareMemoryPaths(): void {
  paths.isChained = scratch.zeroed<Block, bool>(blocks.count);
  paths.lastWriter = scratch.column<Block, Instr>(blocks.count);
  paths.writerBefore = scratch.column<Instr, Instr>(instrs.count);
  paths.visitedBy = scratch.zeroed<Block, u32>(blocks.count);
  paths.question = 0;
}

/** Whether anything between `earlier`, a load or a store, and `load` may write what they both access. */
export function mayChangeBetween(earlier: Instr, load: Instr): bool {
  const home = earlier.block;
  paths.stepsLeft = MOST_STEPS;
  paths.question++;
  chainWriters(home);
  chainWriters(load.block);
  const stop = earlier.is(Trait.Stores) ? earlier : paths.writerBefore[earlier];
  if (load.block == home) return anyWrites(paths.writerBefore[load], stop, earlier, load);
  if (anyWrites(paths.writerBefore[load], NO_INSTR, earlier, load)) return true;
  let depth: u32 = 1;
  pending[0] = load.block;
  while (depth) {
    for (let edge = blocks.firstIn[pending[--depth]]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (--paths.stepsLeft <= 0) return true;
      if (paths.visitedBy[from] == paths.question || !isReachable(from)) continue;
      paths.visitedBy[from] = paths.question;
      chainWriters(from);
      if (anyWrites(paths.lastWriter[from], from == home ? stop : NO_INSTR, earlier, load)) return true;
      if (from != home) pending[depth++] = from;
    }
  }
  return false;
}

function chainWriters(block: Block): void {
  if (paths.isChained[block]) return;
  paths.isChained[block] = true;
  let writer = NO_INSTR;
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    if (!instr.is(WRITES_MEMORY | Trait.Loads)) continue;
    paths.writerBefore[instr] = writer;
    if (instr.is(WRITES_MEMORY)) writer = instr;
  }
  paths.lastWriter[block] = writer;
}

/** The facts of both accesses must clear a writer: types speak for the later one, and scopes for the earlier. */
function anyWrites(last: Instr, stop: Instr, earlier: Instr, load: Instr): bool {
  for (let writer = last; writer != stop; writer = paths.writerBefore[writer]) {
    if (!writer || --paths.stepsLeft <= 0 || isBarrier(writer)) return true;
    if (mayOverlap(writer, AccessFlag.Writes, load, AccessFlag.Reads, true)) return true;
    if (mayOverlap(writer, AccessFlag.Writes, earlier, AccessFlag.Reads | AccessFlag.Writes, true)) return true;
  }
  return false;
}
