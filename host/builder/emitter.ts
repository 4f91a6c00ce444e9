// Checks the instructions that a user builds, and hands them to the engine.
import { AccessFlag, OperandBit, OperandKind, Trait } from "../../assembly/abi/ir.js";
import type { Exports } from "../core.js";
import { WindlassError } from "../errors.js";
import type { Provenance } from "../observer.js";
import { flag, listWith, name, shape, whole } from "../shape.js";
import { resultCountOf } from "../target/opcodes.js";
import { Printer } from "../text/print.js";
import { Spelling } from "../text/spelling.js";
import type { Unit } from "../unit.js";
import { accessFlagsOf, Entity, RegionEntity, ValueEntity } from "./entities.js";
import type { EmitOptions, Memory, Region } from "./types.js";

type Options = { readonly [Key in keyof EmitOptions]: Key extends "memory" | "effects" ? EmitOptions[Key] : unknown };

const anything = (): void => {};
const names = listWith(name);
const scopes = listWith(whole(0, 31));
const checkOptions = shape<EmitOptions>({
  tag: anything,
  class: name,
  into: names,
  reads: names,
  writes: names,
  convention: name,
  effects: shape({ reads: listWith(anything), writes: listWith(anything) }),
  memory: shape<Memory>({
    region: anything,
    type: anything,
    size: whole(1, 2 ** 31 - 1),
    offset: whole(-(2 ** 31), 2 ** 31 - 1),
    scopes,
    excludes: scopes,
    volatile: flag,
    readOnly: flag,
    inBounds: flag,
  }),
});

const KINDS: Record<string, OperandKind | undefined> = {
  block: OperandKind.Block,
  symbol: OperandKind.Symbol,
  slot: OperandKind.Slot,
};
const NO_OPTIONS: Options = {};
const NO_CONVENTION = "csr_noregs";
const bitsOf = (numbers: readonly number[] = []): number => numbers.reduce((bits, number) => bits | (1 << number), 0);

export class Emitter implements Provenance {
  readonly door = "builder";
  readonly spelling = new Spelling();
  /** By register id, instruction id and access tag. */
  readonly values: ValueEntity[] = [];
  readonly tags: unknown[] = [];
  readonly accesses: { flags: number; memory: Memory }[] = [];
  /** Those of the instruction that was emitted last. */
  traits = 0;
  instr = 0;
  isFinished = false;
  #opcode = "";

  constructor(readonly unit: Unit) {
    unit.provenance = this;
  }

  listing(): Printer {
    return new Printer(this.unit, this.spelling, (tag) => this.describeAccess(tag));
  }

  /** The engine's exports, for a change to the function. */
  edit(): Exports {
    const exports = this.unit.open();
    if (this.isFinished)
      throw new WindlassError(`the function "${this.unit.name}" cannot be built on once passes have run`);
    return exports;
  }

  /** Returns `entity` if it is of this function and of the right kind. */
  own<Kind extends Entity>(entity: unknown, kind: abstract new (...parts: never[]) => Kind, what: string): Kind {
    if (!(entity instanceof kind)) throw new WindlassError(`${what} is ${describe(entity)}`);
    if (!entity.isOf(this.unit)) throw new WindlassError(`${what} belongs to another function`);
    return entity;
  }

  classId(regClass: unknown, user: string): number {
    return regClass === undefined ? 1 : this.unit.target.classes.names.idOf(regClass as string, user);
  }

