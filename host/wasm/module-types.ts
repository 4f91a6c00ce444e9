// The public types of a module.
import type { PassName, RunOptions } from "../runtime/pass-table.js";
import type { FunctionBuilder, Values } from "./builder-types.js";
import type {
  Callee,
  CalleeOptions,
  Global,
  Limits,
  Memory,
  MemoryOptions,
  ReferenceType,
  Segment,
  Signature,
  Table,
  Types,
  ValueType,
} from "./types.js";

/** Writes a function's code, given the builder and the parameters. It must not be `async`. */
export type Build<Params extends Types, Results extends Types> = (
  f: FunctionBuilder<Results>,
  ...params: Values<Params>
) => void;

/** A function that can be called before it has its code, as recursion needs. */
export interface DeclaredFunction<Params extends Types, Results extends Types> extends Callee<Params, Results> {
  define(build: Build<Params, Results>): void;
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
