// Every numeric, memory, vector and atomic operation of Wasm 2.0 with threads. The target description, the
// builder's functions and their TypeScript types are all derived from this table.
//
// A row is `inputs:result`, then names. A number gives the code of the next name, and the names after it count up.
// The types are i (i32), l (i64), f (f32), d (f64) and v (v128); # is a lane. Inputs that start with m are an
// address, and the digit is the access's alignment, which is the logarithm of its size.
// A code of 0xfd0e is the prefix 0xfd with the number 0x0e.

export const OPERATIONS = {
  i32: [
    "i:i 0x45 eqz 0x67 clz ctz popcnt 0xc0 extend8_s extend16_s",
    "ii:i 0x46 eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u",
    "ii:i 0x6a add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr",
    "l:i 0xa7 wrap_i64",
    "f:i 0xa8 trunc_f32_s trunc_f32_u 0xbc reinterpret_f32 0xfc00 trunc_sat_f32_s trunc_sat_f32_u",
    "d:i 0xaa trunc_f64_s trunc_f64_u 0xfc02 trunc_sat_f64_s trunc_sat_f64_u",
    "m2:i 0x28 load",
    "m0:i 0x2c load8_s load8_u",
    "m1:i 0x2e load16_s load16_u",
    "m2i: 0x36 store",
    "m0i: 0x3a store8",
    "m1i: 0x3b store16",
  ],
  i64: [
    "l:i 0x50 eqz",
    "ll:i 0x51 eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u",
    "l:l 0x79 clz ctz popcnt 0xc2 extend8_s extend16_s extend32_s",
    "ll:l 0x7c add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr",
    "i:l 0xac extend_i32_s extend_i32_u",
    "f:l 0xae trunc_f32_s trunc_f32_u 0xfc04 trunc_sat_f32_s trunc_sat_f32_u",
    "d:l 0xb0 trunc_f64_s trunc_f64_u 0xbd reinterpret_f64 0xfc06 trunc_sat_f64_s trunc_sat_f64_u",
    "m3:l 0x29 load",
    "m0:l 0x30 load8_s load8_u",
    "m1:l 0x32 load16_s load16_u",
    "m2:l 0x34 load32_s load32_u",
    "m3l: 0x37 store",
    "m0l: 0x3c store8",
    "m1l: 0x3d store16",
    "m2l: 0x3e store32",
  ],
  f32: [
    "ff:i 0x5b eq ne lt gt le ge",
    "f:f 0x8b abs neg ceil floor trunc nearest sqrt",
    "ff:f 0x92 add sub mul div min max copysign",
    "i:f 0xb2 convert_i32_s convert_i32_u 0xbe reinterpret_i32",
    "l:f 0xb4 convert_i64_s convert_i64_u",
    "d:f 0xb6 demote_f64",
    "m2:f 0x2a load",
    "m2f: 0x38 store",
  ],
  f64: [
    "dd:i 0x61 eq ne lt gt le ge",
    "d:d 0x99 abs neg ceil floor trunc nearest sqrt",
    "dd:d 0xa0 add sub mul div min max copysign",
    "i:d 0xb7 convert_i32_s convert_i32_u",
    "l:d 0xb9 convert_i64_s convert_i64_u 0xbf reinterpret_i64",
    "f:d 0xbb promote_f32",
    "m3:d 0x2b load",
    "m3d: 0x39 store",
  ],
  v128: [
    "v:v 0xfd4d not",
    "vv:v 0xfd4e and andnot or xor",
    "vvv:v 0xfd52 bitselect",
    "v:i 0xfd53 any_true",
    "m4:v 0xfd00 load",
    "m0:v 0xfd07 load8_splat",
    "m1:v 0xfd08 load16_splat",
    "m2:v 0xfd09 load32_splat 0xfd5c load32_zero",
    "m3:v 0xfd01 load8x8_s load8x8_u load16x4_s load16x4_u load32x2_s load32x2_u 0xfd0a load64_splat 0xfd5d load64_zero",
    "m4v: 0xfd0b store",
    "m0v#:v 0xfd54 load8_lane",
    "m1v#:v 0xfd55 load16_lane",
    "m2v#:v 0xfd56 load32_lane",
    "m3v#:v 0xfd57 load64_lane",
    "m0v#: 0xfd58 store8_lane",
    "m1v#: 0xfd59 store16_lane",
    "m2v#: 0xfd5a store32_lane",
    "m3v#: 0xfd5b store64_lane",
  ],
  i8x16: [
    "i:v 0xfd0f splat",
    "v#:i 0xfd15 extract_lane_s extract_lane_u",
    "v#i:v 0xfd17 replace_lane",
    "v:v 0xfd60 abs neg popcnt",
    "v:i 0xfd63 all_true bitmask",
    "vi:v 0xfd6b shl shr_s shr_u",
    "vv:v 0xfd0e swizzle 0xfd23 eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u 0xfd65 narrow_i16x8_s narrow_i16x8_u",
    "vv:v 0xfd6e add add_sat_s add_sat_u sub sub_sat_s sub_sat_u 0xfd76 min_s min_u max_s max_u 0xfd7b avgr_u",
  ],
  i16x8: [
    "i:v 0xfd10 splat",
    "v#:i 0xfd18 extract_lane_s extract_lane_u",
    "v#i:v 0xfd1a replace_lane",
    "v:v 0xfd7c extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u 0xfd80 abs neg",
    "v:v 0xfd87 extend_low_i8x16_s extend_high_i8x16_s extend_low_i8x16_u extend_high_i8x16_u",
    "v:i 0xfd83 all_true bitmask",
    "vi:v 0xfd8b shl shr_s shr_u",
    "vv:v 0xfd2d eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u 0xfd82 q15mulr_sat_s 0xfd85 narrow_i32x4_s narrow_i32x4_u",
    "vv:v 0xfd8e add add_sat_s add_sat_u sub sub_sat_s sub_sat_u 0xfd95 mul min_s min_u max_s max_u",
    "vv:v 0xfd9b avgr_u extmul_low_i8x16_s extmul_high_i8x16_s extmul_low_i8x16_u extmul_high_i8x16_u",
  ],
  i32x4: [
    "i:v 0xfd11 splat",
    "v#:i 0xfd1b extract_lane",
    "v#i:v 0xfd1c replace_lane",
    "v:v 0xfd7e extadd_pairwise_i16x8_s extadd_pairwise_i16x8_u 0xfda0 abs neg",
    "v:v 0xfda7 extend_low_i16x8_s extend_high_i16x8_s extend_low_i16x8_u extend_high_i16x8_u",
    "v:v 0xfdf8 trunc_sat_f32x4_s trunc_sat_f32x4_u 0xfdfc trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero",
    "v:i 0xfda3 all_true bitmask",
    "vi:v 0xfdab shl shr_s shr_u",
    "vv:v 0xfd37 eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u 0xfdae add 0xfdb1 sub",
    "vv:v 0xfdb5 mul min_s min_u max_s max_u dot_i16x8_s",
    "vv:v 0xfdbc extmul_low_i16x8_s extmul_high_i16x8_s extmul_low_i16x8_u extmul_high_i16x8_u",
  ],
  i64x2: [
    "l:v 0xfd12 splat",
    "v#:l 0xfd1d extract_lane",
    "v#l:v 0xfd1e replace_lane",
    "v:v 0xfdc0 abs neg 0xfdc7 extend_low_i32x4_s extend_high_i32x4_s extend_low_i32x4_u extend_high_i32x4_u",
    "v:i 0xfdc3 all_true bitmask",
    "vi:v 0xfdcb shl shr_s shr_u",
    "vv:v 0xfdce add 0xfdd1 sub 0xfdd5 mul eq ne lt_s gt_s le_s ge_s",
    "vv:v 0xfddc extmul_low_i32x4_s extmul_high_i32x4_s extmul_low_i32x4_u extmul_high_i32x4_u",
  ],
  f32x4: [
    "f:v 0xfd13 splat",
    "v#:f 0xfd1f extract_lane",
    "v#f:v 0xfd20 replace_lane",
    "v:v 0xfd5e demote_f64x2_zero 0xfd67 ceil floor trunc nearest 0xfde0 abs neg 0xfde3 sqrt",
    "v:v 0xfdfa convert_i32x4_s convert_i32x4_u",
    "vv:v 0xfd41 eq ne lt gt le ge 0xfde4 add sub mul div min max pmin pmax",
  ],
  f64x2: [
    "d:v 0xfd14 splat",
    "v#:d 0xfd21 extract_lane",
    "v#d:v 0xfd22 replace_lane",
    "v:v 0xfd5f promote_low_f32x4 0xfd74 ceil floor 0xfd7a trunc 0xfd94 nearest 0xfdec abs neg 0xfdef sqrt",
    "v:v 0xfdfe convert_low_i32x4_s convert_low_i32x4_u",
    "vv:v 0xfd47 eq ne lt gt le ge 0xfdf0 add sub mul div min max pmin pmax",
  ],
  "memory.atomic": ["m2i:i 0xfe00 notify", "m2il:i 0xfe01 wait32", "m3ll:i 0xfe02 wait64"],
  "i32.atomic": [
    "m2:i 0xfe10 load",
    "m0:i 0xfe12 load8_u",
    "m1:i 0xfe13 load16_u",
    "m2i: 0xfe17 store",
    "m0i: 0xfe19 store8",
    "m1i: 0xfe1a store16",
  ],
  "i64.atomic": [
    "m3:l 0xfe11 load",
    "m0:l 0xfe14 load8_u",
    "m1:l 0xfe15 load16_u",
    "m2:l 0xfe16 load32_u",
    "m3l: 0xfe18 store",
    "m0l: 0xfe1b store8",
    "m1l: 0xfe1c store16",
    "m2l: 0xfe1d store32",
  ],
  "i32.atomic.rmw": [
    "m2i:i 0xfe1e add 0xfe25 sub 0xfe2c and 0xfe33 or 0xfe3a xor 0xfe41 xchg",
    "m2ii:i 0xfe48 cmpxchg",
  ],
  "i64.atomic.rmw": [
    "m3l:l 0xfe1f add 0xfe26 sub 0xfe2d and 0xfe34 or 0xfe3b xor 0xfe42 xchg",
    "m3ll:l 0xfe49 cmpxchg",
  ],
  "i32.atomic.rmw8": [
    "m0i:i 0xfe20 add_u 0xfe27 sub_u 0xfe2e and_u 0xfe35 or_u 0xfe3c xor_u 0xfe43 xchg_u",
    "m0ii:i 0xfe4a cmpxchg_u",
  ],
  "i32.atomic.rmw16": [
    "m1i:i 0xfe21 add_u 0xfe28 sub_u 0xfe2f and_u 0xfe36 or_u 0xfe3d xor_u 0xfe44 xchg_u",
    "m1ii:i 0xfe4b cmpxchg_u",
  ],
  "i64.atomic.rmw8": [
    "m0l:l 0xfe22 add_u 0xfe29 sub_u 0xfe30 and_u 0xfe37 or_u 0xfe3e xor_u 0xfe45 xchg_u",
    "m0ll:l 0xfe4c cmpxchg_u",
  ],
  "i64.atomic.rmw16": [
    "m1l:l 0xfe23 add_u 0xfe2a sub_u 0xfe31 and_u 0xfe38 or_u 0xfe3f xor_u 0xfe46 xchg_u",
    "m1ll:l 0xfe4d cmpxchg_u",
  ],
  "i64.atomic.rmw32": [
    "m2l:l 0xfe24 add_u 0xfe2b sub_u 0xfe32 and_u 0xfe39 or_u 0xfe40 xor_u 0xfe47 xchg_u",
    "m2ll:l 0xfe4e cmpxchg_u",
  ],
} as const;

