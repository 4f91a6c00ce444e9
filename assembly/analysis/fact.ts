// What is known of a number: its bits, and a range that may wrap round, so that it serves both signed and unsigned
// questions. Facts that contradict each other describe code that never runs, and then any answer will do.
//
// The range of an f64 says that it is a whole number between those bounds, and not -0. Its bits are that number's.
import { NumberType } from "../abi/computes";
import { Outcome } from "./evaluate";

@unmanaged
@final
export class Fact {
  /** All the bits of its type. It is 0 in a fact that stands for no value at all. */
  mask: u64;
  /** The bits that are surely 1, and those that may be. */
  ones: u64;
  maybe: u64;
  /** The value is `low` plus at most `span`, modulo the size of its type. */
  low: u64;
  span: u64;
  /** None if nothing is known, not even that. */
  type: u8;
  /** A float that is no NaN but the canonical one, of either sign. Arithmetic on such floats gives only such floats. */
  isTame: bool;
  /** For `prove`, which keeps the value's comparisons with others here. */
  relations: usize;

  forget(type: NumberType): Fact {
    this.mask = this.maybe = this.span = type == NumberType.I32 ? u32.MAX_VALUE : u64.MAX_VALUE;
    this.ones = this.low = 0;
    this.type = u8(type);
    this.isTame = false;
    this.relations = 0;
    return this;
  }

  copy(other: Fact): void {
    for (let at: usize = 0; at < offsetof<Fact>(); at += 16) {
      v128.store(changetype<usize>(this) + at, v128.load(changetype<usize>(other) + at));
    }
  }

  become(value: i64): void {
    this.ones = this.maybe = this.low = value & this.mask;
    this.span = 0;
  }

  /** Whether it says nothing but its type. */
  get isBlank(): bool {
    return this.span == this.mask && this.ones == 0 && this.maybe == this.mask && !this.isTame;
  }

  get sign(): u64 {
    return this.mask ^ (this.mask >> 1);
  }

  /** Whether it is an integer, or a float that is known to be whole. */
  get isWhole(): bool {
    return this.type <= u8(NumberType.I64) || this.span != this.mask;
  }

  /** The bounds of the value plus `bias`, unsigned. A bias of `sign` gives the signed order. */
  least(bias: u64): u64 {
    const low = this.low ^ bias;
    return this.span > this.mask - low ? 0 : low;
  }

  most(bias: u64): u64 {
    const low = this.low ^ bias;
    return low + min(this.span, this.mask - low);
  }

  get leastSigned(): i64 {
    return this.least(this.sign) - this.sign;
  }

  get mostSigned(): i64 {
    return this.most(this.sign) - this.sign;
  }

  /** Adds that the value lies from `first` up to `last`. If that leaves two pieces, the shorter range stays. */
  limit(first: u64, last: u64): void {
    const mask = this.mask;
    let start = (first - this.low) & mask;
    const end = (last - this.low) & mask;
    let span = (last - first) & mask;
    if (start > this.span) {
      if (start <= end) return;
      start = 0;
      span = min(end, this.span);
    } else if (start <= end) {
      span = min(end, this.span) - start;
    } else if (span >= this.span) {
      return;
    }
    this.low = (this.low + start) & mask;
    this.span = span;
  }

  /** Adds what is known of the bits, and lets the bits and the range improve each other. */
  limitBits(ones: u64, maybe: u64): void {
    this.limit((ones = (this.ones | ones) & this.mask), (maybe &= this.maybe));
    const least = this.least(0);
    const varying = smearedDown(least ^ this.most(0));
    this.ones = ones | (least & ~varying);
    this.maybe = maybe & (least | varying);
  }

  /** Adds all that another fact of its type says. */
  meet(other: Fact): void {
    this.limit(other.low, other.low + other.span);
    this.limitBits(other.ones, other.maybe);
  }

  /** Keeps only what also holds for the other. Returns whether anything was lost. */
  join(other: Fact): bool {
    if (!this.mask) {
      this.copy(other);
      this.relations = 0;
      return true;
    }
    const type = this.type;
    if (type != other.type) return this.forget(NumberType.None).type != type;
    const fromMine = spanOfBoth(this, other);
    const fromTheirs = spanOfBoth(other, this);
    const grows =
      (fromMine ^ this.span) |
      (this.ones & ~other.ones) |
      (other.maybe & ~this.maybe) |
      u64(this.isTame > other.isTame);
    if (fromTheirs < fromMine) this.low = other.low;
    this.span = min(fromMine, fromTheirs);
    this.ones &= other.ones;
    this.maybe |= other.maybe;
    this.isTame = this.isTame && other.isTame;
    return grows != 0;
  }
}

/** The size of a fact in a table, which `copy` needs to be a multiple of 16. */
export const FACT_BYTES = u32(offsetof<Fact>() + 15) & ~15;

/** The highest 1 and all bits below it. */
export function smearedDown(bits: u64): u64 {
  return bits ? u64.MAX_VALUE >> clz(bits) : 0;
}

/** The span from the start of `a` that covers both. */
function spanOfBoth(a: Fact, b: Fact): u64 {
  const distance = (b.low - a.low) & a.mask;
  return max(a.span, distance + min(b.span, a.mask - distance));
}

/** The `Outcome`s that comparing the two can have. */
export function outcomesOf(a: Fact, b: Fact): u32 {
  if (!a.isWhole || !b.isWhole) return Outcome.Any;
  let possible = ordersOf(a, b, a.sign, Outcome.Less) & ordersOf(a, b, 0, Outcome.Below);
  // The two orders agree on numbers of one sign.
  if (!((a.maybe | b.maybe) & a.sign)) possible &= Outcome.LessBelow | Outcome.GreaterAbove;
  const overlap = ((b.low - a.low) & a.mask) <= a.span || ((a.low - b.low) & a.mask) <= b.span;
  return overlap && !((a.ones & ~b.maybe) | (b.ones & ~a.maybe)) ? possible | Outcome.Equal : possible;
}

function ordersOf(a: Fact, b: Fact, bias: u64, less: u32): u32 {
  return (a.least(bias) < b.most(bias) ? less : 0) | (a.most(bias) > b.least(bias) ? less ^ Outcome.Unequal : 0);
}

/** Adds to `a` that comparing it with `b` has one of these outcomes. */
export function limitByOutcomes(a: Fact, b: Fact, outcomes: u32): void {
  if (!a.span) return;
  if (outcomes == Outcome.Equal) return a.meet(b);
  const gap = u64(!(outcomes & Outcome.Equal));
  if (gap && !b.span) a.limit(b.low + 1, b.low - 1);
  limitInOrder(a, b, outcomes, gap, 0, Outcome.Below);
  limitInOrder(a, b, outcomes, gap, a.sign, Outcome.Less);
  a.limitBits(0, a.mask);
}

function limitInOrder(a: Fact, b: Fact, outcomes: u32, gap: u64, bias: u64, less: u32): void {
  if (!(outcomes & less)) a.limit(b.least(bias) + gap + bias, bias - 1);
  if (!(outcomes & Outcome.Unequal & ~less)) a.limit(bias, b.most(bias) - gap + bias);
}
