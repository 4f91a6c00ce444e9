// The objects that stand for a function's values, symbols, slots and regions. Each knows its function,
// so that one that strays into another function is caught.
import { AccessFlag } from "../../../assembly/abi/ir.js";
import type { MachineFunction } from "../function.js";
import type { Name, Region, RegionOptions, Slot, Value } from "./types.js";

/** Stands apart from `Entity`, since one is made for nearly every instruction, and a base class slows that down. */
export class ValueEntity implements Value {
  declare readonly id: number;
  readonly #owner: MachineFunction;

  constructor(owner: MachineFunction, id: number) {
    this.id = id;
    this.#owner = owner;
  }

  get kind(): "value" {
    return "value";
  }

  isOf(func: MachineFunction): boolean {
    return this.#owner === func;
  }
}

export abstract class Entity {
  abstract readonly kind: string;
  readonly #owner: MachineFunction;

  constructor(
    owner: MachineFunction,
    readonly id: number,
  ) {
    this.#owner = owner;
  }

  isOf(func: MachineFunction): boolean {
    return this.#owner === func;
  }
}

export class NameEntity extends Entity implements Name {
  readonly kind = "symbol";

  constructor(
    owner: MachineFunction,
    id: number,
    readonly name: string,
  ) {
    super(owner, id);
  }
}

export class SlotEntity extends Entity implements Slot {
  readonly kind = "slot";

  constructor(
    owner: MachineFunction,
    id: number,
    readonly size: number,
  ) {
    super(owner, id);
  }
}

export function accessFlagsOf({ readOnly, inBounds, unshared }: RegionOptions): number {
  return (
    (readOnly ? AccessFlag.Constant : 0) | (inBounds ? AccessFlag.NeverTraps : 0) | (unshared ? AccessFlag.Unshared : 0)
  );
}

export class RegionEntity extends Entity implements Region {
  readonly kind = "region";

  constructor(
    owner: MachineFunction,
    id: number,
    readonly name: string,
    readonly accessFlags: number,
    /** How many regions it lies within. */
    readonly depth: number,
  ) {
    super(owner, id);
  }
}
