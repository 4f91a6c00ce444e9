// Reading a module's bytes. Nothing is read past `input.end`, and no count is believed that the bytes left cannot hold.
import { Event, Feature, Flaw, Heap, Skip, ValueClass } from "../../abi/wasm";
import { notify } from "../notify";
import { module } from "./entities";
import { referenceTo } from "./types";

@unmanaged
class Input {
  at: usize;
  end: usize;
  /** Where the item at hand starts, for errors. */
  item: usize;
  /** The index of the function whose body is being read, or -1. */
  func: i32;
  /** Why the body cannot be read any further. */
  skip: Skip;
  /** Types may refer to those below this index. */
  typeLimit: u32;
}

export const input = changetype<Input>(memory.data(offsetof<Input>()));

export const enum TypeByte {
  Empty = 0x40,
  NullableReference = 0x63,
  Reference,
  /** Less its class, for a number or a vector. */
  AboveNumbers = 0x80,
}

/** Never returns. */
export function reject(flaw: Flaw): void {
  notify(Event.BadBytes, flaw, u32(input.item - module.start), input.func);
}

export function require(holds: bool, flaw: Flaw): void {
  if (!holds) reject(flaw);
}

export function readRange(start: usize, end: usize): void {
  input.item = input.at = start;
  input.end = end;
}

export function peekByte(): u32 {
  if (input.at >= input.end) reject(Flaw.CutShort);
  return load<u8>(input.at);
}

export function readByte(): u32 {
  const byte = inline.always(peekByte());
  input.at++;
  return byte;
}

/** Passes over so many bytes, and returns the address of the first. */
export function skipBytes(count: u32): usize {
  require(count <= u32(input.end - input.at), Flaw.CutShort);
  input.at += count;
  return input.at - count;
}

export function readUnsigned(): u32 {
  const byte = inline.always(peekByte());
  if (byte > 0x7f) return u32(readNumber(32, false));
  input.at++;
  return byte;
}

/** LEB128, of at most so many bits. */
export function readNumber(bits: u32, isSigned: bool): i64 {
  let value: i64 = 0;
  let shift: u32 = 0;
  let byte: u32;
  do {
    require(shift < bits, Flaw.Number);
    byte = inline.always(readByte());
    value |= i64(byte & 0x7f) << shift;
    shift += 7;
  } while (byte > 0x7f);
  if (shift > bits) {
    // The last byte's spare bits are zeros, or copies of the sign.
    const spare = byte >> (bits + 7 - shift - u32(isSigned));
    require(!spare || (isSigned && spare == u32(0x7f) >> (bits + 6 - shift)), Flaw.Number);
  }
  return isSigned && shift < 64 ? (value << (64 - shift)) >> (64 - shift) : value;
}

/** For custom sections, where a fault is no error. Past the end it gives 0, and leaves `input.at` past `input.end`. */
export function readLeniently(): u32 {
  let value: u32 = 0;
  for (let shift: u32 = 0; input.at++ < input.end; shift += 7) {
    const byte = u32(load<u8>(input.at - 1));
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  return 0;
}

/** The length of a list, each of whose items takes at least a byte. */
export function readCount(): u32 {
  const count = readUnsigned();
  require(count <= u32(input.end - input.at), Flaw.CutShort);
  return count;
}

export function readIndex(limit: u32): u32 {
  const index = readUnsigned();
  require(index < limit, Flaw.Index);
  return index;
}

function abstractHeapOf(byte: u32): Heap {
  if (byte - Heap.FirstByte < u32(Heap.FirstDefined)) return byte - Heap.FirstByte;
  // A later proposal's type. Only a body can be copied without knowing where that ends.
  require(input.func >= 0, Flaw.Type);
  input.skip = Skip.UnknownType;
  return Heap.Any;
}

/** A type's index is written as a signed number, so that it differs from the bytes of the abstract types. */
export function isIndexNext(): bool {
  return (peekByte() & 0xc0) != 0x40;
}

export function readTypeIndex(): u32 {
  const index = readNumber(33, true);
  require(u64(index) < input.typeLimit, Flaw.Index);
  return u32(index);
}

export function readHeap(): Heap {
  if (!isIndexNext()) return abstractHeapOf(readByte());
  module.features |= Feature.TypedReferences;
  return Heap.FirstDefined + readTypeIndex();
}

export function readClass(): ValueClass {
  const byte = readByte();
  if (u32(TypeByte.AboveNumbers - byte - 1) < u32(ValueClass.V128)) return TypeByte.AboveNumbers - byte;
  if (byte != TypeByte.Reference && byte != TypeByte.NullableReference) return referenceTo(abstractHeapOf(byte), false);
  module.features |= Feature.TypedReferences;
  return referenceTo(readHeap(), byte == TypeByte.Reference);
}
