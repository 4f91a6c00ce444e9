// What `windlass/report` needs from the runtime. It is only a type, so a JIT's bundle gains nothing.
import type { PassName } from "./pass-table.js";

/** Watches all the functions of one engine. `func` is a `MachineFunction`, of which the runtime knows nothing. */
export interface Observer {
  /** A user's call has just added this instruction. */
  built(func: object, instr: number): void;
  beforeRun(func: object): void;
  beforePass(name: PassName): void;
  afterPass(name: PassName, hasChanged: boolean): void;
  /** Also called when a pass has thrown. */
  afterRun(hasFinished: boolean): void;
}
