// A location is an address that does not vary in the scope, with the loads and stores of exactly its bytes. On Wasm, the
// locations that lie within the bytes of a wider number share its variable, and together they are a cell. Anywhere else
// each location is a cell by itself. Sets of locations are the bits of a word.
import { AccessFlag, OperandBit, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { AddressByte, Field, Hint } from "../../abi/target";
import { Address } from "../../analysis/address";
import { mayOverlapAt } from "../../analysis/alias";
import { isOrdinaryLoad } from "../../analysis/candidates";
import { fieldOf, isConversion } from "../../analysis/evaluate";
import { accesses, Instr, instrs, NO_INSTR, Operand, operands, Place, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { byteOf, Opcode, RegClass, target } from "../../target/target";
import { onlyStores } from "../../transform/accesses";
import { canForward, conversionOf, isWidened } from "../../transform/forward";
import { remark } from "../../transform/remarks";
import { integerTypeFor, movesNumber, valueOf } from "../../transform/subwords";
import { isFixed } from "./scope";

const MOST_LOCATIONS: u32 = 64;
export const NOWHERE: u32 = MOST_LOCATIONS;
export const TOUCHES: u32 = AccessFlag.Reads | AccessFlag.Writes;

@unmanaged
export class Location extends Address {
  key: u32;
  /** The first of its stores, and one of its loads that gives all its bytes. Either may be none. */
  store: Instr;
  load: Instr;
  /** The access whose address inputs any new one takes, and its offset. */
  model: Instr;
  modelOffset: u64;
  /** The class of the variable. */
  regClass: RegClass;
  /** Its accesses move numbers of Wasm, so they may be of any types. */
  isNumber: bool;
  /** Its accesses reach it with different offsets, so one of them may be out of bounds where another is not. */
  hasSeveralOffsets: bool;
  /** The flags that all its accesses have. */
  flags: u32;
  /** The widest location of its cell, and all the locations of that. */
  root: Location;
  cell: u64;
  /** The locations within its bytes, itself included. */
  covers: u64;
  /** What an access to it counts as: its two halves if both are stored to, and otherwise itself. */
  parts: u64;
  /** The locations of other cells that it may overlap. */
  overlaps: u64;
  /** For the root of a promoted cell: the name of its variable, and of the one that has what memory holds. */
  variable: Reg;
  stored: Reg;

  get object(): Place {
    return accesses.object[instrs.access[this.instr]];
  }

  /** How many bytes into its cell it starts. */
  get start(): u32 {
    return u32(this.offset - this.root.offset);
  }
}

@unmanaged
class Locations {
  count: u32;
  /** Some access found no room among them, so the scope should be taken again. */
  hasOverflowed: bool;
  private isLastRound: bool;
  private round: u32;
  private firstRound: u32;
  /** For the accesses that were there when the scope was first taken: the last round that entered them. */
  private enteredIn: Column<Instr, u32>;
  private instrCount: u32;
  private capacity: u32;

  reset(): void {
    this.round = this.capacity = 0;
    this.hasOverflowed = false;
  }

  begin(isLastRound: bool): void {
    this.round++;
    if (!this.hasOverflowed) {
      this.firstRound = this.round;
      this.instrCount = instrs.count;
      if (instrs.count > this.capacity) this.enteredIn = scratch.zeroed<Instr, u32>((this.capacity = 2 * instrs.count));
    }
    this.count = 0;
    this.hasOverflowed = false;
    this.isLastRound = isLastRound;
  }

  /** Whether no earlier round of this scope has dealt with the access, or made it. */
  isFresh(instr: Instr): bool {
    return indexOf(instr) < this.instrCount && this.enteredIn[instr] < this.firstRound;
  }

  noteEntered(instr: Instr): void {
    this.enteredIn[instr] = this.round;
  }

  noteOverflow(instr: Instr): void {
    if (this.isLastRound) remark(Remark.OverBudget, instr);
    else this.hasOverflowed = true;
  }
}

export const locations = changetype<Locations>(memory.data(offsetof<Locations>()));

const STRIDE: usize = (offsetof<Location>() + 7) & ~7;
const records = memory.data(i32(STRIDE * (MOST_LOCATIONS + 1)), 8);

export function location(index: u32): Location {
  return changetype<Location>(records + usize(index) * STRIDE);
}

export function bit(index: u32): u64 {
  return u64(1) << index;
}

/** The index of the lowest member of a set. */
export function firstOf(set: u64): u32 {
  return u32(ctz(set));
}

/** The lowest member of a set. */
export function firstIn(set: u64): Location {
  return location(firstOf(set));
}

export function allLocations(): u64 {
  return locations.count ? u64.MAX_VALUE >> (64 - locations.count) : 0;
}

function isPlainLoad(instr: Instr): bool {
  if (!isOrdinaryLoad(instr) || !instr.opcode.hints(Hint.PlainLoad) || !instr.result) return false;
  return !instr.is(Trait.MayTrap | Trait.Convergent) && !instr.start.detail && !instr.opcode.hints(Hint.NoHoist);
}

/** The address of an access, in the first free record. */
export function resolved(instr: Instr): Location {
  const probe = location(locations.count);
  probe.resolve(instr);
  return probe;
}

/** The location with the same bytes, or nowhere. */
export function findLocation(probe: Location): u32 {
  probe.key = probe.hash;
  for (let index: u32 = 0; index < locations.count; index++) {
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
  if (!locations.isFresh(instr)) return NOWHERE;
  const value = valueOf(instr);
  if (isStore && (!value || !value.readsVirtual || value.detail || value.has(OperandBit.Undef))) return NOWHERE;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op != value && (op.has(OperandBit.Def) || !isFixed(op, 0))) return NOWHERE;
  }
  const probe = resolved(instr);
  // A store that does not say which input it writes has its address there.
  if (!probe.base || !probe.size || indexOf(value) - indexOf(probe.inputs) < probe.count) return NOWHERE;
  let index = findLocation(probe);
  const offset = probe.ownOffset;
  if (index == NOWHERE) {
    if (locations.count == MOST_LOCATIONS) {
      locations.noteOverflow(instr);
      return NOWHERE;
    }
    index = locations.count++;
    probe.store = probe.load = NO_INSTR;
    probe.model = instr;
    probe.modelOffset = offset;
    probe.regClass = regs.regClass[value.reg];
    probe.isNumber = movesNumber(instr);
    probe.hasSeveralOffsets = false;
    probe.flags = ~0;
  }
  const own = location(index);
  locations.noteEntered(instr);
  if (!join(own, instr, value)) return NOWHERE;
  if (isStore && !own.store) own.store = instr;
  own.flags &= accesses.flags[access];
  if (offset != own.modelOffset && (probe.mayWrap || own.mayWrap)) own.hasSeveralOffsets = true;
  // If the address is within bounds as any of them writes it, then it is so with the smallest offset.
  if (offset < own.modelOffset) {
    own.model = instr;
    own.modelOffset = offset;
  }
  return index;
}

/** Returns whether the access can be one of the location's. */
function join(own: Location, instr: Instr, value: Operand): bool {
  const access = instrs.access[instr];
  if (accesses.object[access] != own.object) return false;
  if (accesses.type[access] != accesses.type[instrs.access[own.instr]]) return false;
  const regClass = own.regClass.commonSubclass(regs.regClass[value.reg]);
  if (own.isNumber) {
    if (!movesNumber(instr)) return false;
    if (!regClass) own.regClass = id<RegClass>(integerTypeFor(own.size));
    // A speculated load is dearer.
    if (instr.is(Trait.Loads) && (!own.load || own.load.opcode.isSpeculated)) own.load = instr;
    return true;
  }
  if (instr.is(Trait.Loads) && own.store) {
    if (!canForward(own.store, instr)) return false;
    // Storing an extended value again changes nothing.
    const conversion = conversionOf(own.store, instr);
    const isWhole = !conversion || (fieldOf(conversion.computes) != 0 && !isConversion(conversion.computes));
    if (isWhole && regClass == own.regClass) own.load = instr;
    return true;
  }
  if (!regClass || !haveSameForm(instr, own.instr, value)) return false;
  if (instr.is(Trait.Loads)) {
    if (isWidened(instr.result)) return false;
    own.load = instr;
  }
  own.regClass = regClass;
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

/** The opcode that loads the location: that of a load of its own, or one that suits its store. None if there is none. */
export function loadOpcodeOf(own: Location): Opcode {
  if (own.load) return own.load.opcode;
  // Such a load has no description of its own, which only a target with plain memory can do without.
  const isPlain = target(Field.UniformMemory) != 0 || (own.flags & AccessFlag.Unshared) != 0;
  return id<Opcode>(isPlain ? indexOf(own.store.opcode.reload) : 0);
}

/** Gathers the locations into cells, and finds which may overlap. */
export function relateLocations(): void {
  let meeting: u64 = 0;
  for (let index: u32 = 0; index < locations.count; index++) {
    const own = location(index);
    own.root = own;
    own.overlaps = 0;
    own.cell = own.covers = own.parts = bit(index);
    for (let earlier: u32 = 0; earlier < index; earlier++) {
      const other = location(earlier);
      if (inline.always(mayOverlapAt(own, TOUCHES, other, TOUCHES, false))) {
        own.overlaps |= bit(earlier);
        other.overlaps |= bit(index);
        meeting |= bit(index) | bit(earlier);
      }
    }
  }
  for (let set = meeting; set; set &= set - 1) findRoot(firstOf(set));
  for (let set = meeting; set; set &= set - 1) completeCell(firstIn(set));
}

/** Whether `part` lies within `whole`, and is in bounds wherever that is. */
function liesWithin(part: Location, whole: Location): bool {
  if (!part.isNumber || !whole.isNumber || part.size >= whole.size || part.object != whole.object) return false;
  return whole.contains(part) && part.modelOffset <= whole.modelOffset + u64(part.offset - whole.offset);
}

function findRoot(index: u32): void {
  const own = location(index);
  for (let set = own.overlaps; set; set &= set - 1) {
    const other = firstIn(set);
    if (other.size > own.root.size && liesWithin(own, other)) own.root = other;
  }
  // Lying within is transitive, so no root lies within another.
  assert(own.root == own || own.root.size > own.size);
  own.root.cell |= bit(index);
}

function completeCell(own: Location): void {
  own.cell = own.root.cell;
  own.overlaps &= ~own.cell;
  let halves: u64 = 0;
  for (let set = own.cell; set; set &= set - 1) {
    const other = firstIn(set);
    if (!liesWithin(other, own)) continue;
    own.covers |= bit(firstOf(set));
    if (other.store && 2 * other.size == own.size && other.start % other.size == 0) halves |= bit(firstOf(set));
  }
  if (own.root != own || popcnt(own.cell) == 1) return;
  own.regClass = id<RegClass>(integerTypeFor(own.size));
  if (popcnt(halves) == 2 && firstIn(halves).start != firstIn(halves & (halves - 1)).start) own.parts = halves;
}
