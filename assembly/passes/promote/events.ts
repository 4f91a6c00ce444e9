// The instructions of a scope that matter to its locations, in order, each with the locations that it may see
// and those that it may change. Whatever may trap or not return sees them all.
import { AccessFlag, Trait } from "../../abi/ir";
import { areInDifferentObjects, isBarrier, mayOverlapAt, traps } from "../../analysis/alias";
import { isOpen } from "../../ir/cfg";
import { blocks, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { MAY_SEE_MEMORY, mayNotReturn } from "../../transform/accesses";
import {
  allLocations,
  bit,
  enterAccess,
  firstIn,
  location,
  locations,
  NOWHERE,
  relateLocations,
  resolved,
  TOUCHES,
} from "./locations";
import { proveSafety, safety } from "./safety";
import { Event, Node, scope } from "./scope";

/** Of all the scope's events together. */
let traits: u32 = 0;
let instrCount: u32 = 0;

/** Returns false if the scope has no location, or has a shape that leaves no room for new loads and stores. */
export function findEvents(): bool {
  traits = instrCount = 0;
  for (let node = scope.entry.next; node; node = node.next) if (!listEvents(node)) return false;
  if (traits & Trait.Stores) enterAccesses(true);
  if (traits & Trait.Loads) enterAccesses(false);
  if (!locations.count) return false;
  relateLocations();
  proveSafety((traits & (Trait.Call | Trait.SideEffects | Trait.Ordered)) != 0, instrCount);
  for (let node = scope.entry.next; node; node = node.next) {
    for (let event = node.first; event != node.last; event = event.next) describe(event);
    if (node.isExit || !blocks.firstOut[node.block]) node.last.sees = allLocations();
  }
  return true;
}

function listEvents(node: Node): bool {
  const goesOn = !node.isExit && changetype<u32>(blocks.firstOut[node.block]) != 0;
  if (goesOn && !isOpen(node.block)) return false;
  for (let instr = node.isExit ? NO_INSTR : blocks.first[node.block]; instr; instr = instrs.next[instr]) {
    instrCount++;
    if (!instr.is(MAY_SEE_MEMORY)) continue;
    if (instr.is(Trait.Terminator)) {
      if (goesOn) return false;
      break;
    }
    traits |= instrs.traits[instr];
    addEvent(node, instr);
  }
  addEvent(node, NO_INSTR);
  return true;
}

function addEvent(node: Node, instr: Instr): void {
  const event = temporary.make<Event>();
  event.instr = instr;
  event.location = NOWHERE;
  event.isStore = instr.is(Trait.Stores);
  event.previous = node.last;
  if (node.last) node.last.next = event;
  else node.first = event;
  node.last = event;
}

function enterAccesses(stores: bool): void {
  for (let node = scope.entry.next; node; node = node.next) {
    for (let event = node.first; event != node.last; event = event.next) {
      const instr = event.instr;
      if (event.isStore == stores && instr.is(Trait.Loads) != stores) event.location = enterAccess(instr);
    }
  }
}

function describe(event: Event): void {
  const instr = event.instr;
  let isSafe = false;
  if (event.location != NOWHERE) {
    const own = location(event.location);
    event.parts = own.parts;
    event.covers = own.covers;
    event.sees = wholeCells(own.overlaps);
    if (event.isStore) event.changes = event.sees;
    isSafe = ((event.isStore ? safety.writable : safety.readable) & bit(event.location)) != 0;
  } else if (isBarrier(instr)) {
    event.sees = event.changes = allLocations();
  } else if (instr.is(Trait.Loads | Trait.Stores)) {
    compareWithLocations(event);
  }
  if (mayNotReturn(instr) || (!isSafe && traps(instr))) event.sees = allLocations();
}

function compareWithLocations(event: Event): void {
  const address = resolved(event.instr);
  for (let index: u32 = 0; index < locations.count; index++) {
    const other = location(index);
    if (areInDifferentObjects(event.instr, other.instr) || !mayOverlapAt(address, TOUCHES, other, TOUCHES, false))
      continue;
    event.sees |= other.cell;
    if (event.isStore && mayOverlapAt(address, AccessFlag.Writes, other, TOUCHES, false)) event.changes |= other.cell;
  }
}

/** A cell has one variable, so it is written back and loaded again as a whole. */
function wholeCells(members: u64): u64 {
  let cells: u64 = 0;
  for (let set = members; set; set &= ~cells) cells |= firstIn(set).cell;
  return cells;
}
