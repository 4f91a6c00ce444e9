// What the record of an access shows about its address. Promises are about the code as it was written, so these look
// at the tape, and never at what folding makes of it.
import { RegionWord } from "../../abi/tape";
import { Op } from "../../generated/opcodes";
import { Func, module, Region } from "../module/entities";
import { alignmentOf, wordsBeforeInputs } from "../operations";
import { Code, opAt } from "../tape";

/** No memory is this large, and sums of such numbers cannot wrap. */
export const FAR: u64 = 1 << 60;

/** The region that the word at a position names. */
export function regionAt(code: Code, position: u32): Region {
  return module.regions[code[position] & ~RegionWord.InBounds];
}

export function offsetOf(code: Code, access: u32): u64 {
  return load<u64>(changetype<usize>(code.from(access + 2)), 0, 4);
}

/** The position of the value that gives its address. */
export function addressOf(op: Op, code: Code, access: u32): u32 {
  return code[access + 1 + wordsBeforeInputs(op)];
}

/** The value as an address if it is a constant, or else at least `FAR`. */
export function literalAt(code: Code, value: u32): u64 {
  if (opAt(code, value) == Op.I32Const) return code[value + 1];
  return opAt(code, value) == Op.I64Const ? min(load<u64>(changetype<usize>(code.from(value + 1)), 0, 4), FAR) : FAR;
}

/** The first byte that it accesses if that is a constant, or else at least `FAR`. */
export function constantAddressOf(op: Op, code: Code, access: u32): u64 {
  return literalAt(code, addressOf(op, code, access)) + min(offsetOf(code, access), FAR);
}

/** A memory never has fewer bytes than its type says, so such an access can trap nowhere. */
export function isWithinMinimum(op: Op, code: Code, access: u32): bool {
  return constantAddressOf(op, code, access) + (1 << alignmentOf(op)) <= regionAt(code, access + 1).memory.leastBytes;
}

export function isDeclaredInBounds(func: Func, code: Code, access: u32): bool {
  return func.isInBounds || (code[access + 1] & RegionWord.InBounds) != 0;
}
