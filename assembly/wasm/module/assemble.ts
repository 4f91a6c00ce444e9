// Writes a builder's module, from the records of its request.
import { Section, Segment } from "../../abi/sections";
import { Declaration, Setting } from "../../abi/tape";
import { External, Immediate, LimitsFlag, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { Code } from "../emit/code";
import { immediateOf, wordsBeforeInputs } from "../operations";
import { makeRoom, writeByte, writeBytes, writeUnsigned, writeWide } from "../output";
import { countAdded, writeAdded } from "./added";
import { writeCode } from "./code";
import {
  beginSection,
  endSection,
  writeAscii,
  writeClass,
  writeFunctionType,
  writeHeap,
  writeOpcode,
  writeScalar,
  writeSized,
} from "./encoding";
import { module, resolve, Words } from "./entities";
import { bitsOfConstant, entries, Entry } from "./request";
import { NAME_SECTION, Names, PREAMBLE, sectionAtRank } from "./sections";
import { request } from "./settings";

/** By `Declaration`, a digit each: the section of one that is not imported, or 0. */
const SECTIONS: u64 = 0xb917d6543;
const LAST_WRITTEN = Declaration.Data;

export function assembleModule(): void {
  makeRoom();
  writeBytes(u32(PREAMBLE), 4);
  writeBytes(u32(PREAMBLE >> 32), 4);
  let present: u32 = 0;
  for (let symbol: u32 = 0; symbol < entries.count; symbol++) present |= 1 << sectionOf(entries[symbol]);
  if (present & (1 << Section.Data)) present |= 1 << Section.DataCount;
  for (let rank: u32 = 1; rank < u32(Section.Count); rank++) {
    const section = sectionAtRank(rank);
    if (section == Section.Code) writeCode();
    else if (present & (1 << section) || countAdded(section)) writeSection(section);
  }
  if (request.settings & Setting.Names) writeNames();
}

function sectionOf(entry: Entry): Section {
  return entry.isImport
    ? Section.Import
    : entry.kind > LAST_WRITTEN
      ? Section.Custom
      : u32(SECTIONS >> (4 * entry.kind)) & 15;
}

function writeSection(section: Section): void {
  const listed = section == Section.DataCount ? Section.Data : section;
  let count = countAdded(section);
  for (let symbol: u32 = 0; symbol < entries.count; symbol++) count += u32(sectionOf(entries[symbol]) == listed);
  const contents = beginSection(section);
  writeUnsigned(count);
  for (let symbol: u32 = 0, index: u32 = 0; symbol < entries.count; symbol++) {
    if (sectionOf(entries[symbol]) == section) writeEntry(entries[symbol], index++);
  }
  writeAdded(section);
  endSection(contents);
}

/** `index` counts the entries of its section. */
function writeEntry(entry: Entry, index: u32): void {
  const words = entry.words;
  makeRoom();
  if (entry.isImport) writeSized(entry.from, entry.name);
  if (entry.isImport || entry.kind == Declaration.Export) writeSized(entry.name, entry.end);
  if (entry.isImport) writeByte(entry.kind);
  switch (entry.kind) {
    case Declaration.Type:
      return writeFunctionType(module.types[index]);
    case Declaration.Tag:
      writeByte(0);
      return writeUnsigned(words[0]);
    case Declaration.Function:
      return writeUnsigned(words[0]);
    case Declaration.Table:
      writeClass(words[0]);
      return writeLimits(words.from(1));
    case Declaration.Memory:
      return writeLimits(words);
    case Declaration.Global:
      writeClass(words[0]);
      writeByte(words[1]);
      if (!entry.isImport) writeExpression(entry, 2);
      return;
    case Declaration.Export:
      writeByte(entries[words[0]].kind);
      return writeUnsigned(resolve(words[0]));
    case Declaration.Elements:
      return writeElements(entry);
  }
  const memoryIndex = i32(words[0]) < 0 ? 0 : module.regions[words[0]].memory.index;
  writeByte(i32(words[0]) < 0 ? Segment.NotActive : memoryIndex ? Segment.HasTable : 0);
  if (memoryIndex) writeUnsigned(memoryIndex);
  if (i32(words[0]) >= 0) writeExpression(entry, 2);
  writeSized(entry.name, entry.end);
}

function writeLimits(words: Words): void {
  writeByte(words[0]);
  writeWide(bitsOfConstant(Op.I64Const, words.from(1)));
  if (words[0] & LimitsFlag.HasMaximum) writeWide(bitsOfConstant(Op.I64Const, words.from(3)));
}

/** It runs from the word at `first` to the end of the record. */
function writeExpression(entry: Entry, first: u32): void {
  for (let at = first; at < entry.length; at += 1 + wordsBeforeInputs(entry.words[at])) {
    const op: Op = entry.words[at];
    const words = entry.words.from(at + 1);
    makeRoom();
    writeOpcode(op);
    if (op < Op.V128Const) writeScalar(op, bitsOfConstant(op, words));
    else if (op == Op.V128Const) for (let word: u32 = 0; word < 4; word++) writeBytes(words[word], 4);
    else if (immediateOf(op, 0) == Immediate.Heap) writeHeap(words[1]);
    else if (immediateOf(op, 0)) writeUnsigned(resolve(words[1]));
  }
  writeByte(Code.End);
}

function writeElements(entry: Entry): void {
  const words = entry.words;
  const table = i32(words[0]);
  const elementClass = table < 0 ? ValueClass.FuncRef : module.tables[resolve(table)].elementClass;
  const isTyped = elementClass != ValueClass.FuncRef;
  const mode = table >= 0 ? Segment.HasTable : table == -1 ? Segment.NotActive : Segment.NotActive | Segment.HasTable;
  writeByte(isTyped ? mode | Segment.HasExpressions : mode);
  if (table >= 0) {
    writeUnsigned(resolve(table));
    writeExpression(entry, 2 + words[1]);
  }
  if (isTyped) writeClass(elementClass);
  else writeByte(External.Function);
  writeUnsigned(words[1]);
  for (let at: u32 = 0; at < words[1]; at++) {
    makeRoom();
    if (isTyped) writeOpcode(Op.RefFunc);
    writeUnsigned(resolve(words[2 + at]));
    if (isTyped) writeByte(Code.End);
  }
}

function writeNames(): void {
  const section = beginSection(Section.Custom);
  writeAscii(NAME_SECTION);
  const subsection = beginSection(Names.Functions);
  writeUnsigned(module.functions.count);
  for (let imports = 2; imports--;) {
    for (let symbol: u32 = 0; symbol < entries.count; symbol++) {
      const entry = entries[symbol];
      if (entry.kind != Declaration.Function || i32(entry.isImport) != imports) continue;
      writeUnsigned(resolve(symbol));
      writeSized(entry.name, entry.end);
    }
  }
  endSection(subsection);
  endSection(section);
}
