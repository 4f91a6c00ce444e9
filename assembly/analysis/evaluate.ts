// The value of an operation on constants. An i32 is held sign-extended, and a floating-point number as its bits.
import { Computes, NumberType } from "../abi/computes";

/** The result of the last `evaluate` that returned true. */
export let evaluated: i64 = 0;

/** How a first number can compare with a second, in the signed and the unsigned order at once. */
export const enum Outcome {
  LessBelow = 1 << 0,
  LessAbove = 1 << 1,
  GreaterBelow = 1 << 2,
  GreaterAbove = 1 << 3,
  Equal = 1 << 4,
  /** One of them is a NaN. */
  Unordered = 1 << 5,
  Less = LessBelow | LessAbove,
  Greater = GreaterBelow | GreaterAbove,
  Below = LessBelow | GreaterBelow,
  Above = LessAbove | GreaterAbove,
  Unequal = Less | Greater,
  Any = Unequal | Equal | Unordered,
}

/** For each comparison, from `Equal` on. */
const HOLDS_FOR = memory.data<Outcome>([
  Outcome.Equal,
  Outcome.Less | Outcome.Equal,
  Outcome.Below | Outcome.Equal,
  Outcome.Greater | Outcome.Equal,
  Outcome.Above | Outcome.Equal,
  Outcome.Unequal | Outcome.Unordered,
  Outcome.Less,
  Outcome.Below,
  Outcome.Greater,
  Outcome.Above,
]);

/** The outcomes for which a comparison is true. `IsZero` compares with 0. */
export function holdsFor(comparison: Computes): u32 {
  return load<Outcome>(HOLDS_FOR + max(comparison - Computes.Equal, 0) * sizeof<Outcome>());
}

/** The outcomes with the two numbers swapped. */
export function mirrored(outcomes: u32): u32 {
  const outer = ((outcomes << 3) & Outcome.GreaterAbove) | ((outcomes >> 3) & Outcome.LessBelow);
  const inner = ((outcomes << 1) & Outcome.GreaterBelow) | ((outcomes >> 1) & Outcome.LessAbove);
  return (outcomes & ~Outcome.Unequal) | outer | inner;
}

export function inputCountOf(operation: Computes): u32 {
  return operation == Computes.Select ? 3 : operation < Computes.Add ? 1 : 2;
}

export function commutes(operation: Computes): bool {
  if (operation == Computes.Equal || operation == Computes.NotEqual) return true;
  return operation >= Computes.Add && operation <= Computes.Xor && operation != Computes.Subtract;
}

/** The bits of its input that an extension or a change of an integer's width reads. 0 for any other operation. */
export function fieldOf(operation: Computes): u64 {
  if (operation >= Computes.Wrap && operation <= Computes.WidenUnsigned) return u32.MAX_VALUE;
  if (operation < Computes.Extend8Signed || operation > Computes.Extend32Unsigned) return 0;
  return (u64(1) << (8 << ((operation - Computes.Extend8Signed) >> 1))) - 1;
}

export function isFloat(type: NumberType): bool {
  return type >= NumberType.F32;
}

export function normalized(value: i64, type: NumberType): i64 {
  return type == NumberType.I32 || type == NumberType.F32 ? i64(i32(value)) : value;
}

export function givesTruth(operation: Computes): bool {
  return operation >= Computes.Equal || operation == Computes.IsZero;
}

export function isDivision(operation: Computes): bool {
  return operation >= Computes.DivideSigned && operation <= Computes.RemainderUnsigned;
}

export function widthOf(type: NumberType): i32 {
  return type == NumberType.I32 || type == NumberType.F32 ? 32 : 64;
}

export function isConversion(operation: Computes): bool {
  return operation >= Computes.Wrap && operation < Computes.Add;
}

function mayTrapAsConversion(operation: Computes): bool {
  return operation >= Computes.TruncateF32Signed && operation <= Computes.TruncateF64Unsigned;
}

/** The input of each conversion from `Wrap` on. That of `Reinterpret` depends on its result. */
// prettier-ignore
const CONVERTED_FROM = memory.data<NumberType>([
  NumberType.I64, NumberType.I32, NumberType.I32, NumberType.None, NumberType.F32, NumberType.F64,
  NumberType.I32, NumberType.I32, NumberType.I64, NumberType.I64,
  NumberType.F32, NumberType.F32, NumberType.F64, NumberType.F64,
  NumberType.F32, NumberType.F32, NumberType.F64, NumberType.F64,
]);

export function inputTypeOf(operation: Computes, type: NumberType): NumberType {
  if (!isConversion(operation)) return type;
  if (operation != Computes.Reinterpret)
    return load<NumberType>(CONVERTED_FROM + (operation - Computes.Wrap) * sizeof<NumberType>());
  return isFloat(type) ? type - (NumberType.F32 - NumberType.I32) : type + (NumberType.F32 - NumberType.I32);
}

export function resultTypeOf(operation: Computes, type: NumberType): NumberType {
  return givesTruth(operation) ? NumberType.I32 : type;
}

/** Returns false where the operation traps, or gives a NaN, whose bits are the machine's to choose. */
export function evaluate(operation: Computes, type: NumberType, a: i64, b: i64): bool {
  if (isConversion(operation)) return convert(operation, type, a);
  if (isFloat(type)) return evaluateFloat(operation, type, a, b);
  const bits = i64(widthOf(type));
  if (isDivision(operation) && (!b || (operation == Computes.DivideSigned && b == -1 && a == i64(-1) << (bits - 1)))) {
    return false;
  }
  const result = givesTruth(operation)
    ? i64((holdsFor(operation) & compare(a, operation == Computes.IsZero ? 0 : b)) != 0)
    : calculate(operation, bits, a, b);
  evaluated = normalized(result, type);
  return true;
}

