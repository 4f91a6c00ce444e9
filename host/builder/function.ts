import { BlockFlag, FunctionFlag, OperandBit, OperandKind, SlotFlag, View } from "../../assembly/abi/ir.js";
import type { Columns } from "../columns.js";
import type { Core } from "../core.js";
import { WindlassError } from "../errors.js";
import type { RunOptions, RunResult } from "../passes/table.js";
import { flag, name as isName, shape, whole } from "../shape.js";
import { Description } from "../target/description.js";
import { Unit } from "../unit.js";
import { BlockEntity, type PhiEntity } from "./block.js";
import { Emitter } from "./emitter.js";
import { accessFlagsOf, NameEntity, RegionEntity, SlotEntity, ValueEntity } from "./entities.js";
import type { FunctionOptions, RegionOptions } from "./types.js";

const checkOptions = shape<FunctionOptions>({ name: isName, strictFp: flag, profiled: flag, optimizeSize: flag });
const checkBlock = shape({ landingPad: flag });
const checkSlot = shape({ spill: flag });
const checkSlotSize = whole(0, 2 ** 31 - 1);
const checkRegion = shape<RegionOptions>({ within: () => {}, readOnly: flag, inBounds: flag });

interface ReadInstruction {
  opcode: string;
  results: unknown[];
  inputs: unknown[];
  tag: unknown;
}

/** Implements `IrFunction`, whose types are stricter. */
export class BuiltFunction {
  readonly name: string;
  readonly #unit: Unit;
  readonly #emitter: Emitter;
  readonly #phis: PhiEntity[] = [];
  /** By id. */
  readonly #blocks: BlockEntity[] = [];
  readonly #symbols: NameEntity[] = [];
  readonly #slots: SlotEntity[] = [];

  constructor(core: Core, target: unknown, options?: FunctionOptions) {
    if (!(target instanceof Description)) throw new WindlassError("expected a target from defineTarget()");
    if (options !== undefined) checkOptions(options, "options");
    const flags =
      (options?.strictFp === false ? 0 : FunctionFlag.StrictFp) |
      (options?.profiled ? FunctionFlag.HasProfile : 0) |
      (options?.optimizeSize ? FunctionFlag.OptimizeSize : 0);
    this.name = options?.name ?? "function";
    this.#unit = new Unit(core, target, this.name, flags);
    this.#emitter = new Emitter(this.#unit);
  }

  block(options?: { landingPad?: boolean }): BlockEntity {
    const exports = this.#emitter.edit();
    if (options !== undefined) checkBlock(options, "options");
    const id = exports.addBlock(options?.landingPad ? BlockFlag.LandingPad : 0);
    exports.appendBlock(id);
    return this.#blockFor(id);
  }

  symbol(name: string): NameEntity {
    this.#emitter.edit();
    isName(name, "a symbol");
    const id = this.#emitter.spelling.symbols.intern(`&${/^[\w.$-]+$/.test(name) ? name : JSON.stringify(name)}`);
    return (this.#symbols[id] ??= new NameEntity(this.#unit, id, name));
  }

  slot(size: number, options: { spill?: boolean } = {}): SlotEntity {
    checkSlotSize(size, "the size of a slot");
    checkSlot(options, "options");
    const id = this.#emitter.edit().addSlot(options.spill ? SlotFlag.Spill : 0, size);
    this.#emitter.spelling.slots[id] = `%stack.${id - 1}`;
    return (this.#slots[id] = new SlotEntity(this.#unit, id, size));
  }

  region(name: string, options: RegionOptions = {}): RegionEntity {
    isName(name, "a region's name");
    checkRegion(options, "options");
    const within = options.within && this.#emitter.own(options.within, RegionEntity, "options.within");
    const id = this.#emitter.edit().addPlace(within?.id ?? 0);
    return new RegionEntity(this.#unit, id, name, accessFlagsOf(options) | (within?.accessFlags ?? 0));
  }

  run(passes?: readonly string[], options?: RunOptions): RunResult {
    const emitter = this.#emitter;
    if (!emitter.isFinished) {
      this.#sendPhis();
      this.#unit.stages = emitter.values.length ? ["ssa", "immediates"] : ["allocated", "ssa"];
      emitter.isFinished = true;
    }
    return this.#unit.run(passes, options);
  }

  print(): string {
    this.#sendPhis();
    return this.#emitter.listing().body();
  }

  read(): { block: BlockEntity; instructions: ReadInstruction[] }[] {
    this.#sendPhis();
    const columns = this.#unit.columns();
    return columns.list(columns.entry, View.BlockNext).map((block) => {
      const instructions: ReadInstruction[] = [];
      for (let instr = columns.get(View.BlockFirst, block); instr; instr = columns.get(View.InstrNext, instr)) {
        instructions.push(this.#readInstruction(columns, instr));
      }
      return { block: this.#blockFor(block), instructions };
    });
  }

  classOf(value: unknown): string {
    const { id } = this.#emitter.own(value, ValueEntity, "the argument of classOf");
    return this.#unit.target.classes.names.list[this.#unit.columns().get(View.RegClass, id)];
  }

  dispose(): void {
    this.#unit.dispose();
  }

  #sendPhis(): void {
    if (!this.#emitter.isFinished) for (const phi of this.#phis) phi.send();
  }

  #blockFor(id: number): BlockEntity {
    return (this.#blocks[id] ??= new BlockEntity(this.#emitter, id, this.#phis));
  }

  #readInstruction(columns: Columns, instr: number): ReadInstruction {
    const results: unknown[] = [];
    const inputs: unknown[] = [];
    for (
      let op = columns.get(View.InstrOperands, instr), end = columns.get(View.InstrOperandsEnd, instr);
      op < end;
      op++
    ) {
      const info = columns.get(View.OperandInfo, op);
      const kind: OperandKind = info & OperandBit.Kind;
      if (info & OperandBit.Implicit || kind === OperandKind.Mask) break;
      (info & OperandBit.Def ? results : inputs).push(this.#readOperand(columns, op, kind));
    }
    const opcode = this.#unit.target.opcodes.list[columns.get(View.InstrOpcode, instr)];
    return { opcode, results, inputs, tag: this.#emitter.tags[columns.get(View.InstrOrigin, instr)] };
  }

  #readOperand(columns: Columns, op: number, kind: OperandKind): unknown {
    const id = columns.get(View.OperandValue, op);
    switch (kind) {
      case OperandKind.Virtual:
        return (this.#emitter.values[id] ??= new ValueEntity(this.#unit, id));
      case OperandKind.Physical:
        return this.#unit.target.registers.names.list[id];
      case OperandKind.Block:
        return this.#blockFor(id);
      case OperandKind.Symbol:
        return this.#symbols[id];
      case OperandKind.Slot:
        return this.#slots[id];
      default:
        return columns.integer(op);
    }
  }
}
