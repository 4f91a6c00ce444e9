// A module of its own, which turns the engine's text back into bytes. JavaScript would run this loop in its interpreter,
// and take longer than all the rest of starting the engine.
import { Packing, Slot } from "../abi/packing";

/** An entry has a symbol above the length of its code. A code has an entry for each way to fill it up to the longest. */
const LENGTH_BITS = 4;
const TABLE_BYTES: usize = sizeof<u16>() << Packing.LongestCode;

let nextCharacter: usize = 0;
let buffer: u64 = 0;
let buffered: u32 = 0;

function peek(count: u32): u32 {
  for (; buffered < count; buffered += Packing.BitsPerCharacter) {
    const character = i32(load<u8>(nextCharacter++));
    const digit = character - Packing.FirstCharacter - i32(character > Packing.Backslash);
    buffer = (buffer << Packing.BitsPerCharacter) | (digit & ((1 << Packing.BitsPerCharacter) - 1));
  }
  return u32(buffer >> (buffered - count)) & ((1 << count) - 1);
}

function read(count: u32): u32 {
  const bits = inline.always(peek(count));
  buffered -= count;
  return bits;
}

function readGamma(): u32 {
  let width: u32 = 0;
  while (!read(1)) width++;
  return (1 << width) | read(width);
}

function readTable(entry: usize): void {
  for (let length = 1; length <= Packing.LongestCode; length++) {
    for (let symbol = -1, gap: u32; (gap = readGamma() - 1);) {
      symbol += gap;
      for (const end = entry + (TABLE_BYTES >> length); entry < end; entry += sizeof<u16>()) {
        store<u16>(entry, (symbol << LENGTH_BITS) | length);
      }
    }
  }
}

function readSymbol(table: usize): i32 {
  const entry = i32(load<u16>(table + inline.always(peek(Packing.LongestCode)) * sizeof<u16>()));
  buffered -= entry & ((1 << LENGTH_BITS) - 1);
  return entry >> LENGTH_BITS;
}

function readNumber(slot: u32): u32 {
  const open = slot >> Slot.Bits;
  return open > 1 ? ((slot - ((open - 1) << Slot.Bits)) << (open - 1)) | read(open - 1) : slot;
}

/** The text is at address 0. Writes the bytes from `to` up to `end`, and needs three pages of zeros after them. */
export function unpack(to: usize, end: usize): void {
  const contexts = end;
  const tables = contexts + 256;
  for (let context = 1; context < Packing.Contexts; context++) store<u8>(contexts + read(8), context);
  for (let table: usize = 0; table < usize(Packing.Tables); table++) readTable(tables + table * TABLE_BYTES);
  for (let distance: usize = 1; to < end;) {
    const symbol = readSymbol(tables + usize(load<u8>(contexts + load<u8>(to - 1))) * TABLE_BYTES);
    if (symbol < Packing.FirstMatch) {
      store<u8>(to++, symbol);
      continue;
    }
    const slot = symbol - (symbol < Packing.FirstRepeat ? Packing.FirstMatch : Packing.FirstRepeat);
    const last = to + Packing.ShortestMatch + readNumber(slot);
    const table: usize = Packing.Contexts + min(slot >> 1, Packing.DistanceTables - 1);
    if (symbol < Packing.FirstRepeat) distance = readNumber(readSymbol(tables + table * TABLE_BYTES));
    for (; to < last; to++) store<u8>(to, load<u8>(to - distance));
  }
}
