// Every operation of Wasm 3.0 with threads, once. The build makes the engine's opcodes, its decoder's and encoder's
// tables, the target description and the builder's functions from this file, and the builder's types follow from its text.
import type { OpcodeSpec } from "../machine/target/spec.js";

/**
 * The operations whose types are fixed, by family. A row is `inputs:result`, then names. A number gives the code of
 * the next name, and the names after it count up. A code of 0xfd0e is the prefix 0xfd with the number 0x0e.
 * The types are i (i32), l (i64), f (f32), d (f64) and v (v128); # is a lane. Inputs that start with m are an
 * address, and the digit is the access's alignment, which is the logarithm of its size.
 */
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
    "vv:v 0xfd100 relaxed_swizzle",
    "vvv:v 0xfd109 relaxed_laneselect",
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
    "vv:v 0xfd111 relaxed_q15mulr_s relaxed_dot_i8x16_i7x16_s",
    "vvv:v 0xfd10a relaxed_laneselect",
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
    "v:v 0xfd101 relaxed_trunc_f32x4_s relaxed_trunc_f32x4_u relaxed_trunc_f64x2_s_zero relaxed_trunc_f64x2_u_zero",
    "vvv:v 0xfd10b relaxed_laneselect 0xfd113 relaxed_dot_i8x16_i7x16_add_s",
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
    "vvv:v 0xfd10c relaxed_laneselect",
  ],
  f32x4: [
    "f:v 0xfd13 splat",
    "v#:f 0xfd1f extract_lane",
    "v#f:v 0xfd20 replace_lane",
    "v:v 0xfd5e demote_f64x2_zero 0xfd67 ceil floor trunc nearest 0xfde0 abs neg 0xfde3 sqrt",
    "v:v 0xfdfa convert_i32x4_s convert_i32x4_u",
    "vv:v 0xfd41 eq ne lt gt le ge 0xfde4 add sub mul div min max pmin pmax",
    "vv:v 0xfd10d relaxed_min relaxed_max",
    "vvv:v 0xfd105 relaxed_madd relaxed_nmadd",
  ],
  f64x2: [
    "d:v 0xfd14 splat",
    "v#:d 0xfd21 extract_lane",
    "v#d:v 0xfd22 replace_lane",
    "v:v 0xfd5f promote_low_f32x4 0xfd74 ceil floor 0xfd7a trunc 0xfd94 nearest 0xfdec abs neg 0xfdef sqrt",
    "v:v 0xfdfe convert_low_i32x4_s convert_low_i32x4_u",
    "vv:v 0xfd47 eq ne lt gt le ge 0xfdf0 add sub mul div min max pmin pmax",
    "vv:v 0xfd10f relaxed_min relaxed_max",
    "vvv:v 0xfd107 relaxed_madd relaxed_nmadd",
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

const PURE: OpcodeSpec = { pure: true };
const CONSTANT: OpcodeSpec = { pure: true, cheap: true, rematerializable: true };
const TRAPS: OpcodeSpec = { mayTrap: true };
const KEEPS_ORDER: OpcodeSpec = { sideEffects: true, mayTrap: true };
const WRITES: OpcodeSpec = { stores: true, mayTrap: true };
const COPIES: OpcodeSpec = { ...WRITES, loads: true };
const CALL: OpcodeSpec = { call: true };
const TAIL_CALL: OpcodeSpec = { call: true, returns: true };
/** Each gives a new object, so two are never the same. Running out of memory is a trap. */
const ALLOCATES: OpcodeSpec = { mayTrap: true, never: ["merge", "hoist", "sink"] };
const FIELD = { base: 0, offset: 1 };

/**
 * The other operations: a code, `immediates inputs:result`, and what passes may know.
 *
 * The immediates are an index of a function (F), type (Y), table (T), memory (M), global (G), data segment (D), element
 * segment (S) or tag (X), a heap type (H), a number (N), or a byte (#).
 * Besides the fixed types there are the address types of the first and second memory or table (a, b) and the
 * smaller of them (c), the table's element (r), the global's type (g), a reference to the first or second type
 * (p, q), its field or element (e), and eqref (z), i31ref (y), arrayref (w) and exnref (x).
 * As a result, p and y are never null. The decoder works out ? inputs, and * results, by itself.
 */
export const IRREGULAR_OPERATIONS: Readonly<Record<string, readonly [number, string, OpcodeSpec]>> = {
  // These come first and in the order of their classes, whose numbers they have.
  "i32.const": [0x41, " ?:i", { ...CONSTANT, class: "i32" }],
  "i64.const": [0x42, " ?:l", { ...CONSTANT, class: "i64" }],
  "f32.const": [0x43, " ?:f", { ...CONSTANT, class: "f32" }],
  "f64.const": [0x44, " ?:d", { ...CONSTANT, class: "f64" }],
  "v128.const": [0xfd0c, " ?:v", { ...CONSTANT, class: "v128" }],
  unreachable: [0x00, " ?:", { stops: true, mayTrap: true }],
  br: [0x0c, " ?:", { jump: true }],
  br_if: [0x0d, " ?:", { branch: true }],
  br_table: [0x0e, " ?:", { branch: true }],
  return: [0x0f, " ?:", { returns: true }],
  call: [0x10, "F ?:", CALL],
  call_indirect: [0x11, "YT ?:", { ...CALL, mayTrap: true }],
  call_ref: [0x14, "Y ?:", { ...CALL, mayTrap: true }],
  return_call: [0x12, "F ?:", TAIL_CALL],
  return_call_indirect: [0x13, "YT ?:", TAIL_CALL],
  return_call_ref: [0x15, "Y ?:", TAIL_CALL],
  throw: [0x08, "X ?:", CALL],
  throw_ref: [0x0a, " x:", CALL],
  select: [0x1b, " ?:*", PURE],
  "select.typed": [0x1c, " ?:*", PURE],
  "global.get": [
    0x23,
    "G :g",
    { plainLoad: true, address: { base: 0 }, latency: 4, readsBack: [{ store: "global.set" }] },
  ],
  "global.set": [0x24, "G g:", { stores: true, address: { base: 0 }, storedInput: 1 }],
  "memory.size": [0x3f, "M :a", { loads: true }],
  "memory.grow": [0x40, "M a:a", KEEPS_ORDER],
  "memory.init": [0xfc08, "DM aii:", WRITES],
  "data.drop": [0xfc09, "D :", KEEPS_ORDER],
  "memory.copy": [0xfc0a, "MM abc:", COPIES],
  "memory.fill": [0xfc0b, "M aia:", WRITES],
  "table.get": [0x25, "T a:r", KEEPS_ORDER],
  "table.set": [0x26, "T ar:", KEEPS_ORDER],
  "table.init": [0xfc0c, "ST aii:", KEEPS_ORDER],
  "elem.drop": [0xfc0d, "S :", KEEPS_ORDER],
  "table.copy": [0xfc0e, "TT abc:", KEEPS_ORDER],
  "table.grow": [0xfc0f, "T ra:a", KEEPS_ORDER],
  "table.size": [0xfc10, "T :a", KEEPS_ORDER],
  "table.fill": [0xfc11, "T ara:", KEEPS_ORDER],
  "atomic.fence": [0xfe03, "# :", KEEPS_ORDER],
  "i8x16.shuffle": [0xfd0d, " ?:v", PURE],
  "ref.null": [0xd0, "H ?:*", PURE],
  "ref.is_null": [0xd1, " ?:i", PURE],
  "ref.func": [0xd2, "F ?:*", PURE],
  "ref.eq": [0xd3, " zz:i", { pure: true, commutes: true }],
  "ref.as_non_null": [0xd4, " ?:*", TRAPS],
  "struct.new": [0xfb00, "Y ?:*", ALLOCATES],
  "struct.new_default": [0xfb01, "Y :p", ALLOCATES],
  "struct.get": [
    0xfb02,
    "YN p:e",
    { plainLoad: true, address: FIELD, latency: 4, readsBack: [{ store: "struct.set" }] },
  ],
  "struct.get_s": [0xfb03, "YN p:e", { loads: true, address: FIELD, latency: 4 }],
  "struct.get_u": [0xfb04, "YN p:e", { loads: true, address: FIELD, latency: 4 }],
  "struct.set": [0xfb05, "YN pe:", { stores: true, address: FIELD, storedInput: 4 }],
  "array.new": [0xfb06, "Y ei:p", ALLOCATES],
  "array.new_default": [0xfb07, "Y i:p", ALLOCATES],
  "array.new_fixed": [0xfb08, "YN ?:*", ALLOCATES],
  "array.new_data": [0xfb09, "YD ii:p", KEEPS_ORDER],
  "array.new_elem": [0xfb0a, "YS ii:p", KEEPS_ORDER],
  "array.get": [0xfb0b, "Y pi:e", { loads: true, mayTrap: true }],
  "array.get_s": [0xfb0c, "Y pi:e", { loads: true, mayTrap: true }],
  "array.get_u": [0xfb0d, "Y pi:e", { loads: true, mayTrap: true }],
  "array.set": [0xfb0e, "Y pie:", WRITES],
  "array.len": [0xfb0f, " w:i", PURE],
  "array.fill": [0xfb10, "Y piei:", WRITES],
  "array.copy": [0xfb11, "YY piqii:", KEEPS_ORDER],
  "array.init_data": [0xfb12, "YD piii:", KEEPS_ORDER],
  "array.init_elem": [0xfb13, "YS piii:", KEEPS_ORDER],
  "ref.test": [0xfb14, "H ?:i", PURE],
  "ref.test_null": [0xfb15, "H ?:i", PURE],
  "ref.cast": [0xfb16, "H ?:*", TRAPS],
  "ref.cast_null": [0xfb17, "H ?:*", TRAPS],
  "any.convert_extern": [0xfb1a, " ?:*", PURE],
  "extern.convert_any": [0xfb1b, " ?:*", PURE],
  "ref.i31": [0xfb1c, " i:y", PURE],
  "i31.get_s": [0xfb1d, " y:i", TRAPS],
  "i31.get_u": [0xfb1e, " y:i", TRAPS],
};

/** Opcodes of the IR that the decoder never meets. Each is written with this code, or with none. */
export const INTERNAL_OPERATIONS: Readonly<Record<string, readonly [number, string, OpcodeSpec]>> = {
  PHI: [-1, " :", { role: "phi" }],
  COPY: [-1, " :", { role: "copy" }],
  param: [-1, "N ?:*", { role: "pinned" }],
  /** Takes a reference for one of a supertype, so that a phi or a location has values of one class. */
  "ref.upcast": [-1, " ?:*", { pure: true, cheap: true, cost: 0 }],
  "call.pure": [0x10, "F ?:", { pure: true, latency: 30, cost: 8 }],
  /** A pure call that keeps its last arguments and result in globals. */
  "call.memoized": [-1, " ?:", { pure: true, latency: 8, cost: 6 }],
  /** A call or a throw, which also gives the number of the clause that has caught an exception, and its values. */
  "call.catching": [-1, " ?:", { ...CALL, sideEffects: true }],
  "struct.set_packed": [0xfb05, "YN pe:", { stores: true, address: FIELD }],
  // Zero-extensions are written as a mask and an `and`.
  "i32.extend8_u": [0x71, " i:i", PURE],
  "i32.extend16_u": [0x71, " i:i", PURE],
  "i64.extend8_u": [0x83, " l:l", PURE],
  "i64.extend16_u": [0x83, " l:l", PURE],
  "i64.extend32_u": [0x83, " l:l", PURE],
};

/** Records that only a tape has. assembly/abi/tape.ts says what they hold. */
export const TAPE_RECORDS = "label variable get set switch handler clause catch catching clauses result".split(" ");
