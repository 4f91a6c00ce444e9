// The value of an operation on constants. An i32 is held sign-extended, and a floating-point number as its bits.
import { Computes, NumberType } from "../../abi/computes";

/** The result of the last `evaluate` that returned true. */
export let evaluated: i64 = 0;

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

/** Returns false where the operation traps, or gives a NaN, whose bits are the machine's to choose. */
export function evaluate(operation: Computes, type: NumberType, a: i64, b: i64): bool {
  if (isFloat(type)) return evaluateFloat(operation, type, a, b);
  const bits: i64 = type == NumberType.I32 ? 32 : 64;
  if (isDivision(operation) && (!b || (operation == Computes.DivideSigned && b == -1 && a == i64(-1) << (bits - 1)))) {
    return false;
  }
  const result = givesTruth(operation) ? i64(compare(operation, a, b)) : calculate(operation, bits, a, b);
  evaluated = normalized(result, type);
  return true;
}

/** Sign extension keeps the unsigned order too. */
function compare(operation: Computes, a: i64, b: i64): bool {
  switch (operation) {
    case Computes.IsZero:
      return a == 0;
    case Computes.Equal:
      return a == b;
    case Computes.NotEqual:
      return a != b;
    case Computes.LessSigned:
      return a < b;
    case Computes.LessUnsigned:
      return u64(a) < u64(b);
    case Computes.LessOrEqualSigned:
      return a <= b;
    case Computes.LessOrEqualUnsigned:
      return u64(a) <= u64(b);
    case Computes.GreaterSigned:
      return a > b;
    case Computes.GreaterUnsigned:
      return u64(a) > u64(b);
    case Computes.GreaterOrEqualSigned:
      return a >= b;
    default:
      return u64(a) >= u64(b);
  }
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
    case Computes.WidenUnsigned:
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
      // Those that are left keep the low half, with its sign.
      return i64(i32(a));
  }
}

/** An f64 is wide enough that rounding its result to an f32 gives the f32 result of each of these operations. */
function evaluateFloat(operation: Computes, type: NumberType, aBits: i64, bBits: i64): bool {
  const isSingle = type == NumberType.F32;
  const a = isSingle ? f64(reinterpret<f32>(i32(aBits))) : reinterpret<f64>(aBits);
  const b = isSingle ? f64(reinterpret<f32>(i32(bBits))) : reinterpret<f64>(bBits);
  if (a != a || b != b) return false;
  if (givesTruth(operation)) {
    evaluated = i64(compare(operation, i64(a > b), i64(b > a)));
    return true;
  }
  const result = calculateFloat(operation, a, b);
  evaluated = isSingle ? i64(reinterpret<i32>(f32(result))) : reinterpret<i64>(result);
  return result == result;
}

function calculateFloat(operation: Computes, a: f64, b: f64): f64 {
  if (operation == Computes.Negate) return -a;
  if (operation == Computes.Absolute) return abs(a);
  if (operation == Computes.SquareRoot) return sqrt(a);
  if (operation == Computes.Add) return a + b;
  if (operation == Computes.Subtract) return a - b;
  return operation == Computes.Multiply ? a * b : a / b;
}
