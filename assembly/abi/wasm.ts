// What the Wasm front end's two halves agree on about types, operations and results.

/** The types of values, which are the register classes of the Wasm target. */
export const enum ValueClass {
  /** In the decoder, a value of any type in code that nothing reaches. */
  None,
  I32,
  I64,
  F32,
  F64,
  V128,
  /** A reference is this, plus twice its `Heap`, plus 1 if it is never null. */
  FirstReference,
  ExnRef = FirstReference,
  ExternRef = FirstReference + 12,
  FuncRef = FirstReference + 14,
  /** In the decoder, a reference of any type in code that nothing reaches. */
  BottomReference = (1 << 24) - 1,
}

/** What a reference refers to. The abstract types are in the order of their bytes. */
export const enum Heap {
  Exn,
  Array,
  Struct,
  I31,
  Eq,
  Any,
  Extern,
  Func,
  None,
  NoExtern,
  NoFunc,
  NoExn,
  /** Plus the index of a type. */
  FirstDefined,
  FirstByte = 0x69,
}

/** The bytes that say what an import or an export is. */
export const enum External {
  Function,
  Table,
  Memory,
  Global,
  Tag,
  Count,
}

/** The first byte of a memory's or a table's limits. */
export const enum LimitsFlag {
  HasMaximum = 1 << 0,
  Shared = 1 << 1,
  Address64 = 1 << 2,
}

/** Parts of Wasm that windlass might add by itself, and does only if the input has them. */
export const enum Feature {
  None = 0,
  SignExtension = 1 << 0,
  TypedReferences = 1 << 1,
  TryTable = 1 << 2,
  BranchHints = 1 << 3,
}

/** What an operation's immediate is. host/wasm/operations.ts has a letter for each. */
export const enum Immediate {
  None,
  Function,
  Table,
  Memory,
  Global,
  Tag,
  Type,
  Data,
  Elements,
  Heap,
  Number,
  Byte,
  Bits = 4,
}

/** The type of an operation's input or result, where it is no `ValueClass` but follows from the immediates. */
export const enum Typed {
  FirstAddress = ValueClass.FirstReference,
  SecondAddress,
  SmallerAddress,
  TableElement,
  Global,
  FirstObject,
  SecondObject,
  Field,
  EqRef,
  I31Ref,
  ArrayRef,
  ExnRef,
  /** The decoder has code of its own for it. */
  Special,
  Bits = 5,
}

/** The word that describes an operation's immediates, after the two `Immediate`s. */
export const enum Form {
  /** The address and offset of an access come first. */
  Accesses = 1 << 8,
  AlignmentShift = 9,
  /** It has no immediates, and fixed types. */
  Plain = 1 << 12,
  /** How many words of its record on a tape come between the header and the inputs. */
  SkipShift = 13,
}

/** The tag of an access is its flags, then what it names, then the number of that. */
export const enum AccessTag {
  Flags = 0xff,
  KindShift = 8,
  NumberShift = 10,
}

export const enum AccessKind {
  Region,
  Global,
  /** All that the function with this index touches. */
  Callee,
  /** Anything else, such as a field. */
  Other,
}

/** A symbol operand holds an index, and below it the `External` that it is an index of. */
export const enum SymbolOperand {
  IndexShift = 3,
}

/** The limits of the WebAssembly JavaScript interface, past which a browser refuses a module. */
export const enum WasmLimit {
  Locals = 50_000,
  FunctionBytes = 7_654_321,
  /** The entries of a `br_table`, beside its default. This one is V8's own. */
  TableTargets = 65_520,
}

/** The words of the record that compiling a module returns. */
export const enum Compiled {
  Start,
  End,
  /** Pairs of a function's index and a `Skip`. */
  Skips,
  SkipCount,
  /** Triples of an offset in the output plus `OriginBase`, how many bytes from there correspond, and their origin. */
  Origins,
  OriginCount,
  OriginBase,
  Count,
}

/** Why a function was copied unread. */
export const enum Skip {
  None,
  UnknownOperation,
  UnknownType,
  LegacyRethrow,
  ManyClauses,
  PastLimit,
}

/** The words of a name that a module's bytes give to one of its parts. */
export const enum NameWord {
  /** An `External`, plus a `NameKind`. */
  Kind,
  Index,
  Start,
  End,
  /** For an import. */
  ModuleStart,
  ModuleEnd,
  Count,
}

export const enum NameKind {
  Imported = 0x10,
  Exported = 0x20,
  Recorded = 0x40,
  External = 0x0f,
}

/** What the engine tells the host, through the import `notify`. All but the first three throw there. */
export const enum Event {
  /** With the function's index. */
  Lifted,
  /** With the pass's place in the pipeline, and its `Outcome`. */
  PassRan,
  /** With whether the result of the passes is kept, and whether the function will be compiled anew. */
  Finished,
  /** With the function's index, the `WasmLimit` and the count. */
  PastLimit,
  /** With the positions on the tape of the record, and of what it uses. */
  UndefinedUse,
  /** With a `Flaw`, the offset, and the function's index or -1. */
  BadBytes,
  /** Cells are declared for a parameter that is missing: its index, and the function or -1 for all. The host throws. */
  NoParameter,
}

export const enum Flaw {
  NotWasm,
  CutShort,
  Number,
  Section,
  Type,
  Index,
  Encoding,
  Mismatch,
  StackHeight,
  Nesting,
  Immutable,
  Uninitialized,
  Relocatable,
}
