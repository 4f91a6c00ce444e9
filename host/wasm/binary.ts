// Writes a module's sections. The engine supplies the code of each function.
// This runs once for a module, and so mostly before V8 has optimized it. Iterators are slow then, and loops count instead.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { ValueClass } from "../../assembly/abi/wasm.js";
import { Bytes } from "./bytes.js";
import { setIndices, writeCode } from "./code.js";
import {
  type DataPart,
  type ElementsPart,
  type Export,
  External,
  FunctionPart,
  type FunctionType,
  GlobalPart,
  type Import,
  type MemoryPart,
  type PartKind,
  type Parts,
  type Symbolic,
  TablePart,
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

const NAMES = "name";
/** A subsection of that section. */
const FUNCTION_NAMES = 1;

const out = new Bytes();

export function encodeModule(parts: Parts, withNames = false): Uint8Array<ArrayBuffer> {
  const { memory, data, elements, referenced, symbols, functions } = parts;
  const imports: (Symbolic | MemoryPart)[] = memory?.imported ? [memory] : [];
  /** By `External`. */
  const counts = [0, 0, 0, 0];
  for (let at = 0; at < symbols.length; at++) {
    const part = symbols[at];
    if (!part.imported) continue;
    part.index = counts[part.external]++;
    imports.push(part);
  }
  for (let at = 0; at < symbols.length; at++) {
    if (!symbols[at].imported) symbols[at].index = counts[symbols[at].external]++;
  }

  out.begin();
  section(Section.Type, parts.types, writeFunctionType);
  section(Section.Import, imports, writeImport);
  section(Section.Function, functions, writeType);
  if (counts[External.Table]) section(Section.Table, ownOf(parts, TablePart), writeType);
  if (memory && !memory.imported) section(Section.Memory, [memory], writeType);
  if (counts[External.Global]) section(Section.Global, ownOf(parts, GlobalPart), writeGlobal);
  section(Section.Export, parts.exports, writeExport);
  if (elements || referenced) {
    section(Section.Element, [...(elements ?? []), ...(referenced ? [[...referenced]] : [])], writeElements);
  }
  if (data) section(Section.DataCount, data, () => {});
  setIndices(parts);
  section(Section.Code, functions, writeCode);
  if (data) section(Section.Data, data, writeData);
  if (withNames) writeNames([...imports.filter((part) => part instanceof FunctionPart), ...functions]);
  return out.finish();
}

function ownOf<Kind extends Symbolic>({ symbols }: Parts, kind: PartKind<Kind>): Kind[] {
  return symbols.filter((part): part is Kind => part instanceof kind && !part.imported);
}

function section<Item>(id: number, items: readonly Item[], write: (item: Item, out: Bytes) => void): void {
  if (!items.length) return;
  const start = out.beginSection(id, items.length);
  for (let at = 0; at < items.length; at++) write(items[at], out);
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
  out.byte(part.external);
  writeType(part);
}

function writeType(part: Symbolic | MemoryPart): void {
  if (part.external === External.Function) return out.unsigned(part.type.index);
  if (part.external === External.Memory) return writeLimits(part.limits, part.shared);
  out.byte(TYPE_CODES[part.valueClass]);
  if (part.external === External.Global) out.byte(part.storage.flags & AccessFlag.Constant ? 0 : 1);
  else writeLimits(part.limits, false);
}

function writeLimits(limits: Limits | undefined, isShared: boolean): void {
  const maximum = limits?.maximum;
  out.byte(maximum === undefined ? 0 : isShared ? 3 : 1);
  out.unsigned(limits?.initial ?? 0);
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

function writeExport({ name, part }: Export): void {
  out.name(name);
  out.byte(part.external);
  out.unsigned(part.index);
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

function writeNames(functions: readonly FunctionPart[]): void {
  // A custom section lists nothing but the bytes of its name.
  const start = out.beginSection(Section.Custom, NAMES.length);
  for (const letter of NAMES) out.byte(letter.charCodeAt(0));
  section(FUNCTION_NAMES, functions, ({ index, name }) => {
    out.unsigned(index);
    out.name(name);
  });
  out.endSection(start);
}
