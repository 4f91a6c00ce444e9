import { BlockFlag, FunctionFlag, Limit, SlotFlag, View } from "../../../assembly/abi/ir.js";
import type { Runtime } from "../../runtime/runtime.js";
import { WindlassError } from "../../runtime/errors.js";
import { tooLarge } from "../../runtime/limits.js";
import { PIPELINES, type RunOptions, type RunResult, type Stage } from "../../runtime/pass-table.js";
import { checkPassNames } from "../../runtime/passes.js";
import { flag, name as isName, oneOf, shape, whole } from "../../runtime/shape.js";
import { Description } from "../target/description.js";
import { MachineFunction } from "../function.js";
import { runFunction } from "../run.js";
import { BlockEntity, PhiEntity } from "./block.js";
import { Emitter } from "./emitter.js";
import { NameEntity, own, type RegionEntity, SlotEntity, ValueEntity } from "./entities.js";
import { checkGraph } from "./graph.js";
import { lowerPhis, Temporary } from "./lower.js";
import { readBack } from "./read.js";
import type { BlockCode, FunctionOptions, ReadOptions, RegionOptions } from "./types.js";

const checkOptions = shape<FunctionOptions>({ name: isName, strictFp: flag, profiled: flag, optimizeSize: flag });
const checkBlock = shape({ landingPad: flag });
const checkSlot = shape({ spill: flag });
const checkRead = shape<ReadOptions>({ phis: oneOf("keep", "copies") });
const checkSlotSize = whole(0, 2 ** 31 - 1);
const checkRegion = shape<RegionOptions>({
  within: () => {},
  readOnly: flag,
  inBounds: flag,
  neverTraps: flag,
  unshared: flag,
});

const WITH_VALUES: readonly Stage[] = ["ssa", "immediates"];
const WITHOUT_VALUES: readonly Stage[] = ["allocated", "ssa"];

/** Implements `IrFunction`, whose types are stricter. */
export class BuiltFunction {
  readonly name: string;
  readonly #func: MachineFunction;
  readonly #emitter: Emitter;
  readonly #phis: PhiEntity[] = [];
  /** By id. */
  readonly #blocks: (BlockEntity | undefined)[] = [undefined];
  readonly #symbols: NameEntity[] = [];
  readonly #slots: SlotEntity[] = [];

  constructor(runtime: Runtime, target: unknown, options?: FunctionOptions) {
    if (!(target instanceof Description)) throw new WindlassError("expected a target from defineTarget()");
    if (options !== undefined) checkOptions(options, "options");
    const flags =
      (options?.strictFp === false ? 0 : FunctionFlag.StrictFp) |
      (options?.profiled ? FunctionFlag.HasProfile : 0) |
      (options?.optimizeSize ? FunctionFlag.OptimizeSize : 0);
    this.name = options?.name ?? "function";
    this.#func = new MachineFunction(runtime, target, this.name, flags);
    this.#emitter = new Emitter(this.#func);
  }

  block(options?: { landingPad?: boolean }): BlockEntity {
    const exports = this.#emitter.edit();
    if (options !== undefined) checkBlock(options, "options");
    if (this.#blocks.length > Limit.Blocks) throw tooLarge(Limit.Blocks);
    const id = exports.addBlock(options?.landingPad ? BlockFlag.LandingPad : 0);
    exports.appendBlock(id);
    return (this.#blocks[id] = new BlockEntity(this.#emitter, id, this.#phis, options?.landingPad));
  }

  symbol(name: string): NameEntity {
    this.#emitter.edit();
    isName(name, "a symbol");
    const id = this.#emitter.spelling.symbols.intern(`&${/^[\w.$-]+$/.test(name) ? name : JSON.stringify(name)}`);
    return (this.#symbols[id] ??= new NameEntity(this.#func, id, name));
  }

  slot(size: number, options: { spill?: boolean } = {}): SlotEntity {
    checkSlotSize(size, "the size of a slot");
    checkSlot(options, "options");
    const id = this.#emitter.edit().addSlot(options.spill ? SlotFlag.Spill : 0, size);
    this.#emitter.spelling.slots[id] = `%stack.${id}`;
    return (this.#slots[id] = new SlotEntity(this.#func, id, size, !!options.spill));
  }

  region(name: string, options?: RegionOptions): RegionEntity {
    isName(name, "a region's name");
    if (options !== undefined) checkRegion(options, "options");
    this.#emitter.edit();
    return this.#emitter.memory.region(name, options);
  }

  run(passes?: readonly string[], options?: RunOptions): RunResult {
    const func = this.#func;
    if (!func.isSealed) {
      // Code whose operands are all constants has no values yet, and looks as if it had been allocated.
      const hasValues = this.#emitter.values.length > 1 || (Array.isArray(passes) && passes.includes("const-hoist"));
      func.stages = hasValues ? WITH_VALUES : WITHOUT_VALUES;
    }
    const names = func.target.constantBuilder && func.stages === WITH_VALUES ? this.#withConstants(passes) : passes;
    return runFunction(func, names, options, undefined, () => this.#complete());
  }

  print(): string {
    this.#sendPhis();
    return this.#emitter.listing().body();
  }

  read(options?: ReadOptions): BlockCode[] {
    if (options !== undefined) checkRead(options, "options");
    const entities = { block: (id: number) => this.#blockFor(id), symbols: this.#symbols, slots: this.#slots };
    const code = readBack(this.#emitter, entities);
    // Sending the phis' inputs takes memory, and a JIT reads its function back when the engine has none left.
    for (const { instructions } of this.#func.isSealed ? [] : code) {
      for (const instruction of instructions) {
        const [result] = instruction.results;
        if (result instanceof PhiEntity) Object.assign(instruction, { inputs: result.inputsAmong(this.#blocks) });
      }
    }
    return options?.phis === "copies" ? lowerPhis(code, this.#func.target, this.#emitter.values.length - 1) : code;
  }

  classOf(value: unknown): string {
    const { id } = own(
      this.#func,
      value instanceof Temporary ? value.like : value,
      ValueEntity,
      "the argument of classOf",
    );
    return this.#func.target.classes.names.list[this.#func.columns().get(View.RegClass, id)];
  }

  dispose(): void {
    this.#func.dispose();
  }

  /** Only the passes that share constants know what to do with a phi that takes one. */
  #withConstants(passes: readonly string[] | undefined): readonly string[] {
    if (!passes) return ["const-hoist", "phi-constants", ...PIPELINES.ssa];
    if (!this.#emitter.hasConstantPhis) return passes;
    checkPassNames(passes);
    const at = passes.findIndex((name) => name !== "const-hoist");
    return at < 0 || passes[at] === "phi-constants"
      ? passes
      : [...passes.slice(0, at), "phi-constants", ...passes.slice(at)];
  }

  #complete(): void {
    this.#sendPhis();
    checkGraph(this.#blocks.slice(1) as BlockEntity[]);
  }

  #sendPhis(): void {
    if (!this.#func.isSealed) for (const phi of this.#phis) phi.send();
  }

  #blockFor(id: number): BlockEntity {
    return (this.#blocks[id] ??= new BlockEntity(this.#emitter, id, this.#phis));
  }
}
