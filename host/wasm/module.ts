// A module that is being built. It implements `WasmModule`, whose types are stricter.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { ValueClass } from "../../assembly/abi/wasm.js";
import type { Runtime } from "../runtime/runtime.js";
import { WindlassError } from "../runtime/errors.js";
import { flag, shape, whole } from "../runtime/shape.js";
import { encodeModule } from "./binary.js";
import { optimize } from "./code.js";
import { wordsOf } from "./constants.js";
import { callFactsOf } from "./effects.js";
import { buildFunction } from "./function.js";
import { classNamed, typeOf } from "./function-types.js";
import { LONGEST_SEARCH, MOST_PAGES, MOST_TABLE_ENTRIES } from "./limits.js";
import {
  DataPart,
  describe,
  ElementsPart,
  FunctionPart,
  GlobalPart,
  type Import,
  MemoryPart,
  Parts,
  RegionPart,
  SignaturePart,
  type Symbolic,
  TablePart,
} from "./parts.js";
import { referenceClassOf } from "./references.js";
import type { CompileOptions } from "./module-types.js";
import type { CalleeOptions, Limits, MemoryOptions } from "./types.js";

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
  if (typeof from === "string" && typeof name === "string") return { from, name };
  return { from: nameOf(from, "an import's module"), name: nameOf(name, "an import's name") };
}

function checkOrder({ initial = 0, maximum = Infinity }: Limits): void {
  if (maximum < initial) throw new WindlassError(`the maximum, ${maximum}, is below the initial size, ${initial}`);
}

function stillOpen(parts: Parts): Parts {
  if (parts.isReleased) throw new WindlassError("the module has been compiled or disposed");
  return parts;
}

const busy = (done: string): Error =>
  new WindlassError(`a module cannot be ${done} from the callback of one of its functions`);

function addSymbol<Kind extends Symbolic>(part: Kind): Kind {
  part.symbol = stillOpen(part.parts).symbols.push(part) - 1;
  return part;
}

function addMemory(parts: Parts, imported: Import | undefined, options: MemoryOptions | undefined): MemoryPart {
  if (stillOpen(parts).memory) throw new WindlassError("the module has a memory already, and can have only one");
  if (options !== undefined) {
    checkMemory(options, "options");
    checkOrder(options);
    if (options.shared && options.maximum === undefined) throw new WindlassError("a shared memory needs a maximum");
  }
  return (parts.memory = new MemoryPart(parts, imported, options));
}

function addTable(parts: Parts, imported: Import | undefined, type: unknown, limits: Limits = {}): TablePart {
  checkTable(limits, "limits");
  checkOrder(limits);
  return addSymbol(new TablePart(parts, imported, referenceClassOf(type, "a table"), { ...limits }));
}

function storageOf(parts: Parts, name: string, { mutable = true }: GlobalOptions): RegionPart {
  const flags = AccessFlag.NeverTraps | AccessFlag.Unshared | (mutable ? 0 : AccessFlag.Constant);
  return new RegionPart(parts, name, undefined, flags);
}

function newFunction(
  parts: Parts,
  name: unknown,
  imported: Import | undefined,
  params: unknown,
  results: unknown,
  options: CalleeOptions | undefined,
): FunctionPart {
  const facts = callFactsOf(stillOpen(parts), options);
  return new FunctionPart(parts, nameOf(name, "a function's name"), imported, typeOf(parts, params, results), facts);
}

function checkUnexported({ exports, exportNames }: Parts, given: unknown): string {
  const name = nameOf(given, "an export's name");
  let isTaken = exportNames?.has(name);
  for (let at = 0; at < exports.length && at < LONGEST_SEARCH; at++) isTaken ||= exports[at].name === name;
  if (isTaken) throw new WindlassError(`the module exports "${name}" already`);
  return name;
}

function addExport(parts: Parts, given: unknown, part: Symbolic | MemoryPart): void {
  const name = checkUnexported(parts, given);
  if (parts.exports.push({ name, part }) > LONGEST_SEARCH) (parts.exportNames ??= new Set()).add(name);
}

export class Module {
  private readonly parts: Parts;

  constructor(runtime: Runtime) {
    this.parts = new Parts(runtime);
  }

  importMemory(from: unknown, name: unknown, options?: MemoryOptions): MemoryPart {
    return addMemory(this.parts, importOf(from, name), options);
  }

  memory(options?: MemoryOptions): MemoryPart {
    return addMemory(this.parts, undefined, options);
  }

