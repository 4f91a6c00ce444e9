// The parts of a module, as the objects that users hold. They share no base class, which would slow their making.
import { AccessFlag } from "../../assembly/abi/ir.js";
import type { ValueClass } from "../../assembly/abi/wasm.js";
import type { Runtime } from "../runtime/runtime.js";
import { WindlassError } from "../runtime/errors.js";
import { flag, name as isName, shape } from "../runtime/shape.js";
import type { MachineFunction } from "../machine/function.js";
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

export interface Export {
  readonly name: string;
  readonly part: Symbolic | MemoryPart;
}

/** Imports come first in a module's index spaces, so these have their indices only once all are known. */
export type Symbolic = FunctionPart | TablePart | GlobalPart;

/** All that a module holds. What most modules lack is undefined until there is any. */
export class Parts {
  /** Functions, tables and globals, which instructions name by their places in this list. */
  readonly symbols: Symbolic[] = [];
  /** Those that are not imported. */
  readonly functions: FunctionPart[] = [];
  readonly regions: RegionPart[] = [];
  readonly types: FunctionType[] = [];
  readonly exports: Export[] = [];
  /** These two hold what lies past `LONGEST_SEARCH` in its list. */
  typesByKey: Map<string | number, FunctionType> | undefined = undefined;
  exportNames: Set<string> | undefined = undefined;
  data: DataPart[] | undefined = undefined;
  elements: ElementsPart[] | undefined = undefined;
  /** Wasm wants the functions that `ref.func` names declared. */
  referenced: Set<FunctionPart> | undefined = undefined;
  /** By class. Two imports can be one global, so the mutable ones of a type share their storage. */
  importedStorage: RegionPart[] | undefined = undefined;
  memory: MemoryPart | undefined = undefined;
  /** How many functions have been built. */
  functionCount = 0;
  /** How many of its functions' callbacks are running. */
  building = 0;
  isReleased = false;

  constructor(readonly runtime: Runtime) {}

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

interface Part {
  readonly parts: Parts;
}

const checkRegion = shape<RegionOptions>({ readOnly: flag, inBounds: flag });

/** A part of the memory, or the storage of a global. */
export class RegionPart {
  static readonly noun = "a region";
  readonly number: number;

  constructor(
    readonly parts: Parts,
    readonly name: string,
    readonly parent: RegionPart | undefined,
    /** Those of every access to it. */
    readonly flags: number,
  ) {
    this.number = parts.regions.push(this) - 1;
  }

  region(name: string, options?: RegionOptions): RegionPart {
    if (typeof name !== "string" || !name) isName(name, "a region's name");
    if (options !== undefined) checkRegion(options, "options");
    const flags = (options?.readOnly ? AccessFlag.Constant : 0) | (options?.inBounds ? AccessFlag.InBounds : 0);
    return new RegionPart(this.parts, name, this, this.flags | flags);
  }
}

export class MemoryPart extends RegionPart {
  readonly external = External.Memory;
  readonly index = 0;
  readonly shared: boolean;
  readonly limits: Limits | undefined;
  /** Stands for the memory's size, which only what may write all of the memory can change. */
  size: RegionPart | undefined = undefined;

  constructor(
    parts: Parts,
    readonly imported: Import | undefined,
    options: MemoryOptions | undefined,
  ) {
    super(parts, "memory", undefined, options?.shared ? 0 : AccessFlag.Unshared);
    this.shared = options?.shared ?? false;
    this.limits = options && { initial: options.initial, maximum: options.maximum };
  }
}

export interface FunctionType {
  readonly index: number;
  readonly key: string | number;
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

export class FunctionPart {
  static readonly noun = "a function";
  readonly external = External.Function;
  symbol = -1;
  index = 0;
  unit: MachineFunction | undefined = undefined;
  isBeingBuilt = false;

  constructor(
    readonly parts: Parts,
    readonly name: string,
    readonly imported: Import | undefined,
    readonly type: FunctionType,
    readonly facts: CallFacts,
  ) {}
}

export class SignaturePart {
  static readonly noun = "a signature";

  constructor(
    readonly parts: Parts,
    readonly type: FunctionType,
    readonly facts: CallFacts,
  ) {}
}

export class GlobalPart {
  static readonly noun = "a global";
  readonly external = External.Global;
  readonly parts: Parts;
  readonly name: string;
  symbol = -1;
  index = 0;

  constructor(
    readonly imported: Import | undefined,
    readonly valueClass: ValueClass,
    readonly storage: RegionPart,
    /** The bits of its first value, from the lowest word. */
    readonly initial: readonly number[],
  ) {
    this.parts = storage.parts;
    this.name = imported?.name ?? storage.name;
  }

  get type(): ValueType {
    return VALUE_TYPES[this.valueClass - 1];
  }
}

export class TablePart {
  static readonly noun = "a table";
  readonly external = External.Table;
  readonly name: string;
  symbol = -1;
  index = 0;

  constructor(
    readonly parts: Parts,
    readonly imported: Import | undefined,
    readonly valueClass: ValueClass,
    readonly limits: Limits,
  ) {
    this.name = imported?.name ?? "table";
  }

  get type(): ValueType {
    return VALUE_TYPES[this.valueClass - 1];
  }
}

export class DataPart {
  static readonly noun = "a data segment";
  readonly index: number;

  constructor(
    readonly parts: Parts,
    readonly bytes: Uint8Array,
    readonly offset: number | undefined,
  ) {
    this.index = (parts.data ??= []).push(this) - 1;
  }
}

export class ElementsPart {
  static readonly noun = "an element segment";
  readonly index: number;

  constructor(
    readonly parts: Parts,
    readonly functions: readonly FunctionPart[],
    readonly table: TablePart | undefined,
    readonly offset: number,
  ) {
    this.index = (parts.elements ??= []).push(this) - 1;
  }
}
