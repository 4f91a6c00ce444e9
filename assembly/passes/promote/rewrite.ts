// Carrying out a plan: one walk of the scope builds each variable in SSA form, with a phi where it is live and its
// values differ. New loads and stores are clones of patterns, which sit in the preheader while the walk lasts.
import { AccessFlag, Mark, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte, Field } from "../../abi/target";
import { Loop, loopHeadedBy, loops, NO_LOOP } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import {
  addAccess,
  addBlockOperand,
  addCopyOf,
  addDef,
  addReg,
  addUse,
  beginInstr,
  endInstr,
  shareAccesses,
} from "../../ir/build";
import { clearKills, discard, emit, emitClone, remove, replaceOperands, replaceReg } from "../../ir/edit";
import { firstOrdinary, firstTerminator, insertBefore } from "../../ir/layout";
import { accesses, Block, blocks, edges, Instr, instrs, NO_INSTR, Reg, regs } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { byteOf, Opcode, target } from "../../target/target";
import { forward } from "../../transform/forward";
import { remark } from "../../transform/remarks";
import { noteOtherTrip, speculate } from "../../transform/accesses";
import { mayRun } from "../../transform/loop-shape";
import { count } from "../../transform/settings";
import { events } from "./events";
import {
  addressInputs,
  bit,
  firstOf,
  location,
  locationCount,
  MOST_LOCATIONS,
  NOWHERE,
  reloadOpcode,
  storedValue,
} from "./locations";
import { plan } from "./plan";
import { isInside, makeAvailable, scope } from "./scope";

type Variables = Column<u32, Reg>;

const loadPatterns = changetype<Column<u32, Instr>>(memory.data(MOST_LOCATIONS * sizeof<u32>()));
const storePatterns = changetype<Column<u32, Instr>>(memory.data(MOST_LOCATIONS * sizeof<u32>()));

@unmanaged
class Rewriting {
  /** A row for each place, with a cell for each location: its value at the end of the block, and its phi. */
  values: Variables;
  phis: Variables;
  hasPhi: Column<u32, u64>;
  capacity: u32;
  /** For a loop in the scope: the variables that it sets. */
  setIn: Column<Loop, u64>;
}

const rewriting = changetype<Rewriting>(memory.data(offsetof<Rewriting>()));

export function prepareRewriting(): void {
  rewriting.capacity = 0;
  rewriting.hasPhi = scratch.column<u32, u64>(scope.capacity);
  rewriting.setIn = scratch.column<Loop, u64>(loops.count);
}

export function rewriteScope(preheader: Block): void {
  const cells = scope.count * locationCount;
  if (cells > rewriting.capacity) {
    rewriting.capacity = max(cells, 2 * rewriting.capacity);
    rewriting.values = scratch.column<u32, Reg>(rewriting.capacity);
    rewriting.phis = scratch.column<u32, Reg>(rewriting.capacity);
  }
  for (let set = plan.promoted; set; set &= set - 1) makePatterns(firstOf(set), preheader);
  reload(plan.initial, valuesAt(0), preheader, firstTerminator(preheader));
  findWhatLoopsSet();
  for (let at: u32 = 1; at < scope.count; at++) rewriteBlock(at);
  for (let at: u32 = 1; at < scope.count; at++) {
    for (let set = rewriting.hasPhi[at]; set; set &= set - 1) emitPhi(at, firstOf(set));
  }
  for (let set = plan.promoted; set; set &= set - 1) {
    if (loadPatterns[firstOf(set)]) discard(loadPatterns[firstOf(set)]);
    if (storePatterns[firstOf(set)]) discard(storePatterns[firstOf(set)]);
    count(Counter.Locations);
  }
  count(Counter.Loops);
}

function valuesAt(place: u32): Variables {
  return rewriting.values.from(place * locationCount);
}

function makePatterns(index: u32, preheader: Block): void {
  const place = location(index);
  const source = place.load ? place.load : reloadOpcode(place) ? place.store : NO_INSTR;
  loadPatterns[index] = source ? makePattern(index, source, true, preheader) : NO_INSTR;
  storePatterns[index] = place.store ? makePattern(index, place.store, false, preheader) : NO_INSTR;
}

/** An access like `source`. Until it is given one, a store's value is a register that nothing defines. */
function makePattern(index: u32, source: Instr, isLoad: bool, preheader: Block): Instr {
  const place = location(index);
  const value = source.is(Trait.Stores) ? storedValue(source) : source.start;
  const address = addressInputs(source);
  const model = addressInputs(haveSameScale(place.model, source) ? place.model : source);
  beginInstr();
  if (isLoad) addDef(addReg(place.regClass));
  for (let op = source.start; op != source.end; op = op.next) {
    const part = indexOf(op) - indexOf(address);
    if (op != value) addCopyOf(part < source.opcode.addressLength ? model.plus(part) : op);
    else if (!isLoad) addUse(addReg(place.regClass));
  }
  let opcode = source.opcode;
  let traits = instrs.traits[source] & ~Trait.Speculated;
  const access = instrs.access[source];
  if (isLoad && source.is(Trait.Stores)) {
    opcode = reloadOpcode(place);
    traits = opcode.traits;
    addAccess(
      (accesses.flags[access] & ~AccessFlag.Writes) | AccessFlag.Reads,
      accesses.size[access],
      accesses.object[access],
      accesses.offset[access],
      accesses.type[access],
      0,
      0,
      accesses.tag[access],
    );
  } else {
    shareAccesses(source);
  }
  const isSure =
    (events.visited & bit(index)) != 0 || (!isLoad && !(plan.overstored & bit(index)) && !place.isSpeculated);
  if (!isSure) traits |= Trait.Speculated;
  const pattern = endInstr(opcode, traits, instrs.marks[source] & Mark.Promises);
  if (isLoad && !(events.readable & bit(index))) speculate(pattern);
  noteOtherTrip(pattern);
  pattern.origin = source.origin;
  insertBefore(pattern, preheader, firstTerminator(preheader));
  makeAvailable(pattern);
  return pattern;
}

