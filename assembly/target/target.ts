// The description of the open function's target. The host lays it out; abi/target.ts says how.
import { Computes, NumberType } from "../abi/computes";
import { Trait } from "../abi/ir";
import { AddressByte, Field, Hint, RegisterFlag } from "../abi/target";
import { BitSet } from "../store/bitset";
import { copyBytes } from "../store/bytes";
import { Column, id } from "../store/column";

/** A copy of the description's first words, which are then one load away. */
const fields = memory.data(Field.Count * sizeof<u32>());
let current: usize = 0;

const MACHINE_HINTS: u32 =
  Hint.CheapAsMove | Hint.CheapIfShort | Hint.Indirect | Hint.Aggregate | Hint.HasImplicitRegisters;
const HINTS: u32 = MACHINE ? u32.MAX_VALUE : ~MACHINE_HINTS;

export function useTarget(address: usize): void {
  if (address != current) copyBytes(fields, (current = address), Field.Count * sizeof<u32>());
}

export function target(field: Field): u32 {
  return load<u32>(fields + (field << 2));
}

export function isWasm(): bool {
  return !MACHINE || target(Field.IsWasm) != 0;
}

/** The type of a class's numbers. Only Wasm's classes have one. */
export function wasmTypeOf(regClass: RegClass): NumberType {
  return isWasm() && changetype<u32>(regClass) < u32(NumberType.Count) ? changetype<u32>(regClass) : NumberType.None;
}

export function cell<K, V>(field: Field, key: K): V {
  return changetype<Column<K, V>>(target(field))[key];
}

export function byteOf(word: u32, byte: u32): u32 {
  return (word >> (byte << 3)) & 0xff;
}

@unmanaged
@final
export class Opcode {
  get traits(): u32 {
    return cell<Opcode, u32>(Field.Traits, this);
  }

  get latency(): u32 {
    return cell<Opcode, u32>(Field.Latency, this);
  }

  /** How many machine instructions it stands for. */
  get cost(): u32 {
    return cell<Opcode, u32>(Field.Cost, this);
  }

  get commute(): u32 {
    return cell<Opcode, u32>(Field.Commute, this);
  }

  get commuted(): Opcode {
    return cell<Opcode, Opcode>(Field.CommutedOpcode, this);
  }

  /** 0 if the target does not say where the address is. */
  get address(): u32 {
    return cell<Opcode, u32>(Field.Address, this);
  }

  /** How many inputs the address has. */
  get addressLength(): u32 {
    return byteOf(this.address, AddressByte.Count);
  }

  get unfold(): Column<u32, u32> {
    return cell<Opcode, Column<u32, u32>>(Field.Unfold, this);
  }

  get computes(): Computes {
    return cell<Opcode, u32>(Field.Computes, this) & 0xff;
  }

  /** The type that the name of what it computes starts with. */
  get numberType(): NumberType {
    return cell<Opcode, u32>(Field.Computes, this) >> 8;
  }

  get reload(): Opcode {
    return cell<Opcode, Opcode>(Field.Reload, this);
  }

  /** None if the load has no form that is safe at any address. */
  get speculated(): Opcode {
    return cell<Opcode, Opcode>(Field.Speculated, this);
  }

  get isSpeculated(): bool {
    return this.speculated == this;
  }

  get storedInput(): u32 {
    return cell<Opcode, u32>(Field.StoredInput, this);
  }

  get readsBack(): Column<u32, u32> {
    return cell<Opcode, Column<u32, u32>>(Field.ReadsBack, this);
  }

  /** Indexed by `SumWord`, or 0. */
  get sum(): Column<u32, i32> {
    return changetype<Column<u32, i32>>(this.traits & Trait.Terminator ? 0 : cell<Opcode, u32>(Field.Counting, this));
  }

  /** Indexed by `TestWord`, or 0. */
  get test(): Column<u32, u32> {
    return changetype<Column<u32, u32>>(this.traits & Trait.Terminator ? cell<Opcode, u32>(Field.Counting, this) : 0);
  }