/** Sign extension keeps the unsigned order too. */
export function compare(a: i64, b: i64): u32 {
  if (a == b) return Outcome.Equal;
  return (a < b ? Outcome.Less : Outcome.Greater) & (u64(a) < u64(b) ? Outcome.Below : Outcome.Above);
}

function calculate(operation: Computes, bits: i64, a: i64, b: i64): i64 {
  const mask = u64(-1) >> (64 - bits);
  const unsigned = u64(a) & mask;
  const shift = b & (bits - 1);
  const back = -b & (bits - 1);
  switch (operation) {
    case Computes.LeadingZeros:
      return clz(unsigned) - (64 - bits);
    case Computes.TrailingZeros:
      return min(ctz(a), bits);
    case Computes.CountOnes:
      return popcnt(unsigned);
    case Computes.Extend8Signed:
      return i64(i8(a));
    case Computes.Extend8Unsigned:
      return a & 0xff;
    case Computes.Extend16Signed:
      return i64(i16(a));
    case Computes.Extend16Unsigned:
      return a & 0xffff;
    case Computes.Extend32Unsigned:
      return i64(u32(a));
    case Computes.Add:
      return a + b;
    case Computes.Subtract:
      return a - b;
    case Computes.Multiply:
      return a * b;
    case Computes.And:
      return a & b;
    case Computes.Or:
      return a | b;
    case Computes.Xor:
      return a ^ b;
    case Computes.ShiftLeft:
      return a << shift;
    case Computes.ShiftRightSigned:
      return a >> shift;
    case Computes.ShiftRightUnsigned:
      return unsigned >> shift;
    case Computes.RotateLeft:
      return (unsigned << shift) | (unsigned >> back);
    case Computes.RotateRight:
      return (unsigned >> shift) | (unsigned << back);
    case Computes.DivideSigned:
      return a / b;
    case Computes.DivideUnsigned:
      return unsigned / (u64(b) & mask);
    case Computes.RemainderSigned:
      return a % b;
    case Computes.RemainderUnsigned:
      return unsigned % (u64(b) & mask);
    default:
      return i64(i32(a));
  }
}

function floatOf(bits: i64, type: NumberType): f64 {
  return type == NumberType.F32 ? f64(reinterpret<f32>(i32(bits))) : reinterpret<f64>(bits);
}

function giveFloat(result: f64, type: NumberType): bool {
  evaluated = type == NumberType.F32 ? i64(reinterpret<i32>(f32(result))) : reinterpret<i64>(result);
  return result == result;
}

/** An f64 is wide enough that rounding its result to an f32 gives the f32 result of each of these operations. */
function evaluateFloat(operation: Computes, type: NumberType, aBits: i64, bBits: i64): bool {
  const a = floatOf(aBits, type);
  const b = floatOf(bBits, type);
  const sign = i64(-1) << (widthOf(type) - 1);
  // These three only move the sign, so they keep the rest of a NaN.
  if (operation == Computes.Negate) evaluated = aBits ^ sign;
  else if (operation == Computes.Absolute) evaluated = aBits & ~sign;
  else if (operation == Computes.CopySign) evaluated = (aBits & ~sign) | (bBits & sign);
  else if (!givesTruth(operation)) return giveFloat(calculateFloat(operation, a, b), type);
  else
    evaluated = i64(
      (holdsFor(operation) & (a != a || b != b ? Outcome.Unordered : compare(i64(a > b), i64(b > a)))) != 0,
    );
  return true;
}

function calculateFloat(operation: Computes, a: f64, b: f64): f64 {
  switch (operation) {
    case Computes.SquareRoot:
      return sqrt(a);
    case Computes.Ceiling:
      return ceil(a);
    case Computes.Floor:
      return floor(a);
    case Computes.Truncate:
      return trunc(a);
    case Computes.Nearest:
      return nearest(a);
    case Computes.Add:
      return a + b;
    case Computes.Subtract:
      return a - b;
    case Computes.Multiply:
      return a * b;
    case Computes.Minimum:
      return min(a, b);
    case Computes.Maximum:
      return max(a, b);
    default:
      return a / b;
  }
}

function convert(operation: Computes, type: NumberType, a: i64): bool {
  const from = inputTypeOf(operation, type);
  const isUnsigned = ((operation - Computes.ConvertI32Signed) & 1) != 0;
  if (operation <= Computes.Reinterpret) {
    evaluated = operation == Computes.WidenUnsigned ? i64(u32(a)) : normalized(a, type);
    return true;
  }
  if (operation <= Computes.Demote) return giveFloat(floatOf(a, from), type);
  if (isFloat(from)) return truncate(trunc(floatOf(a, from)), type, isUnsigned) || !mayTrapAsConversion(operation);
  if (isUnsigned && from == NumberType.I32) a = i64(u32(a));
  // Going by way of an f64 would round twice.
  if (type == NumberType.F32) return giveFloat(isUnsigned ? f32(u64(a)) : f32(a), type);
  return giveFloat(isUnsigned ? f64(u64(a)) : f64(a), type);
}

/** Evaluates the saturating form, and returns whether the whole number `a` was in range. */
function truncate(a: f64, type: NumberType, isUnsigned: bool): bool {
  const half = f64(u64(1) << (widthOf(type) - 1));
  if (type == NumberType.I32) evaluated = isUnsigned ? i32(u32(a)) : i32(a);
  else evaluated = isUnsigned ? i64(u64(a)) : i64(a);
  return isUnsigned ? a >= 0 && a < 2 * half : a >= -half && a < half;
}
