// The parts of a module, as the objects that users hold.
import { AccessFlag } from "../../assembly/abi/ir.js";
import type { ValueClass } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../errors.js";
import { flag, name as isName, shape } from "../shape.js";
import type { Unit } from "../unit.js";
import { VALUE_TYPES } from "./value-types.js";
import type { Limits, MemoryOptions, RegionOptions, ValueType } from "./types.js";

/** The bytes that say what an import or an export is. */
export const enum External {
  Function,
  Table,
  Memory,
  Global,
}

export interface Import {
  readonly from: string;
  readonly name: string;
}

/** All that a module holds. */
export class Parts {
  /** Functions, tables and globals, which instructions name by their places in this list. */
  readonly symbols: Symbolic[] = [];
  readonly regions: RegionPart[] = [];
  readonly types: FunctionType[] = [];
  readonly exports = new Map<string, Symbolic | MemoryPart>();
  readonly data: DataPart[] = [];
  readonly elements: ElementsPart[] = [];
  memory: MemoryPart | undefined = undefined;
  /** How many functions have been built. */
  functionCount = 0;

  /** Returns `part` if it is of this module and of the right kind. */
  own<Kind extends Part>(part: unknown, kind: PartKind<Kind>, user: string): Kind {
    if (!(part instanceof kind)) throw new WindlassError(`${user} needs ${kind.noun}, but was given ${describe(part)}`);
    if (part.parts !== this) throw new WindlassError(`${user} was given ${kind.noun} of another module`);
    return part;
  }
}

export type PartKind<Kind> = (abstract new (...parts: never[]) => Kind) & { readonly noun: string };

/** Names whatever a user has passed, for an error. */
export function describe(found: unknown): string {
  if (typeof found === "function") return "a callback";
  if (typeof found === "string") return JSON.stringify(found);
  if (typeof found === "number" || typeof found === "bigint") return `the ${typeof found} ${found}`;
  if (typeof found !== "object" || !found) return String(found);
  return Array.isArray(found)
    ? "an array"
    : ((found.constructor as { noun?: string } | undefined)?.noun ?? "an object");
}

export abstract class Part {
  constructor(readonly parts: Parts) {}
}

const checkRegion = shape<RegionOptions>({ readOnly: flag, inBounds: flag });

/** A part of the memory, or the storage of a global. */
export class RegionPart extends Part {
  static readonly noun = "a region";
  readonly number: number;

  constructor(
    parts: Parts,
    readonly name: string,
    readonly parent: RegionPart | undefined,
    /** Those of every access to it. */
    readonly flags: number,
  ) {
    super(parts);
    this.number = parts.regions.push(this) - 1;
  }

  region(name: string, options?: RegionOptions): RegionPart {
    isName(name, "a region's name");
    if (options !== undefined) checkRegion(options, "options");
    const flags = (options?.readOnly ? AccessFlag.Constant : 0) | (options?.inBounds ? AccessFlag.NeverTraps : 0);
    return new RegionPart(this.parts, name, this, this.flags | flags);
  }
}

export class MemoryPart extends RegionPart {
  readonly shared: boolean;
  readonly limits: Limits;
  /** Stands for the memory's size, which only what may write all of the memory can change. */
  size: RegionPart | undefined = undefined;

  constructor(
    parts: Parts,
    readonly imported: Import | undefined,
    options: MemoryOptions | undefined,
  ) {
    super(parts, "memory", undefined, options?.shared ? 0 : AccessFlag.Unshared);
    this.shared = options?.shared ?? false;
    this.limits = { initial: options?.initial, maximum: options?.maximum };
  }
}

/** Imports come first in a module's index spaces, so such a part has its index only once all are known. */
export abstract class Symbolic extends Part {
  symbol = -1;
  index = 0;

  constructor(
    parts: Parts,
    readonly external: External,
    readonly name: string,
    readonly imported: Import | undefined,
  ) {
    super(parts);
  }
}

export interface FunctionType {
  readonly index: number;
  readonly params: readonly ValueClass[];
  readonly results: readonly ValueClass[];
}

/** How a call is described to the engine. */
export interface CallFacts {
  readonly isPure: boolean;
  /** What it adds to those of the opcode. */
  readonly traits: number;
  readonly accesses: readonly { readonly region: RegionPart; readonly flags: number }[];
}

export class FunctionPart extends Symbolic {
  static readonly noun = "a function";
  unit: Unit | undefined = undefined;
  isBeingBuilt = false;
  /** Wasm wants the functions that `ref.func` names declared. */
  isReferenced = false;

  constructor(
    parts: Parts,
    name: string,
    imported: Import | undefined,
    readonly type: FunctionType,
    readonly facts: CallFacts,
  ) {
    super(parts, External.Function, name, imported);
  }
}

export class SignaturePart extends Part {
  static readonly noun = "a signature";

  constructor(
    parts: Parts,
    readonly type: FunctionType,
    readonly facts: CallFacts,
  ) {
    super(parts);
  }
}

export class GlobalPart extends Symbolic {
  static readonly noun = "a global";

  constructor(
    imported: Import | undefined,
    readonly valueClass: ValueClass,
    readonly storage: RegionPart,
    /** The bits of its first value, from the lowest word. */
    readonly initial: readonly number[],
  ) {
    super(storage.parts, External.Global, imported?.name ?? storage.name, imported);
  }

  get type(): ValueType {
    return VALUE_TYPES[this.valueClass - 1];
  }
}

export class TablePart extends Symbolic {
  static readonly noun = "a table";

  constructor(
    parts: Parts,
    imported: Import | undefined,
    readonly valueClass: ValueClass,
    readonly limits: Limits,
  ) {
    super(parts, External.Table, imported?.name ?? "table", imported);
  }

  get type(): ValueType {
    return VALUE_TYPES[this.valueClass - 1];
  }
}

export class DataPart extends Part {
  static readonly noun = "a data segment";
  readonly index: number;

  constructor(
    parts: Parts,
    readonly bytes: Uint8Array,
    readonly offset: number | undefined,
  ) {
    super(parts);
    this.index = parts.data.push(this) - 1;
  }
}

export class ElementsPart extends Part {
  static readonly noun = "an element segment";
  readonly index: number;

  constructor(
    parts: Parts,
    readonly functions: readonly FunctionPart[],
    readonly table: TablePart | undefined,
    readonly offset: number,
  ) {
    super(parts);
    this.index = parts.elements.push(this) - 1;
  }
}
