// Checks the instructions that a user builds, and hands them to the engine. One that is refused leaves no trace.
import { Limit, OperandBit, OperandKind, Trait } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import { WindlassError } from "../../runtime/errors.js";
import { tooLarge } from "../../runtime/limits.js";
import type { Provenance } from "../provenance.js";
import { Printer } from "../text/print.js";
import { Spelling } from "../text/spelling.js";
import type { MachineFunction } from "../function.js";
import type { Convention } from "../target/description.js";
import { Entity, misfit, SlotEntity, ValueEntity } from "./entities.js";
import { type Form, formOf, formsOf } from "./forms.js";
import { MemoryBuilder } from "./memory.js";
import { checkOptions, type Options } from "./options.js";

const KINDS: Record<string, OperandKind | undefined> = {
  block: OperandKind.Block,
  symbol: OperandKind.Symbol,
  slot: OperandKind.Slot,
};
const NO_CONVENTION = "csr_noregs";
const IMPLICIT_DEF = OperandBit.Implicit | OperandBit.Def;
const NO_REGISTER = OperandKind.Physical | OperandBit.Implicit;
const MAY_NAME_SPILL = Trait.Loads | Trait.Stores | Trait.Debug | Trait.Call | Trait.SideEffects;

export type Results = ValueEntity | ValueEntity[] | undefined;

export function isInteger(input: unknown): boolean {
  return Number.isSafeInteger(input) || (typeof input === "bigint" && input >= -(2n ** 63n) && input < 2n ** 64n);
}

export class Emitter implements Provenance {
  /** Some phi has an integer as an input. */
  hasConstantPhis = false;
  readonly frontEnd = "builder";
  readonly spelling = new Spelling(1);
  readonly memory: MemoryBuilder;
  /** By register id. The classes are those that the values were built with. */
  readonly values: (ValueEntity | undefined)[] = [undefined];
  readonly classes: number[] = [0];
  /** By instruction id. */
  readonly tags: unknown[] = [undefined];
  /** By instruction id, for the few that have any: the options that the engine does not keep as they were given. */
  givenOptions: Map<number, { opcode: number; options: Options }> | undefined;
  /** Those of the instruction that was emitted last. */
  traits = 0;
  instr = 0;
  readonly #forms: Map<string, Form>;
  #copyForm: Form | undefined;

  constructor(readonly func: MachineFunction) {
    func.provenance = this;
    this.memory = new MemoryBuilder(func);
    this.#forms = formsOf(func.target);
  }

  listing(): Printer {
    return new Printer(this.func, this.spelling, (tag) => this.memory.accesses.describe(tag));
  }

  /** The engine's exports, for a change to the function. */
  edit(): Exports {
    const exports = this.func.open();
    if (this.func.isSealed) throw new WindlassError(`the function "${this.func.name}" cannot be built on after a run`);
    return exports;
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
    if (traits & (Trait.Call | Trait.Return) || form.isUndescribed) this.#addUnnamedRegisters(form, options);
    const { writes, reads } = form;
    for (let at = 0; at < writes.length; at++) exports.addOperand(OperandKind.Physical | IMPLICIT_DEF, writes[at]);
    for (let at = 0; at < reads.length; at++) exports.addOperand(OperandKind.Physical | OperandBit.Implicit, reads[at]);
    if (options !== undefined) traits = this.#addOptions(form, traits, options, inputs.length - blocks);
    const instr = this.place(form.opcode, traits, block, 0, options?.tag);
    if (options !== undefined) this.#remember(instr, form, options);
    return results;
  }

  /** Ends the instruction that has been begun, and puts it before `next`, or last. */
  place(opcode: number, traits: number, block: number, next: number, tag: unknown): number {
    const { runtime } = this.func;
    if (this.instr === Limit.Instructions) throw tooLarge(Limit.Instructions);
    const instr = (this.instr = runtime.exports.placeInstr(opcode, (this.traits = traits), 0, block, next));
    this.tags[instr] = tag;
    runtime.observer?.built?.(this.func, instr);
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
      if (input instanceof SlotEntity && input.isSpill && !(form.traits & MAY_NAME_SPILL))
        throw new WindlassError(`${form.name} takes the address of a spill slot, since it neither loads nor stores`);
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
    throw misfit(func, input, what);
  }

  #addRegisters(form: Form, registers: readonly string[], flags: number): void {
    const { target, runtime } = this.func;
    for (const register of registers) {
      runtime.exports.addOperand(OperandKind.Physical | flags, target.registers.names.idOf(register, form.name));
    }
  }

  /** Returns the instruction's traits. */
  #addOptions(form: Form, traits: number, options: Options, inputCount: number): number {
    const { writes, reads, memory, effects, convention } = options;
    if (writes) this.#addRegisters(form, writes, IMPLICIT_DEF);
    if (reads) this.#addRegisters(form, reads, OperandBit.Implicit);
    if ((effects || convention) && !(traits & Trait.Call)) {
      throw new WindlassError(`${form.name} was given effects or a convention, but is not a call`);
    }
    if (effects) traits = this.memory.addEffects(form, effects, !!memory) | (traits & Trait.Barrier);
    if (memory) this.memory.addOwnAccess(form, memory, inputCount);
    return traits;
  }

  #remember(instr: number, form: Form, { memory, reads, writes, convention, effects }: Options): void {
    if (memory) this.memory.noteOwnAccess(instr);
    if (!reads && !writes && !convention && !effects) return;
    const options = {
      ...(reads && { reads: [...reads] }),
      ...(writes && { writes: [...writes] }),
      ...(convention && { convention }),
      ...(effects && { effects: this.memory.copyOf(form, effects) }),
    };
    (this.givenOptions ??= new Map()).set(instr, { opcode: form.opcode, options });
  }

  /** What a call, a return or an undescribed opcode does to the physical registers that it does not name. */
  #addUnnamedRegisters(form: Form, options: Options | undefined): void {
    const { target, runtime } = this.func;
    const { exports } = runtime;
    const isCall = form.traits & Trait.Call;
    const clobbers = isCall || (form.isUndescribed && !options?.writes);
    const convention = clobbers && (isCall ? this.#conventionOf(form, options?.convention) : target.unknownWrites);
    if (target.registers.names.count === 1) return;
    // The engine takes an instruction that names no register to read for one that may read any.
    if (options?.reads ? !options.reads.length : form.readsNothing) exports.addOperand(NO_REGISTER, 0);
    if (!convention) return;
    const mask = target.maskIn(runtime, convention);
    this.spelling.masks.set(mask, convention.name);
    exports.addOperand(OperandKind.Mask, mask);
    for (const register of target.reservedBeyond(convention))
      exports.addOperand(OperandKind.Physical | IMPLICIT_DEF, register);
  }

  #conventionOf(form: Form, name: string | undefined): Convention {
    const { target } = this.func;
    const convention = name === undefined ? target.convention(NO_CONVENTION, []) : target.convention(name);
    if (!convention) throw new WindlassError(`${form.name} names the unknown convention "${name}"`);
    return convention;
  }
}

/** Returns the traits that an instruction gains from naming so many blocks. */
function checkTargets(form: Form, blocks: number): number {
  if (!blocks) throw new WindlassError(`${form.name} must name a block to go to`);
  if (form.traits & Trait.Terminator) return blocks > 1 ? Trait.Barrier : 0;
  throw new WindlassError(`${form.name} names a block, so it must be a jump or a branch`);
}
