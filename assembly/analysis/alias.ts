// The one place that says what an instruction may read, write and trap on. Two accesses are apart if any one
// of their facts proves it: their addresses, their objects, their types or their scopes.
import { AccessFlag, Alignment, FunctionFlag, SlotFlag, Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { Access, accesses, fn, Instr, instrs, Place, slots } from "../ir/tables";
import { id } from "../store/column";
import { isWasm, target } from "../target/target";
import { Address, isInBounds, isSameAnchor, neverTraps } from "./address";
import { placesAreApart } from "./places";
import { listMisses } from "./region-lists";

const first = changetype<Address>(memory.data(offsetof<Address>(), 8));
const second = changetype<Address>(memory.data(offsetof<Address>(), 8));

/** The traits of instructions that may change what a load reads. */
export const WRITES_MEMORY: u32 = Trait.Stores | Trait.Call | Trait.SideEffects | Trait.Ordered;

/** Whether no load, but a constant one, may pass the instruction. */
export function isBarrier(instr: Instr): bool {
  return instr.is(Trait.SideEffects | Trait.Ordered) || (instr.is(Trait.Call) && !instr.is(Trait.KnownEffects));
}

/**
 * Whether `writer` may change what `load` reads. Registers that both use in their addresses must hold the same
 * values at both. Scopes hold only for accesses that really run, so they count only if `loadRuns`.
 */
export function mayClobber(writer: Instr, load: Instr, loadRuns: bool): bool {
  if (!writer.is(WRITES_MEMORY) || load.is(Trait.ConstantLoad)) return false;
  return isBarrier(writer) || mayOverlap(writer, AccessFlag.Writes, load, AccessFlag.Reads, loadRuns);
}

/** Whether any access of `a` with one of the flags `aDoes` may meet any of `b` with one of `bDoes`. */
export function mayOverlap(a: Instr, aDoes: u32, b: Instr, bDoes: u32, bothRun: bool): bool {
  if (areInDifferentObjects(a, b)) return false;
  first.resolve(a);
  second.resolve(b);
  return mayOverlapAt(first, aDoes, second, bDoes, bothRun);
}

/** A quick proof that two instructions never meet, which needs no address. */
export function areInDifferentObjects(a: Instr, b: Instr): bool {
  return placesAreApart(soleObject(a), soleObject(b));
}

/** The one object that the instruction accesses, or none. One stack slot can hold two objects. */
export function soleObject(instr: Instr): Place {
  const access = instrs.access[instr];
  return hasSlots() || !access || accesses.next[access] || instr.is(Trait.Ordered)
    ? id<Place>(0)
    : accesses.object[access];
}

function hasSlots(): bool {
  return MACHINE && slots.count > 1;
}

/** The same, for a caller that compares each address with many others and so keeps it resolved. */
export function mayOverlapAt(one: Address, aDoes: u32, other: Address, bDoes: u32, bothRun: bool): bool {
  if (isSameAnchor(one.anchor, other.anchor)) return rangesMeet(one.offset, one.size, other.offset, other.size);
  return mayOverlapBy(one, aDoes, other, bDoes, bothRun ? Proof.Types | Proof.Scopes : Proof.Types);
}

/** Addresses and objects always count. These facts hold only between some accesses. */
export const enum Proof {
  None = 0,
  /** Where stores retype memory, they hold for a load and a store that ran before it, and not the other way round. */
  Types = 1 << 0,
  /** They hold for accesses that both run, in one trip of any loop. */
  Scopes = 1 << 1,
}

export function storesRetype(): bool {
  return MACHINE && (fn.flags & FunctionFlag.StoresRetype) != 0;
}

/** The same, by the `proofs` that the caller's move allows. */
export function mayOverlapBy(one: Address, aDoes: u32, other: Address, bDoes: u32, proofs: Proof): bool {
  const a = one.instr;
  const b = other.instr;
  if (a.is(Trait.Ordered) || b.is(Trait.Ordered)) return true;
  if (a.is(Trait.Speculated) || b.is(Trait.Speculated)) proofs &= ~Proof.Scopes;
  if (one.sharesBaseWith(other)) {
    if (one.size && other.size) return rangesMeet(one.offset, one.size, other.offset, other.size);
  } else if (staysInSlot(one) && staysInSlot(other)) {
    // One slot can hold several variables in turn, so their objects and types say nothing here.
    const bothFixed = slots.flags[one.base.slot] & slots.flags[other.base.slot] & SlotFlag.Fixed;
    return one.base.slot == other.base.slot || bothFixed != 0;
  }
  for (let x = instrs.access[a]; x; x = accesses.next[x]) {
    if (!(accesses.flags[x] & aDoes)) continue;
    for (let y = instrs.access[b]; y; y = accesses.next[y]) {
      if (accesses.flags[y] & bDoes && !areApart(x, y, proofs)) return true;
    }
  }
  return false;
}

/**
 * A large frame is reached through a register that is made from one slot and serves its neighbours too. So a slot
 * speaks only for bytes inside it, or for an indexed access that names it itself.
 */
function staysInSlot(address: Address): bool {
  return address.isInSlot && (address.isDirect ? liesWithinSlot(address) : address.base == address.inputs);
}

function liesWithinSlot(address: Address): bool {
  return (
    address.size != 0 && address.offset >= 0 && address.offset + address.size <= i64(slots.size[address.base.slot])
  );
}

function areApart(x: Access, y: Access, proofs: Proof): bool {
  const object = accesses.object[x];
  if (placesAreApart(object, accesses.object[y])) return true;
  if (object && object == accesses.object[y] && accesses.flags[x] & accesses.flags[y] & AccessFlag.OffsetKnown) {
    if (accesses.size[x] && accesses.size[y]) {
      return !rangesMeet(accesses.offset[x], accesses.size[x], accesses.offset[y], accesses.size[y]);
    }
  }
  if (!MACHINE) return false;
  if (listMisses(x, accesses.object[y]) || listMisses(y, object)) return true;
  if (storesRetype() && accesses.flags[x] & accesses.flags[y] & AccessFlag.Writes) proofs &= ~Proof.Types;
  if (proofs & Proof.Types && placesAreApart(accesses.type[x], accesses.type[y])) return true;
  if (!(proofs & Proof.Scopes)) return false;
  return ((accesses.scopes[x] & accesses.excludes[y]) | (accesses.scopes[y] & accesses.excludes[x])) != 0;
}

/** Offsets are compared modulo 2^32, which is right whether addresses wrap at 32 bits or at 64. */
export function rangesMeet(a: i64, aSize: u32, b: i64, bSize: u32): bool {
  return u32(b - a) < aSize || u32(a - b) < bSize;
}

/** Equal for instructions that have the same address, or on Wasm one in the same word. 0 if it is not described. */
export function hashOfAddress(instr: Instr): u32 {
  first.resolve(instr);
  if (isWasm()) first.offset &= ~7;
  return first.base ? first.hash : 0;
}

/** Whether the two start at the same address. */
export function haveSameAddress(a: Instr, b: Instr): bool {
  first.resolve(a);
  second.resolve(b);
  return first.isSameAs(second);
}

/** Whether it may trap where it stands, in a way that the program can see. */
export function traps(instr: Instr): bool {
  if (!instr.is(Trait.MayTrap | Trait.Loads | Trait.Stores) || !target(Field.TrapsAreBehaviour)) return false;
  return instr.is(Trait.MayTrap) || (!isInBounds(instr) && mayTrap(instr));
}

/** Whether the instruction may trap if it runs where it did not before. */
export function mayTrap(instr: Instr): bool {
  if (instr.is(Trait.MayTrap)) return true;
  if (!instr.is(Trait.Loads | Trait.Stores)) return false;
  if (neverTraps(instr) || instr.opcode.isSpeculated) return false;
  if (!hasSlots()) return true;
  first.resolve(instr);
  return !first.isInSlot || !first.isDirect || !liesWithinSlot(first) || !isAlignedInSlot(first);
}

/** An access may claim an alignment that only a test before it has established. */
function isAlignedInSlot(address: Address): bool {
  const has = min(slots.flags[address.base.slot] >> Alignment.Shift, ctz(u32(address.offset)));
  for (let access = instrs.access[address.instr]; access; access = accesses.next[access]) {
    if (accesses.flags[access] >> Alignment.Shift > has) return false;
  }
  return true;
}
