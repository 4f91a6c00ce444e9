// Whether memory can change on the way from one access to a later one that it dominates. The walk goes backwards
// over the instructions that write, and gives up after a fixed number of steps.
import { AccessFlag, Trait } from "../abi/ir";
import { solePredecessor } from "../ir/cfg";
import { accesses, Block, blocks, edges, Instr, instrs, NO_INSTR } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { Address } from "./address";
import { isBarrier, mayOverlapAt, mayOverlapBy, Proof, storesRetype, WRITES_MEMORY } from "./alias";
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
  /** The question is whether the load may move down. */
  loadSinks: bool;
}

const paths = changetype<Paths>(memory.data(offsetof<Paths>()));
const read = changetype<Address>(memory.data(offsetof<Address>(), 8));
const source = changetype<Address>(memory.data(offsetof<Address>(), 8));
const pending = changetype<Column<u32, Block>>(memory.data(MOST_STEPS * sizeof<u32>()));

/** For instructions with ids below `capacity`. Answers hold while no writer is added, moved or removed. */
export function prepareMemoryPaths(capacity: u32): void {
  paths.isChained = scratch.zeroed<Block, bool>(blocks.count);
  paths.lastWriter = scratch.column<Block, Instr>(blocks.count);
  paths.writerBefore = scratch.column<Instr, Instr>(capacity);
  paths.address = scratch.column<Instr, Address>(capacity);
  paths.visitedBy = scratch.zeroed<Block, u32>(blocks.count);
  paths.question = 0;
  paths.loadSinks = false;
}

/** Whether anything between `earlier`, a load or a store, and `load` may write what they both access. */
export function mayChangeBetween(earlier: Instr, load: Instr): bool {
  return anyWritesBetween(earlier, load, load);
}

/** The same for all that the store has written. */
export function mayBeOverwritten(store: Instr, load: Instr): bool {
  return anyWritesBetween(store, load, store);
}

function anyWritesBetween(earlier: Instr, later: Instr, subject: Instr): bool {
  paths.stepsLeft = MOST_STEPS;
  chainWriters(later.block);
  const last = paths.writerBefore[later];
  if (later.block == earlier.block) return anyWrites(last, lastWriterUpTo(earlier), earlier, subject);
  return anyWrites(last, NO_INSTR, earlier, subject) || anyPathWrites(earlier, later.block, subject);
}

/** The same from a load to the start of a block that its own block strictly dominates. */
export function mayChangeBefore(load: Instr, block: Block): bool {
  paths.stepsLeft = MOST_STEPS;
  paths.loadSinks = true;
  const mayChange = anyPathWrites(load, block, load);
  paths.loadSinks = false;
  return mayChange;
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

function anyWrites(last: Instr, stop: Instr, earlier: Instr, load: Instr): bool {
  if (last == stop) return false;
  read.resolve(load);
  const trustsTypes = !paths.loadSinks || !storesRetype();
  const needsMore = MACHINE && (!trustsTypes || (earlier != load && hasScopes(load)));
  for (let writer = last; writer != stop; writer = paths.writerBefore[writer]) {
    paths.writer = writer;
    if (!writer || --paths.stepsLeft <= 0 || isBarrier(writer)) return true;
    // Only a barrier, which may free its memory, matters to a constant.
    if (paths.loadSinks && load.is(Trait.ConstantLoad)) continue;
    const written = addressOf(writer);
    if (inline.always(mayOverlapAt(written, AccessFlag.Writes, read, AccessFlag.Reads | AccessFlag.Writes, true)))
      return true;
    if (needsMore && !isApartOnPath(written, earlier, trustsTypes)) return true;
  }
  return false;
}

/**
 * For a writer that some fact sets apart from the load. Types do not let a load sink below a store that may retype its
 * memory. A path may leave the load's scopes and enter them again, so they count only along with the earlier access's.
 */
function isApartOnPath(written: Address, earlier: Instr, trustsTypes: bool): bool {
  if (!mayOverlapBy(written, AccessFlag.Writes, read, AccessFlag.Reads, trustsTypes ? Proof.Types : Proof.None))
    return true;
  source.resolve(earlier);
  return (
    !mayOverlapBy(written, AccessFlag.Writes, read, AccessFlag.Reads, Proof.Scopes) &&
    !mayOverlapBy(written, AccessFlag.Writes, source, AccessFlag.Reads | AccessFlag.Writes, Proof.Scopes)
  );
}

function hasScopes(load: Instr): bool {
  const access = instrs.access[load];
  return !access || !!accesses.next[access] || (accesses.scopes[access] | accesses.excludes[access]) != 0;
}

function addressOf(writer: Instr): Address {
  if (!paths.address[writer]) {
    paths.address[writer] = changetype<Address>(scratch.take(offsetof<Address>()));
    paths.address[writer].resolve(writer);
  }
  return paths.address[writer];
}
