// The one place that says what an instruction may read, write and trap on. Two accesses are apart if any one
// of their facts proves it: their addresses, their objects, their types or their scopes.
import { AccessFlag, OperandBit, OperandKind, SlotFlag, Trait } from "../abi/ir";
import { AddressByte, Computes, Packed } from "../abi/target";
import {
  Access,
  accesses,
  Instr,
  instrs,
  NO_OPERAND,
  Operand,
  operands,
  Place,
  places,
  regs,
  slots,
} from "../ir/tables";
import { mix } from "../store/hash";
import { byteOf } from "../target/target";
import { isInvariantRegister } from "./registers";

/** How many copies and additions an address is followed through. */
const ADDRESS_DEPTH = 4;

/** An address as a base operand, a constant offset, and the other inputs, such as an index. */
@unmanaged
class Address {
  /** None if the target does not describe the address. */
  base: Operand;
  offset: i64;
  /** The address's inputs as the instruction has them, and which of them is the offset. */
  inputs: Operand;
  count: u32;
  offsetInput: Operand;
  size: u32;

  resolve(instr: Instr): void {
    const form = instr.opcode.address;
    const access = instrs.access[instr];
    this.base = NO_OPERAND;
    this.count = byteOf(form, AddressByte.Count);
    if (!form || !instr.input(byteOf(form, AddressByte.Base) + this.count - 1)) return;
    this.base = this.inputs = instr.input(byteOf(form, AddressByte.Base));
    this.size = access ? accesses.size[access] : 0;
    for (let other = access; other; other = accesses.next[other]) if (accesses.size[other] != this.size) this.size = 0;
    this.offset = 0;
    this.offsetInput = NO_OPERAND;
    if (byteOf(form, AddressByte.Offset) != Packed.None) {
      const input = instr.input(byteOf(form, AddressByte.Offset));
      if (input.isInteger) {
        this.offsetInput = input;
        this.offset = input.integer * byteOf(form, AddressByte.Scale);
      }
    }
    for (let depth = 0; depth < ADDRESS_DEPTH && this.stepToSource();) depth++;
  }

  private stepToSource(): bool {
    if (!this.base.readsVirtual || this.base.detail) return false;
    const def = regs.def[this.base.reg];
    if (!def || !(def.is(Trait.Copy) || def.opcode.computes == Computes.AddImmediate)) return false;
    const source = def.input(0);
    if (!source || source.kind == OperandKind.Physical || source.detail) return false;
    if (!def.is(Trait.Copy)) {
      if (!def.input(1) || !source.next.isInteger) return false;
      for (let op = source.plus(2); op != def.end && !op.has(OperandBit.Implicit); op = op.next) {
        if (!op.isInteger || op.integer) return false;
      }
      this.offset += source.next.integer;
    }
    this.base = source;
    return true;
  }

  /** Whether the two differ by their offsets alone. */
  sharesBaseWith(other: Address): bool {
    if (!this.base || !other.base || this.count != other.count || !holdSameValue(this.base, other.base)) return false;
    for (let at: u32 = 1; at < this.count; at++) {
      const mine = this.inputs.plus(at);
      const theirs = other.inputs.plus(at);
      if (mine == this.offsetInput && theirs == other.offsetInput) continue;
      if (mine == this.offsetInput || theirs == other.offsetInput || !holdSameValue(mine, theirs)) return false;
    }
    return true;
  }

  get isInSlot(): bool {
    return changetype<u32>(this.base) != 0 && this.base.kind == OperandKind.Slot;
  }

  /** Whether it is nothing but the base and the offset. */
  get isDirect(): bool {
    let hasScale = false;
    for (let op = this.inputs.next; op != this.inputs.plus(this.count); op = op.next) {
      if (op == this.offsetInput || (op.kind == OperandKind.Physical && !op.isPhysical)) continue;
      if (hasScale || !op.isInteger || op.integer != 1) return false;
      hasScale = true;
    }
    return true;
  }
}

const first = changetype<Address>(memory.data(offsetof<Address>(), 8));
const second = changetype<Address>(memory.data(offsetof<Address>(), 8));

