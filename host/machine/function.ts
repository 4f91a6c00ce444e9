// One function in the engine, whichever front end it came through: its lifetime, and running passes on it.
import { OperandBit, OperandKind } from "../../assembly/abi/ir.js";
import { Columns } from "./columns.js";
import { type Runtime, type Exports, NONE_OPEN } from "../runtime/runtime.js";
import { WindlassError } from "../runtime/errors.js";
import { Fault } from "./faults.js";
import type { Provenance } from "../runtime/observer.js";
import { type PassName, type RunOptions, PIPELINES, type RunResult, type Stage } from "../runtime/pass-table.js";
import { checkOptions, stageMismatch } from "../runtime/passes.js";
import { runPasses } from "./run.js";
import { recycle, restoreFunction, saveFunction } from "./snapshot.js";
import type { Description } from "./target/description.js";

/** What every function offers, however it was made. */
export interface Optimizable {
  readonly name: string;
  /** Runs these passes in order, with the analyses that they need. */
  run<const Name extends PassName>(passes: readonly Name[], options?: RunOptions): RunResult<Name>;
  /** Without `passes`, it runs the best pipeline for this kind of code. */
  run(passes?: readonly PassName[], options?: RunOptions): { readonly changed: boolean } & Partial<RunResult>;
  /** The function as text, in the syntax of a MIR body. */
  print(): string;
}

const IN_SSA: readonly Stage[] = ["ssa"];

function release([runtime, handle]: readonly [Runtime, number]): void {
  if (!runtime.trap) runtime.exports.releaseFunction(handle);
  runtime.open = NONE_OPEN;
}

/** Releases the storage of a function that its user has dropped. */
const undisposed = new FinalizationRegistry(release);

/** A JIT makes one for each compile, and `#` members would make that slower. No user holds one. */
export class MachineFunction {
  private handle: number;
  private isFinished = false;
  /** A run has failed, and there was no snapshot to go back to. */
  private isLost = false;
  /** The first is the one whose pipeline runs by default. */
  stages = IN_SSA;
  /** What runs by default, in place of the first stage's pipeline. */
  pipeline: readonly PassName[] | undefined = undefined;
  /** Passes leave it alone. */
  isExempt = false;
  hasChanged = false;
  /** Building has ended, whether or not the function proved to be well formed. */
  isSealed = false;
  provenance: Provenance | undefined = undefined;

  constructor(
    readonly runtime: Runtime,
    readonly target: Description,
    readonly name: string,
    flags: number,
  ) {
    if (runtime.trap) runtime.checkUsable();
    const address = target.addressIn(runtime);
    runtime.open = NONE_OPEN;
    runtime.open = this.handle = runtime.exports.createFunction(address, flags);
    undisposed.register(this, [runtime, this.handle], this);
  }

  /** Makes the engine's exports work on this function, and returns them. */
  open(): Exports {
    if (this.runtime.open !== this.handle) this.switchTo();
    return this.runtime.exports;
  }

  private switchTo(): void {
    const { runtime } = this;
    if (!this.handle) throw new WindlassError(`the function "${this.name}" has been disposed`);
    if (this.isLost) throw new WindlassError(`a run on "${this.name}" has failed; its module keeps it as it was read`);
    runtime.open = NONE_OPEN;
    runtime.exports.openFunction(this.handle);
    try {
      if (runtime.trap) runtime.exports.verifyLinks();
    } catch {
      runtime.checkUsable();
    }
    runtime.open = this.handle;
  }

  columns(): Columns {
    this.open();
    return new Columns(this.runtime);
  }

  /** Adds an immediate operand that fits 64 bits, signed or not. */
  addInteger(value: number | bigint, detail = 0): void {
    const { exports } = this.runtime;
    if (typeof value === "bigint") {
      exports.addWideInteger(detail, Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n)));
    } else if ((value | 0) === value) {
      exports.addOperand(OperandKind.Immediate | (detail << OperandBit.DetailShift), value);
    } else {
      exports.addWideInteger(detail, value | 0, Math.floor(value / 2 ** 32));
    }
  }

  /** Ends building, and throws if the function is malformed. A front end need not call it before `run`. */
  finish(runFollows = false): void {
    // No pass applies to such code, and the rules of SSA do not hold in it.
    if (this.isFinished || this.stages[0] === "neither") return;
    const exports = this.open();
    this.isSealed = true;
    try {
      exports.finishFunction(runFollows);
    } catch (error) {
      exports.endRun(false);
      throw this.explain(error);
    }
    this.isFinished = true;
  }

  /**
   * A run that throws changes nothing. `refuse` makes the error for passes that do not apply, so that a front end can say
   * where the function is. `complete` is the front end's last chance to build, once the request has proved sound.
   */
  run(
    passes: readonly string[] | undefined,
    options: RunOptions | undefined,
    refuse?: (reason: string) => Error,
    complete?: () => void,
  ): RunResult {
    const { runtime } = this;
    const { exports } = runtime;
    if (runtime.trap) runtime.checkUsable();
    if (runtime.open !== this.handle) this.switchTo();
    const names = (passes ?? this.pipeline ?? PIPELINES[this.stages[0]]) as readonly PassName[];
    const mismatch = passes === undefined ? undefined : stageMismatch(names, this.stages);
    if (options !== undefined) checkOptions(options, "options");
    if (mismatch) throw refuse?.(mismatch) ?? new WindlassError(mismatch);
    if (!this.isSealed) complete?.();
    if (!this.isFinished) this.finish(true);
    // A function from a file has its text to go back to.
    const isSaved = !this.provenance?.source;
    let saved: Int32Array | undefined;
    try {
      if (options?.verify && this.stages[0] !== "neither") exports.verifyFunction();
      if (isSaved && names.length) saved = saveFunction(runtime);
      runtime.observer?.beforeRun(this);
    } catch (error) {
      exports.endRun(false);
      throw this.explain(error);
    }
    try {
      const verify = options?.verify ? this.verifyAfter.bind(this) : undefined;
      const result = runPasses(runtime, names, options, this.isExempt, verify);
      if (result.changed) this.hasChanged = true;
      if (saved) recycle(saved);
      return result;
    } catch (error) {
      if (!isSaved) {
        this.isLost = true;
        this.hasChanged = false;
      } else if (names.length) {
        restoreFunction(runtime, saved);
      }
      runtime.open = NONE_OPEN;
      throw this.explain(error);
    }
  }

  private verifyAfter(pass: string): void {
    try {
      this.runtime.exports.verifyFunction();
    } catch (error) {
      throw error instanceof Fault ? error.explain(this, pass) : error;
    }
  }

  /** A trap may have written anywhere, so it stops the engine. */
  private explain(error: unknown): unknown {
    if (error instanceof Fault) return error.explain(this);
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    this.runtime.trap = error;
    this.runtime.open = NONE_OPEN;
    return new WindlassError(`internal error in "${this.name}": ${error.message}; the engine has stopped`, {
      cause: error,
    });
  }

  dispose(): void {
    if (!this.handle) return;
    undisposed.unregister(this);
    release([this.runtime, this.handle]);
    this.handle = 0;
  }
}
