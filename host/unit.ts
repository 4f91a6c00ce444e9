// One function in the engine, whichever door it came through: its lifetime, and running passes on it.
import { OperandBit, OperandKind } from "../assembly/abi/ir.js";
import { Columns } from "./columns.js";
import type { Core, Exports } from "./core.js";
import { WindlassError } from "./errors.js";
import type { Provenance } from "./observer.js";
import { type PassName, type PassOptions, PIPELINES, type RunResult, type Stage } from "./passes/table.js";
import { checkOptions, checkPassNames, runPasses, stageMismatch } from "./run.js";
import type { Description } from "./target/description.js";

/** What every function offers, however it was made. */
export interface Optimizable {
  readonly name: string;
  /** Runs the best pipeline for this kind of code. */
  run(passes?: undefined, options?: PassOptions): { readonly changed: boolean } & Partial<RunResult>;
  /** Runs these passes in order, with the analyses that they need. */
  run<const Name extends PassName>(passes: readonly Name[], options?: PassOptions): RunResult<Name>;
  /** The function as text, in the syntax of a MIR body. */
  print(): string;
}

export class Unit {
  #handle: number;
  /** The first is the one whose pipeline runs by default. */
  stages: readonly Stage[] = ["ssa"];
  /** What runs by default, in place of the first stage's pipeline. */
  pipeline: readonly PassName[] | undefined;
  /** Passes leave it alone. */
  isExempt = false;
  hasChanged = false;
  provenance: Provenance | undefined;

  constructor(
    readonly core: Core,
    readonly target: Description,
    readonly name: string,
    flags: number,
  ) {
    const address = target.addressIn(core);
    core.open = 0;
    core.open = this.#handle = core.exports.createFunction(address, flags);
  }

  /** Makes the engine's exports work on this function, and returns them. */
  open(): Exports {
    const { core } = this;
    if (!this.#handle) throw new WindlassError(`the function "${this.name}" has been disposed`);
    if (core.open !== this.#handle) core.exports.openFunction((core.open = this.#handle));
    return core.exports;
  }

  columns(): Columns {
    this.open();
    return new Columns(this.core);
  }

  /** Adds an immediate operand that fits 64 bits, signed or not. */
  addInteger(value: number | bigint, detail = 0): void {
    const { exports } = this.core;
    if (typeof value === "bigint") {
      exports.addWideInteger(detail, Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n)));
    } else if ((value | 0) === value) {
      exports.addOperand(OperandKind.Immediate | (detail << OperandBit.DetailShift), value);
    } else {
      exports.addWideInteger(detail, value | 0, Math.floor(value / 2 ** 32));
    }
  }

  /** `refuse` makes the error for passes that do not apply, so that a door can say where the function is. */
  run(
    passes: readonly string[] | undefined,
    options: PassOptions | undefined,
    refuse?: (reason: string) => Error,
  ): RunResult {
    this.open();
    const names = passes ?? this.pipeline ?? PIPELINES[this.stages[0]];
    checkPassNames(names);
    if (options !== undefined) checkOptions(options, "options");
    const mismatch = stageMismatch(names, this.stages);
    if (mismatch) throw refuse?.(mismatch) ?? new WindlassError(mismatch);
    this.core.observer?.beforeRun(this);
    const result = runPasses(this.core, names, options, this.isExempt);
    this.hasChanged ||= result.changed;
    return result;
  }

  dispose(): void {
    if (!this.#handle) return;
    this.core.exports.releaseFunction(this.#handle);
    this.core.open = this.#handle = 0;
  }
}
