// The bytes of types, opcodes, constants and sections.
import { Heap, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { codeOf } from "../operations";
import {
  leaveGap,
  makeRoom,
  start,
  takeBack,
  writeByte,
  writeBytes,
  writeCopy,
  writeSigned,
  writeUnsigned,
  written,
} from "../output";
import { Type, TypeForm, Words } from "./entities";
import { TypeByte } from "./input";
import { heapOf, isNonNull, isReference } from "./types";

/** The most bytes that a size takes. */
const SIZE_BYTES: u32 = 5;

export function writeHeap(heap: Heap): void {
  if (heap < Heap.FirstDefined) writeByte(Heap.FirstByte + heap);
  else writeSigned(heap - Heap.FirstDefined);
}

export function writeClass(valueClass: ValueClass): void {
  if (!isReference(valueClass)) return writeByte(TypeByte.AboveNumbers - valueClass);
  const heap = heapOf(valueClass);
  if (isNonNull(valueClass) || heap >= Heap.FirstDefined)
    writeByte(TypeByte.NullableReference + i32(isNonNull(valueClass)));
  writeHeap(heap);
}

export function writeFunctionType(type: Type): void {
  writeByte(TypeForm.Function);
  writeClasses(type.params, type.paramCount);
  writeClasses(type.results, type.resultCount);
}

function writeClasses(classes: Words, count: u32): void {
  writeUnsigned(count);
  for (let at: u32 = 0; at < count; at++) {
    makeRoom();
    writeClass(classes[at]);
  }
}

export function writeOpcode(op: Op): void {
  const code = codeOf(op);
  if (code < 0) return;
  if (code > 0xff) writeByte(code >> 16);
  if (code > 0xff) writeUnsigned(code & 0xffff);
  else writeByte(code);
}

/** The immediate of a constant that is no vector. */
export function writeScalar(op: Op, bits: i64): void {
  if (op <= Op.I64Const) return writeSigned(op == Op.I32Const ? i64(i32(bits)) : bits);
  writeBytes(u32(bits), 4);
  if (op == Op.F64Const) writeBytes(u32(bits >> 32), 4);
}

/** Bytes, after their number. */
export function writeSized(from: usize, end: usize): void {
  writeUnsigned(u32(end - from));
  writeCopy(from, end);
}

/** Leaves room for the size, and returns what `endSection` needs. It serves for a subsection too. */
export function beginSection(kind: u32): u32 {
  makeRoom();
  writeByte(kind);
  leaveGap(SIZE_BYTES);
  return written();
}

export function endSection(contents: u32): void {
  makeRoom();
  const size = written() - contents;
  takeBack(size + SIZE_BYTES);
  writeUnsigned(size);
  writeCopy(start + contents, start + contents + size);
}

export function sizeOfNumber(value: u32): u32 {
  return (38 - clz(value | 1)) / 7;
}

export function writeAscii(text: string): void {
  writeUnsigned(text.length);
  for (let at = 0; at < text.length; at++) writeByte(text.charCodeAt(at));
}
