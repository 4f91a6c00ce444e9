// The objects that stand for a function's values, symbols, slots and regions. Each knows its function,
// so that one that strays into another function is caught.
import { WindlassError } from "../../runtime/errors.js";
import { describeValue } from "../../runtime/shape.js";
import type { MachineFunction } from "../function.js";
import type { Name, Region, Slot, Value } from "./types.js";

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
    readonly isSpill: boolean,
  ) {
    super(owner, id);
  }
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
    readonly within: RegionEntity | undefined,
  ) {
    super(owner, id);
  }
}

/** Returns `entity` if it is of this function and of the right kind. */
export function own<Kind extends Entity | ValueEntity>(
  func: MachineFunction,
  entity: unknown,
  kind: abstract new (...parts: never[]) => Kind,
  what: string,
): Kind {
  if (entity instanceof kind && entity.isOf(func)) return entity;
  if (typeof entity === "string" && kind === (RegionEntity as unknown)) {
    throw new WindlassError(`${what} is a name, but must be a region: use fn.region("${entity}")`);
  }
  throw misfit(func, entity, what);
}

/** The error for something that cannot be `what`. */
export function misfit(func: MachineFunction, found: unknown, what: string): WindlassError {
  if (found instanceof Entity || found instanceof ValueEntity) {
    const wrong = found.isOf(func) ? `is a ${found.kind}, which cannot go there` : "belongs to another function";
    return new WindlassError(`${what} ${wrong}`);
  }
  return new WindlassError(`${what} is ${describeValue(found)}, which did not come from this builder`);
}
