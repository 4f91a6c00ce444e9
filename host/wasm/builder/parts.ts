// The parts of a module, as the objects that users hold. They share no base class, which would slow their making.
import { Declaration, RegionFlag, RegionWord } from "../../../assembly/abi/tape.js";
import { External, Feature, type ValueClass } from "../../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import type { Runtime } from "../../runtime/runtime.js";
import { flag, name as isName, shape } from "../../runtime/shape.js";
import type { Source } from "../compile.js";
import { Request } from "../request.js";
import type { RegionOptions } from "../types.js";
import { MOST } from "./limits.js";
import { classOfType, nameOfClass, NON_NULL } from "./value-types.js";

/** What a module can import and export. */
export type ExternalPart = FunctionPart | TablePart | MemoryPart | GlobalPart | TagPart;

/** All that a module holds until it is compiled. */
export class ModuleState implements Source {
  readonly request = new Request();
  /** In the order of their symbols. */
  readonly externals: ExternalPart[] = [];
  /** By number. */
  readonly regions: RegionPart[] = [];
  readonly types = new Map<string | number, FunctionType>();
  readonly exports = new Set<string>();
  readonly counts: Partial<Record<keyof typeof MOST, number>> = {};
  /** The functions that `ref.func` names, which Wasm wants declared. */
  referenced: Set<number> | undefined = undefined;
  /** Pairs of an index among the words of the tapes, and the tag from there on. */
  readonly tags: [number, unknown][] = [];
  /** During a recording, by such an index: the stack of the call that wrote the record. */
  readonly stacks: Error[] = [];
  /** The first. */
  memory: MemoryPart | undefined = undefined;
  features = Feature.None;
  /** How many of its functions' callbacks are running. */
  building = 0;
  isReleased = false;

  constructor(readonly runtime: Runtime) {}

  /** Returns `part` if it is of this module and of the right kind. */
  own<Kind extends Part>(part: unknown, kind: PartKind<Kind>, user: string): Kind {
    if (!(part instanceof kind)) throw new WindlassError(`${user} needs ${kind.noun}, but was given ${describe(part)}`);
    if (part.module !== this) throw new WindlassError(`${user} was given ${kind.noun} of another module`);
    return part;
  }

  /** Throws if the module cannot take another. Otherwise returns how many there were. */
  countOneMore(kind: keyof typeof MOST): number {
    const count = this.checkOpen().counts[kind] ?? 0;
    if (count === MOST[kind]) throw new LimitError(`a module can have at most ${count} ${kind}`);
    this.counts[kind] = count + 1;
    return count;
  }

  checkOpen(): this {
    if (this.isReleased) throw new WindlassError("the module has been compiled or disposed");
    return this;
  }

  /** In the order of their indices, in which imports come first. */
  partsOf(external: External): ExternalPart[] {
    const all = this.externals.filter((part) => part.external === external);
    return [...all.filter(({ isImported }) => isImported), ...all.filter(({ isImported }) => !isImported)];
  }

  functionName(index: number): string {
    return this.partsOf(External.Function)[index].name;
  }

  originOf(origin: number): unknown {
    let low = -1;
    for (let high = this.tags.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.tags[middle][0] <= origin) low = middle;
      else high = middle;
    }
    return this.tags[low]?.[1];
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
  readonly module: ModuleState;
}

const checkRegion = shape<RegionOptions>({ readOnly: flag, inBounds: flag });

/** A part of a memory. There is one more object for the same region if `inBounds` is said of it at one place and not at another. */
export class RegionPart {
  static readonly noun = "a region";

  constructor(
    readonly module: ModuleState,
    readonly name: string,
    readonly addressClass: ValueClass,
    readonly isReadOnly: boolean,
    /** Its number, with what it promises for each access. */
    readonly word: number,
    /** The regions within it, by name. */
    private readonly children = new Map<string, RegionPart>(),
  ) {}

