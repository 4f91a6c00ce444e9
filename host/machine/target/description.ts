// A target description with its names numbered, and its encoding for the engine.
import { Computes } from "../../../assembly/abi/computes.js";
import { Field, ReadBackWord, RegisterFlag } from "../../../assembly/abi/target.js";
import type { Runtime } from "../../runtime/runtime.js";
import { WindlassError } from "../../runtime/errors.js";
import type { CompleteOpcodeSpec } from "./behaviour.js";
import { computations, constantComputations } from "./computes.js";
import { encodeSum, encodeTest } from "./counting.js";
import { encodeImmediates } from "./immediates.js";
import { Names } from "./names.js";
import { costOf, hintsOf, isReload, packAddress, packCommute, traitsOf } from "./opcodes.js";
import { Classes, Registers } from "./registers.js";
import { encodeRules, type Rewrites } from "./rewrites.js";
import type { OpcodeSpec, Role, TargetSpec } from "./spec.js";

/** The registers that a call preserves, under the name that the text syntax uses for them. */
export interface Convention {
  readonly name: string;
  readonly preserved: ReadonlySet<number>;
  /** The others may be overwritten, but may also keep their values. */
  readonly isUncertain?: boolean;
}

/** A description that was encoded when the package was built. It has no `specs`, so only its own front end can build for it. */
export interface Encoded {
  readonly words: Int32Array;
  readonly addresses: number[];
  readonly names: () => string[];
}

const DEFAULT_LOOK_AHEAD = 5;
const OPCODE_FIELDS = Field.RegisterFlags;

export class Description {
  readonly name: string;
  /** By opcode id. */
  readonly specs: CompleteOpcodeSpec[];
  readonly traits: Int32Array;
  readonly phi: number;
  readonly copy: number;
  readonly #spec: TargetSpec & { readonly rewrites?: Rewrites };
  #registers: Registers | undefined;
  #classes: Classes | undefined;
  #opcodes: Names | (() => string[]);
  readonly #conventions = new Map<string, Convention>();
  readonly #reservedBeyond = new Map<Convention, number[]>();
  /** Stands for what an undescribed opcode does to the registers. It has no name, and is not printed. */
  readonly unknownWrites: Convention = { name: "", preserved: new Set(), isUncertain: true };
  /** The encoding, with addresses relative to its start, and the indices of the words that are addresses. */
  readonly words: Int32Array;
  readonly addresses: number[];

  constructor(
    spec: TargetSpec & { readonly rewrites?: Rewrites },
    opcodes: Iterable<readonly [string, OpcodeSpec]> = Object.entries(spec.opcodes),
    encoded?: Encoded,
  ) {
    this.#spec = spec;
    this.name = spec.name ?? "target";
    this.#opcodes = encoded?.names ?? new Names("opcode");
    this.specs = [{}];
    for (const [name, opcode] of opcodes) this.specs[this.opcodes.intern(name)] = opcode;
    this.phi = encoded?.words[Field.PhiOpcode] ?? this.#withRole("phi", "PHI");
    this.copy = encoded?.words[Field.CopyOpcode] ?? this.#withRole("copy", "COPY");
    this.addresses = encoded?.addresses ?? [];
    this.words = encoded?.words ?? this.#encode();
    this.traits = this.words.subarray(this.words[Field.Traits] >> 2, this.words[Field.Hints] >> 2);
  }

  // A description that is encoded already needs these three only for errors and reports.

