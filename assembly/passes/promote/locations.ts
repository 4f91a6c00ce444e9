// The locations of a scope: the addresses that do not vary in it, each with the loads and stores that access
// exactly those bytes in the same way. Sets of locations are the bits of a word.
import { AccessFlag, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte, Field, Hint } from "../../abi/target";
import { Address } from "../../analysis/address";
import { mayOverlapAt } from "../../analysis/alias";
import { Access, accesses, Instr, instrs, NO_INSTR, Operand, operands, regs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { byteOf, Opcode, RegClass, target } from "../../target/target";
import { isOrdinaryLoad } from "../../analysis/candidates";
import { canForward, conversionOf, isWidened } from "../../transform/forward";
import { remark } from "../../transform/remarks";
import { onlyStores } from "../../transform/accesses";
import { fieldOf, isConversion } from "../../analysis/evaluate";
import { isFixed } from "./scope";

export const MOST_LOCATIONS: u32 = 64;
export const TOUCHES: u32 = AccessFlag.Reads | AccessFlag.Writes;
export const NOWHERE: u32 = MOST_LOCATIONS;

@unmanaged
export class Location extends Address {
  key: u32;
  /** The first of its stores, and one of its loads that gives a value of `regClass`. Either may be none. */
  store: Instr;
  load: Instr;
  /** The access whose address inputs any new one takes. */
  model: Instr;
  modelOffset: u64;
  /** The class of the variable. */
  regClass: RegClass;
  /** The flags that all its accesses have. */
  flags: u32;
  /** One of them may run where the program would not have run it. */
  isSpeculated: bool;
  /** The other locations that it may overlap, and those that are known to be apart from it by their addresses alone. */
  overlaps: u64;
  neighbours: u64;
  accessCount: u32;
  /** What the plan makes of it. */
  loadWeight: f32;
  storeWeight: f32;
  flushWeight: f32;
  reloadWeight: f32;
  addedCount: u32;

  get access(): Access {
    return instrs.access[this.instr];
  }
}

const STRIDE: usize = (offsetof<Location>() + 7) & ~7;
const records = memory.data(i32(STRIDE * (MOST_LOCATIONS + 1)), 8);

export let locationCount: u32 = 0;

export function location(index: u32): Location {
  return changetype<Location>(records + usize(index) * STRIDE);
}

export function bit(index: u32): u64 {
  return u64(1) << index;
}

/** The lowest member of a set. */
export function firstOf(set: u64): u32 {
  return u32(ctz(set));
}

export function allLocations(): u64 {
  return locationCount ? u64(-1) >> (64 - locationCount) : 0;
}

export function forgetLocations(): void {
  locationCount = 0;
}

export function storedValue(store: Instr): Operand {
  return store.input(store.opcode.storedInput);
}

function isPlainLoad(instr: Instr): bool {
  if (!isOrdinaryLoad(instr) || !instr.opcode.hints(Hint.PlainLoad) || !instr.result) return false;
  return !instr.is(Trait.MayTrap | Trait.Convergent) && !instr.start.detail && !instr.opcode.hints(Hint.NoHoist);
}

/** The location at the access's address, or nowhere. The address is left resolved in the first free record. */
export function findLocation(instr: Instr): u32 {
  const probe = location(locationCount);
  probe.resolve(instr);
  if (!probe.base || !probe.size) return NOWHERE;
  probe.key = probe.hash;
  for (let index: u32 = 0; index < locationCount; index++) {
    const other = location(index);
    if (other.key == probe.key && other.size == probe.size && other.isSameAs(probe)) return index;
  }
  return NOWHERE;
}

/** The location that the instruction belongs to, or nowhere. All stores must be entered before any load. */
export function enterAccess(instr: Instr): u32 {
  const isStore = instr.is(Trait.Stores);
  const access = instrs.access[instr];
  if (!(isStore ? onlyStores(instr) : isPlainLoad(instr)) || accesses.next[access]) return NOWHERE;
  const value = isStore ? storedValue(instr) : instr.start;
  if (isStore && (!value || !value.readsVirtual || value.detail || value.has(OperandBit.Undef))) return NOWHERE;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op != value && (op.has(OperandBit.Def) || !isFixed(op))) return NOWHERE;
  }
  let index = findLocation(instr);
  const probe = location(locationCount);
  // A store that does not say which input it writes has its address there.
  if (!probe.base || !probe.size || indexOf(value) - indexOf(probe.inputs) < probe.count) return NOWHERE;
  const offset = probe.ownOffset;
  if (index == NOWHERE) {
    if (locationCount == MOST_LOCATIONS) {
      remark(Remark.OverBudget, instr);
      return NOWHERE;
    }
    index = locationCount++;
    probe.store = isStore ? instr : NO_INSTR;
    probe.load = NO_INSTR;
    probe.model = instr;
    probe.modelOffset = offset;
    probe.regClass = regs.regClass[value.reg];
    probe.flags = ~0;
    probe.isSpeculated = false;
    probe.accessCount = 0;
  }
  const place = location(index);
  if (!join(place, instr, value)) return NOWHERE;
  place.flags &= accesses.flags[access];
  place.accessCount++;
  if (instr.is(Trait.Speculated)) place.isSpeculated = true;
  // If the address is within bounds as any of them writes it, then it is so with the smallest offset.
  if (offset < place.modelOffset) {
    place.model = instr;
    place.modelOffset = offset;
  }
  return index;
}

