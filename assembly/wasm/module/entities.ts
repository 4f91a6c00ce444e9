// The parts of the module that is being compiled, whether they come from its bytes or from a builder's request.
import { EffectFlag } from "../../abi/tape";
import { Feature, Skip, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { Place } from "../../ir/tables";
import { Arena } from "../../store/arena";
import { BitSet } from "../../store/bitset";
import { Column } from "../../store/column";
import { List } from "../../store/list";

export type Words = Column<u32, u32>;

/** Lasts until the next module begins. */
export const moduleArena = changetype<Arena>(memory.data(offsetof<Arena>()));

/** The bytes that start each. */
export const enum TypeForm {
  Array = 0x5e,
  Struct,
  Function,
}

/** The word of a field has its class, and these above it. */
export const enum Storage {
  Class = (1 << 24) - 1,
  Packed8 = 1 << 24,
  Packed16 = 1 << 25,
  Packed = Packed8 | Packed16,
  Mutable = 1 << 26,
}

@unmanaged
@final
export class Type {
  index: u32;
  form: TypeForm;
  /** Or the number of fields. */
  paramCount: u32;
  resultCount: u32;
  /** The classes of the parameters and then of the results, or the words of the fields. */
  params: Words;
  supertype: Type;
  isOpen: bool;
  /** The indices of its recursion group. */
  groupStart: u32;
  groupEnd: u32;
  /** The first type that equals it. None until a question needs it. */
  canonical: Type;
  fieldPlaces: Column<u32, Place>;
  /** For a tag's type, without and with a reference: one more than the index of a type that has its values as results. */
  payloadType: u32;
  payloadAndReferenceType: u32;

  get results(): Words {
    return this.params.from(this.paramCount);
  }
}

/** What a call does. The sets have a bit for each place. */
@unmanaged
@final
export class Effects {
  flags: EffectFlag;
  reads: BitSet;
  /** It may read these too. */
  writes: BitSet;
  /** All that it reads never changes. */
  readsConstants: bool;
  /** The two sets as places, once a call has needed them. */
  hasPlaces: bool;
  readPlace: Place;
  writtenPlace: Place;
}

/** Bytes of the first memory that a function reaches only at constant addresses. */
@unmanaged
@final
export class Cells {
  start: u64;
  end: u64;
  /** The parameter that the addresses count from, or -1. */
  parameter: i32;
  next: Cells;
}

@unmanaged
@final
export class Func {
  index: u32;
  signature: Type;
  /** The addresses of its body's bytes, or of its tape. 0 for an import. */
  start: usize;
  end: usize;
  /** It is exported or starts the module, or a reference to it can be made. */
  escapes: bool;
  mayBeReferenced: bool;
  /** None if a call may do anything. */
  effects: Effects;
  cells: Cells;
  isInBounds: bool;
  /** The entries of the section of branch hints that are about it. */
  hints: usize;
  hintCount: u32;

  // What the survey of the module has found.
  skip: Skip;
  /** In operations. */
  size: u32;
  callCount: u32;
  /** By parameter: the constant that all calls give it, if there is one. None if others than its callers can reach it. */
  argumentOps: Column<u32, Op>;
  argumentBits: Column<u32, i64>;
  hasLoop: bool;
  hasTailCall: bool;
  hasReturn: bool;
  callees: List<Func>;
  /** What its own instructions do, until its callees' effects have been added. */
  ownEffects: Effects;
  /** For the walk of the call graph. */
  caller: Func;
  visitedCallees: u32;
  isVisited: bool;

  // What compiling has made of it.
  isNeeded: bool;
  isRewritten: bool;
  /** Offsets into the output. */
  bodyStart: u32;
  bodyEnd: u32;
  /** Its rows among the module's origins and hints. */
  firstMark: u32;
  endMark: u32;
}

@unmanaged
@final
export class WasmTable {
  elementClass: ValueClass;
  addressClass: ValueClass;
}

@unmanaged
@final
export class Memory {
  index: u32;
  addressClass: ValueClass;
  leastBytes: u64;
  isShared: bool;
  /** The region that is all of it. */
  region: Region;
  /** Stands for its size, which only what may write all of the memory can change. */
  sizePlace: Place;
}

@unmanaged
@final
export class Region {
  number: u32;
  memory: Memory;
  parent: Region;
  /** `RegionFlag`s, with those of the regions around it. */
  flags: u32;
  place: Place;
  /** Stands for all the regions directly within it that the function at hand does not name. */
  otherPlace: Place;
  /** The last function that has named it, or a region within it. */
  namedBy: Func;
}

@unmanaged
@final
export class Global {
  index: u32;
  valueClass: ValueClass;
  isMutable: bool;
  /** Imported or exported, so that others can reach it. */
  isShared: bool;
  isWritten: bool;
  place: Place;
  /** Where it starts as a plain number: the operation of that constant, and its bits. */
  initialOp: Op;
  initialBits: i64;
}

@unmanaged
class Module {
  /** The addresses of its bytes. 0 if it comes from a builder. */
  start: usize;
  end: usize;
  types: List<Type>;
  /** Those past this many have been added. */
  givenTypeCount: u32;
  functions: List<Func>;
  importedFunctionCount: u32;
  tables: List<WasmTable>;
  memories: List<Memory>;
  regions: List<Region>;
  globals: List<Global>;
  givenGlobalCount: u32;
  tags: List<Type>;
  elementClasses: List<u32>;
  dataCount: u32;
  /** For a builder: the index that each symbol stands for. */
  indexOfSymbol: Words;
  /** For a builder: the effects of each signature, by its symbol. */
  effectsOfSymbol: Column<u32, Effects>;
  features: Feature;
  /** Whether the survey has read every function, and so seen every call and every write of a global. */
  isFullyKnown: bool;
}

export const module = changetype<Module>(memory.data(offsetof<Module>()));

export function newList<Item>(): List<Item> {
  return List.create<Item>(moduleArena);
}

export function clearModule(): void {
  moduleArena.reset();
  memory.fill(changetype<usize>(module), 0, offsetof<Module>());
  module.types = newList<Type>();
  module.functions = newList<Func>();
  module.tables = newList<WasmTable>();
  module.memories = newList<Memory>();
  module.regions = newList<Region>();
  module.globals = newList<Global>();
  module.tags = newList<Type>();
  module.elementClasses = newList<u32>();
}

/** The index of the function, table, global or tag that a word of a tape names. */
export function resolve(word: u32): u32 {
  return module.start ? word : module.indexOfSymbol[word];
}
