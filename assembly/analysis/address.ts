// Where an access goes, as far as its operands show. The base is followed through copies and additions of constants.
import { Computes, NumberType } from "../abi/computes";
import { AccessFlag, OperandBit, OperandKind, Trait } from "../abi/ir";
import { AddressByte, Packed } from "../abi/target";
import { accesses, Instr, instrs, NO_OPERAND, Operand, operands, regs } from "../ir/tables";
import { indexOf } from "../store/column";
import { mix } from "../store/hash";
import { byteOf, isWasm } from "../target/target";
import { constantOf } from "./constants";
import { isInvariantRegister } from "./registers";

/** How many copies and additions an address is followed through. */
const ADDRESS_DEPTH = 4;

/** What an anchored address may have after its base. Each is a digit of the anchor's upper half. */
const enum Input {
  Offset = 1,
  NoRegister,
  One,
  Bits = 2,
  Most = 16,
}

/** 0 is no anchor, and equals none. */
export function isSameAnchor(a: u64, b: u64): bool {
  return a != 0 && a == b;
}

/** An address as a base operand, a constant offset, and the other inputs, such as an index. */
@unmanaged
export class Address {
  instr: Instr;
  /** None if the target does not describe the address. */
  base: Operand;
  offset: i64;
  /**
   * Equal only for accesses of known sizes that differ by their offsets alone, so that most comparisons need nothing
   * else. It is 0 for one that is ordered or has an index. A register that is replaced later only hides an equality.
   */
  anchor: u64;
  /** The base is a constant, which the offset includes. */
  isAbsolute: bool;
  /** It was followed through arithmetic that wraps where the instruction's own offset does not. */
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
    this.anchor = 0;
    this.count = count;
    if (!form || indexOf(inputs) + max<u32>(count, 1) > end || displacementOf(instr)) {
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
    if (size && !instr.is(Trait.Ordered)) this.anchor = this.findAnchor();
  }

  /** Makes it the address that the access has when its base holds the value of `source`. */
  rebase(source: Operand): void {
    this.base = source;
    this.anchor = 0;
    for (let depth = 0; depth < ADDRESS_DEPTH && this.stepToSource();) depth++;
  }

  private findAnchor(): u64 {
    const base = this.base;
    if (!this.isAbsolute && (!base.readsVirtual || base.detail || base.has(OperandBit.Undef))) return 0;
    if (this.count > u32(Input.Most)) return 0;
    let form: u32 = 1;
    for (let at: u32 = 1; at < this.count; at++) {
      const op = this.inputs.plus(at);
      form <<= Input.Bits;
      if (op == this.offsetInput && !op.memoryIndex) form |= Input.Offset;
      else if (op.kind == OperandKind.Physical && !op.isPhysical) form |= Input.NoRegister;
      else if (op != this.offsetInput && op.isInteger && op.integer == 1) form |= Input.One;
      else return 0;
    }
    return (u64(form) << 32) | (this.isAbsolute ? 0 : indexOf(base.reg));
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
    if (isNarrow || isWasm()) this.mayWrap = true;
  }

  /** Equal for the same address, and never 0. It must have a base. */
  get hash(): u32 {
    let hash = mix(this.isAbsolute ? 0 : mix(this.base.kind, operands.value[this.base]), u32(this.offset));
    for (let op = this.inputs.next; op != this.inputs.plus(this.count); op = op.next) {
      if (op != this.offsetInput) hash = mix(hash, operands.value[op]);
    }
    return hash | 1;
  }

  /**
   * Whether the two start at the same address when both run, so that if they are of one size both trap or neither does.
   * `[p - 16] + 16` is out of bounds for a small `p`, and is `[p]` only where it is in bounds.
   */
  isSameAs(other: Address): bool {
    if (this.offset != other.offset || !this.sharesBaseWith(other)) return false;
    if (!this.mayWrap && !other.mayWrap) return true;
    return holdSameValue(this.offsetInput, other.offsetInput) || (isInBounds(this.instr) && isInBounds(other.instr));
  }

