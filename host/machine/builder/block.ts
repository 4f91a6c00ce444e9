import { OperandBit, OperandKind, Trait } from "../../../assembly/abi/ir.js";
import { WindlassError } from "../../runtime/errors.js";
import { name, shape } from "../../runtime/shape.js";
import { type Emitter, isInteger, type Results } from "./emitter.js";
import { Entity, own, ValueEntity } from "./entities.js";
import type { Form } from "./forms.js";
import type { Options } from "./options.js";

const NO_INPUTS: readonly unknown[] = [];
const checkPhi = shape({ tag: () => {}, class: name });

/** A phi's inputs arrive over time, so they wait here until the function is printed or run. */
export class PhiEntity extends ValueEntity {
  readonly #emitter: Emitter;
  readonly #instr: number;
  /** Pairs of a register and a block. An integer stands as a bigint. */
  readonly #inputs: (number | bigint)[] = [];
  #needsClass: boolean;
  #sent = 0;

  constructor(emitter: Emitter, id: number, instr: number, needsClass: boolean) {
    super(emitter.func, id);
    this.#emitter = emitter;
    this.#instr = instr;
    this.#needsClass = needsClass;
  }

  addInput(value: unknown, from: unknown): void {
    const emitter = this.#emitter;
    const exports = emitter.edit();
    const block = own(emitter.func, from, BlockEntity, "the block of a phi's input").id;
    if (isInteger(value)) {
      if (!emitter.func.target.constantBuilder)
        throw new WindlassError(
          `a phi's input is ${String(value)}, but the target has no constants.build to build it with`,
        );
      emitter.hasConstantPhis = true;
      return void this.#inputs.push(BigInt(value as number | bigint), block);
    }
    const { id } = own(emitter.func, value, ValueEntity, "a phi's input");
    this.#inputs.push(id, block);
    if (!this.#needsClass || (value instanceof PhiEntity && value.#needsClass)) return;
    exports.setClass(this.id, (emitter.classes[this.id] = emitter.classes[id]));
    this.#needsClass = false;
  }

  /** Its inputs so far, as `read` gives them. */
  inputsAmong(blocks: readonly unknown[]): unknown[] {
    return this.#inputs.map((input, at) => {
      if (typeof input === "number") return (at & 1 ? blocks : this.#emitter.values)[input];
      const signed = BigInt.asIntN(64, input);
      return Number.isSafeInteger(Number(signed)) ? Number(signed) : signed;
    });
  }

  send(): void {
    const inputs = this.#inputs;
    if (this.#sent === inputs.length) return;
    const exports = this.#emitter.edit();
    exports.beginInstr();
    exports.addOperand(OperandKind.Virtual | OperandBit.Def, this.id);
    for (let at = 0; at < inputs.length; at += 2) {
      const input = inputs[at];
      if (typeof input === "bigint") this.#emitter.func.addInteger(input);
      else exports.addOperand(OperandKind.Virtual, input);
      exports.addOperand(OperandKind.Block, inputs[at + 1] as number);
    }
    exports.replaceOperands(this.#instr);
    this.#sent = inputs.length;
  }
}

export interface Exits {
  /** Control may run off its end, into the next block. */
  readonly goesOn: boolean;
  /** The inputs of its terminators. */
  readonly named: readonly unknown[] | undefined;
  readonly declared: ReadonlySet<BlockEntity> | undefined;
  /** Its terminator that goes to blocks which it does not name. */
  readonly indirect: Form | undefined;
}

export class BlockEntity extends Entity {
  readonly #emitter: Emitter;
  readonly #phis: PhiEntity[];
  #firstOrdinary = 0;
  #lastTraits = 0;
  #successors: Set<BlockEntity> | undefined;
  /** The blocks that its terminators name. */
  #targets: unknown[] | undefined;
  #indirect: Form | undefined;

  constructor(
    emitter: Emitter,
    id: number,
    phis: PhiEntity[],
    readonly isLandingPad = false,
  ) {
    super(emitter.func, id);
    this.#emitter = emitter;
    this.#phis = phis;
  }

  get kind(): "block" {
    return "block";
  }

  /** The ways out of it, as built so far. */
  exits(): Exits {
    return {
      goesOn: !(this.#lastTraits & Trait.Barrier),
      named: this.#targets,
      declared: this.#successors,
      indirect: this.#indirect,
    };
  }

  emit(name: string, inputs = NO_INPUTS, options?: Options): Results {
    const form = this.#emitter.form(name);
    return this.#append(form, inputs, options, form.regClass);
  }

  copy(from: unknown, options?: Options): Results {
    const emitter = this.#emitter;
    const source = typeof from === "string" ? undefined : own(emitter.func, from, ValueEntity, "the source of a copy");
    return this.#append(emitter.copyForm, [from], options, source ? emitter.classes[source.id] : 1);
  }

  phi(options?: Options): PhiEntity {
    const emitter = this.#emitter;
    const exports = emitter.edit();
    const { phi: opcode, traits } = emitter.func.target;
    if (options !== undefined) checkPhi(options, "a phi's options");
    exports.beginInstr();
    const id = emitter.addDef(exports, emitter.classId(options?.class, 1, "a phi"));
    const instr = emitter.place(opcode, traits[opcode], this.id, this.#firstOrdinary, options?.tag);
    const phi = new PhiEntity(emitter, id, instr, options?.class === undefined);
    this.#phis.push((emitter.values[id] = phi));
    return phi;
  }

  addSuccessor(block: unknown, weight: unknown = 1): void {
    const exports = this.#emitter.edit();
    const successor = own(this.#emitter.func, block, BlockEntity, "a successor");
    if (typeof weight !== "number" || !(weight >= 0 && weight <= 2 ** 64)) {
      throw new WindlassError(`the weight of a successor must be a number from 0 to 2^64, not ${String(weight)}`);
    }
    if (this.#successors?.has(successor)) throw new WindlassError("this successor has been declared already");
    exports.addEdge(this.id, successor.id, weight);
    (this.#successors ??= new Set()).add(successor);
  }

  #append(form: Form, inputs: readonly unknown[], options: Options | undefined, regClass: number): Results {
    const emitter = this.#emitter;
    const last = this.#lastTraits;
    if (last & Trait.Terminator && (last & Trait.Barrier || !(form.traits & Trait.Terminator))) {
      emitter.edit();
      throw new WindlassError(`${form.name} cannot go into bb.${this.id}, which has already ended`);
    }
    const results = emitter.emit(this.id, form, inputs, options, regClass);
    this.#firstOrdinary ||= emitter.instr;
    this.#lastTraits = emitter.traits;
    if (form.traits & Trait.Terminator) {
      this.#targets = this.#targets?.concat(inputs) ?? inputs.slice();
      if (form.isIndirect) this.#indirect = form;
    }
    return results;
  }
}