  importGlobal(from: unknown, name: unknown, type: unknown, options: GlobalOptions = {}): GlobalPart {
    const parts = this.parts;
    checkImportedGlobal(options, "options");
    const imported = importOf(from, name);
    const valueClass = classNamed(type);
    const storage =
      options.mutable === false
        ? storageOf(parts, imported.name, options)
        : ((parts.importedStorage ??= [])[valueClass] ??= storageOf(
            parts,
            `imported ${type as string} globals`,
            options,
          ));
    return addSymbol(new GlobalPart(imported, valueClass, storage, []));
  }

  global(type: unknown, options: GlobalOptions = {}): GlobalPart {
    checkGlobal(options, "options");
    const valueClass = classNamed(type);
    const { initial } = options;
    const words = initial === undefined ? [0, 0, 0, 0] : wordsOf(valueClass, initial, "options.initial");
    const storage = storageOf(this.parts, `global ${this.parts.symbols.length}`, options);
    return addSymbol(new GlobalPart(undefined, valueClass, storage, words));
  }

  importTable(from: unknown, name: unknown, type: unknown, limits?: Limits): TablePart {
    return addTable(this.parts, importOf(from, name), type, limits);
  }

  table(type: unknown, limits?: Limits): TablePart {
    return addTable(this.parts, undefined, type, limits);
  }

  data(bytes: unknown, place?: { offset: number }): DataPart {
    if (!(bytes instanceof Uint8Array)) throw new WindlassError(`data needs a Uint8Array, not ${describe(bytes)}`);
    if (place !== undefined) checkDataPlace(place, "place");
    if (place && !this.parts.memory) throw new WindlassError("data with an offset needs the module to have a memory");
    return new DataPart(stillOpen(this.parts), new Uint8Array(bytes), place?.offset);
  }

  elements(functions: unknown, place?: { table: unknown; offset?: number }): ElementsPart {
    const parts = stillOpen(this.parts);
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
    return addSymbol(newFunction(this.parts, name, importOf(from, name), params, results, options));
  }

  function(name: unknown, params: unknown, results: unknown, build: unknown, options?: CalleeOptions): FunctionPart {
    const parts = this.parts;
    const part = newFunction(parts, name, undefined, params, results, options);
    buildFunction(part, build);
    parts.functions.push(part);
    return addSymbol(part);
  }

  exportFunction(
    name: unknown,
    params: unknown,
    results: unknown,
    build: unknown,
    options?: CalleeOptions,
  ): FunctionPart {
    checkUnexported(this.parts, name);
    const part = this.function(name, params, results, build, options);
    addExport(this.parts, name, part);
    return part;
  }

  declareFunction(name: unknown, params: unknown, results: unknown, options?: CalleeOptions): FunctionPart {
    const parts = this.parts;
    const part = addSymbol(newFunction(parts, name, undefined, params, results, options));
    parts.functions.push(part);
    const define = (build: unknown): void => {
      stillOpen(parts);
      if (part.unit || part.isBeingBuilt) throw new WindlassError(`the function "${part.name}" is defined already`);
      buildFunction(part, build);
    };
    return Object.assign(part, { define });
  }

  signature(params: unknown, results: unknown, options?: CalleeOptions): SignaturePart {
    const parts = stillOpen(this.parts);
    return new SignaturePart(parts, typeOf(parts, params, results), callFactsOf(parts, options));
  }

  export(name: unknown, given: unknown): void {
    const parts = stillOpen(this.parts);
    if (![FunctionPart, MemoryPart, GlobalPart, TablePart].some((kind) => given instanceof kind)) {
      throw new WindlassError(`export needs a function, memory, global or table, but was given ${describe(given)}`);
    }
    const part = given as Symbolic | MemoryPart;
    if (part.parts !== parts) throw new WindlassError(`export was given "${part.name}" of another module`);
    addExport(parts, name, part);
  }

  compile(given?: CompileOptions): Uint8Array {
    const parts = stillOpen(this.parts);
    if (given !== undefined) checkCompile(given, "options");
    if (parts.building) throw busy("compiled");
    const { functions } = parts;
    const passes = given?.passes;
    // With nothing to run, even an engine that has stopped gives the code as it was written.
    const runs = !passes || !Array.isArray(passes) || passes.length > 0 || given.options !== undefined;
    for (let at = 0; at < functions.length; at++) {
      const part = functions[at];
      if (!part.unit) throw new WindlassError(`the function "${part.name}" is declared, but never defined`);
      if (runs) optimize(part, passes, given?.options);
    }
    const bytes = encodeModule(parts, given?.names);
    this.dispose();
    return bytes;
  }

  dispose(): void {
    const parts = this.parts;
    if (parts.building) throw busy("disposed");
    const { functions } = parts;
    for (let at = 0; at < functions.length; at++) functions[at].unit?.dispose();
    parts.isReleased = true;
  }
}
