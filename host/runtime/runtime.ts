// The Wasm instance behind an engine, and the few things that the host keeps beside it.
import { instantiateSync } from "@assemblyscript/loader";
import { Failure, type Limit } from "../../assembly/abi/ir.js";
import type { Outcome } from "../../assembly/abi/passes.js";
import { FaultWord } from "../../assembly/abi/verify.js";
import { LimitError, WindlassError } from "./errors.js";
import { Fault } from "./fault.js";
import { tooLarge } from "./limits.js";
import type { Observer } from "./observer.js";
import { unpackEngine } from "./unpack.js";

/** See assembly/entry/full.ts. Every id is a number. */
export interface Exports {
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
  optionsAddress(pass: number): number;
  countersAddress(): number;
  runPass(pass: number): Outcome;
  endRun(hasFinished: boolean): void;
  viewColumns(): number;
  resetRemarks(wanted: boolean): void;
  remarksAddress(): number;
  remarksLength(): number;
  survey(withPressure: boolean): void;
}

/** Differs from every handle, even that of a disposed function. */
export const NONE_OPEN = -1;
const PAGE = 1 << 16;
const INITIAL_PAGES = 4;
let compiled: WebAssembly.Module | undefined;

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
  /** The address of the Wasm front end's opcodes, once it has emitted anything. */
  wasmEncodings = 0;
  observer: Observer | undefined = undefined;
  #words = new Int32Array();
  #bytes = new Uint8Array();

  constructor(memoryLimit: number) {
    this.memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: Math.floor(memoryLimit / PAGE) });
    const fail = (failure: Failure, where: number): never => {
      if (failure === Failure.Malformed) throw new Fault(this.words.slice(where >> 2, (where >> 2) + FaultWord.Count));
      if (failure === Failure.TooLarge) throw tooLarge(where as Limit);
      throw new LimitError(`the engine has reached its memory limit of ${memoryLimit} bytes`);
    };
    compiled ??= new WebAssembly.Module(unpackEngine());
    const { instance } = instantiateSync(compiled, { env: { memory: this.memory }, fail: { fail } });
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
