// Reads the host's request: a builder's whole module, or what a user has declared about a module's bytes.
// The host has checked it, all but what only the signatures show.
import { Declaration, EffectFlag, Header, RegionFlag, Setting } from "../../abi/tape";
import { Event, Feature } from "../../abi/wasm";
import { fixPlacesOfSets } from "../../analysis/places";
import { Op } from "../../generated/opcodes";
import { Pass } from "../../generated/passes";
import { Column } from "../../store/column";
import { List } from "../../store/list";
import { addRead, addWrite, newEffects } from "../effects";
import { notify } from "../notify";
import { wordsBeforeInputs } from "../operations";
import {
  addCellPlaces,
  addFunction,
  addGlobal,
  addMemory,
  addRegion,
  addTable,
  addType,
  enterRegion,
  placeOfAllFields,
} from "./declare";
import { Cells, Effects, Func, module, moduleArena, newList, resolve, TypeForm, Words } from "./entities";
import { request } from "./settings";

/** A record of the request. */
@unmanaged
@final
export class Entry {
  kind: Declaration;
  /** Its words, after its header and its names. */
  words: Words;
  length: u32;
  /** The addresses of the bytes of an import's module, of its name, and of their end. */
  from: usize;
  name: usize;
  end: usize;
  isImport: bool;
}

export let entries = changetype<List<Entry>>(0);

/** The request's tapes start at `tapes`, and its names at `bytes`. Its data comes after those. */
export function readRequest(start: usize, tapes: usize, bytes: usize): void {
  request.tapes = tapes;
  entries = newList<Entry>();
  for (
    let record = changetype<Words>(start);
    changetype<usize>(record) < tapes;
    record = record.from(record[0] >> Header.LengthShift)
  ) {
    bytes = addEntry(record, bytes);
  }
  module.indexOfSymbol = moduleArena.column<u32, u32>(entries.count);
  module.effectsOfSymbol = moduleArena.zeroed<u32, Effects>(entries.count + 1);
  for (let symbol: u32 = 0; symbol < entries.count; symbol++)
    if (entries[symbol].isImport) addPart(entries[symbol], symbol);
  if (!module.start) module.importedFunctionCount = module.functions.count;
  for (let symbol: u32 = 0; symbol < entries.count; symbol++) {
    const entry = entries[symbol];
    if (!entry.isImport) addPart(entry, symbol);
    if (entry.kind == Declaration.Memory) enterRegion(module.memories[module.indexOfSymbol[symbol]].region);
    if (entry.kind == Declaration.Data) entry.end = bytes = (entry.name = bytes) + entry.words[1];
  }
  module.givenTypeCount = module.types.count;
  module.givenGlobalCount = module.globals.count;
  fixPlacesOfSets();
  for (let symbol: u32 = 0; symbol < entries.count; symbol++) connect(entries[symbol]);
}

function addEntry(record: Words, bytes: usize): usize {
  const entry = moduleArena.make<Entry>();
  entry.kind = record[0] & Header.Kind;
  const heading: u32 = entry.kind <= Declaration.Export ? 3 : 1;
  entry.words = record.from(heading);
  entry.length = (record[0] >> Header.LengthShift) - heading;
  entries.push(entry);
  if (entry.kind == Declaration.Type)
    addType(TypeForm.Function, record[1], entry.length - 1 - record[1], record.from(2));
  if (heading == 1) return bytes;
  entry.isImport = i32(record[1]) >= 0;
  entry.from = bytes;
  entry.name = entry.isImport ? endOfText(bytes, record[1]) : bytes;
  return (entry.end = endOfText(entry.name, record[2]));
}

/** The end of the UTF-8 for so many of JavaScript's code units. */
function endOfText(at: usize, units: i32): usize {
  for (; units > 0; units--) {
    const leadingOnes = clz(~(u32(load<u8>(at)) << 24));
    at += max<u32>(leadingOnes, 1);
    if (leadingOnes == 4) units--;
  }
  return at;
}

function wideAt(words: Words, at: u32): u64 {
  return load<u64>(changetype<usize>(words.from(at)), 0, 4);
}

