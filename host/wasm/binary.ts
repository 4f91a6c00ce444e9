// Writes a module's sections. The engine supplies the code of each function.
// This runs once for a module, and so mostly before V8 has optimized it. Iterators are slow then, and loops count instead.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { ValueClass } from "../../assembly/abi/wasm.js";
import type { Core } from "../core.js";
import { Bytes } from "./bytes.js";
import { codeOf, setIndices } from "./code.js";
import {
  type DataPart,
  type ElementsPart,
  External,
  FunctionPart,
  type FunctionType,
  GlobalPart,
  type Import,
  MemoryPart,
  type Parts,
  type Symbolic,
  type TablePart,
} from "./parts.js";
import { TYPE_CODES } from "./value-types.js";
import type { Limits } from "./types.js";

const enum Section {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Element = 9,
  Code,
  Data,
  DataCount,
}

const enum Code {
  Magic = 0x6d736100,
  Version = 1,
  FunctionType = 0x60,
  End = 0x0b,
  /** The constant of each scalar class is this plus the class. */
  Const = 0x40,
  VectorPrefix = 0xfd,
  VectorConst = 0x0c,
  RefNull = 0xd0,
}

const enum SegmentMode {
  Active,
  Passive,
  ActiveInTable,
  Declared,
}

/** A subsection of the name section. */
const FUNCTION_NAMES = 1;

const out = new Bytes();

export function encodeModule(core: Core, parts: Parts, withNames: boolean): Uint8Array<ArrayBuffer> {
  const { memory, data, symbols } = parts;
  const imports: (Symbolic | MemoryPart)[] = memory?.imported ? [memory] : [];
  /** By `External`. */
  const own: Symbolic[][] = [[], [], [], []];
  const counts = [0, 0, 0, 0];
  const referenced: FunctionPart[] = [];
  for (let at = 0; at < symbols.length; at++) {
    const part = symbols[at];
    if (part.imported) part.index = counts[part.external]++;
    (part.imported ? imports : own[part.external]).push(part);
    if (part instanceof FunctionPart && part.isReferenced) referenced.push(part);
  }
  for (let at = 0; at < symbols.length; at++)
    if (!symbols[at].imported) symbols[at].index = counts[symbols[at].external]++;
  const functions = own[External.Function] as FunctionPart[];

  out.clear();
  out.word(Code.Magic);
  out.word(Code.Version);
  section(Section.Type, parts.types, writeFunctionType);
  section(Section.Import, imports, writeImport);
  section(Section.Function, functions, writeType);
  section(Section.Table, own[External.Table], writeType);
  if (memory && !memory.imported) section(Section.Memory, [memory], writeType);
  section(Section.Global, own[External.Global] as GlobalPart[], writeGlobal);
  writeExports(parts.exports);
  section(Section.Element, referenced.length ? [...parts.elements, referenced] : parts.elements, writeElements);
  if (data.length) section(Section.DataCount, data, () => {});
  writeCode(core, parts, functions);
  section(Section.Data, data, writeData);
  if (withNames) writeNames([...imports.filter((part) => part instanceof FunctionPart), ...functions]);
  return out.finish();
}

function section<Item>(id: number, items: readonly Item[], write: (item: Item) => void): void {
  if (!items.length) return;
  const start = out.beginSection(id);
  out.unsigned(items.length);
  for (let at = 0; at < items.length; at++) write(items[at]);
  out.endSection(start);
}

function writeFunctionType({ params, results }: FunctionType): void {
  out.byte(Code.FunctionType);
  writeClasses(params);
  writeClasses(results);
}

function writeClasses(types: readonly ValueClass[]): void {
  out.unsigned(types.length);
  for (let at = 0; at < types.length; at++) out.byte(TYPE_CODES[types[at]]);
}

function writeImport(part: Symbolic | MemoryPart): void {
  const { from, name } = part.imported as Import;
  out.name(from);
  out.name(name);
  out.byte(part instanceof MemoryPart ? External.Memory : part.external);
  writeType(part);
}

function writeType(part: Symbolic | MemoryPart): void {
  if (part instanceof FunctionPart) return out.unsigned(part.type.index);
  if (part instanceof MemoryPart) return writeLimits(part.limits, part.shared);
  out.byte(TYPE_CODES[(part as GlobalPart | TablePart).valueClass]);
  if (part instanceof GlobalPart) out.byte(part.storage.flags & AccessFlag.Constant ? 0 : 1);
  else writeLimits((part as TablePart).limits, false);
}

function writeLimits({ initial = 0, maximum }: Limits, isShared: boolean): void {
  out.byte(maximum === undefined ? 0 : isShared ? 3 : 1);
  out.unsigned(initial);
  if (maximum !== undefined) out.unsigned(maximum);
}

function writeGlobal(global: GlobalPart): void {
  writeType(global);
  writeConstant(global.valueClass, global.initial);
}

function writeConstant(type: ValueClass, words: readonly number[]): void {
  if (type > ValueClass.V128) {
    out.byte(Code.RefNull);
    out.byte(TYPE_CODES[type]);
  } else if (type === ValueClass.V128) {
    out.byte(Code.VectorPrefix);
    out.byte(Code.VectorConst);
    for (const word of words) out.word(word);
  } else {
    out.byte(Code.Const + type);
    if (type <= ValueClass.I64) out.signed(words[0], words[1]);
    else out.word(words[0]);
    if (type === ValueClass.F64) out.word(words[1]);
  }
  out.byte(Code.End);
}

function writeOffset(offset: number): void {
  writeConstant(ValueClass.I32, [offset | 0, offset >> 31]);
}

function writeExports(exports: Parts["exports"]): void {
  if (!exports.size) return;
  const start = out.beginSection(Section.Export);
  out.unsigned(exports.size);
  exports.forEach(writeExport);
  out.endSection(start);
}

function writeExport(part: Symbolic | MemoryPart, name: string): void {
  out.name(name);
  out.byte(part instanceof MemoryPart ? External.Memory : part.external);
  out.unsigned(part instanceof MemoryPart ? 0 : part.index);
}

/** A bare list only declares its functions. */
function writeElements(segment: ElementsPart | FunctionPart[]): void {
  if (Array.isArray(segment)) {
    out.byte(SegmentMode.Declared);
  } else if (segment.table) {
    out.byte(SegmentMode.ActiveInTable);
    out.unsigned(segment.table.index);
    writeOffset(segment.offset);
  } else {
    out.byte(SegmentMode.Passive);
  }
  const functions = Array.isArray(segment) ? segment : segment.functions;
  out.byte(External.Function);
  out.unsigned(functions.length);
  for (const { index } of functions) out.unsigned(index);
}

function writeData({ bytes, offset }: DataPart): void {
  out.byte(offset === undefined ? SegmentMode.Passive : SegmentMode.Active);
  if (offset !== undefined) writeOffset(offset);
  out.sized(bytes);
}

function writeCode(core: Core, { symbols }: Parts, functions: readonly FunctionPart[]): void {
  setIndices(core, symbols);
  section(Section.Code, functions, (part) => out.sized(codeOf(part)));
}

function writeNames(functions: readonly FunctionPart[]): void {
  const start = out.beginSection(Section.Custom);
  out.name("name");
  section(FUNCTION_NAMES, functions, ({ index, name }) => {
    out.unsigned(index);
    out.name(name);
  });
  out.endSection(start);
}
