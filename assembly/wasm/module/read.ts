// Reads the sections of a module's bytes, as far as its functions depend on them. Sections are later copied as they
// are, so one that is invalid stays so, and they are checked only for what the engine itself relies on.
import { Section, Segment } from "../../abi/sections";
import { External, Feature, Flaw, Heap, Immediate, LimitsFlag, NameKind, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { immediateOf, isPrefix, operationAt } from "../operations";
import { addFunction, addGlobal, addMemory, addTable, addType, enterRegion } from "./declare";
import { Func, Global, module, moduleArena, Storage, Type, TypeForm } from "./entities";
import {
  input,
  peekByte,
  readByte,
  readClass,
  readCount,
  readHeap,
  readIndex,
  readLeniently,
  readNumber,
  readRange,
  readUnsigned,
  reject,
  require,
  skipBytes,
} from "./input";
import { noteName, noteNameSection } from "./names";
import { Custom, kindOfCustom, PREAMBLE, rankOf } from "./sections";
import { findEqualTypes, isReference, referenceTo } from "./types";

const enum Byte {
  End = 0x0b,
  TableWithInitial = 0x40,
  RecursionGroup = 0x4e,
  FinalSubtype,
  Subtype,
  Packed16 = 0x77,
  Packed8,
}

/** The JavaScript interface's limit, which keeps a reference's class within `Storage.Class`. */
const MOST_TYPES: u32 = 1_000_000;
/** Its limit on a chain of supertypes, which keeps a test of subtyping short. */
const MOST_SUPERTYPES: u32 = 63;

export function readSections(): void {
  input.func = -1;
  input.typeLimit = 0;
  readRange(module.start, module.end);
  require(module.end - module.start >= 8 && load<u64>(module.start) == PREAMBLE, Flaw.NotWasm);
  input.at += 8;
  let hints: usize = 0;
  let hintsEnd: usize = 0;
  for (let rank: u32 = 0; input.at < module.end; input.end = module.end) {
    const section = enterSection();
    const end = input.end;
    if (section == Section.Custom) {
      const kind = readCustomName();
      require(kind != Custom.Linking, Flaw.Relocatable);
      if (kind == Custom.Names) noteNameSection(input.at, end);
      if (kind == Custom.BranchHints) {
        hints = input.at;
        hintsEnd = end;
      }
    } else {
      require(section < Section.Count && rankOf(section) > rank, Flaw.Section);
      rank = rankOf(section);
      readSection(section);
    }
    input.at = end;
  }
  const count = module.functions.count;
  require(count == module.importedFunctionCount || module.functions[count - 1].start != 0, Flaw.Section);
  if (hints) findHints(hints, hintsEnd);
}

/** Reads a section's heading, and makes its end that of the input. */
export function enterSection(): Section {
  input.item = input.at;
  const section = readByte();
  const size = readCount();
  input.end = input.at + size;
  return section;
}

export function readCustomName(): Custom {
  const name = skipBytes(readUnsigned());
  return kindOfCustom(name, input.at);
}

function readSection(section: Section): void {
  if (section == Section.Data) return;
  if (section == Section.Start) module.functions[readIndex(module.functions.count)].escapes = true;
  else if (section == Section.DataCount) module.dataCount = readUnsigned();
  else {
    const count = readCount();
    const firstDefined = module.importedFunctionCount;
    require(section != Section.Code || firstDefined + count == module.functions.count, Flaw.Section);
    for (let at: u32 = 0; at < count; at++) {
      input.item = input.at;
      if (section == Section.Code) findBody(module.functions[firstDefined + at]);
      else readEntry(section);
    }
  }
  require(input.at == input.end, Flaw.Section);
  if (section != Section.Type) return;
  module.givenTypeCount = module.types.count;
  if (module.features & Feature.TypedReferences) findEqualTypes();
}

function findBody(func: Func): void {
  func.start = skipBytes(readUnsigned());
  func.end = input.at;
}

function readEntry(section: Section): void {
  if (section == Section.Type) readGroup();
  else if (section == Section.Import) readImport();
  else if (section == Section.Export) readExport();
  else if (section == Section.Element) readElements();
  else readPart(section == Section.Tag ? External.Tag : section - Section.Function, false);
}

function readGroup(): void {
  const start = module.types.count;
  const isGroup = peekByte() == Byte.RecursionGroup;
  input.at += usize(isGroup);
  const end = (input.typeLimit = start + (isGroup ? readCount() : 1));
  require(end <= MOST_TYPES, Flaw.Type);
  while (module.types.count < end) {
    const type = readSubtype();
    type.groupStart = start;
    type.groupEnd = end;
  }
}

function readSubtype(): Type {
  const byte = peekByte();
  let supertype = changetype<Type>(0);
  if (byte == Byte.Subtype || byte == Byte.FinalSubtype) {
    input.at++;
    if (readIndex(2)) supertype = module.types[readIndex(module.types.count)];
  }
  let depth: u32 = 0;
  for (let above = supertype; above; above = above.supertype) require(++depth <= MOST_SUPERTYPES, Flaw.Type);
  const type = readComposite();
  type.supertype = supertype;
  type.isOpen = byte == Byte.Subtype;
  return type;
}

function readComposite(): Type {
  const form = readByte();
  require(form - TypeForm.Array <= u32(TypeForm.Function - TypeForm.Array), Flaw.Type);
  const count: u32 = form == TypeForm.Array ? 1 : readCount();
  const params = moduleArena.column<u32, u32>(count);
  for (let at: u32 = 0; at < count; at++) params[at] = form == TypeForm.Function ? readClass() : readField();
  if (form != TypeForm.Function) return addType(form, count, 0, params);
  const resultCount = readCount();
  const classes = moduleArena.column<u32, u32>(count + resultCount);
  for (let at: u32 = 0; at < count + resultCount; at++) classes[at] = at < count ? params[at] : readClass();
  return addType(form, count, resultCount, classes);
}

function readField(): u32 {
  module.features |= Feature.TypedReferences;
  const byte = peekByte();
  const packing = byte == Byte.Packed8 ? Storage.Packed8 : byte == Byte.Packed16 ? Storage.Packed16 : 0;
  input.at += usize(packing != 0);
  const word = packing ? packing | ValueClass.I32 : readClass();
  return readIndex(2) ? word | Storage.Mutable : word;
}

export function readFunctionType(): Type {
  const type = module.types[readIndex(module.givenTypeCount)];
  require(type.form == TypeForm.Function, Flaw.Type);
  return type;
}

function readImport(): void {
  const from = skipBytes(readUnsigned());
  const fromEnd = input.at;
  const name = skipBytes(readUnsigned());
  const nameEnd = input.at;
  const external = readIndex(External.Count);
  noteName(NameKind.Imported | external, readPart(external, true), name, nameEnd, from, fromEnd);
  module.importedFunctionCount = module.functions.count;
}

/** Returns its index. */
function readPart(external: External, isImported: bool): u32 {
  if (external == External.Function) return addFunction(readFunctionType()).index;
  if (external == External.Table) return readTable();
  if (external == External.Memory) {
    const flags = readLimitsFlags();
    const added = addMemory(flags, readLimits(flags), isImported);
    enterRegion(added.region);
    return added.index;
  }
  if (external == External.Tag) {
    require(!readByte(), Flaw.Encoding);
    return module.tags.push(readFunctionType());
  }
  const valueClass = readClass();
  const global = addGlobal(valueClass, readIndex(2) != 0, isImported);
  module.givenGlobalCount = module.globals.count;
  if (!isImported) readInitial(global);
  return global.index;
}

function readTable(): u32 {
  const hasInitial = peekByte() == Byte.TableWithInitial;
  if (hasInitial) skipBytes(2);
  const elementClass = readReferenceClass();
  const flags = readLimitsFlags();
  readLimits(flags);
  if (hasInitial) skipExpression();
  return addTable(elementClass, flags);
}

function readReferenceClass(): ValueClass {
  const valueClass = readClass();
  require(isReference(valueClass), Flaw.Type);
  return valueClass;
}

function readLimitsFlags(): LimitsFlag {
  const flags = readByte();
  require(flags < u32(LimitsFlag.Address64 << 1), Flaw.Encoding);
  return flags;
}

/** Returns the minimum. */
function readLimits(flags: LimitsFlag): u64 {
  const least = readNumber(64, false);
  if (flags & LimitsFlag.HasMaximum) readNumber(64, false);
  return least;
}

function readInitial(global: Global): void {
  const op = operationAt(0, peekByte());
  if (op == global.valueClass && op < Op.V128Const) {
    input.at++;
    global.initialBits = readScalar(op);
    if (peekByte() == Byte.End) global.initialOp = op;
  }
  skipExpression();
}

/** The bits of a constant. Those of a 32-bit one are sign-extended. */
export function readScalar(op: Op): i64 {
  if (op <= Op.I64Const) return readNumber(op == Op.I32Const ? 32 : 64, true);
  return op == Op.F32Const ? i64(load<i32>(skipBytes(4))) : load<i64>(skipBytes(8));
}

function skipExpression(): void {
  for (let byte = readByte(); byte != Byte.End; byte = readByte()) {
    const op = isPrefix(byte) ? operationAt(byte, readUnsigned()) : operationAt(0, byte);
    if (!op) reject(Flaw.Encoding);
    else if (op < Op.V128Const) readScalar(op);
    else if (op == Op.V128Const) skipBytes(16);
    for (let at: u32 = 0; at < 2; at++) {
      const immediate = immediateOf(op, at);
      if (immediate == Immediate.Function) readReferenced();
      else if (immediate == Immediate.Heap) readHeap();
      else if (immediate) readUnsigned();
    }
  }
}

function readReferenced(): u32 {
  const func = module.functions[readIndex(module.functions.count)];
  func.escapes = func.mayBeReferenced = true;
  return func.index;
}

function readExport(): void {
  const name = skipBytes(readUnsigned());
  const nameEnd = input.at;
  const external = readIndex(External.Count);
  let index: u32;
  if (external == External.Function) index = readReferenced();
  else if (external == External.Memory) index = readIndex(module.memories.count);
  else if (external != External.Global) index = readUnsigned();
  else module.globals[(index = readIndex(module.globals.count))].isShared = true;
  noteName(NameKind.Exported | external, index, name, nameEnd, name, name);
}

function readElements(): void {
  const flags = readIndex(Segment.HasExpressions << 1);
  if (!(flags & Segment.NotActive)) {
    if (flags & Segment.HasTable) readUnsigned();
    skipExpression();
  }
  const hasType = (flags & (Segment.NotActive | Segment.HasTable)) != 0;
  const hasExpressions = (flags & Segment.HasExpressions) != 0;
  if (hasType && !hasExpressions) require(!readByte(), Flaw.Encoding);
  module.elementClasses.push(
    hasType && hasExpressions ? readReferenceClass() : referenceTo(Heap.Func, !hasExpressions),
  );
  for (let left = readCount(); left; left--) {
    if (hasExpressions) skipExpression();
    else readReferenced();
  }
}

/** A fault in a custom section does not make a module invalid, so hints are read leniently, as far as they make sense. */
function findHints(start: usize, end: usize): void {
  module.features |= Feature.BranchHints;
  readRange(start, end);
  for (let left = readLeniently(); left && input.at < end; left--) {
    const index = readLeniently();
    const count = readLeniently();
    const entries = input.at;
    let found: u32 = 0;
    // An entry is an offset, a size of 1, and a byte.
    for (; found < count && input.at < end; found++) for (let word = 0; word < 3; word++) readLeniently();
    if (index >= module.functions.count || input.at > end) return;
    module.functions[index].hints = entries;
    module.functions[index].hintCount = found;
  }
}
