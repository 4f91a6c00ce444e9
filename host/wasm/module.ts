// A module that is being built. It implements `WasmModule`, whose types are stricter.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { ValueClass } from "../../assembly/abi/wasm.js";
import type { Core } from "../core.js";
import { listOf, WindlassError } from "../errors.js";
import { flag, shape, whole } from "../shape.js";
import { encodeModule } from "./binary.js";
import { optimize } from "./code.js";
import { wordsOf } from "./constants.js";
import { callFactsOf } from "./effects.js";
import { buildFunction } from "./function.js";
import { MOST_PAGES, MOST_PARAMS, MOST_RESULTS, MOST_TABLE_ENTRIES } from "./limits.js";
import {
  DataPart,
  describe,
  ElementsPart,
  FunctionPart,
  type FunctionType,
  GlobalPart,
  type Import,
  MemoryPart,
  Parts,
  RegionPart,
  SignaturePart,
  Symbolic,
  TablePart,
} from "./parts.js";
import { PIPELINE } from "./pipeline.js";
import { referenceClassOf } from "./references.js";
import { VALUE_TYPES } from "./value-types.js";
import type { CalleeOptions, CompileOptions, Limits, MemoryOptions } from "./types.js";

interface GlobalOptions {
  readonly initial?: unknown;
  readonly mutable?: boolean;
}

const checkedLater = (): void => {};
const pages = whole(0, MOST_PAGES);
const offset = whole(0, 2 ** 32 - 1);
const checkMemory = shape<MemoryOptions>({ initial: pages, maximum: pages, shared: flag });
const checkTable = shape<Limits>({ initial: whole(0, MOST_TABLE_ENTRIES), maximum: offset });
const checkImportedGlobal = shape({ mutable: flag });
const checkGlobal = shape<GlobalOptions>({ initial: checkedLater, mutable: flag });
const checkDataPlace = shape<{ offset: number }>({ offset }, "offset");
const checkElementsPlace = shape({ table: checkedLater, offset });
const checkCompile = shape<CompileOptions>({ passes: checkedLater, options: checkedLater, names: flag });

function nameOf(name: unknown, what: string): string {
  if (typeof name !== "string") throw new WindlassError(`${what} must be a string, not ${describe(name)}`);
  return name;
}

function importOf(from: unknown, name: unknown): Import {
  return { from: nameOf(from, "an import's module"), name: nameOf(name, "an import's name") };
}

function classOf(type: unknown): ValueClass {
  const found = VALUE_TYPES.indexOf(type as "i32") + 1;
  if (!found) throw new WindlassError(`${describe(type)} is not a type; the types are ${listOf(VALUE_TYPES)}`);
  return found;
}

function classesOf(types: unknown, most: number, what: string): ValueClass[] {
  if (!Array.isArray(types) || types.length > most) {
    throw new WindlassError(`the ${what} must be an array of at most ${most} types, such as ["i32"]`);
  }
  const classes: ValueClass[] = [];
  for (let at = 0; at < types.length; at++) classes.push(classOf(types[at]));
  return classes;
}

/** A digit for each class. It is a number for the usual short types, since making and hashing a string is slow. */
function keyOf(params: readonly ValueClass[], results: readonly ValueClass[]): string | number {
  if (params.length + results.length > 8) return `${params.join("")} ${results.join("")}`;
  let key = 0;
  for (let at = 0; at < params.length; at++) key = key * 8 + params[at];
  key *= 8;
  for (let at = 0; at < results.length; at++) key = key * 8 + results[at];
  return key;
}

function checkOrder({ initial = 0, maximum = Infinity }: Limits): void {
  if (maximum < initial) throw new WindlassError(`the maximum, ${maximum}, is below the initial size, ${initial}`);
}

export class Module {
  readonly #core: Core;
  readonly #parts = new Parts();
  /** Those that are not imported. */
  readonly #functions: FunctionPart[] = [];
  readonly #types = new Map<string | number, FunctionType>();
  /** By class. Two imports can be one global, so the mutable ones of a type share their storage. */
  readonly #importedStorage: RegionPart[] = [];
  /** How many of its functions' callbacks are running. */
  #building = 0;
  #isReleased = false;

