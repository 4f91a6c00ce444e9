// Checks the instructions that a user builds, and hands them to the engine. One that is refused leaves no trace.
import { AccessFlag, Limit, OperandBit, OperandKind, Trait } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import { WindlassError } from "../../runtime/errors.js";
import { tooLarge } from "../../runtime/limits.js";
import type { Provenance } from "../../runtime/observer.js";
import { Printer } from "../text/print.js";
import { Spelling } from "../text/spelling.js";
import type { MachineFunction } from "../function.js";
import { Accesses } from "./accesses.js";
import { accessFlagsOf, Entity, RegionEntity, ValueEntity } from "./entities.js";
import { type Form, formOf, formsOf } from "./forms.js";
import { checkOptions, type Options } from "./options.js";
import type { Memory } from "./types.js";

const KINDS: Record<string, OperandKind | undefined> = {
  block: OperandKind.Block,
  symbol: OperandKind.Symbol,
  slot: OperandKind.Slot,
};
const NO_CONVENTION = "csr_noregs";
const IMPLICIT_DEF = OperandBit.Implicit | OperandBit.Def;

export type Results = ValueEntity | ValueEntity[] | undefined;

export function isInteger(input: unknown): boolean {
  return Number.isSafeInteger(input) || (typeof input === "bigint" && input >= -(2n ** 63n) && input < 2n ** 64n);
}

export class Emitter implements Provenance {
  /** Some phi has an integer as an input. */
  hasConstantPhis = false;
  readonly door = "builder";
  readonly spelling = new Spelling();
  readonly accesses = new Accesses();
  /** By register id. The classes are those that the values were built with. */
  readonly values: (ValueEntity | undefined)[] = [undefined];
  readonly classes: number[] = [0];
  /** By instruction id. */
  readonly tags: unknown[] = [undefined];
  /** Those of the instruction that was emitted last. */
  traits = 0;
  instr = 0;
  readonly #forms: Map<string, Form>;
  #copyForm: Form | undefined;

  constructor(readonly func: MachineFunction) {
    func.provenance = this;
    this.#forms = formsOf(func.target);
  }

  listing(): Printer {
    return new Printer(this.func, this.spelling, (tag) => this.accesses.describe(tag));
  }

  /** The engine's exports, for a change to the function. */
  edit(): Exports {
    const exports = this.func.open();
    if (this.func.isSealed) throw new WindlassError(`the function "${this.func.name}" cannot be built on after a run`);
    return exports;
  }

  /** Returns `entity` if it is of this function and of the right kind. */
  own<Kind extends Entity | ValueEntity>(
    entity: unknown,
    kind: abstract new (...parts: never[]) => Kind,
    what: string,
  ): Kind {
    if (!(entity instanceof kind)) throw new WindlassError(`${what} is ${describe(entity)}`);
    if (!entity.isOf(this.func)) throw new WindlassError(`${what} belongs to another function`);
    return entity;
  }

  /** The form of an opcode that `Block.emit` can build. */
  form(name: string): Form {
    let form = this.#forms.get(name);
    if (form) return form;
    const { target } = this.func;
    form = formOf(target, target.opcodes.idOf(name, "emit"));
    if (form.traits & (Trait.Phi | Trait.Copy)) {
      throw new WindlassError(`use block.phi() or block.copy() to build ${form.name}`);
    }
    this.#forms.set(name, form);
    return form;
  }

