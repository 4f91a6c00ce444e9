import { OperandBit, OperandKind, Trait } from "../../assembly/abi/ir.js";
import { WindlassError } from "../errors.js";
import type { Emitter } from "./emitter.js";
import { Entity, ValueEntity } from "./entities.js";
import type { EmitOptions } from "./types.js";

/** A phi's inputs arrive over time, so they wait here until the function is next looked at. */
export class PhiEntity extends ValueEntity {
  readonly #emitter: Emitter;
  readonly #instr: number;
  /** Pairs of a register and a block. */
  readonly #inputs: number[] = [];
  #sent = 0;

  constructor(emitter: Emitter, id: number, instr: number) {
    super(emitter.unit, id);
    this.#emitter = emitter;
    this.#instr = instr;
  }

  addInput(value: unknown, from: unknown): void {
    const emitter = this.#emitter;
    emitter.edit();
    this.#inputs.push(
      emitter.own(value, ValueEntity, "a phi's input").id,
      emitter.own(from, BlockEntity, "the block of a phi's input").id,
    );
  }

  send(): void {
    const inputs = this.#inputs;
    if (this.#sent === inputs.length) return;
    const exports = this.#emitter.edit();
    exports.beginInstr();
    exports.addOperand(OperandKind.Virtual | OperandBit.Def, this.id);
    inputs.forEach((id, at) => exports.addOperand(at % 2 ? OperandKind.Block : OperandKind.Virtual, id));
    exports.replaceOperands(this.#instr);
    this.#sent = inputs.length;
  }
}

export class BlockEntity extends Entity {
  readonly #emitter: Emitter;
  readonly #phis: PhiEntity[];
  #firstOrdinary = 0;
  #lastTraits = 0;
  #successors: Set<number> | undefined;

  constructor(emitter: Emitter, id: number, phis: PhiEntity[]) {
    super(emitter.unit, id);
    this.#emitter = emitter;
    this.#phis = phis;
  }

  get kind(): "block" {
    return "block";
  }

  emit(name: string, inputs: readonly unknown[] = [], options?: EmitOptions): unknown {
    const { target } = this.#emitter.unit;
    const opcode = target.opcodes.ids.get(name) ?? target.opcodes.idOf(name, "emit");
    if (target.traits[opcode] & (Trait.Phi | Trait.Copy))
      throw new WindlassError(`use block.phi() or block.copy() to build "${name}"`);
    return this.#append(opcode, inputs, options);
  }

  copy(from: unknown, options?: EmitOptions): unknown {
    if (typeof from !== "string") this.#emitter.own(from, ValueEntity, "the source of a copy");
    if (options?.into && options.into.length !== 1) throw new WindlassError("a copy goes into one register");
    return this.#append(this.#emitter.unit.target.copy, [from], options);
  }

  phi(options?: EmitOptions): PhiEntity {
    const emitter = this.#emitter;
    const exports = emitter.edit();
    const { phi: opcode, traits } = emitter.unit.target;
    const id = exports.addReg(emitter.classId(options?.class, "a phi"));
    exports.beginInstr();
    exports.addOperand(OperandKind.Virtual | OperandBit.Def, id);
    const instr = exports.placeInstr(opcode, traits[opcode], 0, this.id, this.#firstOrdinary);
    const phi = new PhiEntity(emitter, id, instr);
    emitter.tags[instr] = options?.tag;
    this.#phis.push((emitter.values[id] = phi));
    return phi;
  }

  addSuccessor(block: unknown, weight = 1): void {
    const exports = this.#emitter.edit();
    const { id } = this.#emitter.own(block, BlockEntity, "a successor");
    if (!(weight >= 0 && weight <= 2 ** 64))
      throw new WindlassError(`the weight of a successor must be from 0 to 2^64, not ${weight}`);
    if ((this.#successors ??= new Set()).has(id)) throw new WindlassError("this successor has been declared already");
    this.#successors.add(id);
    exports.addEdge(this.id, id, weight);
  }

  #append(opcode: number, inputs: readonly unknown[], options: EmitOptions | undefined): unknown {
    const emitter = this.#emitter;
    const { traits, opcodes } = emitter.unit.target;
    if (
      this.#lastTraits & Trait.Barrier ||
      (this.#lastTraits & Trait.Terminator && !(traits[opcode] & Trait.Terminator))
    ) {
      throw new WindlassError(`"${opcodes.list[opcode]}" cannot go into bb.${this.id - 1}, which has already ended`);
    }
    const results = emitter.emit(this.id, opcode, inputs, options);
    this.#firstOrdinary ||= emitter.instr;
    this.#lastTraits = emitter.traits;
    return results;
  }
}
