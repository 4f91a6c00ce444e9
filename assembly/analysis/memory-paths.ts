// Whether memory can change on the way from one access to a later one that it dominates. The walk goes backwards
// over the instructions that write, and gives up after a fixed number of steps.
import { AccessFlag, Trait } from "../abi/ir";
import { solePredecessor } from "../ir/cfg";
import { accesses, Block, blocks, edges, Instr, instrs, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { Address } from "./address";
import { isBarrier, mayOverlap, mayOverlapAt, WRITES_MEMORY } from "./alias";
import { isReachable } from "./dominators";

const MOST_STEPS: u32 = 256;

@unmanaged
class Paths {
  isChained: Column<Block, bool>;
  lastWriter: Column<Block, Instr>;
  /** For an instruction that touches memory: the nearest writer before it in its block. */
  writerBefore: Column<Instr, Instr>;
  /** For a writer, once it has been asked about. */
  address: Column<Instr, Address>;
  visitedBy: Column<Block, u32>;
  question: u32;
  stepsLeft: i32;
  writer: Instr;
}

const paths = changetype<Paths>(memory.data(offsetof<Paths>()));
const read = changetype<Address>(memory.data(offsetof<Address>(), 8));
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

/** For instructions with ids below `capacity`. Answers hold while no writer is added, moved or removed. */
export function prepareMemoryPaths(capacity: u32): void {
  paths.isChained = scratch.zeroed<Block, bool>(blocks.count);
  paths.lastWriter = scratch.column<Block, Instr>(blocks.count);
  paths.writerBefore = scratch.column<Instr, Instr>(capacity);
  paths.address = scratch.column<Instr, Address>(capacity);
  paths.visitedBy = scratch.zeroed<Block, u32>(blocks.count);
  paths.question = 0;
}

/** Whether anything between `earlier`, a load or a store, and `load` may write what they both access. */
export function mayChangeBetween(earlier: Instr, load: Instr): bool {
  paths.stepsLeft = MOST_STEPS;
  chainWriters(load.block);
  if (load.block == earlier.block) return anyWrites(paths.writerBefore[load], lastWriterUpTo(earlier), earlier, load);
  return anyWrites(paths.writerBefore[load], NO_INSTR, earlier, load) || anyPathWrites(earlier, load.block, load);
}

/** The same from a load to the start of a block that its own block strictly dominates. */
export function mayChangeBefore(load: Instr, block: Block): bool {
  paths.stepsLeft = MOST_STEPS;
  return anyPathWrites(load, block, load);
}

/** The same from the start of `top` to a load, where a chain of sole predecessors leads from the one to the other. */
export function mayChangeSinceStart(top: Block, load: Instr): bool {
  paths.stepsLeft = MOST_STEPS;
  for (let block = load.block; block; block = solePredecessor(block)) {
    chainWriters(block);
    if (anyWrites(block == load.block ? paths.writerBefore[load] : paths.lastWriter[block], NO_INSTR, load, load))
      return true;
    if (block == top) return false;
  }
  return true;
}

/** The writer at which the last question found that memory may change, or gave up. */
export function blamedWriter(): Instr {
  return paths.stepsLeft > 0 ? paths.writer : NO_INSTR;
}

/** For a load that has been put after all the writers of its block. */
export function noteAtEnd(load: Instr): void {
  chainWriters(load.block);
  paths.writerBefore[load] = paths.lastWriter[load.block];
}

function lastWriterUpTo(instr: Instr): Instr {
  return instr.is(Trait.Stores) ? instr : paths.writerBefore[instr];
}

function anyPathWrites(earlier: Instr, block: Block, load: Instr): bool {
  const home = earlier.block;
  chainWriters(home);
  const stop = lastWriterUpTo(earlier);
  paths.question++;
  let depth: u32 = 1;
  pending[0] = block;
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
    if (instr.is(WRITES_MEMORY)) paths.address[(writer = instr)] = changetype<Address>(0);
  }
  paths.lastWriter[block] = writer;
}

/** The facts of both accesses must clear a writer: types speak for the later one, and scopes for the earlier. */
function anyWrites(last: Instr, stop: Instr, earlier: Instr, load: Instr): bool {
  if (last == stop) return false;
  const asksBoth = MACHINE && earlier != load && hasTypeOrScopes(load);
  read.resolve(load);
  for (let writer = last; writer != stop; writer = paths.writerBefore[writer]) {
    paths.writer = writer;
    if (!writer || --paths.stepsLeft <= 0 || isBarrier(writer)) return true;
    if (inline.always(mayOverlapAt(addressOf(writer), AccessFlag.Writes, read, AccessFlag.Reads, true))) return true;
    if (asksBoth && mayOverlap(writer, AccessFlag.Writes, earlier, AccessFlag.Reads | AccessFlag.Writes, true)) {
      return true;
    }
  }
  return false;
}

function addressOf(writer: Instr): Address {
  if (!paths.address[writer]) {
    paths.address[writer] = changetype<Address>(scratch.take(offsetof<Address>()));
    paths.address[writer].resolve(writer);
  }
  return paths.address[writer];
}

function hasTypeOrScopes(load: Instr): bool {
  const access = instrs.access[load];
  if (!access || accesses.next[access]) return true;
  return (indexOf(accesses.type[access]) | accesses.scopes[access] | accesses.excludes[access]) != 0;
}
