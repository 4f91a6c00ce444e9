// The Wasm instance behind an engine, and the few things that the host keeps beside it.
import { instantiateSync } from "@assemblyscript/loader";
import { Failure, type Limit } from "../../assembly/abi/ir.js";
import type { Outcome } from "../../assembly/abi/passes.js";
import { FaultWord } from "../../assembly/abi/verify.js";
import type { Event } from "../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "./errors.js";
import { Fault } from "./fault.js";
import { tooLarge } from "./limits.js";
import type { Observer } from "./observer.js";
import { starting } from "./start.js";
import { type PackedEngine, unpackEngine } from "./unpack.js";

/** See assembly/entry. Every id is a number. */
export interface Exports {
  beginModule(bytes: number): number;
  allocateInput(bytes: number): number;
  readModule(start: number, end: number): void;
  listNames(): number;
  checkTape(start: number, end: number): void;
  compileModule(records: number, tapes: number, bytes: number): number;
  originsAddress(): number;
  endModule(): void;
  optionsAddress(pass: number): number;
  countersAddress(): number;
  endRun(hasFinished: boolean): void;
  viewColumns(): number;
  resetRemarks(wanted: boolean): void;
  remarksAddress(): number;
  remarksLength(): number;
  survey(withPressure: boolean): void;

  // The Wasm engine lacks the rest.
  allocate(bytes: number): number;
  createFunction(target: number, flags: number): number;
  openFunction(handle: number): void;
  releaseFunction(handle: number): void;
  expectRows(instrs: number, operands: number, blocks: number): void;
  addBlock(flags: number): number;
  appendBlock(block: number): void;
  flagBlock(block: number, flags: number): void;
  addEdge(from: number, to: number, weight: number): void;
  addLiveIn(block: number, register: number): void;
  reserveRegister(register: number, isCertain: boolean): void;
  addReg(regClass: number): number;
  setClass(reg: number, regClass: number): void;
  addPlace(parent: number): number;
  addSlot(flags: number, size: number): number;
  beginInstr(): void;
  addOperand(info: number, value: number): void;
  addWideInteger(detail: number, low: number, high: number): void;
  addAccess(
    flags: number,
    size: number,
    object: number,
    offset: number,
    type: number,
    scopes: number,
    excludes: number,
    tag: number,
  ): void;
  placeInstr(opcode: number, traits: number, marks: number, block: number, next: number): number;
  replaceOperands(instr: number): void;
  finishFunction(runFollows?: boolean): void;
  verifyFunction(): void;
  verifyLinks(): void;
  copySnapshot(part: number, restores: boolean): number;
  snapshotWindow(): number;
  runPass(pass: number): Outcome;
}

/** Differs from every handle, even that of a disposed function. */
export const NONE_OPEN = -1;
const PAGE = 1 << 16;
const INITIAL_PAGES = 4;
export const MOST_MEMORY = 2 ** 31;
const compiled = new Map<PackedEngine, WebAssembly.Module>();

export const needsFull = (what: string): WindlassError =>
  new WindlassError(`${what} needs the full engine: import createEngine from "windlass", not from "windlass/wasm"`);

type Listener = (event: Event, first: number, second: number, third: number) => void;

export class Runtime {
  readonly exports: Exports;
  readonly memory: WebAssembly.Memory;
  /** Whether the engine holds other options than the defaults. */
  hasOptions = false;
  /** The index in `words` of the counters of the pass that ran last. */
  readonly countersAt: number;
  /** The function that the engine's exports work on. */
  open = NONE_OPEN;
  /** What trapped inside the engine, if anything has. From then on it only lets functions be read. */
  trap: unknown = undefined;
  /** The addresses of what has been copied into the engine for good: target descriptions and call masks. */
  readonly loaded = new WeakMap<object, number>();
  /** Is told what happens while a module is compiled. */
  listener: Listener | undefined = undefined;
  /** The error that it threw when it last ran out of memory. */
  exhaustion: LimitError | undefined = undefined;
  observer: Observer | undefined = undefined;
  #words = new Int32Array();
  #bytes = new Uint8Array();

  constructor(
    private readonly packed: PackedEngine,
    readonly memoryLimit: number,
  ) {
    this.memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: Math.floor(memoryLimit / PAGE) });
    const fail = (failure: Failure, where: number): never => {
      if (failure === Failure.Malformed) throw new Fault(this.words.slice(where >> 2, (where >> 2) + FaultWord.Count));
      if (failure === Failure.TooLarge) throw tooLarge(where as Limit);
      throw (this.exhaustion = new LimitError(`the engine has reached its memory limit of ${memoryLimit} bytes`));
    };
    const notify: Listener = (event, first, second, third) => this.listener?.(event, first, second, third);
    const module = compiled.get(packed) ?? new WebAssembly.Module(unpackEngine(packed));
    compiled.set(packed, module);
    const { instance } = instantiateSync(module, { env: { memory: this.memory }, fail: { fail }, notify: { notify } });
    // The loader's wrappers cost more than the calls themselves.
    this.exports = instance.exports as unknown as Exports;
    this.countersAt = this.exports.countersAddress() >> 2;
  }

  /** The engine's memory. Any call into the engine may grow it, which empties the view: ask again afterwards. */
  get words(): Int32Array {
    return this.#words.length ? this.#words : (this.#words = new Int32Array(this.memory.buffer));
  }

  get bytes(): Uint8Array {
    return this.#bytes.length ? this.#bytes : (this.#bytes = new Uint8Array(this.memory.buffer));
  }

  /** Whether it handles machine code too. */
  get isFull(): boolean {
    return "createFunction" in this.exports;
  }

  /** A fresh instance of the same engine, with no limit of its user's. */
  borrowAnother(): Runtime {
    return starting(() => new Runtime(this.packed, MOST_MEMORY));
  }

  /** The error for users. A trap may have written anywhere, so it stops the engine. `place` says where it was. */
  explain(error: unknown, place = ""): unknown {
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    this.trap = error;
    this.open = NONE_OPEN;
    return new WindlassError(`internal error${place}: ${error.message}; the engine has stopped`, { cause: error });
  }

  checkUsable(): void {
    if (!this.trap) return;
    throw new WindlassError("this engine has stopped after an internal error; create a new one", { cause: this.trap });
  }

  /** Copies `words` into the engine for good, and returns their address. */
  store(words: ArrayLike<number>): number {
    const address = this.exports.allocate(words.length * 4);
    this.words.set(words, address >> 2);
    return address;
  }
}
