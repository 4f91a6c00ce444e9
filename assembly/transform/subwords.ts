// Reading some bytes of a Wasm number as another type, and replacing them: what memory would have done, in registers.
// Wasm's memory is little-endian, and reinterpreting a float keeps every bit. All goes to the constructor's cursor.
import { Computes, NumberType } from "../abi/computes";
import { OperandBit, Trait } from "../abi/ir";
import { ReadBackWord } from "../abi/target";
import { isFloat, widthOf } from "../analysis/evaluate";
import { addAccess, addCopyOf, addInteger } from "../ir/build";
import { accesses, Instr, instrs, NO_REG, Operand, operands, Reg, regs } from "../ir/tables";
import { id, indexOf } from "../store/column";
import { isWasm, Opcode, wasmTypeOf } from "../target/target";
import { compute, constantReg } from "./construct";

export const WORD_BYTES: u32 = 8;
export const HALF_BYTES: u32 = 4;

/** What a store writes, or the result of a load. */
export function valueOf(access: Instr): Operand {
  return access.is(Trait.Stores) ? access.input(access.opcode.storedInput) : access.start;
}

export function typeOf(reg: Reg): NumberType {
  return wasmTypeOf(regs.regClass[reg]);
}

/** Whether a plain load or store moves the low bytes of a number from or to a Wasm memory. */
export function movesNumber(access: Instr): bool {
  if (!isWasm() || accesses.size[instrs.access[access]] - 1 >= WORD_BYTES || !access.input(0).readsVirtual)
    return false;
  const isPlain = access.is(Trait.Stores) ? indexOf(access.opcode.reload) : changetype<u32>(access.opcode.readsBack);
  return isPlain != 0 && typeOf(valueOf(access).reg) != NumberType.None;
}

export function integerTypeFor(bytes: u32): NumberType {
  return bytes == WORD_BYTES ? NumberType.I64 : NumberType.I32;
}

function bitsTypeOf(type: NumberType): NumberType {
  return integerTypeFor(widthOf(type) >> 3);
}

function withConstant(operation: Computes, bits: Reg, constant: i64): Reg {
  return compute(operation, typeOf(bits), bits, constantReg(typeOf(bits), constant));
}

function maskOf(bytes: u32): i64 {
  return u64.MAX_VALUE >> (64 - 8 * bytes);
}

/** A value of `type` whose low bytes are those of `whole` from `offset` on. */
export function extract(whole: Reg, offset: u32, type: NumberType): Reg {
  if (!offset && typeOf(whole) == type) return whole;
  let bits = whole;
  if (isFloat(typeOf(bits))) bits = compute(Computes.Reinterpret, bitsTypeOf(typeOf(bits)), bits, NO_REG);
  if (offset) bits = withConstant(Computes.ShiftRightUnsigned, bits, 8 * offset);
  const wanted = bitsTypeOf(type);
  if (typeOf(bits) != wanted)
    bits = compute(wanted == NumberType.I32 ? Computes.Wrap : Computes.WidenUnsigned, wanted, bits, NO_REG);
  return isFloat(type) ? compute(Computes.Reinterpret, type, bits, NO_REG) : bits;
}

/** Just these bytes of `whole`, as an integer. */
export function extractExactly(whole: Reg, offset: u32, size: u32): Reg {
  const bits = extract(whole, offset, integerTypeFor(size));
  return size < HALF_BYTES ? withConstant(Computes.And, bits, maskOf(size)) : bits;
}

/** What `load` would give if `whole` lay in memory, `offset` bytes before its address. */
export function extractFor(load: Instr, whole: Reg, offset: u32): Reg {
  const type = typeOf(load.result);
  const bits = extract(whole, offset, type);
  const extension = id<Opcode>(load.opcode.readsBack[ReadBackWord.Convert]);
  return extension ? compute(extension.computes, type, bits, NO_REG) : bits;
}

/** The integer `whole`, with `size` of its bytes from `offset` on replaced by the low bytes of `part`. */
export function insert(whole: Reg, offset: u32, size: u32, part: Reg): Reg {
  const type = typeOf(whole);
  let bits = extract(extractExactly(part, 0, size), 0, type);
  if (offset) bits = withConstant(Computes.ShiftLeft, bits, 8 * offset);
  return compute(Computes.Or, type, withConstant(Computes.And, whole, ~(maskOf(size) << (8 * offset))), bits);
}

/** The i64 that is made of the low four bytes of each. */
export function joinHalves(lower: Reg, upper: Reg): Reg {
  return insert(extract(extract(lower, 0, NumberType.I32), 0, NumberType.I64), HALF_BYTES, HALF_BYTES, upper);
}

/** Whether the offset of an access has room for that of its upper half. */
export function canReachHalves(access: Instr): bool {
  return u64(access.input(1).integer) <= u64(i32.MAX_VALUE - HALF_BYTES);
}

/** For the instruction that is being built: the address of a word's access, `start` bytes on, and a half of its size. */
export function addAddressOfHalf(whole: Instr, start: u32): void {
  const offset = whole.input(1);
  addCopyOf(whole.input(0));
  addInteger(operands.info[offset] >> OperandBit.DetailShift, offset.integer + start);
  for (let access = instrs.access[whole]; access; access = accesses.next[access]) {
    addAccess(
      accesses.flags[access],
      HALF_BYTES,
      accesses.object[access],
      0,
      accesses.type[access],
      0,
      0,
      accesses.tag[access],
    );
  }
}
