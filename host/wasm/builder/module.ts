// A module that is being built. It implements `WasmModule`, whose types are stricter.
import { Declaration, Setting } from "../../../assembly/abi/tape.js";
import { External } from "../../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import type { Runtime } from "../../runtime/runtime.js";
import { flag, shape } from "../../runtime/shape.js";
import { compile, PIPELINE_CHECKS, pipelineOf, takeModule, withEngine } from "../compile.js";
import type { CompileOptions } from "../module-types.js";
import type { CalleeOptions } from "../types.js";
import { effectsIn } from "./effects.js";
import { addExternal, checkName, type Import, importOf } from "./externals.js";
import { buildFunction } from "./function.js";
import { typeOf } from "./function-types.js";
import { MOST_MODULE_BYTES } from "./limits.js";
import {
  type DataPart,
  describe,
  type ElementsPart,
  type ExternalPart,
  FunctionPart,
  GlobalPart,
  MemoryPart,
  ModuleState,
  SignaturePart,
  TablePart,
  TagPart,
} from "./parts.js";
import { addData, addElements, declareReferenced } from "./segments.js";
import { addGlobal, addMemory, addTable } from "./storage.js";

const checkCompile = shape<CompileOptions>({ ...PIPELINE_CHECKS, names: flag });

const busy = (done: string): Error =>
  new WindlassError(`a module cannot be ${done} from the callback of one of its functions`);

/** `build` is called first, so that a function whose callback throws leaves no trace. */
function addFunction(
  module: ModuleState,
  name: unknown,
  imported: Import | undefined,
  params: unknown,
  results: unknown,
  options: CalleeOptions | undefined,
  build?: (func: FunctionPart) => [number, number],
): FunctionPart {
  const effects = effectsIn(module.checkOpen(), options);
  const func = new FunctionPart(module, checkName(name, "a function's name"), typeOf(module, params, results));
  const [start, length] = build?.(func) ?? [0, 0];
  if (!imported) module.countOneMore("functions");
  addExternal(func, imported, func.name, [func.type.index, start, length]);
  if (!effects) return func;
  module.request.add(Declaration.Effects, [func.symbol, ...effects]);
  func.declared = effects.slice(2);
  return func;
}

function addTag(module: ModuleState, imported: Import | undefined, params: unknown): TagPart {
  const type = typeOf(module.checkOpen(), params, []);
  const name = `tag ${module.countOneMore("tags")}`;
  return addExternal(new TagPart(module, imported?.name ?? name, type), imported, "", [type.index]);
}

function checkUnexported({ exports }: ModuleState, given: unknown): string {
  const name = checkName(given, "an export's name");
  if (exports.has(name)) throw new WindlassError(`the module exports "${name}" already`);
  return name;
}

function addExport(module: ModuleState, given: unknown, { symbol }: ExternalPart): void {
  const name = checkUnexported(module, given);
  module.countOneMore("exports");
  module.exports.add(name);
  module.request.addNamed(Declaration.Export, undefined, name, [symbol]);
}

export class Module {
  private readonly state: ModuleState;

  constructor(runtime: Runtime) {
    this.state = new ModuleState(runtime);
  }

  importMemory(from: unknown, name: unknown, options?: object): MemoryPart {
    return addMemory(this.state, importOf(from, name), options);
  }

  memory(options?: object): MemoryPart {
    return addMemory(this.state, undefined, options);
  }

  importGlobal(from: unknown, name: unknown, type: unknown, options?: object): GlobalPart {
    return addGlobal(this.state, importOf(from, name), type, options);
  }

  global(type: unknown, options?: object): GlobalPart {
    return addGlobal(this.state, undefined, type, options);
  }

  importTable(from: unknown, name: unknown, type: unknown, limits?: object): TablePart {
    return addTable(this.state, importOf(from, name), type, limits);
  }

  table(type: unknown, limits?: object): TablePart {
    return addTable(this.state, undefined, type, limits);
  }

