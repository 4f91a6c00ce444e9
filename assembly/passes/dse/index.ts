// Dead stores: those that a later store overwrites on every path, before anything can read the memory, leave the
// function or, where traps are behaviour, trap. The walk goes backwards with a short list of the stores ahead.
//
//   store [p], a; x = load [q]; store [p], b      =>      x = load [q]; store [p], b      if q is apart and cannot trap
//
// It never follows a back edge, so a register in an address has one value at both stores.
// Cost: linear; each access is compared with a bounded number of stores.
import { AccessFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Address, isInBounds } from "../../analysis/address";
import { isBarrier, mayOverlapAt, mayOverlapBy, Proof, storesRetype, traps } from "../../analysis/alias";
import { dominators, needDominators } from "../../analysis/dominators";
import { Counter } from "../../generated/passes";
import { isOpen } from "../../ir/cfg";
import { removeFor } from "../../ir/edit";
import { accesses, Block, blocks, edges, fn, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { isWasm } from "../../target/target";
import { remark, wantsRemarks } from "../../transform/remarks";
import { mayNotReturn, MAY_SEE_MEMORY, onlyStores } from "../../transform/accesses";
import { explainKeptStores } from "./explain";
import { count } from "../../transform/settings";

/** How many later stores are remembered at a time. */
const MOST_AHEAD: u32 = 32;
/** The bytes of a store up to this size are the bits of a word, so several stores can cover it together. */
const WIDEST_IN_PARTS: u32 = 32;

type Stores = Column<u32, Address>;

const ahead = changetype<Stores>(memory.data(MOST_AHEAD * sizeof<usize>()));
let aheadCount: u32 = 0;
/** The stores ahead at the top of each block that has been walked. */
let atTop = changetype<Column<Block, Stores>>(0);
let countAtTop = changetype<Column<Block, u32>>(0);
/** The next instruction of the block that writes memory. */
let nextWriter = NO_INSTR;
let spare = changetype<Address>(0);

export function run(): void {
  if (!(fn.traits & Trait.Stores)) return;
  needDominators();
  atTop = scratch.column<Block, Stores>(blocks.count);
  countAtTop = scratch.zeroed<Block, u32>(blocks.count);
  spare = newAddress();
  for (let at = dominators.count; at-- > 0;) {
    const block = dominators.reversePostorder[at];
    inherit(block);
    nextWriter = NO_INSTR;
    for (let instr = blocks.last[block], previous = instr; instr; instr = previous) {
      previous = instrs.previous[instr];
      if (instr.is(MAY_SEE_MEMORY)) visit(instr);
    }
    const kept = (atTop[block] = scratch.column<u32, Address>((countAtTop[block] = aheadCount)));
    for (let index: u32 = 0; index < aheadCount; index++) kept[index] = ahead[index];
  }
  if (wantsRemarks) explainKeptStores();
}

function newAddress(): Address {
  return changetype<Address>(scratch.take(offsetof<Address>()));
}

/**
 * Starts from the stores that lie ahead in all the successors. Earlier loads are compared with those of the first alone,
 * and what is declared about a store holds only where it runs. So the others must declare the same.
 */
function inherit(block: Block): void {
  let edge = blocks.firstOut[block];
  aheadCount = edge && countAtTop[edges.to[edge]] && isOpen(block) ? countAtTop[edges.to[edge]] : 0;
  for (let at: u32 = 0; at < aheadCount; at++) ahead[at] = atTop[edges.to[edge]][at];
  while (aheadCount && (edge = edges.nextOut[edge])) {
    const to = edges.to[edge];
    for (let at = aheadCount; at-- > 0;) {
      if (!findCover(ahead[at], atTop[to], countAtTop[to], true)) ahead[at] = ahead[--aheadCount];
    }
  }
}

/** A store of the list that writes all that `store` does, alone or along with others. Otherwise none. */
function findCover(store: Address, list: Stores, count: u32, needsSameFacts: bool): Instr {
  let uncovered = store.size <= WIDEST_IN_PARTS ? bytesBelow(store.size) : u64.MAX_VALUE;
  for (let at: u32 = 0; at < count; at++) {
    const other = list[at];
    const start = other.offset - store.offset;
    if (start >= i64(store.size) || start + other.size <= 0) continue;
    if (needsSameFacts && !haveSameFacts(store.instr, other.instr)) continue;
    if (!start && other.size >= store.size && other.isSameAs(store)) {
      // A wider store may trap where the narrower one would have gone through.
      if (other.size == store.size || !traps(other.instr)) return other.instr;
    } else if (isWasm() && other.sharesBaseWith(store) && isInBounds(other.instr) && isInBounds(store.instr)) {
      uncovered &= ~(bytesBelow(start + other.size) & ~bytesBelow(max<i64>(start, 0)));
      if (!uncovered) return other.instr;
    }
  }
  return NO_INSTR;
}

function haveSameFacts(a: Instr, b: Instr): bool {
  const x = instrs.access[a];
  const y = instrs.access[b];
  if (x == y) return true;
  if (!x || !y || accesses.next[x] || accesses.next[y] || accesses.object[x] != accesses.object[y]) return false;
  if (!MACHINE) return true;
  const isOffsetKnown = (accesses.flags[x] & AccessFlag.OffsetKnown) != 0;
  const hasSameOffset = (accesses.flags[y] & AccessFlag.OffsetKnown) != 0 && accesses.offset[x] == accesses.offset[y];
  return accesses.type[x] == accesses.type[y] && (!isOffsetKnown || hasSameOffset);
}

/** The store comes after the load, and may give the memory that the load has read a new type. */
function mayRead(load: Address, store: Address): bool {
  if (storesRetype()) return mayOverlapBy(load, AccessFlag.Reads, store, AccessFlag.Writes, Proof.None);
  return inline.always(mayOverlapAt(load, AccessFlag.Reads, store, AccessFlag.Writes, false));
}

function bytesBelow(count: i64): u64 {
  return (u64(1) << min<i64>(count, WIDEST_IN_PARTS)) - 1;
}

function visit(instr: Instr): void {
  const isCandidate = onlyStores(instr);
  if (isCandidate || (aheadCount && instr.is(Trait.Loads))) spare.resolve(instr);
  const isKnown = isCandidate && spare.size != 0 && changetype<u32>(spare.base) != 0;
  const mayTrap = (isKnown || aheadCount != 0) && traps(instr);
  const cover = isKnown ? findCover(spare, ahead, aheadCount, false) : NO_INSTR;
  // If it traps then so does its cover, which is the same thing only if nothing is written between the two.
  if (cover && (!mayTrap || (cover == nextWriter && traps(cover)))) {
    remark(Remark.DeadStore, instr, cover);
    count(Counter.Removed);
    removeFor(instr, NO_INSTR);
    return;
  }
  if (instr.is(Trait.Stores | Trait.Call)) nextWriter = instr;
  if (mayTrap || isBarrier(instr) || mayNotReturn(instr)) aheadCount = 0;
  if (instr.is(Trait.Loads)) {
    for (let at = aheadCount; at-- > 0;) {
      if (mayRead(spare, ahead[at])) ahead[at] = ahead[--aheadCount];
    }
  }
  if (!isKnown) return;
  if (aheadCount == MOST_AHEAD) ahead[changetype<u32>(instr) % MOST_AHEAD] = spare;
  else ahead[aheadCount++] = spare;
  spare = newAddress();
}
