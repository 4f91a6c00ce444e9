// A function's regions, and the accesses that the options `memory` and `effects` give an instruction.
import { AccessFlag, Trait, View } from "../../../assembly/abi/ir.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import type { Columns } from "../columns.js";
import type { MachineFunction } from "../function.js";
import { Accesses } from "./accesses.js";
import { own, RegionEntity } from "./entities.js";
import type { Form } from "./forms.js";
import { type RegionList, RegionLists } from "./region-lists.js";
import type { Effects, Memory, RegionOptions } from "./types.js";

/** Comparing two regions takes a step for each level between them. */
const DEEPEST_REGION = 256;
const NO_TAG = -1;
const PROMISES = ["readOnly", "inBounds", "neverTraps", "unshared"] as const;

function accessFlagsOf({ readOnly, inBounds, neverTraps, unshared }: RegionOptions): number {
  return (
    (readOnly ? AccessFlag.Constant : 0) |
    (inBounds ? AccessFlag.InBounds : 0) |
    (neverTraps ? AccessFlag.InBounds | AccessFlag.NeverTraps : 0) |
    (unshared ? AccessFlag.Unshared : 0)
  );
}

export class MemoryBuilder {
  readonly accesses = new Accesses();
  /** By the id of the parent, and the name. */
  #regions: Map<string, RegionEntity> | undefined;
  /** By the id of an instruction that was given `memory`: the tag of that access. */
  readonly #ownTags: number[] = [];
  #latestTag = 0;
  readonly #lists: RegionLists;

  constructor(private readonly func: MachineFunction) {
    this.#lists = new RegionLists(func);
  }

  /** One name under one parent is one region. */
  region(name: string, options: RegionOptions = {}): RegionEntity {
    const { func } = this;
    const within = options.within === undefined ? undefined : own(func, options.within, RegionEntity, "options.within");
    const inherited = within?.accessFlags ?? 0;
    const key = `${within?.id ?? 0} ${name}`;
    const known = (this.#regions ??= new Map<string, RegionEntity>()).get(key);
    if (known) {
      const differs = (promise: (typeof PROMISES)[number]): boolean => {
        const flags = accessFlagsOf({ [promise]: true });
        const isStated = options[promise] !== undefined && (inherited & flags) !== flags;
        return isStated && options[promise] !== ((known.accessFlags & flags) === flags);
      };
      const changed = PROMISES.find(differs);
      if (changed) throw new WindlassError(`the region "${name}" has been declared with another value of ${changed}`);
      return known;
    }
    const depth = within ? within.depth + 1 : 1;
    if (depth > DEEPEST_REGION) throw new LimitError(`regions can nest at most ${DEEPEST_REGION} deep`);
    const id = func.runtime.exports.addPlace(within?.id ?? 0);
    const region = new RegionEntity(func, id, name, accessFlagsOf(options) | inherited, depth, within);
    this.accesses.regions[id] = region;
    this.#regions.set(key, region);
    return region;
  }

  /** Adds the access of a load or a store to the instruction that is being built. */
  addOwnAccess(form: Form, memory: Memory, inputCount: number): void {
    const does =
      (form.traits & Trait.Loads ? AccessFlag.Reads : 0) | (form.traits & Trait.Stores ? AccessFlag.Writes : 0);
    if (!does) throw new WindlassError(`${form.name} was given a memory operand, but neither loads nor stores`);
    this.#latestTag = this.#add(
      form,
      does | (memory.offset || inputCount > form.describedInputs ? AccessFlag.Displaced : 0),
      memory,
    );
  }