  region(name: string, options?: RegionOptions): RegionPart {
    const { module, children } = this;
    if (typeof name !== "string" || !name) isName(name, "a region's name");
    if (options !== undefined) checkRegion(options, "options");
    const promise = options?.inBounds ? RegionWord.InBounds : this.word & RegionWord.InBounds;
    const known = children.get(name);
    const isReadOnly = this.isReadOnly || (options?.readOnly ?? known?.isReadOnly ?? false);
    if (known && known.isReadOnly !== isReadOnly) {
      throw new WindlassError(
        `the region "${name}" has been declared before, ${isReadOnly ? "without" : "with"} readOnly`,
      );
    }
    const word = (known ? numberOf(known) : module.regions.length) | promise;
    if (known?.word === word) return known;
    const region = new RegionPart(module, name, this.addressClass, isReadOnly, word, known?.children);
    if (known) return region;
    module.checkOpen().request.add(Declaration.Region, [numberOf(this), isReadOnly ? RegionFlag.ReadOnly : 0]);
    module.regions.push(region);
    children.set(name, region);
    return region;
  }
}

export const numberOf = ({ word }: RegionPart): number => word & ~RegionWord.InBounds;

export class MemoryPart extends RegionPart {
  readonly external = External.Memory;
  symbol = 0;
  isImported = false;

  constructor(
    module: ModuleState,
    addressClass: ValueClass,
    readonly shared: boolean,
    readonly mostPages: number | undefined,
  ) {
    super(
      module,
      module.memory ? `memory ${module.counts.memories ?? 0}` : "memory",
      addressClass,
      false,
      module.regions.length,
    );
  }
}

export interface FunctionType {
  readonly index: number;
  readonly params: readonly ValueClass[];
  readonly results: readonly ValueClass[];
}

export class FunctionPart {
  static readonly noun = "a function";
  readonly external = External.Function;
  symbol = 0;
  isImported = false;
  /** Whether it has its code, or its callback is running. */
  isDefined = false;
  /** The places that its `effects` list, as the request has them. */
  declared: readonly number[] | undefined = undefined;

  constructor(
    readonly module: ModuleState,
    readonly name: string,
    readonly type: FunctionType,
  ) {}
}

/** A type of reference to a function. */
export class TypePart {
  static readonly noun = "a signature";

  constructor(
    readonly module: ModuleState,
    readonly valueClass: ValueClass,
  ) {}
}

/** As a type, its references may be null. */
export class SignaturePart extends TypePart {
  readonly nonNull: TypePart;

  constructor(
    module: ModuleState,
    readonly type: FunctionType,
    readonly symbol: number,
  ) {
    super(module, classOfType(type.index));
    this.nonNull = new TypePart(module, this.valueClass | NON_NULL);
  }
}

export class TagPart {
  static readonly noun = "a tag";
  readonly external = External.Tag;
  symbol = 0;
  isImported = false;

  constructor(
    readonly module: ModuleState,
    readonly name: string,
    readonly type: FunctionType,
  ) {}
}

export class GlobalPart {
  static readonly noun = "a global";
  readonly external = External.Global;
  symbol = 0;
  isImported = false;

  constructor(
    readonly module: ModuleState,
    readonly name: string,
    readonly valueClass: ValueClass,
    readonly isMutable: boolean,
  ) {}

  get type(): string {
    return nameOfClass(this.valueClass);
  }
}

export class TablePart {
  static readonly noun = "a table";
  readonly external = External.Table;
  symbol = 0;
  isImported = false;

  constructor(
    readonly module: ModuleState,
    readonly name: string,
    readonly valueClass: ValueClass,
    readonly addressClass: ValueClass,
  ) {}

  get type(): string {
    return nameOfClass(this.valueClass);
  }
}

export class DataPart {
  static readonly noun = "a data segment";

  constructor(
    readonly module: ModuleState,
    readonly index: number,
  ) {}
}

export class ElementsPart {
  static readonly noun = "an element segment";

  constructor(
    readonly module: ModuleState,
    readonly index: number,
    readonly valueClass: ValueClass,
  ) {}
}
