// Adding a part to the module, with the place by which the alias analysis knows its storage.

import { LimitsFlag, ValueClass } from "../../abi/wasm";
import { addPlace } from "../../ir/build";
import { NO_PLACE, Place } from "../../ir/tables";
import { Column, id, indexOf } from "../../store/column";
import { Func, Global, Memory, module, moduleArena, Region, Type, TypeForm, WasmTable, Words } from "./entities";

/** Sets of places are bit sets, so past this many, globals and fields share places. That can only hide a difference. */
const MOST_SHARED_PLACES: u32 = 1024;
const CELL_PLACES: u32 = 8;
const PAGE_BITS: u64 = 16;

@unmanaged
class Places {
  /** Two imports can be one memory or one global, so the imports of a kind and class have one place. */
  importedMemories: Place;
  importedGlobals: Column<u32, Place>;
  /** The place around all the fields of objects. */
  fields: Place;
  /** The first of the places for cells, if any are declared. */
  computed: Place;
  sharedCount: u32;
  shared: Column<u32, Place>;
}

const places = changetype<Places>(memory.data(offsetof<Places>()));

export function clearPlaces(): void {
  places.importedMemories = places.fields = places.computed = NO_PLACE;
  places.importedGlobals = moduleArena.zeroed<u32, Place>(ValueClass.FirstReference + 1);
  places.sharedCount = 0;
  places.shared = moduleArena.column<u32, Place>(MOST_SHARED_PLACES);
}

function newSharedPlace(parent: Place): Place {
  const slot = places.sharedCount++;
  if (slot < MOST_SHARED_PLACES) return (places.shared[slot] = addPlace(parent));
  // A field must stay within the place of all fields.
  return parent ? parent : places.shared[slot % MOST_SHARED_PLACES];
}

export function newFieldPlace(): Place {
  if (!places.fields) places.fields = addPlace(NO_PLACE);
  return newSharedPlace(places.fields);
}

/** None if the module has no objects. */
export function placeOfAllFields(): Place {
  return places.fields;
}

/** Parts the first memory into a place for computed addresses, and some for cells. */
export function addCellPlaces(): void {
  if (places.computed || !module.memories.count) return;
  places.computed = addPlace(module.memories[0].region.place);
  for (let at: u32 = 0; at < CELL_PLACES; at++) addPlace(module.memories[0].region.place);
}

export function placeOfComputed(): Place {
  return places.computed;
}

/** For the cells of a parameter, or with -1 for those at constant addresses. */
export function cellPlaceOf(parameter: i32): Place {
  return id<Place>(indexOf(places.computed) + 1 + (u32(parameter + 1) % CELL_PLACES));
}

export function addType(form: TypeForm, paramCount: u32, resultCount: u32, params: Words): Type {
  const type = moduleArena.make<Type>();
  type.form = form;
  type.paramCount = paramCount;
  type.resultCount = resultCount;
  type.params = params;
  type.groupStart = type.index = module.types.push(type);
  type.groupEnd = module.types.count;
  return type;
}

export function addFunction(type: Type): Func {
  const func = moduleArena.make<Func>();
  func.signature = type;
  func.index = module.functions.push(func);
  return func;
}

function addressClassOf(flags: LimitsFlag): ValueClass {
  return flags & LimitsFlag.Address64 ? ValueClass.I64 : ValueClass.I32;
}

export function addTable(elementClass: ValueClass, flags: LimitsFlag): u32 {
  const table = moduleArena.make<WasmTable>();
  table.elementClass = elementClass;
  table.addressClass = addressClassOf(flags);
  return module.tables.push(table);
}

/** The memory's region must then be given its number with `enterRegion`. */
export function addMemory(flags: LimitsFlag, leastPages: u64, isImported: bool): Memory {
  const added = moduleArena.make<Memory>();
  added.index = module.memories.push(added);
  added.addressClass = addressClassOf(flags);
  added.leastBytes = min<u64>(leastPages, 1 << 32) << PAGE_BITS;
  added.isShared = (flags & LimitsFlag.Shared) != 0;
  const place = isImported && places.importedMemories ? places.importedMemories : addPlace(NO_PLACE);
  if (isImported) places.importedMemories = place;
  added.region = moduleArena.make<Region>();
  added.region.memory = added;
  added.region.place = place;
  added.sizePlace = addPlace(place);
  return added;
}

export function enterRegion(region: Region): void {
  region.number = module.regions.push(region);
}

export function addRegion(parent: Region, flags: u32): void {
  const region = moduleArena.make<Region>();
  region.memory = parent.memory;
  region.parent = parent;
  region.flags = parent.flags | flags;
  region.place = addPlace(parent.place);
  if (!parent.otherPlace) parent.otherPlace = addPlace(parent.place);
  enterRegion(region);
}

export function addGlobal(valueClass: ValueClass, isMutable: bool, isImported: bool): Global {
  const global = moduleArena.make<Global>();
  global.index = module.globals.push(global);
  global.valueClass = valueClass;
  global.isMutable = isMutable;
  global.isShared = isImported;
  // Types with different indices can be equal, so all references count as one class.
  const kind = min(valueClass, ValueClass.FirstReference);
  if (isImported && isMutable && !places.importedGlobals[kind]) places.importedGlobals[kind] = addPlace(NO_PLACE);
  global.place = isImported && isMutable ? places.importedGlobals[kind] : newSharedPlace(NO_PLACE);
  return global;
}