function haveSameScale(a: Instr, b: Instr): bool {
  return byteOf(a.opcode.address, AddressByte.Scale) == byteOf(b.opcode.address, AddressByte.Scale);
}

function findWhatLoopsSet(): void {
  for (let at: u32 = 1; at < scope.firstExit; at++) rewriting.setIn[loops.innermost[scope.block[at]]] = 0;
  for (let at: u32 = 1; at < scope.firstExit; at++) {
    let set: u64 = 0;
    for (let event = events.start[at]; event < events.start[at + 1]; event++) {
      set |= events.reloads[event];
      if (events.location[event] != NOWHERE && events.instr[event].is(Trait.Stores)) set |= bit(events.location[event]);
    }
    let loop = loops.innermost[scope.block[at]];
    for (; loop != scope.loop.parent && set & ~rewriting.setIn[loop]; loop = loop.parent) rewriting.setIn[loop] |= set;
  }
}

/** Where the variables come from on an edge: a place, which is 0 from outside. */
function sourceOf(from: Block): u32 {
  return isInside(from) ? scope.place[from] : 0;
}

function enterBlock(at: u32): void {
  const block = scope.block[at];
  const values = valuesAt(at);
  const live = plan.live[at] & plan.promoted;
  const loop = at < scope.firstExit ? loopHeadedBy(block) : NO_LOOP;
  let differ: u64 = 0;
  let isFirst = true;
  for (let edge = blocks.firstIn[block]; edge && live; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (!mayRun(from)) continue;
    if (sourceOf(from) >= at) {
      differ |= loop && loop.contains(from) ? live & rewriting.setIn[loop] : live;
      continue;
    }
    const incoming = valuesAt(sourceOf(from));
    for (let set = live & ~differ; set; set &= set - 1) {
      const index = firstOf(set);
      if (isFirst) values[index] = incoming[index];
      else if (values[index] != incoming[index]) differ |= bit(index);
    }
    isFirst = false;
  }
  rewriting.hasPhi[at] = differ;
  for (let set = differ; set; set &= set - 1) {
    const index = firstOf(set);
    const reg = addReg(location(index).regClass);
    values[index] = reg;
    rewriting.phis[at * locationCount + index] = reg;
    // The phi is there from the start, since its users ask what defines it. Its inputs come last.
    beginInstr();
    addDef(reg);
    emit(id<Opcode>(target(Field.PhiOpcode)), NO_INSTR, block, blocks.first[block]);
  }
}

function emitPhi(at: u32, index: u32): void {
  const reg = rewriting.phis[at * locationCount + index];
  beginInstr();
  addDef(reg);
  for (let edge = blocks.firstIn[scope.block[at]]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    addUse(mayRun(from) ? valuesAt(sourceOf(from))[index] : reg);
    addBlockOperand(from);
  }
  replaceOperands(regs.def[reg]);
}

function rewriteBlock(at: u32): void {
  enterBlock(at);
  const block = scope.block[at];
  const values = valuesAt(at);
  for (let event = events.start[at], end = events.start[at + 1]; event < end; event++) {
    const instr = events.instr[event];
    const index = events.location[event];
    const flushes = events.flushes[event] & plan.deferred;
    if (flushes)
      flush(
        flushes,
        values,
        block,
        instr ? instr : at < scope.firstExit ? firstTerminator(block) : firstOrdinary(block),
      );
    reload(events.reloads[event] & plan.promoted, values, block, instrs.next[instr]);
    if (index == NOWHERE || !(plan.promoted & bit(index))) continue;
    if (instr.is(Trait.Loads)) replaceLoad(instr, index, values[index]);
    else values[index] = replaceStore(instr, index);
  }
}

function flush(locations: u64, values: Variables, block: Block, next: Instr): void {
  for (let set = locations; set; set &= set - 1) {
    const store = emitClone(storePatterns[firstOf(set)], block, next);
    redirectUse(storedValue(store), values[firstOf(set)]);
    count(Counter.StoresAdded);
  }
}

function reload(locations: u64, values: Variables, block: Block, next: Instr): void {
  for (let set = locations; set; set &= set - 1) {
    const result = emitClone(loadPatterns[firstOf(set)], block, next).result;
    values[firstOf(set)] = result;
    count(Counter.LoadsAdded);
  }
}

function replaceLoad(load: Instr, index: u32, value: Reg): void {
  const store = storePatterns[index];
  if (store) {
    redirectUse(storedValue(store), value);
    forward(store, load);
    if (!load.block) instrs.previous[load] = NO_INSTR;
  } else {
    replaceReg(load.result, value);
    remove(load);
  }
  remark(Remark.Promoted, load);
  count(Counter.LoadsRemoved);
}

/** Returns the value that it stores. */
function replaceStore(store: Instr, index: u32): Reg {
  const value = storedValue(store).reg;
  clearKills(value);
  if (plan.deferred & bit(index)) {
    remove(store);
    remark(Remark.Promoted, store);
    count(Counter.StoresRemoved);
  }
  return value;
}