  /** Appends an instruction to `block`, and returns its results as `Block.emit` does. */
  emit(
    block: number,
    opcode: number,
    inputs: readonly unknown[],
    options: Options = NO_OPTIONS,
  ): ValueEntity | ValueEntity[] | undefined {
    const exports = this.edit();
    const { target } = this.unit;
    const spec = target.specs[opcode];
    this.#opcode = target.opcodes.list[opcode];
    if (!Array.isArray(inputs)) throw new WindlassError(`the inputs of "${this.#opcode}" must be an array`);
    if (options !== NO_OPTIONS && !hasOnlyTag(options)) checkOptions(options, `the options of "${this.#opcode}"`);
    let traits = target.traits[opcode];

    exports.beginInstr();
    let results: ValueEntity | ValueEntity[] | undefined;
    if (options.into) {
      this.#addRegisters(options.into, OperandBit.Def);
    } else {
      const count = resultCountOf(spec);
      const regClass = this.classId(options.class ?? spec.class, this.#opcode);
      if (count === 1) results = this.#addResult(regClass);
      else if (count) results = Array.from({ length: count }, () => this.#addResult(regClass));
    }
    let blocks = 0;
    for (let at = 0; at < inputs.length; at++) {
      const input: unknown = inputs[at];
      if (input instanceof ValueEntity && input.isOf(this.unit)) exports.addOperand(OperandKind.Virtual, input.id);
      else if (this.#addOtherInput(input, at) === OperandKind.Block) blocks++;
    }
    if (blocks > 1 && traits & Trait.Terminator) traits |= Trait.Barrier;
    if (blocks && !(traits & Trait.Terminator))
      throw new WindlassError(`"${this.#opcode}" names a block, so it must be a jump or a branch`);
    if (!blocks && (spec.jump || spec.branch) && !spec.indirect && !spec.returns)
      throw new WindlassError(`"${this.#opcode}" must name a block to go to`);
    if (traits & Trait.Call) traits = this.#addCallFacts(traits, options);
    this.#addRegisters(spec.writes, OperandBit.Implicit | OperandBit.Def);
    this.#addRegisters(options.writes, OperandBit.Implicit | OperandBit.Def);
    this.#addRegisters(spec.reads, OperandBit.Implicit);
    this.#addRegisters(options.reads, OperandBit.Implicit);
    if (options.memory) {
      const does = (traits & Trait.Loads ? AccessFlag.Reads : 0) | (traits & Trait.Stores ? AccessFlag.Writes : 0);
      if (!does) throw new WindlassError(`"${this.#opcode}" was given a memory operand, but neither loads nor stores`);
      this.#addAccess(does, options.memory);
    }
    this.instr = exports.placeInstr(opcode, (this.traits = traits), 0, block, 0);
    this.tags[this.instr] = options.tag;
    this.unit.core.observer?.built(this.unit, this.instr);
    return results;
  }

  #addResult(regClass: number): ValueEntity {
    const { exports } = this.unit.core;
    const id = exports.addReg(regClass);
    exports.addOperand(OperandKind.Virtual | OperandBit.Def, id);
    return (this.values[id] = new ValueEntity(this.unit, id));
  }

  #addOtherInput(input: unknown, at: number): OperandKind {
    if (Number.isSafeInteger(input) || (typeof input === "bigint" && input >= -(2n ** 63n) && input < 2n ** 64n)) {
      this.unit.addInteger(input as number | bigint);
      return OperandKind.Immediate;
    }
    if (typeof input === "string") {
      this.#addRegisters([input], 0);
      return OperandKind.Physical;
    }
    const what = `input ${at} of "${this.#opcode}"`;
    if (typeof input === "number" || typeof input === "bigint") {
      throw new WindlassError(`${what} is ${input}, but must be a safe integer or a bigint of at most 64 bits`);
    }
    const entity = this.own(input, Entity, what);
    const kind = KINDS[(input as { kind: string }).kind];
    if (kind === undefined) throw new WindlassError(`${what} is ${describe(input)}`);
    this.unit.core.exports.addOperand(kind, entity.id);
    return kind;
  }

  #addRegisters(registers: unknown, flags: number): void {
    if (!registers) return;
    const { target, core } = this.unit;
    for (const register of registers as string[]) {
      const id = target.registers.names.ids.get(register) ?? target.registers.names.idOf(register, `"${this.#opcode}"`);
      core.exports.addOperand(OperandKind.Physical | flags, id);
    }
  }

  #addCallFacts(traits: number, { convention: name, effects }: Options): number {
    const { target, core } = this.unit;
    const convention = name === undefined ? target.convention(NO_CONVENTION, []) : target.convention(name as string);
    if (!convention) throw new WindlassError(`"${this.#opcode}" names the unknown convention "${name as string}"`);
    if (target.registers.names.count > 1) {
      const mask = target.maskIn(core, convention);
      this.spelling.masks.set(mask, convention.name);
      core.exports.addOperand(OperandKind.Mask, mask);
    }
    if (!effects) return traits;
    const { reads = [], writes = [] } = effects;
    for (const region of reads) this.#addAccess(AccessFlag.Reads, { region });
    for (const region of writes) this.#addAccess(AccessFlag.Writes, { region });
    const memoryTraits = (reads.length ? Trait.Loads : 0) | (writes.length ? Trait.Stores : 0);
    return (traits & ~(Trait.Loads | Trait.Stores)) | Trait.KnownEffects | memoryTraits;
  }

  #addAccess(does: number, memory: Memory): void {
    const placeOf = (region: Region | undefined): RegionEntity | undefined =>
      region === undefined ? undefined : this.own(region, RegionEntity, `the region of "${this.#opcode}"`);
    const region = placeOf(memory.region);
    const flags =
      does |
      accessFlagsOf(memory) |
      (region?.accessFlags ?? 0) |
      (memory.volatile ? AccessFlag.Ordered : 0) |
      (memory.offset === undefined ? 0 : AccessFlag.OffsetKnown);
    if (flags & AccessFlag.Writes && flags & AccessFlag.Constant)
      throw new WindlassError(`"${this.#opcode}" writes memory that is read-only`);
    const last = this.accesses.at(-1);
    if (last?.memory !== memory || last.flags !== flags) this.accesses.push({ flags, memory });
    this.unit.core.exports.addAccess(
      flags,
      memory.size ?? 0,
      region?.id ?? 0,
      memory.offset ?? 0,
      placeOf(memory.type)?.id ?? 0,
      bitsOf(memory.scopes),
      bitsOf(memory.excludes),
      this.accesses.length - 1,
    );
  }

  describeAccess(tag: number): string {
    const { flags, memory } = this.accesses[tag];
    const words = [
      flags & AccessFlag.Ordered && "volatile",
      flags & AccessFlag.Constant && "dereferenceable invariant",
      flags & AccessFlag.NeverTraps && '"in-bounds"',
      flags & AccessFlag.Reads && "load",
      flags & AccessFlag.Writes && "store",
      memory.size ? `(s${memory.size * 8})` : "unknown-size",
      memory.region && `${flags & AccessFlag.Writes ? "into" : "from"} custom ${JSON.stringify(memory.region.name)}`,
      memory.region && memory.offset !== undefined && `+ ${memory.offset}`,
    ];
    return `(${words.filter(Boolean).join(" ")})`;
  }
}

function hasOnlyTag(options: Options): boolean {
  for (const key in options) if (key !== "tag") return false;
  return typeof options === "object" && options !== null;
}

function describe(found: unknown): string {
  if (found instanceof Entity) return `a ${(found as unknown as { kind: string }).kind}, which cannot go there`;
  return `${Array.isArray(found) ? "an array" : typeof found === "object" && found ? "an object" : String(found)}, which did not come from this builder`;
}
