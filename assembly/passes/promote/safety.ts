// What is known of each location throughout the scope: whether an access to it can trap, and whether it lies in its region.
import { AccessFlag, OperandKind, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Field } from "../../abi/target";
import { isBarrier, mayTrap, traps } from "../../analysis/alias";
import { dominators } from "../../analysis/dominators";
import { solePredecessor } from "../../ir/cfg";
import { accesses, blocks, fn, Instr, instrs, NO_PLACE, places } from "../../ir/tables";
import { isWasm, target } from "../../target/target";
import { findPreheader } from "../../transform/loop-shape";
import { remark } from "../../transform/remarks";
import {
  allLocations,
  bit,
  findLocation,
  firstIn,
  firstOf,
  loadOpcodeOf,
  location,
  Location,
  locations,
  NOWHERE,
  resolved,
} from "./locations";
import { scope } from "./scope";

/** The search for earlier accesses passes this many instructions, besides as many as the scope has. */
const LOOK_BACK: u32 = 64;

@unmanaged
class Safety {
  /** The locations that a load can read anywhere in the scope, and those that a store can write. */
  readable: u64;
  writable: u64;
  /** Those whose loads can go, and whose stores can, without the loss of a trap that counts. */
  loadsMayGo: u64;
  storesMayGo: u64;
  /** Those that can be loaded anywhere, if need be by a speculated load. */
  loadable: u64;
  /** Those that are known to lie in their region. A region speaks only for the accesses that run. */
  inRegion: u64;
  /** Those that no other thread sees. */
  unshared: u64;
}

export const safety = changetype<Safety>(memory.data(offsetof<Safety>(), 8));

export function proveSafety(hasCalls: bool, instrCount: u32): void {
  let inBounds: u64 = 0;
  let ambiguous: u64 = 0;
  safety.readable = safety.loadable = safety.inRegion = safety.unshared = 0;
  for (let index: u32 = 0; index < locations.count; index++) {
    const own = location(index);
    if (own.flags & AccessFlag.NeverTraps || (own.isInSlot && !mayTrap(own.instr))) safety.readable |= bit(index);
    if (own.flags & (AccessFlag.InBounds | AccessFlag.NeverTraps)) inBounds |= bit(index);
    else if (own.hasSeveralOffsets) ambiguous |= bit(index);
    if (own.flags & AccessFlag.Unshared) safety.unshared |= bit(index);
    if (!reliesOnRegion(own)) safety.inRegion |= bit(index);
  }
  safety.writable = safety.readable;
  // Unless memory is uniform, a call may undo what an access shows.
  if ((safety.readable & safety.inRegion) != allLocations() && (!hasCalls || target(Field.UniformMemory))) {
    if (scope.loop) lookAhead();
    lookBack(LOOK_BACK + instrCount);
  }
  safety.readable &= ~ambiguous;
  safety.writable &= ~ambiguous;
  const trapsCount = target(Field.TrapsAreBehaviour) != 0;
  safety.loadsMayGo = trapsCount ? safety.readable | inBounds : allLocations();
  safety.storesMayGo = trapsCount ? safety.writable | inBounds : allLocations();
  for (let index: u32 = 0; index < locations.count; index++) {
    const opcode = loadOpcodeOf(location(index));
    if (opcode && bit(index) & (opcode.speculated ? safety.readable | inBounds : safety.readable))
      safety.loadable |= bit(index);
    if (!(bit(index) & (safety.readable | inBounds))) remark(Remark.MayTrap, location(index).instr);
  }
}

/** A slot or a symbol is what it is. So is an access that names a whole Wasm memory. */
function reliesOnRegion(own: Location): bool {
  if (own.base.kind != OperandKind.Virtual) return false;
  if (isWasm()) return places.parent[own.object] != NO_PLACE;
  return own.object != NO_PLACE || accesses.type[instrs.access[own.instr]] != NO_PLACE;
}

/** The loop starts with these accesses, so a load just before it brings no trap that was not there. */
function lookAhead(): void {
  const header = scope.entry.next;
  for (let event = header.first; event != header.last; event = event.next) {
    const instr = event.instr;
    if (instr.is(Trait.Call | Trait.SideEffects | Trait.Ordered) || traps(instr)) return;
    if (event.location == NOWHERE || instr.is(Trait.Speculated)) continue;
    if (target(Field.UniformMemory)) learnFrom(instr);
    else safety.readable |= bit(event.location);
  }
}

/** Learns from the accesses that dominate the scope. */
function lookBack(stepsLeft: i32): void {
  const isUniform = target(Field.UniformMemory) != 0;
  let block = scope.loop ? dominators.parent[scope.loop.header] : fn.entry;
  if (!isUniform && scope.loop && block != findPreheader(scope.loop)) return;
  for (; block && stepsLeft-- > 0; block = dominators.parent[block]) {
    for (let instr = blocks.last[block]; instr && stepsLeft-- > 0; instr = instrs.previous[instr]) {
      if (!isUniform && (instr.is(Trait.Call) || isBarrier(instr))) return;
      if (instr.is(Trait.Loads | Trait.Stores) && !instr.is(Trait.Speculated | Trait.Call | Trait.Ordered))
        learnFrom(instr);
    }
    if (!isUniform && !solePredecessor(block)) return;
  }
}

/** For an access that runs, and does not trap, whenever the scope is entered. */
function learnFrom(instr: Instr): void {
  const seen = resolved(instr);
  if (!seen.base || !seen.size) return;
  const same = findLocation(seen);
  // With a larger offset, the same sum can be out of bounds.
  if (same != NOWHERE && (seen.ownOffset >= location(same).modelOffset || !(seen.mayWrap || location(same).mayWrap))) {
    noteValid(instr, location(same).covers);
    if (seen.object == location(same).object) safety.inRegion |= location(same).covers;
  }
  for (let set = allLocations() & ~safety.readable; set; set &= set - 1) {
    if (!firstIn(set).hasSeveralOffsets && seen.provesInBounds(firstIn(set))) noteValid(instr, bit(firstOf(set)));
  }
}

function noteValid(witness: Instr, valid: u64): void {
  safety.readable |= valid;
  if (witness.is(Trait.Stores) || target(Field.UniformMemory)) safety.writable |= valid;
}
