// The public types of a module.
import type { FunctionBuilder, Values } from "./builder-types.js";
import type { PipelineOptions } from "./compile.js";
import type {
  AddressType,
  Callee,
  CalleeOptions,
  Constant,
  Global,
  Limits,
  Memory,
  MemoryOptions,
  ReferenceType,
  Segment,
  Signature,
  Table,
  Tag,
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

/** How a module is compiled. An origin is what `f.tag` has attached. */
export interface CompileOptions extends PipelineOptions {
  /** Adds a name section, so that stack traces and profiles show the functions' names. */
  readonly names?: boolean;
}

/** A Wasm module that is being built. Its parts can be added in any order, even while a function is being written. */
export interface WasmModule {
  importMemory<Address extends AddressType = "i32">(
    from: string,
    name: string,
    options?: MemoryOptions<Address>,
  ): Memory<NoInfer<Address>>;
  memory<Address extends AddressType = "i32">(options?: MemoryOptions<Address>): Memory<NoInfer<Address>>;

  /** Globals are mutable unless `mutable` is false. */
  importGlobal<Type extends ValueType>(
    from: string,
    name: string,
    type: Type,
    options?: { readonly mutable?: boolean },
  ): Global<Type>;
  /** It starts as zero or null, unless `initial` gives a constant, 16 bytes for a vector, or a function. */
  global<Type extends ValueType>(
    type: Type,
    options?: { readonly initial?: Constant | Uint8Array | Callee; readonly mutable?: boolean },
  ): Global<Type>;

  importTable<Type extends ReferenceType, Address extends AddressType = "i32">(
    from: string,
    name: string,
    type: Type,
    limits?: Limits<Address>,
  ): Table<Type, NoInfer<Address>>;
  table<Type extends ReferenceType, Address extends AddressType = "i32">(
    type: Type,
    limits?: Limits<Address>,
  ): Table<Type, NoInfer<Address>>;

  importTag<const Params extends Types>(from: string, name: string, params: Params): Tag<Params>;
  tag<const Params extends Types>(params: Params): Tag<Params>;

  /** With `offset`, the bytes are copied there when the module is instantiated: into `memory`, or the first. */
  data(
    bytes: Uint8Array,
    place?: { readonly offset: Constant; readonly memory?: Memory<AddressType> },
  ): Segment<"data">;
  /** With `place`, the functions are put there when the module is instantiated. */
  elements(
    functions: readonly Callee[],
    place?: { readonly table: Table<"funcref" | Signature, AddressType>; readonly offset?: Constant },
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

  export(name: string, part: Callee | Memory<AddressType> | Global | Table<ReferenceType, AddressType> | Tag): void;

  /**
   * Optimizes the functions and returns the bytes for `WebAssembly.Module`. The module is then finished with. If it
   * throws, the module stays, so `compile({ passes: [] })` can follow.
   */
  compile(options?: CompileOptions): Uint8Array<ArrayBuffer>;
  /** Ends a module that will not be compiled. One that is simply dropped is collected like any object. */
  dispose(): void;
}
