// Where write-backs and loads would go, by data flow over the scope with a bit for each location. A store that only
// sets its variable can reach memory in two ways, and both are worked out for every location.
//
// - Sunk: it stays pending for as long as it is pending on every path, and is dropped where every path overwrites it.
//   Memory then gains no store that the program did not make, so this is always allowed.
// - Carried: the variable is written back before whatever may see it, if any path has stored. That frees a loop of the
//   store even where its first trip may leave before it. On a path that had no store, the write-back puts back what
//   memory holds. Where that may be wrong, it is guarded: it runs only if the variable has changed.
import { Trait } from "../../abi/ir";
import { Field } from "../../abi/target";
import { Block, blocks, edges, fn } from "../../ir/tables";
import { target } from "../../target/target";
import { mayRun } from "../../transform/loop-shape";
import { allLocations } from "./locations";
import { safety } from "./safety";
import { Node, predecessorAt, scope, successorAt } from "./scope";

/** Data flow that has not settled after this many sweeps is given up. */
const MOST_SWEEPS = 24;

@unmanaged
class Flows {
  /** The locations that have a guarded write-back if they are carried. */
  guarded: u64;
  /** What is loaded before the scope if stores are not carried, and if they are. */
  initial: u64;
  carriedInitial: u64;
}

export const flows = changetype<Flows>(memory.data(offsetof<Flows>(), 8));

/** Returns false if one of the flows does not settle. */
export function solveFlows(): bool {
  flows.guarded = 0;
  scope.entry.clean = allLocations();
  scope.entry.unvisited = allLocations() & ~(safety.inRegion & safety.writable);
  for (let node = scope.entry.next; node; node = node.next) node.pendingIn = node.pending = allLocations();
  for (let sweeps = 0; sweepNeeded();) if (++sweeps == MOST_SWEEPS) return false;
  for (let sweeps = 0; sweepPending();) if (++sweeps == MOST_SWEEPS) return false;
  for (let sweeps = 0; sweepDirty();) if (++sweeps == MOST_SWEEPS) return false;
  flowIntoExits();
  for (let sweeps = 0; sweepLive(false);) if (++sweeps == MOST_SWEEPS) return false;
  flows.initial = liveAtEntry();
  // Carrying only adds to what is live, so this goes on from the last.
  for (let sweeps = 0; sweepLive(true);) if (++sweeps == MOST_SWEEPS) return false;
  flows.carriedInitial = liveAtEntry();
  return true;
}

/** Needed: something may see it before it is overwritten. Each sweep returns whether another is called for. */
function sweepNeeded(): bool {
  let hasChanged = false;
  for (let node = scope.last; node != scope.entry; node = node.previous) {
    let needed: u64 = 0;
    for (let edge = blocks.firstOut[node.block]; edge && !node.isExit; edge = edges.nextOut[edge]) {
      needed |= successorAt(edge).needed;
    }
    for (let event = node.last; event; event = event.previous) {
      needed = (event.isStore ? needed & ~event.covers : needed) | event.sees;
    }
    if (needed != node.needed) hasChanged = true;
    node.needed = needed;
  }
  return hasChanged;
}

/** Pending: every path has stored it since it was last written back. */
function sweepPending(): bool {
  let hasChanged = false;
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    let pending = allLocations();
    for (let edge = blocks.firstIn[node.block]; edge; edge = edges.nextIn[edge]) {
      if (mayRun(edges.from[edge])) pending &= predecessorAt(edge).pending;
    }
    if (pending != node.pendingIn) hasChanged = true;
    node.pendingIn = pending;
    for (let event = node.first; event; event = event.next) {
      event.sunk = pending & event.sees;
      pending &= ~event.sees;
      if (event.isStore) pending = (pending & ~event.covers) | event.parts;
    }
    // A store cannot go on to a join where another path lacks it.
    for (let edge = blocks.firstOut[node.block]; edge; edge = edges.nextOut[edge]) {
      const to = successorAt(edge);
      if (!to.isExit) node.last.sunk |= pending & to.needed & ~to.pendingIn;
    }
    pending &= ~node.last.sunk;
    if (pending != node.pending) hasChanged = true;
    node.pending = pending;
  }
  return hasChanged;
}

