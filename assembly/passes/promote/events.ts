// The instructions of a scope that matter to its locations, in order, each with the locations that it may see
// and those that it may change. Whatever may trap or not return sees them all.
import { AccessFlag, OperandKind, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { areInDifferentObjects, isBarrier, mayOverlapAt, mayTrap, traps } from "../../analysis/alias";
import { dominators } from "../../analysis/dominators";
import { isOpen, solePredecessor } from "../../ir/cfg";
import { accesses, blocks, fn, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { target } from "../../target/target";
import { remark } from "../../transform/remarks";
import { mayNotReturn, MAY_SEE_MEMORY } from "../../transform/accesses";
import { findPreheader } from "../../transform/loop-shape";
import {
  allLocations,
  bit,
  enterAccess,
  findLocation,
  firstOf,
  forgetLocations,
  location,
  locationCount,
  NOWHERE,
  relateLocations,
  reloadOpcode,
  TOUCHES,
} from "./locations";
import { scope } from "./scope";

/** The search for earlier accesses passes this many instructions, besides as many as the scope has. */
const LOOK_BACK: u32 = 64;

@unmanaged
class Events {
  count: u32;
  capacity: u32;
  /** That of the four columns of sets. They are wide, so they are made only for as many events as a scope has. */
  setCapacity: u32;
  /** By place. A block that leaves the scope ends in an event without an instruction. */
  start: Column<u32, u32>;
  instr: Column<u32, Instr>;
  /** The location that it is an access of, or nowhere. */
  location: Column<u32, u32>;
  sees: Column<u32, u64>;
  changes: Column<u32, u64>;
  /** For the plan: what is stored just before it, and loaded just after. */
  flushes: Column<u32, u64>;
  reloads: Column<u32, u64>;
  instrCount: u32;
  hasCalls: bool;

  /** The locations whose accesses do not trap where they stand. */
  inBounds: u64;
  /** Those that a load can read anywhere in the scope, and those that a store can write. */
  readable: u64;
  writable: u64;
  /** Those that can be loaded anywhere, if need be by a speculated load. */
  loadable: u64;
  /** Those that are known to be accessed whenever the scope is entered. */
  visited: u64;
  /** Those that are known to lie in their region. A region speaks only for the accesses that run. */
  inRegion: u64;
}

export const events = changetype<Events>(memory.data(offsetof<Events>(), 8));

export function prepareEvents(): void {
  events.capacity = events.setCapacity = 0;
  events.start = scratch.column<u32, u32>(scope.capacity + 1);
}

/** Returns false if the scope has no location, or has a shape that leaves no room for new loads and stores. */
export function findEvents(): bool {
  if (instrs.count + scope.count > events.capacity) reserve(instrs.count + instrs.count / 4 + scope.capacity);
  if (!listEvents()) return false;
  forgetLocations();
  enterAccesses(Trait.Stores, Trait.Loads);
  enterAccesses(Trait.Loads, Trait.Stores);
  if (!locationCount) return false;
  if (events.count > events.setCapacity) reserveSets(max(events.count, 2 * events.setCapacity));
  relateLocations();
  proveSafety();
  for (let event: u32 = 0; event < events.count; event++) describe(event);
  return true;
}

function reserve(capacity: u32): void {
  events.capacity = capacity;
  events.instr = scratch.column<u32, Instr>(capacity);
  events.location = scratch.column<u32, u32>(capacity);
}

function reserveSets(capacity: u32): void {
  events.setCapacity = capacity;
  events.sees = scratch.column<u32, u64>(capacity);
  events.changes = scratch.column<u32, u64>(capacity);
  events.flushes = scratch.column<u32, u64>(capacity);
  events.reloads = scratch.column<u32, u64>(capacity);
}

function listEvents(): bool {
  let traits: u32 = 0;
  let instrCount: u32 = 0;
  events.count = 0;
  for (let at: u32 = 1; at < scope.count; at++) {
    const block = scope.block[at];
    events.start[at] = events.count;
    if (at < scope.firstExit && blocks.firstOut[block] && !isOpen(block)) return false;
    for (let instr = at < scope.firstExit ? blocks.first[block] : NO_INSTR; instr; instr = instrs.next[instr]) {
      instrCount++;
      if (!instr.is(MAY_SEE_MEMORY)) continue;
      if (instr.is(Trait.Terminator)) {
        if (blocks.firstOut[block]) return false;
        break;
      }
      traits |= instrs.traits[instr];
      addEvent(instr);
    }
    if (at >= scope.firstExit || !blocks.firstOut[block]) addEvent(NO_INSTR);
  }
  events.start[scope.count] = events.count;
  events.instrCount = instrCount;
  events.hasCalls = (traits & (Trait.Call | Trait.SideEffects | Trait.Ordered)) != 0;
  return (traits & (Trait.Loads | Trait.Stores)) != 0;
}

function addEvent(instr: Instr): void {
  events.location[events.count] = NOWHERE;
  events.instr[events.count++] = instr;
}

function enterAccesses(trait: u32, butNot: u32): void {
  for (let event: u32 = 0; event < events.count; event++) {
    const instr = events.instr[event];
    if (instr.is(trait) && !instr.is(butNot)) events.location[event] = enterAccess(instr);
  }
}

function proveSafety(): void {
  events.inBounds = events.readable = events.loadable = events.visited = events.inRegion = 0;
  for (let index: u32 = 0; index < locationCount; index++) {
    const place = location(index);
    if (place.flags & AccessFlag.NeverTraps || (place.isInSlot && !mayTrap(place.instr))) events.readable |= bit(index);
    if (place.base.kind != OperandKind.Virtual) events.inRegion |= bit(index);
    if (!(place.flags & AccessFlag.InBounds)) continue;
    events.inBounds |= bit(index);
    if ((place.load ? place.load.opcode : reloadOpcode(place)).speculated) events.loadable |= bit(index);
  }
  events.writable = events.readable;
  if ((events.readable & events.inRegion) != allLocations()) lookBack();
  if (scope.loop) lookAhead();
  events.inRegion |= events.visited;
  events.loadable |= events.readable;
  for (let unsafe = allLocations() & ~events.loadable; unsafe; unsafe &= unsafe - 1) {
    remark(Remark.MayTrap, location(firstOf(unsafe)).instr);
  }
}

/** The loop starts with these accesses, so a load just before it brings no trap that was not there. */
function lookAhead(): void {
  if (events.hasCalls && !target(Field.UniformMemory)) return;
  for (let event = events.start[1]; event < events.start[2]; event++) {
    const instr = events.instr[event];
    const index = events.location[event];
    if (instr.is(Trait.Call | Trait.SideEffects | Trait.Ordered) || traps(instr)) return;
    if (index == NOWHERE || instr.is(Trait.Speculated)) continue;
    events.readable |= bit(index);
    if (target(Field.UniformMemory)) noteVisited(index, instr);
  }
}

/** Learns from the accesses that dominate the scope. Unless memory is uniform, a call may undo what they show. */
function lookBack(): void {
  const isUniform = target(Field.UniformMemory) != 0;
  let stepsLeft = i32(LOOK_BACK + events.instrCount);
  let block = scope.loop ? dominators.parent[scope.loop.header] : fn.entry;
  if (!isUniform && (events.hasCalls || (scope.loop && block != findPreheader(scope.loop)))) return;
  for (; block && stepsLeft-- > 0; block = dominators.parent[block]) {
    for (let instr = blocks.last[block]; instr && stepsLeft-- > 0; instr = instrs.previous[instr]) {
      if (!isUniform && (instr.is(Trait.Call) || isBarrier(instr))) return;
      if (instr.is(Trait.Loads | Trait.Stores) && !instr.is(Trait.Speculated | Trait.Call)) learnFrom(instr);
    }
    if (!isUniform && !solePredecessor(block)) return;
  }
}

function learnFrom(instr: Instr): void {
  const index = findLocation(instr);
  if (index == NOWHERE) return;
  const seen = location(locationCount);
  const place = location(index);
  // With a larger offset, the same sum can be out of bounds.
  if ((seen.mayWrap || place.mayWrap) && seen.ownOffset < place.modelOffset) return;
  noteVisited(index, instr);
}

function noteVisited(index: u32, instr: Instr): void {
  events.readable |= bit(index);
  if (instr.is(Trait.Stores) || target(Field.UniformMemory)) events.writable |= bit(index);
  if (accesses.object[instrs.access[instr]] == accesses.object[location(index).access]) events.visited |= bit(index);
}

function describe(event: u32): void {
  const instr = events.instr[event];
  const index = events.location[event];
  let sees: u64 = 0;
  let changes: u64 = 0;
  let isSafe = false;
  if (index != NOWHERE) {
    sees = location(index).overlaps;
    if (instr.is(Trait.Stores)) changes = sees;
    isSafe = ((instr.is(Trait.Stores) ? events.writable : events.readable) & bit(index)) != 0;
  } else if (!instr || isBarrier(instr)) {
    sees = allLocations();
    if (instr) changes = sees;
  } else if (instr.is(Trait.Loads | Trait.Stores)) {
    const address = location(locationCount);
    address.instr = NO_INSTR;
    for (let other: u32 = 0; other < locationCount; other++) {
      if (areInDifferentObjects(instr, location(other).instr)) continue;
      if (!address.instr) address.resolve(instr);
      if (!mayOverlapAt(address, TOUCHES, location(other), TOUCHES, false)) continue;
      sees |= bit(other);
      if (instr.is(Trait.Stores) && mayOverlapAt(address, AccessFlag.Writes, location(other), TOUCHES, false)) {
        changes |= bit(other);
      }
    }
  }
  if (mayNotReturn(instr) || (!isSafe && traps(instr))) sees = allLocations();
  events.sees[event] = sees;
  events.changes[event] = changes;
}
