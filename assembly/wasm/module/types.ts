// Reference types, and when one type is another or lies below it. Two defined types are equal if their recursion groups
// have the same structure, which a hash of each group finds out in linear time.
import { Heap, ValueClass } from "../../abi/wasm";
import { Place } from "../../ir/tables";
import { HashChains, mix } from "../../store/hash";
import { newFieldPlace } from "./declare";
import { module, moduleArena, Storage, Type, TypeForm } from "./entities";

export function isReference(valueClass: ValueClass): bool {
  return valueClass >= ValueClass.FirstReference;
}

export function referenceTo(heap: Heap, isNonNull: bool): ValueClass {
  return ValueClass.FirstReference + 2 * heap + i32(isNonNull);
}

export function referenceToType(type: Type, isNonNull: bool): ValueClass {
  return referenceTo(Heap.FirstDefined + type.index, isNonNull);
}

export function heapOf(reference: ValueClass): Heap {
  return (reference - ValueClass.FirstReference) >> 1;
}

export function isNonNull(valueClass: ValueClass): bool {
  return isReference(valueClass) && (valueClass & 1) != 0;
}

export function withoutNull(reference: ValueClass): ValueClass {
  return reference | 1;
}

export function withNull(reference: ValueClass): ValueClass {
  return reference & ~1;
}

function definedAs(heap: Heap): Type {
  return module.types[heap - Heap.FirstDefined];
}

/** The abstract type just above a defined one. */
function abstractOf(heap: Heap): Heap {
  if (heap < Heap.FirstDefined) return heap;
  const form = definedAs(heap).form;
  return form == TypeForm.Function ? Heap.Func : form == TypeForm.Struct ? Heap.Struct : Heap.Array;
}

/** The type above all others of its hierarchy. */
export function topOf(heap: Heap): Heap {
  heap = abstractOf(heap);
  if (heap == Heap.Func || heap == Heap.NoFunc) return Heap.Func;
  if (heap == Heap.Extern || heap == Heap.NoExtern) return Heap.Extern;
  return heap == Heap.Exn || heap == Heap.NoExn ? Heap.Exn : Heap.Any;
}

/** None, the class of what nothing computes, lies below all. */
export function isSubclass(below: ValueClass, above: ValueClass): bool {
  if (below == above || !below) return true;
  if (!isReference(below) || !isReference(above) || (above & ~below & 1) != 0) return false;
  return below == ValueClass.BottomReference || isSubheap(heapOf(below), heapOf(above));
}

function isSubheap(below: Heap, above: Heap): bool {
  if (below == above) return true;
  if (below >= Heap.None && below <= Heap.NoExn) return topOf(below) == topOf(above);
  if (above < Heap.FirstDefined) {
    const kind = abstractOf(below);
    return kind == above || topOf(kind) == above || (above == Heap.Eq && kind >= Heap.Array && kind <= Heap.I31);
  }
  if (below < Heap.FirstDefined) return false;
  if (!module.types[0].canonical) findEqualTypes();
  for (let type = definedAs(below); type; type = type.supertype) {
    if (type.canonical == definedAs(above).canonical) return true;
  }
  return false;
}

/** Also gives each field a place. An object's type has one chain of supertypes, so fields of unrelated types are apart. */
export function findEqualTypes(): void {
  const count = module.givenTypeCount;
  const groups = HashChains.create<u32>(moduleArena, count + 1, count);
  for (let start: u32 = 0; start < count; start = module.types[start].groupEnd) {
    const size = module.types[start].groupEnd - start;
    let hash = size;
    for (let at: u32 = 0; at < size; at++) {
      const type = module.types[start + at];
      for (let word: u32 = 0; word < wordCountOf(type); word++) hash = mix(hash, structureOf(type, word));
    }
    let twin = groups.first(hash);
    while (twin && !areEqualGroups(start, twin - 1, size)) twin = groups.next(twin);
    if (!twin) groups.add(hash, (twin = start + 1));
    for (let at: u32 = 0; at < size; at++) setCanonical(module.types[start + at], module.types[twin - 1 + at]);
  }
}

function setCanonical(type: Type, canonical: Type): void {
  type.canonical = canonical;
  type.fieldPlaces = canonical.fieldPlaces;
  if (type != canonical || type.form == TypeForm.Function) return;
  type.fieldPlaces = moduleArena.column<u32, Place>(type.paramCount);
  const above = type.supertype;
  const inherited = above && above.form == type.form ? above.paramCount : 0;
  for (let field: u32 = 0; field < type.paramCount; field++) {
    type.fieldPlaces[field] = field < inherited ? above.fieldPlaces[field] : newFieldPlace();
  }
}

/** The words of a type's structure that come before its classes. */
const HEADING_WORDS: u32 = 4;
const IN_GROUP: u32 = 1 << 31;

function wordCountOf(type: Type): u32 {
  return HEADING_WORDS + type.paramCount + type.resultCount;
}

/** A type within the group counts by its position there, and an earlier one by the first type that equals it. */
function structureOf(type: Type, at: u32): u32 {
  if (at < 3) return at == 0 ? (type.form << 1) | u32(type.isOpen) : at == 1 ? type.paramCount : type.resultCount;
  const word = at > 3 ? type.params[at - HEADING_WORDS] : type.supertype ? referenceToType(type.supertype, false) : 0;
  const index = heapOf(word & Storage.Class) - Heap.FirstDefined;
  if (index < 0) return word;
  const rest = word - 2 * index;
  return u32(index) < type.groupStart
    ? rest + 2 * module.types[index].canonical.index
    : (word - 2 * type.groupStart) | IN_GROUP;
}

function areEqualGroups(first: u32, second: u32, size: u32): bool {
  if (module.types[second].groupEnd - second != size) return false;
  for (let at: u32 = 0; at < size; at++) {
    const type = module.types[first + at];
    for (let word: u32 = 0; word < wordCountOf(type); word++) {
      if (structureOf(type, word) != structureOf(module.types[second + at], word)) return false;
    }
  }
  return true;
}