  get registers(): Registers {
    return (this.#registers ??= new Registers(this.#spec.registers ?? {}));
  }

  get classes(): Classes {
    const { classes = {} } = this.#spec;
    return (this.#classes ??= new Classes(Object.keys(classes).length ? classes : { any: {} }));
  }

  get opcodes(): Names {
    return this.#opcodes instanceof Names ? this.#opcodes : (this.#opcodes = new Names("opcode", this.#opcodes()));
  }

  /** The opcode that puts a constant into a register, if the target names one. */
  get constantBuilder(): string | undefined {
    return this.#spec.constants?.build;
  }

  /** A convention of the target's, or else one that preserves `preserved`. */
  convention(name: string, preserved?: readonly string[]): Convention | undefined {
    let found = this.#conventions.get(name);
    const { conventions = {} } = this.#spec;
    const names = Object.hasOwn(conventions, name) ? conventions[name] : preserved;
    if (found || !names) return found;
    found = {
      name,
      preserved: new Set(names.map((register) => this.registers.names.idOf(register, `the convention "${name}"`))),
    };
    this.#conventions.set(name, found);
    return found;
  }

  reservedBeyond(convention: Convention): readonly number[] {
    let found = this.#reservedBeyond.get(convention);
    if (!found) this.#reservedBeyond.set(convention, (found = this.registers.reservedBeyond(convention.preserved)));
    return found;
  }

  addressIn(runtime: Runtime): number {
    let address = runtime.loaded.get(this);
    if (address !== undefined) return address;
    runtime.loaded.set(this, (address = runtime.store(this.words)));
    const { words } = runtime;
    for (const at of this.addresses) words[(address >> 2) + at] += address;
    return address;
  }

  maskIn(runtime: Runtime, convention: Convention): number {
    let address = runtime.loaded.get(convention);
    if (address === undefined)
      runtime.loaded.set(
        convention,
        (address = runtime.store(this.registers.encodeMask(convention.preserved, convention.isUncertain))),
      );
    return address;
  }

  #withRole(role: Role, fallback: string): number {
    const found = this.specs.findIndex((spec) => spec.role === role);
    if (found > 0) return found;
    if (this.opcodes.ids.has(fallback))
      throw new WindlassError(`the opcode "${fallback}" must have the role "${role}", or another opcode must`);
    this.specs.push({ role });
    return this.opcodes.intern(fallback);
  }

  #encode(): Int32Array {
    const { registers, classes } = this;
    const count = this.opcodes.count;
    // The columns by opcode come first, at fixed places. Everything else is appended behind them.
    const fixed = new Int32Array(Field.Count + OPCODE_FIELDS * count);
    const rest: number[] = [];
    const point = (at: number, words: Iterable<number>): void => {
      const address = (fixed.length + rest.length) * 4;
      if (at < fixed.length) fixed[at] = address;
      else rest[at - fixed.length] = address;
      this.addresses.push(at);
      for (const word of words) rest.push(word);
    };
    const pointToEach = (field: Field, lists: Iterable<number>[]): void => {
      point(
        field,
        lists.map(() => 0),
      );
      lists.forEach((list, id) => point((fixed[field] >> 2) + id, list));
    };
    for (let field = 0; field < OPCODE_FIELDS; field++) {
      fixed[field] = (Field.Count + field * count) * 4;
      this.addresses.push(field);
    }
    for (let id = 1; id < count; id++) this.#encodeOpcode(id, fixed, point);
    this.#encodeRewrites(fixed, point);
    point(Field.RegisterFlags, registers.flags);
    pointToEach(
      Field.Units,
      registers.units.map((units) => [units.length, ...units]),
    );
    point(Field.ClassFile, classes.file);
    point(Field.ClassWeight, classes.weight);
    pointToEach(Field.Subclasses, classes.subclasses);
    point(Field.FileLimit, classes.limit);
    point(Field.FilePreserved, classes.preserved);
    point(Field.ConstantOpcode, [0, ...constantComputations().map((name) => this.#constantOpcode(name))]);
    const immediates = encodeImmediates(this.#spec, this);
    if (immediates) point(Field.Immediates, immediates);
    fixed[Field.OpcodeCount] = this.specs.length;
    fixed[Field.RegisterCount] = fixed[Field.UnitCount] = registers.names.count;
    fixed[Field.ClassCount] = classes.names.count;
    fixed[Field.FileCount] = classes.limit.length;
    fixed[Field.JumpOpcode] = this.#jump();
    fixed[Field.PhiOpcode] = this.phi;
    fixed[Field.CopyOpcode] = this.copy;
    fixed[Field.LookAhead] = this.#spec.lookAhead ?? DEFAULT_LOOK_AHEAD;
    fixed[Field.FoldsLoads] = Number(this.specs.some(({ unfold }) => unfold));
    fixed[Field.RestoresRegisters] = Number(registers.flags.some((flags) => flags & RegisterFlag.Restored));
    fixed[Field.TrapsAreBehaviour] = Number(this.#spec.traps !== "avoid");
    fixed[Field.UniformMemory] = Number(!!this.#spec.uniformMemory);
    const words = new Int32Array(fixed.length + rest.length);
    words.set(fixed);
    words.set(rest, fixed.length);
    return words;
  }

  #encodeRewrites(words: Int32Array, point: (at: number, record: number[]) => void): void {
    const { rewrites } = this.#spec;
    if (!rewrites) return;
    const { count, list } = this.opcodes;
    let shared = 0;
    words[Field.HasRewrites] = 1;
    for (let id = 1; id < count; id++) {
      const at = Field.Count + Field.Rewrites * count + id;
      const rules = rewrites[list[id]] ?? (this.specs[id].address && rewrites.address);
      if (rules && rules === rewrites.address && shared) {
        words[at] = shared;
        this.addresses.push(at);
      } else if (rules) {
        point(at, encodeRules(rules, this.opcodes, this.registers.names, this.classes.names));
        if (rules === rewrites.address) shared = words[at];
      }
    }
  }

  #encodeOpcode(id: number, words: Int32Array, point: (at: number, record: number[]) => void): void {
    const spec = this.specs[id];
    const count = this.opcodes.count;
    const at = Field.Count + id;
    words[at + Field.Traits * count] = traitsOf(spec);
    words[at + Field.Hints * count] = hintsOf(spec);
    words[at + Field.Latency * count] = spec.latency ?? 0;
    words[at + Field.Cost * count] = costOf(spec);
    if (spec.computes) words[at + Field.Computes * count] = computations().get(spec.computes) as number;
    else if (spec.addsImmediate) words[at + Field.Computes * count] = Computes.AddImmediate;
    words[at + Field.StoredInput * count] = spec.storedInput ?? 0;
    if (spec.address) words[at + Field.Address * count] = packAddress(spec.address);
    if (spec.sum) point(at + Field.Counting * count, encodeSum(spec.sum));
    if (spec.takenIf) point(at + Field.Counting * count, encodeTest(spec.takenIf));
    const user = spec.commutes || spec.unfold || spec.readsBack ? `the opcode "${this.opcodes.list[id]}"` : "";
    if (spec.commutes) {
      const rule = spec.commutes === true ? ({ inputs: [0, 1], opcode: undefined } as const) : spec.commutes;
      words[at + Field.Commute * count] = packCommute(rule);
      words[at + Field.CommutedOpcode * count] = rule.opcode ? this.opcodes.idOf(rule.opcode, user) : id;
    }
    if ((spec.unfold || spec.readsBack) && !spec.address) throw new WindlassError(`${user} needs an address`);
    if (spec.unfold) {
      const { load, compute, size } = spec.unfold;
      const regClass = this.classes.names.idOf(spec.unfold.class, user);
      point(at + Field.Unfold * count, [
        this.opcodes.idOf(load, user),
        this.opcodes.idOf(compute, user),
        regClass,
        size,
      ]);
    }
    if (spec.readsBack) {
      const records = spec.readsBack.flatMap(({ store, convert, immediates = [] }) => {
        const record = Array<number>(ReadBackWord.Count).fill(0);
        record[ReadBackWord.Store] = this.opcodes.idOf(store, user);
        const { address, storedInput } = this.specs[record[ReadBackWord.Store]];
        if (!address || storedInput === undefined)
          throw new WindlassError(`${user} reads back "${store}", which needs an address and a storedInput`);
        record[ReadBackWord.Convert] = convert ? this.opcodes.idOf(convert, user) : 0;
        // Where several loads qualify, the one that names the store first is its twin, and needs no more alignment.
        const reload = Field.Count + Field.Reload * count + record[ReadBackWord.Store];
        if (
          (!words[reload] ||
            (store === spec.readsBack?.[0].store && store !== this.specs[words[reload]].readsBack?.[0].store)) &&
          isReload(
            spec,
            this.specs[record[ReadBackWord.Store]],
            convert ? this.specs[record[ReadBackWord.Convert]] : undefined,
          )
        )
          words[reload] = id;
        record.splice(ReadBackWord.ImmediateCount, 1 + immediates.length, immediates.length, ...immediates);
        return record;
      });
      point(at + Field.ReadsBack * count, [...records, 0]);
    }
  }

  /** Passes put constants anywhere, so the opcode must touch no register but its result. */
  #constantOpcode(name: string): number {
    return Math.max(
      0,
      this.specs.findIndex(({ computes, reads, writes }) => computes === name && !reads && !writes),
    );
  }

  #jump(): number {
    const isPlainJump = (spec: OpcodeSpec): boolean =>
      !!spec.jump && !spec.indirect && !spec.reads && !spec.writes && !spec.results;
    if (!this.#spec.jump) return Math.max(0, this.specs.findIndex(isPlainJump));
    return this.opcodes.idOf(this.#spec.jump, "the target's jump");
  }
}