  constructor(core: Core) {
    this.#core = core;
  }

  importMemory(from: unknown, name: unknown, options?: MemoryOptions): MemoryPart {
    return this.#addMemory(importOf(from, name), options);
  }

  memory(options?: MemoryOptions): MemoryPart {
    return this.#addMemory(undefined, options);
  }

  importGlobal(from: unknown, name: unknown, type: unknown, options: GlobalOptions = {}): GlobalPart {
    checkImportedGlobal(options, "options");
    const imported = importOf(from, name);
    const valueClass = classOf(type);
    const storage =
      options.mutable === false
        ? this.#storage(imported.name, options)
        : (this.#importedStorage[valueClass] ??= this.#storage(`imported ${type as string} globals`, options));
    return this.#add(new GlobalPart(imported, valueClass, storage, []));
  }

  global(type: unknown, options: GlobalOptions = {}): GlobalPart {
    checkGlobal(options, "options");
    const valueClass = classOf(type);
    const { initial } = options;
    const words = initial === undefined ? [0, 0, 0, 0] : wordsOf(valueClass, initial, "options.initial");
    const storage = this.#storage(`global ${this.#parts.symbols.length}`, options);
    return this.#add(new GlobalPart(undefined, valueClass, storage, words));
  }

  importTable(from: unknown, name: unknown, type: unknown, limits?: Limits): TablePart {
    return this.#addTable(importOf(from, name), type, limits);
  }

  table(type: unknown, limits?: Limits): TablePart {
    return this.#addTable(undefined, type, limits);
  }

  data(bytes: unknown, place?: { offset: number }): DataPart {
    if (!(bytes instanceof Uint8Array)) throw new WindlassError(`data needs a Uint8Array, not ${describe(bytes)}`);
    if (place !== undefined) checkDataPlace(place, "place");
    if (place && !this.#parts.memory) throw new WindlassError("data with an offset needs the module to have a memory");
    return new DataPart(this.#open(), new Uint8Array(bytes), place?.offset);
  }

  elements(functions: unknown, place?: { table: unknown; offset?: number }): ElementsPart {
    const parts = this.#open();
    if (!Array.isArray(functions)) throw new WindlassError(`elements needs an array, not ${describe(functions)}`);
    if (place !== undefined) checkElementsPlace(place, "place");
    const table = place && parts.own(place.table, TablePart, "place.table");
    if (table?.valueClass === ValueClass.ExternRef) throw new WindlassError("elements needs a table of funcref");
    const callees = Array.from(functions, (callee) => parts.own(callee, FunctionPart, "elements"));
    return new ElementsPart(parts, callees, table, place?.offset ?? 0);
  }

  importFunction(
    from: unknown,
    name: unknown,
    params: unknown,
    results: unknown,
    options?: CalleeOptions,
  ): FunctionPart {
    return this.#add(this.#function(name, importOf(from, name), params, results, options));
  }

  function(name: unknown, params: unknown, results: unknown, build: unknown, options?: CalleeOptions): FunctionPart {
    const part = this.#function(name, undefined, params, results, options);
    this.#define(part, build);
    this.#functions.push(part);
    return this.#add(part);
  }

  exportFunction(
    name: unknown,
    params: unknown,
    results: unknown,
    build: unknown,
    options?: CalleeOptions,
  ): FunctionPart {
    this.#exportName(name);
    const part = this.function(name, params, results, build, options);
    this.#parts.exports.set(this.#exportName(name), part);
    return part;
  }

  declareFunction(name: unknown, params: unknown, results: unknown, options?: CalleeOptions): FunctionPart {
    const part = this.#add(this.#function(name, undefined, params, results, options));
    this.#functions.push(part);
    return Object.assign(part, { define: (build: unknown) => this.#define(part, build) });
  }

  signature(params: unknown, results: unknown, options?: CalleeOptions): SignaturePart {
    const parts = this.#open();
    return new SignaturePart(parts, this.#typeOf(params, results), callFactsOf(parts, options));
  }

  export(name: unknown, part: unknown): void {
    const parts = this.#open();
    if (!(part instanceof Symbolic || part instanceof MemoryPart)) {
      throw new WindlassError(`export needs a function, memory, global or table, but was given ${describe(part)}`);
    }
    if (part.parts !== parts) throw new WindlassError(`export was given "${part.name}" of another module`);
    parts.exports.set(this.#exportName(name), part);
  }

  compile(given?: CompileOptions): Uint8Array {
    const parts = this.#open();
    if (given !== undefined) checkCompile(given, "options");
    this.#checkIdle("compiled");
    const passes = given?.passes ?? PIPELINE;
    // With nothing to run, even an engine that has stopped gives the code as it was written.
    const runs = !Array.isArray(passes) || passes.length > 0 || given?.options !== undefined;
    for (let at = 0; at < this.#functions.length; at++) {
      const part = this.#functions[at];
      if (!part.unit) throw new WindlassError(`the function "${part.name}" is declared, but never defined`);
      if (runs) optimize(part, passes, given?.options);
    }
    const bytes = encodeModule(this.#core, parts, given?.names ?? false);
    this.dispose();
    return bytes;
  }

  dispose(): void {
    this.#checkIdle("disposed");
    for (let at = 0; at < this.#functions.length; at++) this.#functions[at].unit?.dispose();
    this.#isReleased = true;
  }

  #open(): Parts {
    if (this.#isReleased) throw new WindlassError("the module has been compiled or disposed");
    return this.#parts;
  }

  #checkIdle(done: string): void {
    if (this.#building) throw new WindlassError(`a module cannot be ${done} from the callback of one of its functions`);
  }

  #add<Kind extends Symbolic>(part: Kind): Kind {
    part.symbol = this.#open().symbols.push(part) - 1;
    return part;
  }

  #addMemory(imported: Import | undefined, options: MemoryOptions | undefined): MemoryPart {
    const parts = this.#open();
    if (parts.memory) throw new WindlassError("the module has a memory already, and can have only one");
    if (options !== undefined) {
      checkMemory(options, "options");
      checkOrder(options);
      if (options.shared && options.maximum === undefined) throw new WindlassError("a shared memory needs a maximum");
    }
    return (parts.memory = new MemoryPart(parts, imported, options));
  }

  #addTable(imported: Import | undefined, type: unknown, limits: Limits = {}): TablePart {
    checkTable(limits, "limits");
    checkOrder(limits);
    return this.#add(new TablePart(this.#parts, imported, referenceClassOf(type, "a table"), { ...limits }));
  }

  #storage(name: string, { mutable = true }: GlobalOptions): RegionPart {
    const flags = AccessFlag.NeverTraps | AccessFlag.Unshared | (mutable ? 0 : AccessFlag.Constant);
    return new RegionPart(this.#parts, name, undefined, flags);
  }

  #function(
    name: unknown,
    imported: Import | undefined,
    params: unknown,
    results: unknown,
    options: CalleeOptions | undefined,
  ): FunctionPart {
    const parts = this.#open();
    const facts = callFactsOf(parts, options);
    return new FunctionPart(parts, nameOf(name, "a function's name"), imported, this.#typeOf(params, results), facts);
  }

  #define(part: FunctionPart, build: unknown): void {
    this.#open();
    if (part.unit || part.isBeingBuilt) throw new WindlassError(`the function "${part.name}" is defined already`);
    this.#building++;
    part.isBeingBuilt = true;
    try {
      part.unit = buildFunction(this.#core, part, build);
    } finally {
      this.#building--;
      part.isBeingBuilt = false;
    }
  }

  #typeOf(givenParams: unknown, givenResults: unknown): FunctionType {
    const params = classesOf(givenParams, MOST_PARAMS, "parameters");
    const results = classesOf(givenResults, MOST_RESULTS, "results");
    const key = keyOf(params, results);
    let type = this.#types.get(key);
    if (!type) {
      this.#types.set(key, (type = { index: this.#types.size, params, results }));
      this.#parts.types.push(type);
    }
    return type;
  }

  #exportName(given: unknown): string {
    const name = nameOf(given, "an export's name");
    if (this.#parts.exports.has(name)) throw new WindlassError(`the module exports "${name}" already`);
    return name;
  }
}