function addPart(entry: Entry, symbol: u32): void {
  const words = entry.words;
  let index: u32 = 0;
  switch (entry.kind) {
    case Declaration.Function: {
      const func = addFunction(module.types[words[0]]);
      if (!entry.isImport) func.end = (func.start = request.tapes + (words[1] << 2)) + (words[2] << 2);
      index = func.index;
      break;
    }
    case Declaration.Table:
      index = addTable(words[0], words[1]);
      break;
    case Declaration.Memory:
      index = addMemory(words[0], wideAt(words, 1), entry.isImport).index;
      break;
    case Declaration.Global: {
      const global = addGlobal(words[0], words[1] != 0, entry.isImport);
      const op: Op = words[2];
      if (!entry.isImport && op < Op.V128Const && entry.length == 3 + wordsBeforeInputs(op)) {
        global.initialOp = op;
        global.initialBits = bitsOfConstant(op, words.from(3));
      }
      index = global.index;
      break;
    }
    case Declaration.Tag:
      index = module.tags.push(module.types[words[0]]);
      break;
    case Declaration.Region:
      return addRegion(module.regions[words[0]], words[1]);
    case Declaration.Cells:
      return addCellPlaces();
  }
  module.indexOfSymbol[symbol] = index;
}

/** Those of a 32-bit one are sign-extended. */
export function bitsOfConstant(op: Op, words: Words): i64 {
  return op == Op.I32Const || op == Op.F32Const ? i64(i32(words[0])) : wideAt(words, 0);
}

/** For the records that name other parts. */
function connect(entry: Entry): void {
  const words = entry.words;
  switch (entry.kind) {
    case Declaration.Global:
      if (entry.length > 2 && words[2] == u32(Op.RefFunc)) functionAt(words[4]).escapes = true;
      return;
    case Declaration.Export:
      if (entries[words[0]].kind == Declaration.Function) functionAt(words[0]).escapes = true;
      if (entries[words[0]].kind == Declaration.Global) module.globals[resolve(words[0])].isShared = true;
      return;
    case Declaration.Elements:
      for (let at: u32 = 0; at < words[1]; at++) functionAt(words[2 + at]).escapes = true;
      return;
    case Declaration.Effects:
      if (module.start || entries[words[0]].kind == Declaration.Function)
        functionAt(words[0]).effects = effectsOf(entry);
      else module.effectsOfSymbol[words[0] + 1] = effectsOf(entry);
      return;
    case Declaration.Cells:
    case Declaration.InBounds: {
      const isForAll = i32(words[0]) < 0;
      const end = isForAll ? module.functions.count : words[0] + 1;
      let mostParams = 0;
      for (let index: u32 = isForAll ? module.importedFunctionCount : words[0]; index < end; index++) {
        mostParams = max<i32>(mostParams, module.functions[index].signature.paramCount);
        if (entry.kind == Declaration.InBounds) module.functions[index].isInBounds = true;
        else addCells(module.functions[index], words);
      }
      if (entry.kind == Declaration.Cells && i32(words[1]) >= mostParams)
        notify(Event.NoParameter, words[1], words[0], 0);
      return;
    }
    case Declaration.Pipeline:
      request.settings = words[0];
      request.passes = changetype<Column<u32, Pass>>(words.from(1));
      request.passCount = entry.length - 1;
      if (!module.start) module.features = (words[0] >> Setting.FeatureShift) | Feature.SignExtension;
  }
}

function functionAt(word: u32): Func {
  return module.functions[resolve(word)];
}

function addCells(func: Func, words: Words): void {
  const cells = moduleArena.make<Cells>();
  cells.parameter = words[1];
  cells.start = wideAt(words, 2);
  cells.end = wideAt(words, 4);
  cells.next = func.cells;
  func.cells = cells;
}

function effectsOf(entry: Entry): Effects {
  const words = entry.words;
  const effects = newEffects(words[1]);
  effects.readsConstants = true;
  for (let at: u32 = 3; at < entry.length; at++) {
    const isGlobal = i32(words[at]) < 0;
    const global = module.globals[isGlobal ? resolve(~words[at]) : 0];
    const region = module.regions[isGlobal ? 0 : words[at]];
    if (isGlobal ? global.isMutable : !(region.flags & RegionFlag.ReadOnly)) effects.readsConstants = false;
    if (at < 3 + words[2]) addRead(effects, isGlobal ? global.place : region.place);
    else addWrite(effects, isGlobal ? global.place : region.place);
  }
  // The lists speak of memory and globals. They cannot name the fields of objects, and so promise nothing about them.
  if (placeOfAllFields() && !(effects.flags & EffectFlag.Pure)) addWrite(effects, placeOfAllFields());
  return effects;
}