  @inline hints(any: u32): bool {
    return (cell<Opcode, u32>(Field.Hints, this) & (any & HINTS)) != 0;
  }
}

/** A physical register is a set of units, and two registers overlap if they share one. */
@unmanaged
@final
export class Physical {
  is(any: RegisterFlag): bool {
    return (cell<Physical, u32>(Field.RegisterFlags, this) & any) != 0;
  }

  /** The number of units, and then the units. */
  private get units(): Column<u32, u32> {
    return cell<Physical, Column<u32, u32>>(Field.Units, this);
  }

  overlaps(other: Physical): bool {
    for (let at = this.units[0]; at; at--) if (other.hasUnit(this.units[at])) return true;
    return false;
  }

  covers(other: Physical): bool {
    for (let at = other.units[0]; at; at--) if (!this.hasUnit(other.units[at])) return false;
    return true;
  }

  touches(units: BitSet): bool {
    for (let at = this.units[0]; at; at--) if (units.has(this.units[at])) return true;
    return false;
  }

  isWithin(units: BitSet): bool {
    for (let at = this.units[0]; at; at--) if (!units.has(this.units[at])) return false;
    return true;
  }

  addTo(units: BitSet): void {
    for (let at = this.units[0]; at; at--) units.add(this.units[at]);
  }

  deleteFrom(units: BitSet): void {
    for (let at = this.units[0]; at; at--) units.delete(this.units[at]);
  }

  /** Adds to `into` those of its units that are in `from`. */
  copyUnits(from: BitSet, into: BitSet): void {
    for (let at = this.units[0]; at; at--) if (from.has(this.units[at])) into.add(this.units[at]);
  }

  private hasUnit(unit: u32): bool {
    for (let at = this.units[0]; at; at--) if (this.units[at] == unit) return true;
    return false;
  }
}

export function unitWords(): u32 {
  return BitSet.wordsFor(target(Field.UnitCount));
}

export function clobberedUnits(mask: u32): BitSet {
  return changetype<BitSet>(mask);
}

/** Fewer than `clobberedUnits` where a call keeps only part of a register. */
export function overwrittenUnits(mask: u32): BitSet {
  return clobberedUnits(mask).row(1, unitWords());
}

/** A pool of registers that the values of some classes compete for. File 0 has no limit. */
@unmanaged
@final
export class RegisterFile {
  get limit(): i32 {
    return cell<RegisterFile, i32>(Field.FileLimit, this);
  }

  /** How many of its registers keep their values across a call. */
  get preserved(): i32 {
    return cell<RegisterFile, i32>(Field.FilePreserved, this);
  }
}

@unmanaged
@final
export class RegClass {
  /** Wasm has a class for each type of reference, and they are in no table. */
  @inline get isDescribed(): bool {
    return MACHINE && changetype<u32>(this) < target(Field.ClassCount);
  }

  get file(): RegisterFile {
    return this.isDescribed ? cell<RegClass, RegisterFile>(Field.ClassFile, this) : id<RegisterFile>(0);
  }

  /** How many registers of its file one value takes. */
  get weight(): i32 {
    return this.isDescribed ? cell<RegClass, i32>(Field.ClassWeight, this) : 1;
  }

  /** The largest class that lies within both, or none. */
  @inline commonSubclass(other: RegClass): RegClass {
    return this == other ? this : this.isDescribed && other.isDescribed ? this.searchSubclass(other) : id<RegClass>(0);
  }

  private searchSubclass(other: RegClass): RegClass {
    const mine = cell<RegClass, BitSet>(Field.Subclasses, this);
    const theirs = cell<RegClass, BitSet>(Field.Subclasses, other);
    if (mine.has(changetype<u32>(other))) return other;
    if (theirs.has(changetype<u32>(this))) return this;
    for (let at: u32 = 0, words = BitSet.wordsFor(target(Field.ClassCount)); at < words; at++) {
      const both = mine.word(at) & theirs.word(at);
      if (both) return id<RegClass>((at << 5) + ctz(both));
    }
    return id<RegClass>(0);
  }
}
