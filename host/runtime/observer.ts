// What `windlass/report` needs from the runtime. It is only a type, so a JIT's bundle gains nothing.
import type { PassName } from "./pass-table.js";

/** Watches all the functions of one engine. `func` is a `MachineFunction`, of which the runtime knows nothing. */
export interface Observer {
  /** A user's call has just added this instruction. */
  built?(func: object, instr: number): void;
  /** The verifier has found a fault at this instruction. */
  refused?(func: object, instr: number): void;
  beforeRun(func: object): void;
  /** Whether it wants the `stack` of each call that builds the Wasm function of this name. */
  watches?(name: string): boolean;
  stack?(): Error;
  /** The engine may now lift a Wasm function, which folds it too. */
  beforeLifting(): void;
  /** The function with this index has been lifted. `module` is a builder's, or the names of a module's bytes. */
  beforeWasmFunction(module: object, index: number): void;
  beforePass(): void;
  afterPass(name: PassName, hasChanged: boolean): void;
  /** Also called when a pass has thrown. With `isUndone`, a Wasm function keeps the code that it had. */
  afterRun(hasFinished: boolean, isUndone?: boolean): void;
  /** With the bytes that have been written, or without after a failure. */
  afterModule(bytes?: Uint8Array): void;
}