  /** For the instruction that has just been placed. */
  noteOwnAccess(instr: number): void {
    while (this.#ownTags.length < instr) this.#ownTags.push(NO_TAG);
    this.#ownTags[instr] = this.#latestTag;
  }

  /** The `memory` of an instruction that loads or stores, as it stands. */
  factsOf(instr: number, columns: Columns): Memory | undefined {
    const built = this.#ownTags[columns.origin(instr)] ?? NO_TAG;
    if (built === NO_TAG) return undefined;
    // A call's list also has its effects, and passes leave that as it is.
    if (this.func.target.traits[columns.get(View.InstrOpcode, instr)] & Trait.Call)
      return this.accesses.common([built]);
    const rows = columns.list(columns.get(View.InstrAccess, instr), View.AccessNext);
    if (rows.length) return this.accesses.common(rows.map((row) => columns.get(View.AccessTag, row)));
    // The engine forgets the facts of a load that serves for very many others, but its extent cannot change.
    const { size, offset } = this.accesses.common([built]);
    return { ...(size && { size }), ...(offset && { offset }) };
  }

  /** Adds the accesses of a call, and returns its traits. A list that is left out stands for all of memory. */
  addEffects(form: Form, { reads, writes }: Effects, hasOwnAccess: boolean): number {
    const [read, written] = [reads, writes].map((list) => list && this.#lists.of(list, form.name));
    if (!written) return form.traits;
    if (read) this.#addList(form, AccessFlag.Reads, read);
    else this.#add(form, AccessFlag.Reads, {});
    this.#addList(form, AccessFlag.Reads | AccessFlag.Writes, written);
    // A call through memory keeps that access, besides those of what it calls.
    const ownTraits = hasOwnAccess ? form.traits : form.traits & ~(Trait.Loads | Trait.Stores);
    const loads = !read || read.regions.length || written.regions.length ? Trait.Loads : 0;
    return ownTraits | Trait.KnownEffects | loads | (written.regions.length ? Trait.Stores : 0);
  }

  /** Lists that will not change. */
  copyOf({ name }: Form, { reads, writes }: Effects): Effects {
    return {
      ...(reads && { reads: this.#lists.of(reads, name).regions }),
      ...(writes && { writes: this.#lists.of(writes, name).regions }),
    };
  }

  #addList(form: Form, does: number, { regions, firstRow, hasReadOnly }: RegionList): void {
    if (firstRow === undefined) return regions.forEach((region) => this.#add(form, does, { region }));
    if (does & AccessFlag.Writes && hasReadOnly) throw writesReadOnly(form);
    this.accesses.add(this.func.runtime.exports, does | AccessFlag.Listed, 0, 0, firstRow, 0, 0, 0);
  }

  #add(form: Form, does: number, memory: Memory): number {
    const region = this.#own(form, memory.region);
    const { offset = 0, regionOffset } = memory;
    const flags =
      does |
      accessFlagsOf(memory) |
      (region?.accessFlags ?? 0) |
      (memory.volatile ? AccessFlag.Ordered : 0) |
      (regionOffset === undefined || does & AccessFlag.Displaced ? 0 : AccessFlag.OffsetKnown);
    if (flags & AccessFlag.Writes && flags & AccessFlag.Constant) throw writesReadOnly(form);
    const [scopes, excludes] = [bitsOf(memory.scopes), bitsOf(memory.excludes)];
    if (scopes & excludes) throw new WindlassError(`${form.name} excludes one of its own scopes`);
    return this.accesses.add(
      this.func.runtime.exports,
      flags,
      memory.size ?? 0,
      region?.id ?? 0,
      flags & AccessFlag.OffsetKnown ? (regionOffset as number) : offset,
      this.#own(form, memory.type)?.id ?? 0,
      scopes,
      excludes,
    );
  }

  #own(form: Form, region: unknown): RegionEntity | undefined {
    if (region === undefined || (region instanceof RegionEntity && region.isOf(this.func))) return region;
    return own(this.func, region, RegionEntity, `the region of ${form.name}`);
  }
}

function writesReadOnly({ name }: Form): WindlassError {
  return new WindlassError(`${name} writes memory that is read-only`);
}

function bitsOf(numbers: readonly number[] | undefined): number {
  return numbers ? numbers.reduce((bits, number) => bits | (1 << number), 0) : 0;
}