function join(place: Location, instr: Instr, value: Operand): bool {
  const access = instrs.access[instr];
  if (accesses.object[access] != accesses.object[place.access]) return false;
  if (accesses.type[access] != accesses.type[place.access]) return false;
  const regClass = place.regClass.commonSubclass(regs.regClass[value.reg]);
  if (instr.is(Trait.Loads) && place.store) {
    if (!canForward(place.store, instr)) return false;
    // Storing an extended value again changes nothing.
    const conversion = conversionOf(place.store, instr);
    const isWhole = !conversion || (fieldOf(conversion.computes) != 0 && !isConversion(conversion.computes));
    if (isWhole && regClass == place.regClass) place.load = instr;
    return true;
  }
  if (!regClass || !haveSameForm(instr, place.instr, value)) return false;
  if (instr.is(Trait.Loads)) {
    if (isWidened(instr.result)) return false;
    place.load = instr;
  }
  place.regClass = regClass;
  return true;
}

/** Whether the two differ only in the value and in how they write the address. A lane, say, must be the same. */
function haveSameForm(instr: Instr, other: Instr, value: Operand): bool {
  if (instr.opcode != other.opcode || instr.operandCount != other.operandCount) return false;
  const address = addressInputs(instr);
  for (let x = instr.start, y = other.start; x != instr.end; x = x.next, y = y.next) {
    if (x == value || indexOf(x) - indexOf(address) < instr.opcode.addressLength) continue;
    if (x.kind != y.kind || operands.value[x] != operands.value[y]) return false;
  }
  return true;
}

export function addressInputs(instr: Instr): Operand {
  return instr.input(byteOf(instr.opcode.address, AddressByte.Base));
}

/** The opcode of a load that can be written from the location's store, or none. */
export function reloadOpcode(place: Location): Opcode {
  // Such a load has no description of its own, which only a target with plain memory can do without.
  const isPlain = target(Field.UniformMemory) != 0 || (place.flags & AccessFlag.Unshared) != 0;
  return changetype<Opcode>(place.store && isPlain ? indexOf(place.store.opcode.reload) : 0);
}

export function relateLocations(): void {
  for (let index: u32 = 0; index < locationCount; index++) {
    const place = location(index);
    place.overlaps = 0;
    place.neighbours = bit(index);
    for (let earlier: u32 = 0; earlier < index; earlier++) {
      const other = location(earlier);
      if (inline.always(mayOverlapAt(place, TOUCHES, other, TOUCHES, false))) {
        place.overlaps |= bit(earlier);
        other.overlaps |= bit(index);
      }
      if (place.sharesBaseWith(other) || isNamedStorage(place) || isNamedStorage(other)) {
        place.neighbours |= bit(earlier);
        other.neighbours |= bit(index);
      }
    }
  }
}

/** A Wasm global is no part of any memory. */
function isNamedStorage(address: Address): bool {
  return target(Field.IsWasm) != 0 && !address.base.readsVirtual;
}