  /** Whether the other's bytes lie within its own, if both are in bounds. */
  contains(other: Address): bool {
    const distance = other.offset - this.offset;
    return other.size != 0 && distance >= 0 && distance + other.size <= i64(this.size) && this.sharesBaseWith(other);
  }

  /** Whether the other is in bounds wherever this one is. A Wasm memory has no gaps, and starts at 0. */
  provesInBounds(other: Address): bool {
    if (!isWasm() || !this.size || !other.size || !this.inputs.readsVirtual || !this.sharesBaseWith(other))
      return false;
    // What the other's register has more than this one's cannot make it wrap, since the sum ends no later.
    const ahead = other.offset - i64(other.ownOffset) - (this.offset - i64(this.ownOffset));
    if ((this.ownOffset | other.ownOffset | u64(ahead)) > u64(i32.MAX_VALUE)) return false;
    return other.offset + other.size <= this.offset + this.size;
  }

  /** Whether the two differ by their offsets alone. */
  @inline sharesBaseWith(other: Address): bool {
    return isSameAnchor(this.anchor, other.anchor) || this.hasInputsOf(other);
  }

  private hasInputsOf(other: Address): bool {
    if (!this.base || !other.base || this.count != other.count || this.isAbsolute != other.isAbsolute) return false;
    if (!this.isAbsolute && !holdSameValue(this.base, other.base)) return false;
    for (let at: u32 = 1; at < this.count; at++) {
      const mine = this.inputs.plus(at);
      const theirs = other.inputs.plus(at);
      if (mine == this.offsetInput && theirs == other.offsetInput && mine.memoryIndex == theirs.memoryIndex) continue;
      if (mine == this.offsetInput || theirs == other.offsetInput || !holdSameValue(mine, theirs)) return false;
    }
    return true;
  }

  /** The offset as the instruction has it. Only its low half counts where sums wrap at 32 bits. */
  get ownOffset(): u64 {
    if (!this.offsetInput) return 0;
    return this.offsetInput.kind == OperandKind.Immediate
      ? u64(operands.value[this.offsetInput])
      : this.offsetInput.integer;
  }

  get isInSlot(): bool {
    return MACHINE && changetype<u32>(this.base) != 0 && this.base.kind == OperandKind.Slot;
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

/** Equal for accesses that add the same to their inputs, and 0 for one that adds nothing. */
export function displacementOf(instr: Instr): u64 {
  const access = instrs.access[instr];
  if (!MACHINE || !access || !(accesses.flags[access] & AccessFlag.Displaced)) return 0;
  return (u64(1) << 32) | u32(accesses.offset[access]);
}

/** One opcode may serve for accesses of several sizes and displacements, which only their descriptions tell apart. */
export function haveSameExtent(a: Instr, b: Instr): bool {
  if (!MACHINE || !a.is(Trait.Loads | Trait.Stores)) return true;
  return sizeOf(a) == sizeOf(b) && displacementOf(a) == displacementOf(b);
}

function sizeOf(instr: Instr): u32 {
  return instrs.access[instr] ? accesses.size[instrs.access[instr]] : 0;
}

function holdSameValue(a: Operand, b: Operand): bool {
  if (a.kind != b.kind || operands.value[a] != operands.value[b] || a.detail != b.detail) return false;
  return !a.has(OperandBit.Undef) && (!a.isPhysical || isInvariantRegister(a.physical));
}

/** Whether its address is valid wherever it runs. */
export function neverTraps(instr: Instr): bool {
  return allAccessesHave(instr, AccessFlag.NeverTraps);
}

/** Whether its address is valid where the program runs it. */
export function isInBounds(instr: Instr): bool {
  return allAccessesHave(instr, AccessFlag.InBounds | AccessFlag.NeverTraps);
}

function allAccessesHave(instr: Instr, any: u32): bool {
  let access = instrs.access[instr];
  if (!access) return false;
  while (access && accesses.flags[access] & any) access = accesses.next[access];
  return !access;
}
