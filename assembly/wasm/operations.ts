// What the table of operations says about each opcode. The build packs it with the target's description as runs of
// words, which are expanded when the engine first meets Wasm.
import { Form, Immediate, Typed } from "../abi/wasm";
import { Op } from "../generated/opcodes";
import { ADDRESS_COUNT, ADDRESSES, DESCRIPTION_WORDS, RUNS } from "../generated/operations";
import { Column } from "../store/column";
import { allocate } from "../store/heap";

type Words = Column<u32, u32>;

/** The prefixes are 0xfb to 0xfe, and no number after one reaches 512. */
const FIRST_PREFIX: u32 = 0xfb;
const NUMBER_BITS: u32 = 9;
const CODE_SLOTS: u32 = 5 << NUMBER_BITS;

@unmanaged
class Operations {
  description: usize;
  codes: Words;
  forms: Words;
  signatures: Words;
  byCode: Column<u32, u16>;
}

const operations = changetype<Operations>(memory.data(offsetof<Operations>()));

/** Returns the address of the target's description. */
export function needOperations(): usize {
  if (operations.description) return operations.description;
  const count: u32 = DESCRIPTION_WORDS + 3 * Op.Count;
  const start = allocate(4 * count + 2 * CODE_SLOTS);
  const words = changetype<Words>(start);
  // A run is a step from each word to the next, and how many words take it.
  for (let run = changetype<Words>(RUNS), at: u32 = 0, word: u32 = 0; at < count; run = run.from(2)) {
    for (const end = at + run[1]; at < end; at++) words[at] = word += run[0];
  }
  for (let at: u32 = 0; at < ADDRESS_COUNT; at++) words[changetype<Column<u32, u16>>(ADDRESSES)[at]] += u32(start);
  operations.codes = words.from(DESCRIPTION_WORDS);
  operations.forms = operations.codes.from(Op.Count);
  operations.signatures = operations.forms.from(Op.Count);
  operations.byCode = changetype<Column<u32, u16>>(words.from(count));
  memory.fill(changetype<usize>(operations.byCode), 0, 2 * CODE_SLOTS);
  for (let op = Op.None + 1; op < Op.Phi; op++)
    operations.byCode[slotOf(codeOf(op) >> 16, codeOf(op) & 0xffff)] = u16(op);
  return (operations.description = start);
}

function slotOf(prefix: u32, number: u32): u32 {
  return (prefix ? (prefix - FIRST_PREFIX + 1) << NUMBER_BITS : 0) + number;
}

export function isPrefix(byte: u32): bool {
  return byte - FIRST_PREFIX < 4;
}

/** None if the table does not have it. */
export function operationAt(prefix: u32, number: u32): Op {
  return number >> NUMBER_BITS ? Op.None : operations.byCode[slotOf(prefix, number)];
}

/** Its number, and above 16 bits its prefix, if any. Negative if it is written with no bytes. */
export function codeOf(op: Op): i32 {
  return operations.codes[op];
}

export function hasForm(op: Op, any: Form): bool {
  return (operations.forms[op] & any) != 0;
}

/** `position` is 0 or 1. */
export function immediateOf(op: Op, position: u32): Immediate {
  return (operations.forms[op] >> (position * Immediate.Bits)) & ((1 << Immediate.Bits) - 1);
}

/** The logarithm of the size of an access. */
export function alignmentOf(op: Op): u32 {
  return (operations.forms[op] >> Form.AlignmentShift) & 7;
}

export function wordsBeforeInputs(op: Op): u32 {
  return operations.forms[op] >> Form.SkipShift;
}

const TYPE_MASK: u32 = (1 << Typed.Bits) - 1;

/** A `ValueClass` or a `Typed`. */
export function resultOf(op: Op): u32 {
  return operations.signatures[op] & TYPE_MASK;
}

/** The same. 0 past the last input. */
export function inputOf(op: Op, position: u32): u32 {
  return (operations.signatures[op] >> ((position + 1) * Typed.Bits)) & TYPE_MASK;
}

export function inputCountOf(op: Op): u32 {
  return (31 - clz(operations.signatures[op] | 1)) / Typed.Bits;
}
