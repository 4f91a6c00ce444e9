// The public types of a module and its parts. Those of the function builder are in builder-types.ts.
import type { PassName, RunOptions } from "../runtime/pass-table.js";
import type { FunctionBuilder, Values } from "./builder-types.js";

declare const brand: unique symbol;

/** The type of a Wasm value. */
export type ValueType = "i32" | "i64" | "f32" | "f64" | "v128" | ReferenceType;

/** What a table can hold. */
export type ReferenceType = "funcref" | "externref";

export type Types = readonly ValueType[];

/** What the author knows about a region. A region within another has that one's properties too. */
export interface RegionOptions {
  /** Nothing writes it while a function that reads it runs. */
  readonly readOnly?: boolean;
  /** No access to it that the program runs is out of bounds, and neither is any with a constant address. */
  readonly inBounds?: boolean;
}

/** A part of a memory. Accesses to two regions never overlap, unless one region lies within the other. */
export interface Region {
  readonly [brand]: "region";
  readonly name: string;
  /** Declares a new region within this one. The name is only for messages. */
  region(name: string, options?: RegionOptions): Region;
}

/** A module's memory. As a region it stands for all of it, and promises nothing. */
export interface Memory extends Region {
  /** Whether other threads may use it. */
  readonly shared: boolean;
}

/** The size of a memory in pages of 64 KiB, or that of a table in entries. */
export interface Limits {
  /** Default: 0. */
  readonly initial?: number;
  readonly maximum?: number;
}

/** A shared memory needs a maximum. */
export interface MemoryOptions extends Limits {
  readonly shared?: boolean;
}

/** A global variable of a module. */
export interface Global<Type extends ValueType = ValueType> {
  readonly [brand]: "global";
  readonly type: Type;
}

/** A table of references. */
export interface Table<Type extends ReferenceType = ReferenceType> {
  readonly [brand]: "table";
  readonly type: Type;
}

/** Bytes for `memory.init`, or functions for `table.init`. */
export interface Segment<Kind extends "data" | "elements"> {
  readonly [brand]: Kind;
}

/**
 * All that a call can do to the module's memory and globals, through whatever it calls in turn.
 * One that may grow the memory must list the memory itself in `writes`.
 */
export interface Effects {
  readonly reads?: readonly (Region | Global)[];
  /** It may also read these. */
  readonly writes?: readonly (Region | Global)[];
  /** It never throws or traps, and always ends. */
  readonly alwaysReturns?: boolean;
  /** It always returns, and does nothing but compute results from its arguments and `reads`. */
  readonly pure?: boolean;
}

/** What is known about a function. With nothing said, a call may do anything. */
export interface CalleeOptions {
  /** `"none"` is short for `{ pure: true }`. A pure function may be called early, once for several calls, or never. */
  readonly effects?: "none" | Effects;
}

/** A function that can be called: imported, or the module's own. */
export interface Callee<Params extends Types = Types, Results extends Types = Types> {
  readonly [brand]: { kind: "function"; params: Params; results: Results };
  readonly name: string;
}

/** Writes a function's code, given the builder and the parameters. It must not be `async`. */
export type Build<Params extends Types, Results extends Types> = (
  f: FunctionBuilder<Results>,
  ...params: Values<Params>
) => void;

/** A function that can be called before it has its code, as recursion needs. */
export interface DeclaredFunction<Params extends Types, Results extends Types> extends Callee<Params, Results> {
  define(build: Build<Params, Results>): void;
}

/** The type and the effects of the functions that a `call_indirect` may reach. */
export interface Signature<Params extends Types = Types, Results extends Types = Types> {
  readonly [brand]: { kind: "signature"; params: Params; results: Results };
}

/** How a module is compiled. */
export interface CompileOptions {
  /** The passes to run on each function, in order. With `[]`, the code stays as it was written. */
  readonly passes?: readonly PassName[];
  readonly options?: RunOptions;
  /** Adds a name section, so that stack traces and profiles show the functions' names. */
  readonly names?: boolean;
}

/** A Wasm module that is being built. Its parts can be added in any order, even while a function is being written. */
export interface WasmModule {
  /** A module has at most one memory. */
  importMemory(from: string, name: string, options?: MemoryOptions): Memory;
  memory(options?: MemoryOptions): Memory;

  /** Globals are mutable unless `mutable` is false. */
  importGlobal<Type extends ValueType>(
    from: string,
    name: string,
    type: Type,
    options?: { readonly mutable?: boolean },
  ): Global<Type>;
  /** It starts as zero or null, unless `initial` gives a number, or 16 bytes for a vector. */
  global<Type extends ValueType>(
    type: Type,
    options?: { readonly initial?: number | bigint | Uint8Array; readonly mutable?: boolean },
  ): Global<Type>;

  importTable<Type extends ReferenceType>(from: string, name: string, type: Type, limits?: Limits): Table<Type>;
  table<Type extends ReferenceType>(type: Type, limits?: Limits): Table<Type>;

  /** With `offset`, the bytes are copied there when the module is instantiated. */
  data(bytes: Uint8Array, place?: { readonly offset: number }): Segment<"data">;
  /** With `place`, the functions are put there when the module is instantiated. */
  elements(
    functions: readonly Callee[],
    place?: { readonly table: Table<"funcref">; readonly offset?: number },
  ): Segment<"elements">;

  importFunction<const Params extends Types, const Results extends Types>(
    from: string,
    name: string,
    params: Params,
    results: Results,
    options?: CalleeOptions,
  ): Callee<Params, Results>;
  /** Adds a function, and calls `build` at once. If that throws, the module goes on without the function. */
  function<const Params extends Types, const Results extends Types>(
    name: string,
    params: Params,
    results: Results,
    build: NoInfer<Build<Params, Results>>,
    options?: CalleeOptions,
  ): Callee<Params, Results>;
  /** The same, and exports it under its name. */
  exportFunction<const Params extends Types, const Results extends Types>(
    name: string,
    params: Params,
    results: Results,
    build: NoInfer<Build<Params, Results>>,
    options?: CalleeOptions,
  ): Callee<Params, Results>;
  declareFunction<const Params extends Types, const Results extends Types>(
    name: string,
    params: Params,
    results: Results,
    options?: CalleeOptions,
  ): DeclaredFunction<Params, Results>;
  signature<const Params extends Types, const Results extends Types>(
    params: Params,
    results: Results,
    options?: CalleeOptions,
  ): Signature<Params, Results>;

  export(name: string, part: Callee | Memory | Global | Table): void;

  /**
   * Optimizes the functions, returns the bytes for `WebAssembly.Module`, and releases the module's storage in the
   * engine. If it throws, the module stays, so `compile({ passes: [] })` can follow.
   */
  compile(options?: CompileOptions): Uint8Array<ArrayBuffer>;
  /** Releases the storage of a module that will not be compiled. */
  dispose(): void;
}
