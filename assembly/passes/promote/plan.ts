// Deciding what to promote, by data flow over the scope with a bit for each location.
//
// A promoted location's loads read a variable, which is loaded before the scope and again after whatever may change
// the location. Its stores are deferred, if that pays: they only set the variable, which is flushed to memory before
// whatever may see the location. Otherwise they stay, and memory is always up to date.
import { AccessFlag, FunctionFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { isBarrier, mayOverlap } from "../../analysis/alias";
import { frequency } from "../../analysis/frequency";
import { loops } from "../../analysis/loops";
import { Option } from "../../generated/passes";
import { blocks, edges, fn, Instr, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { target } from "../../target/target";
import { remark, wantsRemarks } from "../../transform/remarks";
import { mayRun } from "../../transform/loop-shape";
import { options } from "../../transform/settings";
import { events } from "./events";
import { allLocations, bit, firstOf, location, locationCount, NOWHERE, reloadOpcode, TOUCHES } from "./locations";
import { isInside, scope, weighScope } from "./scope";

/** Data flow that has not settled after this many sweeps is given up. */
const MOST_SWEEPS = 24;
/** A location may gain this many loads and stores, and some more for each that it has. */
const ADDED_FOR_ANY: u32 = 32;
const ADDED_PER_ACCESS: u32 = 8;
/** Without a profile, a call that only some trips make is taken for a slow path. */
const SLOW_PATH: f32 = 0.25;
/** Of a register file with a limit, variables take at most one register in this many. */
const REGISTER_SHARE = 3;
/** Past this many variables even a target without limits runs short, and one store a trip costs less than a register. */
const FEW_VARIABLES = 4;

@unmanaged
class Plan {
  promoted: u64;
  deferred: u64;
  /** Those that may be flushed on a path that has not stored them. */
  overstored: u64;
  /** Those that another region may have written while the program had not accessed them, so their variable is wrong. */
  stale: u64;
  /** By place, at its end: what may differ from memory, what may not, and what may not have been accessed yet. */
  dirty: Column<u32, u64>;
  clean: Column<u32, u64>;
  unproven: Column<u32, u64>;
  /** By place, at its start. */
  live: Column<u32, u64>;
  /** The variables that are loaded before the scope. */
  initial: u64;
}

export const plan = changetype<Plan>(memory.data(offsetof<Plan>(), 8));

export function preparePlans(): void {
  plan.dirty = scratch.column<u32, u64>(scope.capacity);
  plan.clean = scratch.column<u32, u64>(scope.capacity);
  plan.unproven = scratch.column<u32, u64>(scope.capacity);
  plan.live = scratch.column<u32, u64>(scope.capacity);
}

/** Returns whether anything is to be promoted. */
export function makePlan(): bool {
  for (let at: u32 = 0; at < scope.count; at++) plan.dirty[at] = plan.clean[at] = plan.unproven[at] = plan.live[at] = 0;
  plan.clean[0] = allLocations();
  plan.unproven[0] = allLocations() & ~events.inRegion;
  plan.overstored = plan.stale = 0;
  for (let sweeps = 0; sweepForwards(); sweeps++) if (sweeps == MOST_SWEEPS) return false;
  weighScope();
  weighAccesses();
  chooseDeferred();
  for (let sweeps = 0; sweepBackwards(); sweeps++) if (sweeps == MOST_SWEEPS) return false;
  choosePromoted();
  return plan.promoted != 0;
}

/** Finds the flushes as if all stores were deferred. Returns whether another sweep is needed. */
function sweepForwards(): bool {
  let hasChanged = false;
  for (let at: u32 = 1; at < scope.count; at++) {
    // Many loops may share an exit, so it is handed its sets and does not search its predecessors for them.
    const isExit = at >= scope.firstExit;
    let dirty = isExit ? plan.dirty[at] : u64(0);
    let clean = isExit ? plan.clean[at] : u64(0);
    let unproven: u64 = 0;
    for (let edge = blocks.firstIn[scope.block[at]]; edge && !isExit; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (!mayRun(from)) continue;
      const place = isInside(from) ? scope.place[from] : 0;
      dirty |= plan.dirty[place];
      clean |= plan.clean[place];
      unproven |= plan.unproven[place];
    }
    for (let event = events.start[at], end = events.start[at + 1]; event < end; event++) {
      const sees = events.sees[event];
      const index = events.location[event];
      const stores = events.instr[event].is(Trait.Stores);
      events.flushes[event] = dirty & sees;
      plan.overstored |= dirty & clean & sees;
      dirty &= ~sees;
      clean |= sees;
      if (index != NOWHERE && !events.instr[event].is(Trait.Speculated)) unproven &= ~bit(index);
      if (!stores) continue;
      plan.stale |=
        unproven & ~(index == NOWHERE ? events.changes[event] : events.changes[event] | location(index).neighbours);
      if (index == NOWHERE) continue;
      dirty |= bit(index);
      clean &= ~bit(index);
    }
    if (isExit) continue;
    for (let edge = blocks.firstOut[scope.block[at]]; edge; edge = edges.nextOut[edge]) {
      const to = scope.place[edges.to[edge]];
      if (to < scope.firstExit) continue;
      plan.dirty[to] |= dirty;
      plan.clean[to] |= clean;
    }
    if ((dirty ^ plan.dirty[at]) | (clean ^ plan.clean[at]) | (unproven ^ plan.unproven[at])) hasChanged = true;
    plan.dirty[at] = dirty;
    plan.clean[at] = clean;
    plan.unproven[at] = unproven;
  }
  return hasChanged;
}

function weighAccesses(): void {
  for (let index: u32 = 0; index < locationCount; index++) {
    const place = location(index);
    place.loadWeight = place.storeWeight = place.flushWeight = place.reloadWeight = 0;
    place.addedCount = 0;
  }
  for (let at: u32 = 1; at < scope.count; at++) {
    if (events.hasCalls && at < scope.firstExit && isSlowPath(at)) scope.weight[at] *= SLOW_PATH;
    const weight = scope.weight[at];
    for (let event = events.start[at], end = events.start[at + 1]; event < end; event++) {
      for (let set = events.flushes[event]; set; set &= set - 1) {
        location(firstOf(set)).flushWeight += weight;
        location(firstOf(set)).addedCount++;
      }
      if (events.location[event] == NOWHERE) continue;
      const place = location(events.location[event]);
      if (events.instr[event].is(Trait.Stores)) place.storeWeight += weight;
      else place.loadWeight += weight;
    }
  }
}

function isSlowPath(at: u32): bool {
  const block = scope.block[at];
  const header = loops.innermost[block].header;
  if (fn.flags & FunctionFlag.HasProfile || frequency.ofBlock[block] > 0.6 * (header ? frequency.ofBlock[header] : 1)) {
    return false;
  }
  for (let event = events.start[at]; event < events.start[at + 1]; event++) {
    if (events.instr[event].is(Trait.Call)) return true;
  }
  return false;
}

function chooseDeferred(): void {
  plan.deferred = 0;
  let variables = 0;
  for (let set = events.loadable; set; set &= set - 1) variables += i32(location(firstOf(set)).loadWeight > 0);
  for (let set = events.loadable; set; set &= set - 1) {
    const index = firstOf(set);
    const store = location(index).store;
    if (!store) continue;
    let objection = objectionToDeferring(index);
    if (objection == Remark.Promoted && savesOneStore(index) && ++variables > FEW_VARIABLES)
      objection = Remark.Pressure;
    if (objection == Remark.Promoted) plan.deferred |= bit(index);
    else if (wantsRemarks) explain(objection, store, events.flushes, index);
  }
}

function savesOneStore(index: u32): bool {
  return location(index).loadWeight == 0 && location(index).storeWeight < 1.1 * scope.weight[1];
}

/** `Promoted` if there is none. */
function objectionToDeferring(index: u32): Remark {
  const place = location(index);
  const isWritable = (events.writable & bit(index)) != 0;
  if (!options[Option.Stores]) return Remark.Disabled;
  if (!isWritable && !(events.inBounds & bit(index)) && target(Field.TrapsAreBehaviour)) return Remark.MayTrap;
  // Another variable could hold some of the same bytes.
  if (place.overlaps & events.loadable) return Remark.Observed;
  if (place.flushWeight >= 0.99 * place.storeWeight) return Remark.Observed;
  if (plan.overstored & bit(index)) {
    if (!(place.flags & AccessFlag.Unshared) || !isWritable || plan.stale & bit(index)) return Remark.ConditionalStore;
    if (!place.load && !reloadOpcode(place)) return Remark.ConditionalStore;
  }
  return place.addedCount > mostAdded(index) ? Remark.OverBudget : Remark.Promoted;
}

function mostAdded(index: u32): u32 {
  return ADDED_FOR_ANY + ADDED_PER_ACCESS * location(index).accessCount;
}

/** Finds where each variable is needed, and so where it must be loaded. Returns whether another sweep is needed. */
function sweepBackwards(): bool {
  let hasChanged = false;
  for (let at = scope.count; --at;) {
    let live = at < scope.firstExit ? liveAfter(at) : u64(0);
    for (let event = events.start[at + 1], start = events.start[at]; event-- > start;) {
      const index = events.location[event];
      if (index != NOWHERE) live = events.instr[event].is(Trait.Stores) ? live & ~bit(index) : live | bit(index);
      events.reloads[event] = live & events.changes[event];
      live = (live & ~events.changes[event]) | (events.flushes[event] & plan.deferred);
    }
    if (live != plan.live[at]) hasChanged = true;
    plan.live[at] = live;
  }
  return hasChanged;
}

function liveAfter(at: u32): u64 {
  let live: u64 = 0;
  for (let edge = blocks.firstOut[scope.block[at]]; edge; edge = edges.nextOut[edge]) {
    live |= plan.live[scope.place[edges.to[edge]]];
  }
  return live;
}

function choosePromoted(): void {
  scope.block[0] = fn.entry;
  plan.initial = scope.loop ? plan.live[1] : liveAfter(0);
  let loaded = plan.initial;
  addReloads(loaded, scope.weight[0]);
  for (let at: u32 = 1; at < scope.firstExit; at++) {
    for (let event = events.start[at], end = events.start[at + 1]; event < end; event++) {
      loaded |= events.reloads[event];
      addReloads(events.reloads[event], scope.weight[at]);
    }
  }
  plan.promoted = 0;
  for (let set = events.loadable; set; set &= set - 1) {
    const index = firstOf(set);
    const place = location(index);
    const saved = place.loadWeight + (plan.deferred & bit(index) ? place.storeWeight - place.flushWeight : 0);
    if (loaded & bit(index) && !place.load && !reloadOpcode(place)) continue;
    if (place.reloadWeight >= 0.99 * saved || place.addedCount > 2 * mostAdded(index)) {
      if (wantsRemarks && place.load) explain(Remark.Clobbered, place.load, events.reloads, index);
    } else if (hasRoomFor(index)) {
      plan.promoted |= bit(index);
    } else {
      remark(Remark.Pressure, place.instr);
    }
  }
  plan.deferred &= plan.promoted;
  plan.initial &= plan.promoted;
}

function addReloads(locations: u64, weight: f32): void {
  for (let set = locations; set; set &= set - 1) {
    location(firstOf(set)).reloadWeight += weight;
    location(firstOf(set)).addedCount++;
  }
}

function hasRoomFor(index: u32): bool {
  const file = location(index).regClass.file;
  if (!file) return true;
  let taken = 1;
  for (let set = plan.promoted; set; set &= set - 1) if (location(firstOf(set)).regClass.file == file) taken++;
  return taken * REGISTER_SHARE <= file.limit;
}

/** Blames the first instruction at which the location is among `sets`. */
function explain(reason: Remark, instr: Instr, sets: Column<u32, u64>, index: u32): void {
  let culprit = NO_INSTR;
  for (let event = events.count; event-- > 0 && (reason == Remark.Observed || reason == Remark.Clobbered);) {
    if (sets[event] & bit(index) && events.instr[event]) culprit = events.instr[event];
  }
  if (reason == Remark.Clobbered && !culprit) reason = Remark.NotColder;
  if (reason == Remark.Observed && culprit && !isBarrier(culprit)) {
    if (!mayOverlap(culprit, TOUCHES, instr, TOUCHES, false)) reason = Remark.TrapIntervenes;
  }
  remark(reason, instr, culprit);
}
