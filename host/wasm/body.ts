// The function that is being built. Operations take no builder argument and work on whichever function that is,
// so one set of them serves every function, and starting a function makes no closures.
import { AccessFlag, OperandBit, OperandKind } from "../../assembly/abi/ir.js";
import { AccessTag, ValueClass, type WasmOp } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../runtime/errors.js";
import type { Listing, Provenance } from "../machine/provenance.js";
import type { MachineFunction } from "../machine/function.js";
import type { WasmExports } from "./exports.js";
import { listingOf } from "./listing.js";
import { describe, type FunctionPart, type FunctionType, type Parts, type RegionPart } from "./parts.js";
import { VALUE_TYPES } from "./value-types.js";
import type { ValueType } from "./types.js";

/** The values made in one arm or loop body. Its `body` is taken away once they are sure to be out of reach. */
export interface Scope {
  body: Body | undefined;
  readonly home: Body;
}

export class ValuePart {
  static readonly noun = "a value";
  declare readonly id: number;
  declare readonly valueClass: ValueClass;
  declare readonly scope: Scope;
  /** For a scalar constant, the halves of its bits. */
  declare readonly low: number;
  declare readonly high: number;

  constructor(id: number, valueClass: ValueClass, scope: Scope, low: number, high: number) {
    this.id = id;
    this.valueClass = valueClass;
    this.scope = scope;
    this.low = low;
    this.high = high;
  }

  get type(): ValueType {
    return VALUE_TYPES[this.valueClass - 1];
  }
}

export class Label {
  static readonly noun = "a block";
  /** Whether code that may run jumps to it. */
  isReached = false;
  hasBegun = false;

  constructor(
    readonly body: Body,
    readonly id: number,
    readonly name: string | undefined,
  ) {}
}

export class LoopPart {
  static readonly noun = "a loop";

  constructor(
    readonly again: Label,
    readonly done: Label,
    readonly outer: LoopPart | undefined,
  ) {}

  isOpen = true;
}

export const enum Constants {
  SlotBits = 6,
  Slots = 1 << SlotBits,
}

const FEW_REGIONS = 8;

/** What is given a value, for errors: the name of an operation, or the function that is called. */
export type User = string | FunctionPart;

export const nameOfUser = (user: User): string => (typeof user === "string" ? user : `the call of "${user.name}"`);

let current: Body | undefined;

/** Makes a function the one that operations work on, and returns the one that was. */
export function switchTo(body: Body | undefined): Body | undefined {
  const previous = current;
  current = body;
  return previous;
}

/** The function being built, open in the engine. */
export function building(): Body {
  if (current === undefined) throw new WindlassError("the builder works only while a function's callback runs");
  current.unit.open();
  return current;
}

export class Body implements Provenance {
  readonly frontEnd = "wasm";
  readonly engine: WasmExports;
  readonly entry: number;
  /** Where code goes: 0 after a jump, until there is more. */
  block: number;
  /** False where nothing can reach the code, as far as the builder can tell. */
  isLive = true;
  /** The block that the user began last, for errors. */
  begun: Label | undefined = undefined;
  labels: Label[] | undefined = undefined;
  loop: LoopPart | undefined = undefined;
  /** How many structured statements have not ended. */
  depth = 0;
  /** Counts the jumps that do not follow the nesting of callbacks. */
  leaps = 0;
  variableCount = 0;
  scope: Scope = { body: this, home: this };
  readonly constantScope: Scope = { body: this, home: this };
  /** Each constant is here by its hash, or else in `otherConstants`. */
  readonly constants = Array<ValuePart | undefined>(Constants.Slots);
  otherConstants: Map<number | string, ValuePart> | undefined = undefined;
  tag: unknown = undefined;
  tags: unknown[] | undefined = undefined;
  /** By the number of a region. */
  private readonly places = Array<number>(FEW_REGIONS);

  constructor(
    readonly parts: Parts,
    readonly unit: MachineFunction,
    readonly type: FunctionType,
  ) {
    this.engine = unit.runtime.exports as WasmExports;
    this.entry = this.block = this.engine.wasmBlock();
  }