  get copyForm(): Form {
    return (this.#copyForm ??= formOf(this.func.target, this.func.target.copy));
  }

  classId(regClass: string | undefined, otherwise: number, user: string): number {
    return regClass === undefined ? otherwise : this.func.target.classes.names.idOf(regClass, user);
  }

  /** Appends an instruction to `block`, and returns its results as `Block.emit` does. */
  emit(block: number, form: Form, inputs: readonly unknown[], options: Options | undefined, regClass: number): Results {
    const exports = this.edit();
    if (!Array.isArray(inputs)) throw new WindlassError(`the inputs of ${form.name} must be an array`);
    if (inputs.length > Limit.Operands) throw tooLarge(Limit.Operands);
    if (options !== undefined) {
      checkOptions(options, form.name);
      regClass = this.classId(options.class, regClass, form.name);
    }
    exports.beginInstr();
    let results: Results;
    if (options?.into) this.#addInto(form, options.into);
    else if (form.results === 1) results = this.#addResult(exports, regClass);
    else if (form.results) results = this.#addResults(exports, regClass, form.results);

    let blocks = 0;
    for (let at = 0; at < inputs.length; at++) {
      const input: unknown = inputs[at];
      if (input instanceof ValueEntity && input.isOf(this.func)) exports.addOperand(OperandKind.Virtual, input.id);
      else if (typeof input === "number" && (input | 0) === input) exports.addOperand(OperandKind.Immediate, input);
      else if (this.#addOtherInput(form, input, at) === OperandKind.Block) blocks++;
    }
    let { traits } = form;
    if (blocks || form.needsBlock) traits |= checkTargets(form, blocks);
    if (traits & Trait.Call) traits = this.#addCallFacts(form, options);
    const { writes, reads } = form;
    for (let at = 0; at < writes.length; at++) exports.addOperand(OperandKind.Physical | IMPLICIT_DEF, writes[at]);
    for (let at = 0; at < reads.length; at++) exports.addOperand(OperandKind.Physical | OperandBit.Implicit, reads[at]);
    if (options !== undefined) this.#addOptions(form, traits, options);
    this.place(form.opcode, traits, block, 0, options?.tag);
    return results;
  }

  /** Ends the instruction that has been begun, and puts it before `next`, or last. */
  place(opcode: number, traits: number, block: number, next: number, tag: unknown): number {
    const { runtime } = this.func;
    if (this.instr === Limit.Instructions) throw tooLarge(Limit.Instructions);
    const instr = (this.instr = runtime.exports.placeInstr(opcode, (this.traits = traits), 0, block, next));
    this.tags[instr] = tag;
    runtime.observer?.built(this.func, instr);
    return instr;
  }

  /** Gives the instruction that has been begun a new register as its result. */
  addDef(exports: Exports, regClass: number): number {
    const id = exports.addReg(regClass);
    exports.addOperand(OperandKind.Virtual | OperandBit.Def, id);
    this.classes[id] = regClass;
    return id;
  }

  #addResult(exports: Exports, regClass: number): ValueEntity {
    const id = this.addDef(exports, regClass);
    return (this.values[id] = new ValueEntity(this.func, id));
  }

  #addResults(exports: Exports, regClass: number, count: number): ValueEntity[] {
    return Array.from({ length: count }, () => this.#addResult(exports, regClass));
  }

  #addInto(form: Form, registers: readonly string[]): void {
    if (registers.length !== form.results && !(form.traits & Trait.Call)) {
      throw new WindlassError(`${form.name} has ${form.results} results, but goes into ${registers.length} registers`);
    }
    this.#addRegisters(form, registers, OperandBit.Def);
  }