/** The letters of the table, at the numbers of their classes. */
export const TYPE_LETTERS = " ilfdv";

export interface Operation {
  readonly family: string;
  readonly member: string;
  readonly name: string;
  readonly code: number;
  /** Letters, without the address. */
  readonly inputs: string;
  readonly result: string;
  /** -1 unless it accesses memory. */
  readonly alignment: number;
}

export const isAtomic = ({ code }: Operation): boolean => code >> 8 === 0xfe;

export function operationsOf(family: string): Operation[] {
  const all: Operation[] = [];
  for (const row of OPERATIONS[family as keyof typeof OPERATIONS]) {
    const words = row.split(" ");
    const colon = words[0].indexOf(":");
    const alignment = row[0] === "m" ? Number(row[1]) : -1;
    const inputs = row.slice(alignment < 0 ? 0 : 2, colon);
    const result = words[0].slice(colon + 1);
    for (let at = 1, code = 0; at < words.length; at++) {
      const member = words[at];
      if (member[0] === "0") code = Number(member);
      else all.push({ family, member, name: `${family}.${member}`, code: code++, inputs, result, alignment });
    }
  }
  return all;
}

export const listOperations = (): Operation[] => Object.keys(OPERATIONS).flatMap(operationsOf);

/** Such a load has a twin that tests its bounds, for where the program would not have run it. */
export function isPlainLoad(operation: Operation): boolean {
  return operation.alignment >= 0 && !isAtomic(operation) && !!operation.result && operation.inputs !== "v#";
}