  listing(): Listing {
    return listingOf(this.parts, this.unit);
  }

  /** The block for the next instruction. Code after a jump goes into one that nothing reaches. */
  here(): number {
    return this.block || (this.block = this.engine.wasmBlock());
  }

  /** The id of a value that is given to `user`, and must be of a type. */
  use(value: unknown, type: ValueClass, user: User): number {
    if (value instanceof ValuePart && value.valueClass === type && value.scope.body === this) return value.id;
    throw this.misuse(value, type, user);
  }

  /** The same for one of any type. */
  useAny(value: unknown, user: string): ValuePart {
    if (value instanceof ValuePart && value.scope.body === this) return value;
    throw this.misuse(value, ValueClass.None, user);
  }

  private misuse(value: unknown, type: ValueClass, given: User): WindlassError {
    const user = nameOfUser(given);
    const wanted = type ? `a value of type ${VALUE_TYPES[type - 1]}` : "a value";
    if (!(value instanceof ValuePart)) return this.error(`${user} needs ${wanted}, but was given ${describe(value)}`);
    if (value.scope.home !== this) {
      return this.error(`${user} was given a value of another function, "${value.scope.home.unit.name}"`);
    }
    if (!value.scope.body) return this.undefinedUse(user, "a value");
    return this.error(`${user} needs ${wanted}, but was given one of type ${value.type}`);
  }

  undefinedUse(user: string, what: string): WindlassError {
    const advice = "keep it in a variable that is declared earlier";
    return this.error(`${user} uses ${what} where it is not defined, since not every path there makes it; ${advice}`);
  }

  error(reason: string): WindlassError {
    return new WindlassError(`in "${this.unit.name}": ${reason}`);
  }

  /** Wraps the result of the instruction that has just been added. */
  made(id: number, type: ValueClass): ValuePart {
    this.noteBuilt();
    return new ValuePart(id, type, this.scope, 0, 0);
  }

  noteBuilt(): void {
    const { observer } = this.unit.runtime;
    if (observer === undefined) return;
    const instr = this.engine.wasmNewestInstr();
    (this.tags ??= [])[instr] = this.tag;
    observer.built(this.unit, instr);
  }

  placeOf(region: RegionPart): number {
    return (this.places[region.number] ??= this.engine.addPlace(region.parent ? this.placeOf(region.parent) : 0));
  }

  // An instruction without a short cut in the engine is `begin`, its operands and accesses, and `end`.

  begin(results: readonly ValueClass[]): ValuePart[] {
    const { engine } = this;
    engine.beginInstr();
    const values: ValuePart[] = [];
    for (let at = 0; at < results.length; at++) {
      const type = results[at];
      const id = engine.addReg(type);
      engine.addOperand(OperandKind.Virtual | OperandBit.Def, id);
      values.push(new ValuePart(id, type, this.scope, 0, 0));
    }
    return values;
  }

  input(id: number): void {
    this.engine.addOperand(OperandKind.Virtual, id);
  }

  immediate(value: number): void {
    this.engine.addOperand(OperandKind.Immediate, value);
  }

  symbol(symbol: number): void {
    this.engine.addOperand(OperandKind.Symbol, symbol);
  }

  access(region: RegionPart, flags: number, size: number): void {
    this.engine.addAccess(flags, size, this.placeOf(region), 0, 0, 0, 0, tagOf(region, flags));
  }

  end(opcode: WasmOp | number, traits = 0, block = this.here()): void {
    this.engine.placeInstr(opcode, this.unit.target.traits[opcode] | traits, 0, block, 0);
    this.noteBuilt();
  }

  /** The flags of a store to a region. */
  writing(region: RegionPart, user: string): number {
    if (region.flags & AccessFlag.Constant) throw this.error(`${user} writes "${region.name}", which is read-only`);
    return region.flags | AccessFlag.Writes;
  }
}

export function tagOf(region: RegionPart, flags: number): number {
  return (region.number << AccessTag.RegionShift) | flags;
}