/**
 * Each of these holds on some path. Dirty: it has been stored since it was last written back. Clean: it has not.
 * Unvisited: it has not been accessed.
 */
function sweepDirty(): bool {
  let hasChanged = false;
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    let dirty: u64 = 0;
    let clean: u64 = 0;
    let unvisited: u64 = 0;
    for (let edge = blocks.firstIn[node.block]; edge; edge = edges.nextIn[edge]) {
      if (!mayRun(edges.from[edge])) continue;
      const from = predecessorAt(edge);
      dirty |= from.dirty;
      clean |= from.clean;
      unvisited |= from.unvisited;
    }
    for (let event = node.first; event; event = event.next) {
      const instr = event.instr;
      event.carried = dirty & event.sees;
      event.unvisited = unvisited;
      flows.guarded |= event.guarded = event.carried & clean & unsafeToOverwrite(unvisited);
      dirty &= ~event.sees;
      clean |= event.sees;
      if (event.covers && !instr.is(Trait.Speculated)) unvisited &= ~event.covers;
      if (event.isStore) {
        dirty = (dirty & ~event.covers) | event.parts;
        clean = (clean | event.covers) & ~event.parts;
      }
    }
    if ((dirty ^ node.dirty) | (clean ^ node.clean) | (unvisited ^ node.unvisited)) hasChanged = true;
    node.dirty = dirty;
    node.clean = clean;
    node.unvisited = unvisited;
  }
  return hasChanged;
}

/** Bytes that the program has not accessed may belong to another region, whose stores the variable has missed. */
function unsafeToOverwrite(unvisited: u64): u64 {
  return (unvisited & ~safety.inRegion) | ~safety.unshared | ~(safety.writable | provenValid(unvisited));
}

/** The locations that can no longer trap, because every path has accessed them. */
export function provenValid(unvisited: u64): u64 {
  return target(Field.UniformMemory) ? ~unvisited : 0;
}

/** Many loops may share an exit, so it is handed its sets and does not search its predecessors for them. */
function flowIntoExits(): void {
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    for (let edge = blocks.firstOut[node.block]; edge; edge = edges.nextOut[edge]) {
      const exit = successorAt(edge);
      if (!exit.isExit) continue;
      exit.last.sunk = exit.pendingIn &= node.pending;
      exit.last.carried |= node.dirty;
      exit.last.unvisited |= node.unvisited;
      exit.clean |= node.clean;
      exit.last.guarded = exit.last.carried & exit.clean & unsafeToOverwrite(exit.last.unvisited);
      flows.guarded |= exit.last.guarded;
    }
  }
}

/** Live: its variable may be read before it is set. A guard also reads what memory holds, which no store sets. */
function sweepLive(isCarried: bool): bool {
  const settable = isCarried ? ~flows.guarded : allLocations();
  let hasChanged = false;
  for (let node = scope.last; node != scope.entry; node = node.previous) {
    let live = node.isExit ? u64(0) : liveAfter(node.block);
    for (let event = node.last; event; event = event.previous) {
      live = event.isStore ? live & ~(event.covers & settable) : live | event.parts;
      if (isCarried) event.carriedReloads = live & event.changes;
      else event.reloads = live & event.changes;
      live &= ~event.changes;
      if (isCarried) live |= event.carried;
    }
    if (live != node.live) hasChanged = true;
    node.live = live;
  }
  return hasChanged;
}

function liveAfter(block: Block): u64 {
  let live: u64 = 0;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) live |= successorAt(edge).live;
  return live;
}

function liveAtEntry(): u64 {
  return scope.loop ? scope.entry.next.live : liveAfter(fn.entry);
}

/** What is pending on an edge out of the scope, but not on all the others that go to the same exit. */
export function pendingOnEdge(from: Node, to: Node): u64 {
  return to.isExit ? from.pending & ~to.pendingIn : 0;
}
