// The one place that says what an instruction may read, write and trap on. Two accesses are apart if any one
// of their facts proves it: their addresses, their objects, their types or their scopes.
import { Computes, NumberType } from "../abi/computes";
import { AccessFlag, OperandBit, OperandKind, SlotFlag, Trait } from "../abi/ir";
import { AddressByte, Packed } from "../abi/target";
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
import { indexOf } from "../store/column";
import { mix } from "../store/hash";
import { byteOf } from "../target/target";
import { constantOf } from "./constants";
import { isInvariantRegister } from "./registers";

/** How many copies and additions an address is followed through. */
const ADDRESS_DEPTH = 4;

/** An address as a base operand, a constant offset, and the other inputs, such as an index. */
@unmanaged
export class Address {
  instr: Instr;
  /** None if the target does not describe the address. */
  base: Operand;
  offset: i64;
  /** The base is a constant, which the offset includes. */
  isAbsolute: bool;
  /** It was followed through 32-bit arithmetic, which wraps where the instruction's own offset need not. */
  mayWrap: bool;
  /** The address's inputs as the instruction has them, and which of them is the offset. */
  inputs: Operand;
  count: u32;
  offsetInput: Operand;
  size: u32;

  resolve(instr: Instr): void {
    const form = instr.opcode.address;
    const count = byteOf(form, AddressByte.Count);
    const inputs = instr.firstInput.plus(byteOf(form, AddressByte.Base));
    const end = indexOf(instr.end);
    this.instr = instr;
    this.isAbsolute = this.mayWrap = false;
    this.count = count;
    if (!form || indexOf(inputs) + max<u32>(count, 1) > end) {
      this.base = this.inputs = NO_OPERAND;
      return;
    }
    let access = instrs.access[instr];
    let size = access ? accesses.size[access] : 0;
    while (access && (access = accesses.next[access])) if (accesses.size[access] != size) size = 0;
    const position = byteOf(form, AddressByte.Offset);
    const input = inputs.plus(position - byteOf(form, AddressByte.Base));
    const hasOffset = position != Packed.None && indexOf(input) < end && input.isInteger;
    this.offset = hasOffset ? input.integer * byteOf(form, AddressByte.Scale) : 0;
    this.offsetInput = hasOffset ? input : NO_OPERAND;
    this.base = this.inputs = inputs;
    this.size = size;
    if (!inputs.readsVirtual) return;
    const def = regs.def[inputs.reg];
    const computes = def.opcode.computes;
    if (computes == Computes.Constant)
      this.addConstant(inline.always(constantOf(inputs, def.opcode.numberType)), def, true);
    else if (computes || def.is(Trait.Copy)) for (let depth = 0; depth < ADDRESS_DEPTH && this.stepToSource();) depth++;
  }

  private stepToSource(): bool {
    if (!this.base.readsVirtual || this.base.detail) return false;
    const def = regs.def[this.base.reg];
    if (def.opcode.computes > Computes.AddImmediate) return this.stepThroughArithmetic(def);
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

  private stepThroughArithmetic(def: Instr): bool {
    const type = def.opcode.numberType;
    if (def.opcode.computes == Computes.Constant) this.addConstant(constantOf(this.base, type), def, true);
    if (def.opcode.computes != Computes.Add || def.operandCount < 3) return false;
    let source = def.start.next;
    let constant = constantOf(source.next, type);
    if (!constant) {
      constant = constantOf(source, type);
      source = source.next;
    }
    if (!constant || !source.readsVirtual || source.detail) return false;
    this.base = source;
    this.addConstant(constant, def, false);
    return true;
  }

  @inline private addConstant(constant: Operand, def: Instr, isBase: bool): void {
    if (!constant) return;
    const isNarrow = def.opcode.numberType == NumberType.I32;
    this.offset += isNarrow ? i64(i32(constant.integer)) : constant.integer;
    this.isAbsolute = isBase;
    if (isNarrow) this.mayWrap = true;
  }

  /** Equal for the same address, and never 0. It must have a base. */
  get hash(): u32 {
    let hash = mix(this.isAbsolute ? 0 : mix(this.base.kind, operands.value[this.base]), u32(this.offset));
    for (let op = this.inputs.next; op != this.inputs.plus(this.count); op = op.next) {
      if (op != this.offsetInput) hash = mix(hash, operands.value[op]);
    }
    return hash | 1;
  }

  /** Whether the two start at the same address, and so if they are of one size either both trap or neither does. */
  isSameAs(other: Address): bool {
    if (this.offset != other.offset || !this.sharesBaseWith(other)) return false;
    if (!this.mayWrap && !other.mayWrap) return true;
    return holdSameValue(this.offsetInput, other.offsetInput) || (neverTraps(this.instr) && neverTraps(other.instr));
  }

  /** Whether the two differ by their offsets alone. */
  sharesBaseWith(other: Address): bool {
    if (!this.base || !other.base || this.count != other.count || this.isAbsolute != other.isAbsolute) return false;
    if (!this.isAbsolute && !holdSameValue(this.base, other.base)) return false;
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
  if (areInDifferentObjects(a, b)) return false;
  first.resolve(a);
  second.resolve(b);
  return mayOverlapAt(first, aDoes, second, bDoes, bothRun);
}

/** A quick proof that two instructions never meet, which needs no address. One stack slot can hold two objects. */
export function areInDifferentObjects(a: Instr, b: Instr): bool {
  const x = instrs.access[a];
  const y = instrs.access[b];
  if (slots.count > 1 || !x || !y || accesses.next[x] || accesses.next[y]) return false;
  return placesAreApart(accesses.object[x], accesses.object[y]) && !a.is(Trait.Ordered) && !b.is(Trait.Ordered);
}

/** The same, for a caller that compares each address with many others and so keeps it resolved. */
export function mayOverlapAt(one: Address, aDoes: u32, other: Address, bDoes: u32, bothRun: bool): bool {
  const a = one.instr;
  const b = other.instr;
  if (a.is(Trait.Ordered) || b.is(Trait.Ordered)) return true;
  if (a.is(Trait.Speculated) || b.is(Trait.Speculated)) bothRun = false;
  if (one.sharesBaseWith(other)) {
    if (one.size && other.size) return rangesMeet(one.offset, one.size, other.offset, other.size);
  } else if (one.isInSlot && other.isInSlot) {
    // One slot can hold several variables in turn, so their objects and types say nothing here.
    const bothFixed = slots.flags[one.base.slot] & slots.flags[other.base.slot] & SlotFlag.Fixed;
    return one.base.slot == other.base.slot || bothFixed != 0;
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
  return first.base ? first.hash : 0;
}

/** Whether the two start at the same address. */
export function haveSameAddress(a: Instr, b: Instr): bool {
  first.resolve(a);
  second.resolve(b);
  return first.isSameAs(second);
}

/** Whether the instruction may trap if it runs where it did not before. */
export function mayTrap(instr: Instr): bool {
  if (instr.is(Trait.MayTrap)) return true;
  if (!instr.is(Trait.Loads | Trait.Stores)) return false;
  if (neverTraps(instr)) return false;
  if (slots.count == 1) return true;
  first.resolve(instr);
  if (!first.isInSlot || !first.isDirect || !first.size) return true;
  return first.offset < 0 || first.offset + first.size > i64(slots.size[first.base.slot]);
}

function neverTraps(instr: Instr): bool {
  let safe = instrs.access[instr] ? AccessFlag.NeverTraps : 0;
  for (let access = instrs.access[instr]; access; access = accesses.next[access]) safe &= accesses.flags[access];
  return safe != 0;
}