  importTag(from: unknown, name: unknown, params: unknown): TagPart {
    return addTag(this.state, importOf(from, name), params);
  }

  tag(params: unknown): TagPart {
    return addTag(this.state, undefined, params);
  }

  data(bytes: unknown, place?: object): DataPart {
    return addData(this.state, bytes, place);
  }

  elements(functions: unknown, place?: object): ElementsPart {
    return addElements(this.state, functions, place);
  }

  importFunction(
    from: unknown,
    name: unknown,
    params: unknown,
    results: unknown,
    options?: CalleeOptions,
  ): FunctionPart {
    return addFunction(this.state, name, importOf(from, name), params, results, options);
  }

  function(name: unknown, params: unknown, results: unknown, build: unknown, options?: CalleeOptions): FunctionPart {
    return addFunction(this.state, name, undefined, params, results, options, (func) => buildFunction(func, build));
  }

  exportFunction(
    name: unknown,
    params: unknown,
    results: unknown,
    build: unknown,
    options?: CalleeOptions,
  ): FunctionPart {
    checkUnexported(this.state, name);
    const func = this.function(name, params, results, build, options);
    addExport(this.state, name, func);
    return func;
  }

  declareFunction(name: unknown, params: unknown, results: unknown, options?: CalleeOptions): FunctionPart {
    const module = this.state;
    const { words } = module.request;
    let record = 0;
    const func = addFunction(
      module,
      name,
      undefined,
      params,
      results,
      options,
      () => ((record = words.length), [0, 0]),
    );
    const define = (build: unknown): void => {
      module.checkOpen();
      if (func.isDefined) throw new WindlassError(`the function "${func.name}" is defined already`);
      // The place of the tape follows the record's header, its names and its type.
      [words[record + 4], words[record + 5]] = buildFunction(func, build);
    };
    return Object.assign(func, { define });
  }

  signature(params: unknown, results: unknown, options?: CalleeOptions): SignaturePart {
    const module = this.state.checkOpen();
    const [type, effects] = [typeOf(module, params, results), effectsIn(module, options)];
    const symbol = module.request.add(Declaration.Signature, []);
    if (effects) module.request.add(Declaration.Effects, [symbol, ...effects]);
    return new SignaturePart(module, type, symbol);
  }

  export(name: unknown, given: unknown): void {
    const module = this.state.checkOpen();
    if (![FunctionPart, MemoryPart, GlobalPart, TablePart, TagPart].some((kind) => given instanceof kind)) {
      throw new WindlassError(
        `export needs a function, memory, global, table or tag, but was given ${describe(given)}`,
      );
    }
    const part = given as ExternalPart;
    if (part.module !== module) throw new WindlassError(`export was given "${part.name}" of another module`);
    addExport(module, name, part);
  }

  compile(given?: CompileOptions): Uint8Array {
    const module = this.state.checkOpen();
    if (given !== undefined) checkCompile(given, "options");
    if (module.building) throw busy("compiled");
    const { externals, request } = module;
    for (let at = 0; at < externals.length; at++) {
      const part = externals[at];
      if (part.external !== External.Function || part.isImported || part.isDefined) continue;
      throw new WindlassError(`the function "${part.name}" is declared, but never defined`);
    }
    const passes = pipelineOf(module.runtime, given);
    const settings = (given?.names ? Setting.Names : 0) | (module.features << Setting.FeatureShift);
    declareReferenced(module);
    const [bytes, giveOrigins] = withEngine(module.runtime, !passes.length, (runtime) =>
      takeModule(runtime, compile(runtime, request, module, passes, settings, given, true), module, given),
    );
    if (bytes.length > MOST_MODULE_BYTES) throw new LimitError(`a module can have at most ${MOST_MODULE_BYTES} bytes`);
    this.dispose();
    giveOrigins?.();
    return bytes;
  }

  dispose(): void {
    if (this.state.building) throw busy("disposed");
    this.state.isReleased = true;
    this.state.request.tapes.length = this.state.request.data.length = 0;
  }
}
