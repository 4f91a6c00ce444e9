// What is known of an operation's result, from what is known of its inputs.
import { Computes, NumberType } from "../abi/computes";
import { evaluate, evaluated, fieldOf, givesTruth, holdsFor, isFloat, normalized } from "./evaluate";
import { Fact, outcomesOf } from "./fact";

/** Whole numbers up to this size are exact in an f64, and so are their sums. prove/whole.ts can convert no larger. */
export const LARGEST_WHOLE: i64 = 1 << 51;
/** The canonical NaN with its sign set. No tame f64 has higher bits. */
const HIGHEST_TAME: u64 = 0xfff8 << 48;

/** `b` is a constant 0 for an operation with one input. */
export function transfer(out: Fact, operation: Computes, type: NumberType, a: Fact, b: Fact): void {
  if (givesTruth(operation)) return decideComparison(out, operation, outcomesOf(a, b));
  out.forget(type);
  if (isFloat(type)) return transferFloat(out, operation, a, b);
  if (isFloat(a.type)) {
    if (operation == Computes.Reinterpret && type == NumberType.I64 && a.isTame) out.limit(0, HIGHEST_TAME);
  } else if (a.span | b.span) {
    transferInteger(out, operation, a, b);
  } else if (evaluate(operation, type, normalized(a.low, a.type), normalized(b.low, type))) {
    out.become(evaluated);
  }
}

export function decideComparison(out: Fact, comparison: Computes, outcomes: u32): void {
  out.forget(NumberType.I32);
  const holds = holdsFor(comparison);
  out.low = out.ones = u64(!(outcomes & ~holds));
  out.maybe = out.low | u64((outcomes & holds) != 0);
  out.span = out.maybe - out.low;
}

export function describeConstant(out: Fact, type: NumberType, bits: i64): Fact {
  out.forget(type);
  if (!isFloat(type)) {
    out.become(bits);
  } else {
    const value = type == NumberType.F64 ? reinterpret<f64>(bits) : reinterpret<f32>(i32(bits));
    out.isTame = value == value;
    if (reinterpret<i64>(f64(i64(value))) == bits) out.become(i64(value));
    checkWhole(out);
  }
  return out;
}

function transferFloat(out: Fact, operation: Computes, a: Fact, b: Fact): void {
  if (operation >= Computes.ConvertI32Signed && operation <= Computes.ConvertI32Unsigned) {
    transferInteger(out, operation - Computes.ConvertI32Signed + Computes.WidenSigned, a, b);
  } else if (operation >= Computes.Add && operation <= Computes.Multiply && a.isWhole && b.isWhole) {
    // A negative number times 0 is -0.
    if (operation != Computes.Multiply || (a.leastSigned | b.leastSigned) >= 0) transferInteger(out, operation, a, b);
  }
  out.isTame = isFloat(a.type) ? a.isTame && b.isTame : operation != Computes.Reinterpret;
  checkWhole(out);
}

export function checkWhole(fact: Fact): void {
  if (fact.type == NumberType.F64 && fact.leastSigned >= -LARGEST_WHOLE && fact.mostSigned <= LARGEST_WHOLE) return;
  const isTame = fact.isTame;
  fact.forget(fact.type).isTame = isTame;
}

function transferInteger(out: Fact, operation: Computes, a: Fact, b: Fact): void {
  const mask = out.mask;
  const shift = b.low & (popcnt(mask) - 1);
  let ones: u64 = 0;
  let maybe = mask;
  switch (operation) {
    case Computes.Add:
    case Computes.Subtract: {
      const unknownA = a.ones ^ a.maybe;
      const unknownB = b.ones ^ b.maybe;
      const isSum = operation == Computes.Add;
      const low = isSum ? a.low + b.low : a.low - b.low - b.span;
      if (a.span <= mask - b.span) out.limit(low, low + a.span + b.span);
      // A carry is known where the least and the greatest sums agree on it.
      ones = isSum ? a.ones + b.ones : a.ones - b.maybe;
      const unknown = unknownA | unknownB | (ones ^ (ones + unknownA + unknownB));
      maybe = ones | unknown;
      ones &= ~unknown;
      break;
    }
    case Computes.Multiply:
      maybe <<= min<u64>(ctz(a.maybe) + ctz(b.maybe), 63);
      limitProduct(out, a.leastSigned, a.mostSigned, b.leastSigned, b.mostSigned);
      break;
    case Computes.And:
      ones = a.ones & b.ones;
      maybe = a.maybe & b.maybe;
      out.limit(0, min(a.most(0), b.most(0)));
      break;
    case Computes.Or:
      ones = a.ones | b.ones;
      maybe = a.maybe | b.maybe;
      break;
    case Computes.Xor:
      ones = (a.ones & ~b.maybe) | (b.ones & ~a.maybe);
      maybe = (a.maybe | b.maybe) & ~(a.ones & b.ones);
      break;
    case Computes.ShiftLeft:
      if (b.span) return;
      ones = a.ones << shift;
      maybe = a.maybe << shift;
      if (a.span <= mask >> shift) out.limit(a.low << shift, (a.low + a.span) << shift);
      break;
    case Computes.ShiftRightUnsigned:
      if (b.span) {
        out.limit(0, a.most(0));
        break;
      }
      ones = a.ones >> shift;
      maybe = a.maybe >> shift;
      out.limit(a.least(0) >> shift, a.most(0) >> shift);
      break;
    case Computes.ShiftRightSigned:
      if (!b.span) out.limit(a.leastSigned >> shift, a.mostSigned >> shift);
      break;
    case Computes.DivideSigned:
      if (b.leastSigned > 0) out.limit(min(a.leastSigned, 0) / b.leastSigned, max(a.mostSigned, 0) / b.leastSigned);
      break;
    case Computes.RemainderSigned:
      if (b.leastSigned > 0) out.limit(a.leastSigned < 0 ? 1 - b.mostSigned : 0, b.mostSigned - 1);
      break;
    case Computes.DivideUnsigned:
      out.limit(0, a.most(0) / max(b.least(0), 1));
      break;
    case Computes.RemainderUnsigned:
      out.limit(0, min(a.most(0), b.most(0) - 1));
      break;
    case Computes.LeadingZeros:
    case Computes.TrailingZeros:
    case Computes.CountOnes:
      out.limit(0, popcnt(mask));
      break;
    default: {
      const field = fieldOf(operation);
      if (!field) return;
      const bias = isSignedExtension(operation) ? (field >> 1) + 1 : 0;
      const low = (a.low + bias) & field;
      if (a.span <= field - low || (field == mask && a.span <= field)) out.limit(low - bias, low - bias + a.span);
      else out.limit(-bias, field - bias);
      ones = a.ones & field;
      maybe = a.maybe | ~field;
    }
  }
  out.limitBits(ones, maybe);
}

function isSignedExtension(operation: Computes): bool {
  return (
    operation == Computes.WidenSigned ||
    (operation <= Computes.Extend32Signed && !((operation - Computes.Extend8Signed) & 1))
  );
}

function limitProduct(out: Fact, a0: i64, a1: i64, b0: i64, b1: i64): void {
  // The products must fit an i64, with room for their difference.
  if (clz(abs(a0) | abs(a1)) + clz(abs(b0) | abs(b1)) < 66) return;
  const least = min(min(a0 * b0, a0 * b1), min(a1 * b0, a1 * b1));
  const most = max(max(a0 * b0, a0 * b1), max(a1 * b0, a1 * b1));
  if (u64(most - least) <= out.mask) out.limit(least, most);
}
