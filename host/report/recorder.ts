// Watches an engine, and keeps a record of each function that passes run on.
import type { Runtime } from "../runtime/runtime.js";
import { runtimeOf, type WasmEngine } from "../runtime/engine.js";
import { listOf, WindlassError } from "../runtime/errors.js";
import type { Observer } from "../runtime/observer.js";
import type { PassName } from "../runtime/pass-table.js";
import { shape } from "../runtime/shape.js";
import type { MachineFunction } from "../machine/function.js";
import type { FunctionView } from "../machine/provenance.js";
import { ModuleBytes } from "../wasm/module-bytes.js";
import type { Report } from "./data.js";
import { explanationOf } from "./explain.js";
import { FunctionRecord } from "./function.js";
import { captureStack } from "./locations.js";
import { takeLog } from "./log.js";
import type { Remark } from "./remark.js";
import { ModuleText } from "./text/module.js";
import { WasmFunction, type WasmSource } from "./wasm-function.js";

/** What `record` watches. */
export interface RecordOptions {
  /** Chooses the functions to record, by name. The default is all. */
  readonly filter?: (name: string) => boolean;
}

/** What passes have done in one engine. It outlives the functions, and grows until it is cleared or stopped. */
export interface Recording {
  /** The remarks so far, by function and then by instruction. With `name`, those on the functions of that name. */
  remarks(name?: string): Remark[];
  /** The same as a short text to print: what changed, what stayed and why, and what to declare. */
  explain(name?: string): string;
  /** Forgets what has been recorded so far. */
  clear(): void;
  /** Ends the recording, and with it all of its cost. What has been recorded stays. */
  stop(): void;
}

const NAMES_IN_ERROR = 5;

const checkOptions = shape<RecordOptions>({
  filter(value, path): void {
    if (typeof value !== "function") throw new WindlassError(`${path} must be a function that takes a name`);
  },
});

export class Recorder implements Observer, Recording {
  readonly #runtime: Runtime;
  readonly #filter: (name: string) => boolean;
  readonly #stacks = new WeakMap<MachineFunction, Error[]>();
  readonly #records = new Map<FunctionView, FunctionRecord>();
  #current: FunctionRecord | undefined;
  /** Of the Wasm module that is being compiled: the index of each function that is recorded, and its bytes if it had any. */
  readonly #functionsOfModule = new Map<FunctionView, number>();
  #input: ModuleText | undefined;

  constructor(runtime: Runtime, { filter = (): boolean => true }: RecordOptions = {}) {
    this.#runtime = runtime;
    this.#filter = filter;
  }

  built(func: MachineFunction, instr: number): void {
    if (!this.#filter(func.name)) return;
    const stacks = this.#stacks.get(func) ?? [];
    stacks[instr] = captureStack();
    this.#stacks.set(func, stacks);
  }

  protected stackOf(func: MachineFunction, instr: number): Error | undefined {
    return this.#stacks.get(func)?.[instr];
  }

  beforeRun(func: MachineFunction): void {
    this.#current = this.#records.get(func);
    if (this.#current || !func.provenance || !this.#filter(func.name)) return;
    this.#current = new FunctionRecord(func, func.provenance, this.#stacks.get(func) ?? []);
    this.#records.set(func, this.#current);
  }

  watches(name: string): boolean {
    return this.#filter(name);
  }

  readonly stack = captureStack;

  beforeLifting(): void {
    this.#runtime.exports.resetRemarks(true);
  }

  beforeWasmFunction(module: WasmSource, index: number): void {
    const folded = takeLog(this.#runtime);
    this.#current = undefined;
    if (!this.#filter(module.functionName(index))) return;
    // The user may reuse the bytes.
    if (module instanceof ModuleBytes) this.#input ??= new ModuleText(module.bytes.slice());
    const func = new WasmFunction(this.#runtime, module, index, this.#input);
    this.#current = new FunctionRecord(func, func.provenance, func.stacks);
    this.#current.afterLifting(folded);
    this.#records.set(func, this.#current);
    this.#functionsOfModule.set(func, index);
  }

  afterModule(bytes?: Uint8Array): void {
    if (!this.#runtime.trap) this.#runtime.exports.resetRemarks(false);
    const input = this.#input;
    const output = bytes && this.#functionsOfModule.size ? new ModuleText(bytes.slice()) : undefined;
    for (const [func, index] of this.#functionsOfModule) {
      const record = this.#records.get(func);
      if (!record || !output) this.#records.delete(func);
      else
        record.code = () => ({
          before: input?.linesOf(index),
          after: output.linesOf(index),
          sizes: [input?.sizeOf(index), output.sizeOf(index)],
        });
    }
    this.#functionsOfModule.clear();
    this.#input = undefined;
  }

  beforePass(): void {
    this.#runtime.exports.resetRemarks(this.#current !== undefined);
  }

  afterPass(name: PassName, hasChanged: boolean): void {
    this.#current?.afterPass(name, hasChanged);
  }

  afterRun(hasFinished: boolean, isUndone = false): void {
    const current = this.#current;
    this.#current = undefined;
    this.#runtime.exports.resetRemarks(false);
    if (isUndone) current?.undo();
    if (hasFinished) return current?.afterRun();
    // A run that failed has changed nothing that its user will see.
    for (const [func, record] of this.#records) if (record === current) this.#records.delete(func);
  }

  remarks(name?: string): Remark[] {
    return this.#named(name).flatMap((record) => record.remarks());
  }

  explain(name?: string): string {
    const texts = this.#named(name).map((record) => explanationOf(record.summary(), record.remarks()));
    return texts.join("\n\n") || "No pass has run on any function.";
  }

  #named(name: string | undefined): FunctionRecord[] {
    const all = [...this.#records.values()];
    const named = all.filter((record) => name === undefined || record.name === name);
    if (named.length || name === undefined) return named;
    const latest = listOf(all.slice(-NAMES_IN_ERROR).map((record) => `"${record.name}"`));
    const advice = all.length ? `the latest: ${latest}` : "a function is recorded when passes run on it";
    throw new WindlassError(`no function "${name}" has been recorded; ${advice}`);
  }

  report(): Report {
    const records = [...this.#records.values()];
    return { functions: records.map((record) => record.summary()), load: (index) => records[index].data() };
  }

  clear(): void {
    this.#records.clear();
  }

  stop(): void {
    if (this.#runtime.observer === this) this.#runtime.observer = undefined;
  }
}

/**
 * Starts to record what passes do in `engine`, for any front end. Start before you build a function, and its remarks
 * will point at the calls in your program. The optimized code is the same with a recording and without.
 */
export function record(engine: WasmEngine, options: RecordOptions = {}): Recording {
  const runtime = runtimeOf(engine);
  checkOptions(options, "options");
  if (runtime.observer) throw new WindlassError("this engine is being recorded already; stop that recording first");
  return (runtime.observer = new Recorder(runtime, options));
}