  #addOtherInput(form: Form, input: unknown, at: number): OperandKind {
    const { func } = this;
    const kind = input instanceof Entity && input.isOf(func) ? KINDS[input.kind] : undefined;
    if (kind !== undefined) {
      func.runtime.exports.addOperand(kind, (input as Entity).id);
      return kind;
    }
    if (typeof input === "string") {
      func.runtime.exports.addOperand(OperandKind.Physical, func.target.registers.names.idOf(input, form.name));
      return OperandKind.Physical;
    }
    if (isInteger(input)) {
      func.addInteger(input as number | bigint);
      return OperandKind.Immediate;
    }
    const what = `input ${at} of ${form.name}`;
    if (typeof input === "number" || typeof input === "bigint") {
      throw new WindlassError(`${what} is ${input}, but must be a safe integer or a bigint of at most 64 bits`);
    }
    const isForeign = isEntity(input) && !input.isOf(func);
    throw new WindlassError(`${what} ${isForeign ? "belongs to another function" : `is ${describe(input)}`}`);
  }

  #addRegisters(form: Form, registers: readonly string[], flags: number): void {
    const { target, runtime } = this.func;
    for (const register of registers) {
      runtime.exports.addOperand(OperandKind.Physical | flags, target.registers.names.idOf(register, form.name));
    }
  }

  #addOptions(form: Form, traits: number, { writes, reads, memory, effects, convention }: Options): void {
    if (writes) this.#addRegisters(form, writes, IMPLICIT_DEF);
    if (reads) this.#addRegisters(form, reads, OperandBit.Implicit);
    if ((effects || convention) && !(traits & Trait.Call)) {
      throw new WindlassError(`${form.name} was given effects or a convention, but is not a call`);
    }
    if (!memory) return;
    const does =
      (form.traits & Trait.Loads ? AccessFlag.Reads : 0) | (form.traits & Trait.Stores ? AccessFlag.Writes : 0);
    if (!does) throw new WindlassError(`${form.name} was given a memory operand, but neither loads nor stores`);
    this.#addAccess(form, does, memory);
  }

  #addCallFacts(form: Form, options: Options | undefined): number {
    const { target, runtime } = this.func;
    const name = options?.convention;
    const convention = name === undefined ? target.convention(NO_CONVENTION, []) : target.convention(name);
    if (!convention) throw new WindlassError(`${form.name} names the unknown convention "${name}"`);
    if (target.registers.names.count > 1) {
      const mask = target.maskIn(runtime, convention);
      this.spelling.masks.set(mask, convention.name);
      runtime.exports.addOperand(OperandKind.Mask, mask);
    }
    if (!options?.effects) return form.traits;
    const { reads = [], writes = [] } = options.effects;
    for (const region of reads) this.#addAccess(form, AccessFlag.Reads, { region });
    for (const region of writes) this.#addAccess(form, AccessFlag.Writes, { region });
    // A call through memory keeps that access, besides those of what it calls.
    const own = options.memory ? form.traits : form.traits & ~(Trait.Loads | Trait.Stores);
    return own | Trait.KnownEffects | (reads.length ? Trait.Loads : 0) | (writes.length ? Trait.Stores : 0);
  }

  #addAccess(form: Form, does: number, memory: Memory): void {
    const region = this.#region(form, memory.region);
    const flags =
      does |
      accessFlagsOf(memory) |
      (region?.accessFlags ?? 0) |
      (memory.volatile ? AccessFlag.Ordered : 0) |
      (memory.offset === undefined ? 0 : AccessFlag.OffsetKnown);
    if (flags & AccessFlag.Writes && flags & AccessFlag.Constant) {
      throw new WindlassError(`${form.name} writes memory that is read-only`);
    }
    this.accesses.add(
      this.func.runtime.exports,
      flags,
      memory.size ?? 0,
      region?.id ?? 0,
      memory.offset ?? 0,
      this.#region(form, memory.type)?.id ?? 0,
      bitsOf(memory.scopes),
      bitsOf(memory.excludes),
    );
  }

  #region(form: Form, region: unknown): RegionEntity | undefined {
    if (region === undefined || (region instanceof RegionEntity && region.isOf(this.func))) return region;
    return this.own(region, RegionEntity, `the region of ${form.name}`);
  }
}

/** Returns the traits that an instruction gains from naming so many blocks. */
function checkTargets(form: Form, blocks: number): number {
  if (!blocks) throw new WindlassError(`${form.name} must name a block to go to`);
  if (form.traits & Trait.Terminator) return blocks > 1 ? Trait.Barrier : 0;
  throw new WindlassError(`${form.name} names a block, so it must be a jump or a branch`);
}

function bitsOf(numbers: readonly number[] | undefined): number {
  return numbers ? numbers.reduce((bits, number) => bits | (1 << number), 0) : 0;
}

function isEntity(found: unknown): found is Entity | ValueEntity {
  return found instanceof Entity || found instanceof ValueEntity;
}

function describe(found: unknown): string {
  if (isEntity(found)) return `a ${found.kind}, which cannot go there`;
  const what = Array.isArray(found) ? "an array" : typeof found === "object" && found ? "an object" : String(found);
  return `${what}, which did not come from this builder`;
}
