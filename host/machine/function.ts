// One function in the engine, whichever front end it came through: its storage, and how far it has come.
import { OperandBit, OperandKind } from "../../assembly/abi/ir.js";
import { Columns } from "./columns.js";
import { type Runtime, type Exports, needsFull, NONE_OPEN } from "../runtime/runtime.js";
import { WindlassError } from "../runtime/errors.js";
import type { Provenance } from "./provenance.js";
import type { Stage } from "../runtime/pass-table.js";
import type { Description } from "./target/description.js";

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
  /** It has been found to be well formed. */
  isFinished = false;
  /** A run has failed, and there was no snapshot to go back to. */
  isLost = false;
  /** The first is the one whose pipeline runs by default. */
  stages = IN_SSA;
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
    if (!runtime.isFull) throw needsFull("machine code");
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

  dispose(): void {
    if (!this.handle) return;
    undisposed.unregister(this);
    release([this.runtime, this.handle]);
    this.handle = 0;
  }
}
