// How many instructions the two usual schemes take to build a 64-bit constant.

const PIECE: u64 = 0xffff;

/** Whether it is one run of ones, rotated, that repeats every 2, 4, 8, 16, 32 or 64 bits. */
export function isBitmask(value: u64): bool {
  const runs = popcnt(value & ~rotl(value, 1));
  return popcnt(runs) == 1 && rotl(value, 64 / runs) == value;
}

/** With moves that each set a 16-bit piece, starting from zeros, ones or a bitmask; or from two bitmasks. */
export function countPieceMoves(value: u64): i32 {
  let zeros = 0;
  let ones = 0;
  let regular = 0;
  for (let shift: u64 = 0; shift < 64; shift += 16) {
    const piece = (value >> shift) & PIECE;
    zeros += i32(piece == 0);
    ones += i32(piece == PIECE);
    regular += i32(popcnt((piece ^ (piece >> 1)) & 0x7fff) <= 2 || piece >> 8 == (piece & 0xff));
  }
  const plain = 4 - max(zeros, ones);
  if (plain <= 1 || isBitmask(value)) return 1;
  if (plain == 2 || isUnionOfBitmasks(value) || isUnionOfBitmasks(~value)) return 2;
  // A patched bitmask keeps at least two of its pieces, and they are regular.
  return regular < 2 ? plain : min(plain, 1 + countPatches(value));
}

/** How many pieces have to be replaced to make it a bitmask, or 3 if two are not enough. */
function countPatches(value: u64): i32 {
  let fewest = 3;
  for (let first: u64 = 0; first < 64; first += 16) {
    for (let fill: u64 = 0; fill < 5; fill++) {
      const once = patched(value, first, fill);
      if (isBitmask(once)) return 1;
      for (let second = first + 16; second < 64 && fewest == 3; second += 16) {
        for (let other: u64 = 0; other < 5; other++) if (isBitmask(patched(once, second, other))) fewest = 2;
      }
    }
  }
  return fewest;
}

/** Replaces the piece at `shift` with zeros, with one of the three other pieces, or with ones. */
function patched(value: u64, shift: u64, fill: u64): u64 {
  const source: u64 = fill == 0 ? 0 : fill == 4 ? u64.MAX_VALUE : rotl(value, fill << 4);
  return value ^ ((value ^ source) & (PIECE << shift));
}

function isUnionOfBitmasks(value: u64): bool {
  const bits = rotr(value, ctz(~value));
  const rest = bits & ~widestBitmask(bits, bits);
  return !rest || !(rest & ~widestBitmask(bits, rest));
}

/** The run of `bits` that starts at the lowest of `wanted`, repeated as often as `bits` allows. */
function widestBitmask(bits: u64, wanted: u64): u64 {
  let mask = bits & ~(bits + (wanted & -wanted)) & -(wanted & -wanted);
  for (let period: u64 = 32; period > 1 && !(rotl(mask, period) & ~bits); period >>= 1) mask |= rotl(mask, period);
  return mask;
}

/** With a 20-bit upper immediate, additions of 12 bits, and shifts. */
export function countShiftsAndAdds(value: i64): i32 {
  let fewest = countFromTheTop(value);
  if (fewest <= 1) return fewest;
  fewest = min(fewest, 1 + countFromTheTop(value >> ctz(value)));
  if (fewest <= 2) return fewest;
  if ((value & 0x1800) == 0x1000) fewest = min(fewest, 1 + countFromTheTop((value & ~0xfff) + 0x800));
  // A negative value is built inverted.
  const positive = value < 0 ? ~value : value;
  const shifted = positive << clz(positive);
  const filled = shifted | ((1 << clz(positive)) - 1);
  return min(fewest, 1 + i32(value < 0) + min(countFromTheTop(shifted), countFromTheTop(filled)));
}

function countFromTheTop(value: i64): i32 {
  let count = 0;
  while (value != i64(i32(value))) {
    const low = lowTwelve(value);
    count += i32(low != 0);
    value -= low;
    if (value == i64(i32(value))) break;
    const shift = ctz(value);
    value >>= shift;
    if (shift > 12 && value != lowTwelve(value) && value << 12 == i64(i32(value << 12))) value <<= 12;
    count++;
  }
  return count + (value == lowTwelve(value) || !lowTwelve(value) ? 1 : 2);
}

function lowTwelve(value: i64): i64 {
  return (value << 52) >> 52;
}
