// The operations whose immediates and types the table describes.
import { Flaw, Form, Heap, Immediate, Skip, Typed, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { module, Storage, Type, TypeForm } from "../module/entities";
import { input, readByte, readHeap, readIndex, readNumber, readUnsigned, require } from "../module/input";
import { isNonNull, isReference, isSubclass, referenceTo, referenceToType } from "../module/types";
import { alignmentOf, codeOf, hasForm, immediateOf, inputCountOf, inputOf, resultOf } from "../operations";
import { addRecord, extend, tape } from "../tape";
import { drop, peek, push } from "./stack";

/** The alignment of an access has this bit if a memory's index follows. */
const NAMES_MEMORY: u32 = 1 << 6;
const ATOMIC_PREFIX = 0xfe;

/** The immediates of the operation at hand. For an access, the first is its memory. */
let first: u32 = 0;
let second: u32 = 0;

/** It has no immediates, and all its types are numbers or vectors. */
export function decodePlain(op: Op): void {
  const count = inputCountOf(op);
  const record = addRecord(op, 1 + count);
  for (let at: u32 = 0; at < count; at++)
    tape.code[record + 1 + at] = inline.always(peek(count - 1 - at, inputOf(op, at)));
  drop(count);
  push(record, resultOf(op));
}

export function decodeTyped(op: Op): void {
  const result = resultOf(op);
  const record = addRecord(op, result > u32(ValueClass.V128) ? 2 : 1);
  if (hasForm(op, Form.Accesses)) {
    readAddress(op, record);
    if (immediateOf(op, 0)) extend(record, readImmediate(op, 0));
  } else {
    if (immediateOf(op, 0)) extend(record, (first = readImmediate(op, 0)));
    if (immediateOf(op, 1)) extend(record, (second = readImmediate(op, 1)));
    checkImmediates(op);
  }
  const count = inputCountOf(op);
  for (let at: u32 = 0; at < count; at++) extend(record, peek(count - 1 - at, classOf(op, inputOf(op, at), false)));
  drop(count);
  if (!result) return;
  const resultClass = classOf(op, result, true);
  if (result > u32(ValueClass.V128)) tape.code[record + 1] = resultClass;
  push(record, resultClass);
}

function readAddress(op: Op, record: u32): void {
  const flags = readUnsigned();
  const alignment = flags & ~NAMES_MEMORY;
  const isAtomic = codeOf(op) >> 16 == ATOMIC_PREFIX;
  require(isAtomic ? alignment == alignmentOf(op) : alignment <= alignmentOf(op), Flaw.Encoding);
  first = flags & NAMES_MEMORY ? readUnsigned() : 0;
  require(first < module.memories.count, Flaw.Index);
  // An operand has room for no higher index.
  if (first > u16.MAX_VALUE) input.skip = Skip.PastLimit;
  const offset = module.memories[first].addressClass == ValueClass.I32 ? i64(readUnsigned()) : readNumber(64, false);
  extend(record, first);
  extend(record, u32(offset));
  extend(record, u32(offset >> 32));
}

export function readImmediate(op: Op, position: u32): u32 {
  switch (immediateOf(op, position)) {
    case Immediate.Function:
      return readIndex(module.functions.count);
    case Immediate.Table:
      return readIndex(module.tables.count);
    case Immediate.Memory:
      return readIndex(module.memories.count);
    case Immediate.Global:
      return readIndex(module.givenGlobalCount);
    case Immediate.Type:
      return readObjectType(op).index;
    case Immediate.Data:
      return readIndex(module.dataCount);
    case Immediate.Elements:
      return readIndex(module.elementClasses.count);
    case Immediate.Heap:
      return readHeap();
    case Immediate.Number:
      return readIndex(module.types[first].paramCount);
  }
  const lane = readByte();
  require(lane < u32(16) >> alignmentOf(op), Flaw.Index);
  return lane;
}

export function readObjectType(op: Op): Type {
  const type = module.types[readIndex(module.givenTypeCount)];
  require(type.form == (op < Op.ArrayNew ? TypeForm.Struct : TypeForm.Array), Flaw.Type);
  return type;
}

function addressClassOf(op: Op, position: u32): ValueClass {
  const index = position ? second : first;
  return immediateOf(op, position) == Immediate.Table
    ? module.tables[index].addressClass
    : module.memories[index].addressClass;
}

/** The word of the field that the operation names, or of its array's elements. */
function fieldOf(op: Op): u32 {
  return module.types[first].params[op < Op.ArrayNew ? second : 0];
}

function classOf(op: Op, typed: Typed, isResult: bool): ValueClass {
  switch (typed) {
    case Typed.FirstAddress:
      // The first immediate of an `init` is its segment.
      return addressClassOf(op, u32(op == Op.MemoryInit || op == Op.TableInit));
    case Typed.SecondAddress:
      return addressClassOf(op, 1);
    case Typed.SmallerAddress:
      return min(addressClassOf(op, 0), addressClassOf(op, 1));
    case Typed.TableElement:
      return module.tables[first].elementClass;
    case Typed.Global:
      return module.globals[first].valueClass;
    case Typed.FirstObject:
      return referenceToType(module.types[first], isResult);
    case Typed.SecondObject:
      return referenceToType(module.types[second], false);
    case Typed.Field:
      return fieldOf(op) & Storage.Class;
    case Typed.EqRef:
      return referenceTo(Heap.Eq, false);
    case Typed.I31Ref:
      return referenceTo(Heap.I31, isResult);
    case Typed.ArrayRef:
      return referenceTo(Heap.Array, false);
    case Typed.ExnRef:
      return ValueClass.ExnRef;
  }
  return typed;
}

/** What validation asks besides the types of the operands. */
function checkImmediates(op: Op): void {
  if (op == Op.GlobalSet) require(module.globals[first].isMutable, Flaw.Immutable);
  else if (op == Op.TableCopy) requireSubclass(module.tables[second].elementClass, module.tables[first].elementClass);
  else if (op == Op.TableInit) requireSubclass(module.elementClasses[first], module.tables[second].elementClass);
  else if (op == Op.StructNewDefault || op == Op.ArrayNewDefault) requireDefaults(module.types[first]);
  else if (immediateOf(op, 0) == Immediate.Type) checkField(op, fieldOf(op));
}

function checkField(op: Op, field: u32): void {
  const isPacked = (field & Storage.Packed) != 0;
  const source = immediateOf(op, 1);
  if (!resultOf(op)) require((field & Storage.Mutable) != 0, Flaw.Immutable);
  if (resultOf(op) == Typed.Field) require(isPacked != (op == Op.StructGet || op == Op.ArrayGet), Flaw.Type);
  if (source == Immediate.Data) require(!isReference(field & Storage.Class), Flaw.Type);
  if (source == Immediate.Elements) requireSubclass(module.elementClasses[second], field & Storage.Class);
  if (source != Immediate.Type) return;
  const copied = module.types[second].params[0];
  require(!((copied ^ field) & Storage.Packed), Flaw.Mismatch);
  requireSubclass(copied & Storage.Class, field & Storage.Class);
}

function requireSubclass(below: ValueClass, above: ValueClass): void {
  require(isSubclass(below, above), Flaw.Mismatch);
}

function requireDefaults(type: Type): void {
  for (let at: u32 = 0; at < type.paramCount; at++) require(!isNonNull(type.params[at] & Storage.Class), Flaw.Type);
}