function holdSameValue(a: Operand, b: Operand): bool {
  if (a.kind != b.kind || operands.value[a] != operands.value[b] || a.detail != b.detail) return false;
  return !a.has(OperandBit.Undef) && (!a.isPhysical || isInvariantRegister(a.physical));
}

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
  if (a.is(Trait.Ordered) || b.is(Trait.Ordered)) return true;
  if (a.is(Trait.Speculated) || b.is(Trait.Speculated)) bothRun = false;
  first.resolve(a);
  second.resolve(b);
  if (first.sharesBaseWith(second)) {
    if (first.size && second.size) return rangesMeet(first.offset, first.size, second.offset, second.size);
  } else if (first.isInSlot && second.isInSlot) {
    // One slot can hold several variables in turn, so their objects and types say nothing here.
    const bothFixed = slots.flags[first.base.slot] & slots.flags[second.base.slot] & SlotFlag.Fixed;
    return first.base.slot == second.base.slot || bothFixed != 0;
  }
  for (let x = instrs.access[a]; x; x = accesses.next[x]) {
    if (!(accesses.flags[x] & aDoes)) continue;
    for (let y = instrs.access[b]; y; y = accesses.next[y]) {
      if (accesses.flags[y] & bDoes && !areApart(x, y, bothRun)) return true;
    }
  }
  return false;
}

function areApart(x: Access, y: Access, bothRun: bool): bool {
  const object = accesses.object[x];
  if (placesAreApart(object, accesses.object[y])) return true;
  if (object && object == accesses.object[y] && accesses.flags[x] & accesses.flags[y] & AccessFlag.OffsetKnown) {
    if (accesses.size[x] && accesses.size[y]) {
      return !rangesMeet(accesses.offset[x], accesses.size[x], accesses.offset[y], accesses.size[y]);
    }
  }
  if (placesAreApart(accesses.type[x], accesses.type[y])) return true;
  return bothRun && ((accesses.scopes[x] & accesses.excludes[y]) | (accesses.scopes[y] & accesses.excludes[x])) != 0;
}

/** Offsets are compared modulo 2^32, which is right whether addresses wrap at 32 bits or at 64. */
function rangesMeet(a: i64, aSize: u32, b: i64, bSize: u32): bool {
  return u32(b - a) < aSize || u32(a - b) < bSize;
}

/** A parent has a lower id than its children, so only the later place can lie below the other. */
function placesAreApart(a: Place, b: Place): bool {
  const upper = min(changetype<u32>(a), changetype<u32>(b));
  let lower = max(changetype<u32>(a), changetype<u32>(b));
  if (!upper) return false;
  while (lower > upper) lower = changetype<u32>(places.parent[changetype<Place>(lower)]);
  return lower != upper;
}

/** Equal for instructions that have the same address. 0 if the target does not describe it. */
export function hashOfAddress(instr: Instr): u32 {
  first.resolve(instr);
  if (!first.base) return 0;
  let hash = mix(mix(first.base.kind, operands.value[first.base]), u32(first.offset));
  for (let op = first.inputs.next; op != first.inputs.plus(first.count); op = op.next) {
    if (op != first.offsetInput) hash = mix(hash, operands.value[op]);
  }
  return hash | 1;
}

/** Whether the two start at the same address. */
export function haveSameAddress(a: Instr, b: Instr): bool {
  first.resolve(a);
  second.resolve(b);
  return first.sharesBaseWith(second) && first.offset == second.offset;
}

/** Whether the instruction may trap if it runs where it did not before. */
export function mayTrap(instr: Instr): bool {
  if (instr.is(Trait.MayTrap)) return true;
  if (!instr.is(Trait.Loads | Trait.Stores)) return false;
  let safe = instrs.access[instr] ? AccessFlag.NeverTraps : 0;
  for (let access = instrs.access[instr]; access; access = accesses.next[access]) safe &= accesses.flags[access];
  if (safe) return false;
  first.resolve(instr);
  if (!first.isInSlot || !first.isDirect || !first.size) return true;
  return first.offset < 0 || first.offset + first.size > i64(slots.size[first.base.slot]);
}
