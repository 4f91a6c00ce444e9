// Puts a function's blocks, values and constants into the engine. Instruction 1 defines the parameters, and the
// others follow in the order of the text, each with the operands that it was read with.
import { IntegerDetail } from "../../../assembly/abi/constants.js";
import { AccessFlag, BlockFlag, OperandBit, OperandKind } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import { Names } from "../../machine/target/names.js";
import type { MachineFunction } from "../../machine/function.js";
import type { Outline } from "./outline.js";
import { type Block, type Body, Form, type Instruction, type Operand, PADS } from "./syntax.js";
import { hasIdentityCast, isPointer, sizeOf, widthOf } from "./types.js";

const enum RegClass {
  Integer = 1,
  Other,
}

/** The engine's own guess. */
const UNKNOWN_WEIGHT = -1;
/** Of an edge to an exception handler or to a dead end, where the others count as 1. */
const COLD_WEIGHT = 2 ** -20;

/** What the engine's numbers stand for. */
export interface Lifted {
  /** By instruction id. */
  readonly instructions: readonly (Instruction | undefined)[];
  /** By register id. */
  readonly names: readonly string[];
  /** A constant that has the symbol's id. */
  readonly symbols: readonly Operand[];
  /** By detail: the type and the upper half of a long integer. */
  readonly longs: ReadonlyMap<number, { readonly type: string; readonly high: bigint }>;
  /** By detail and offset, with a space between them. */
  readonly globalParts: ReadonlyMap<string, Operand>;
}

export class Lifter implements Lifted {
  readonly instructions: (Instruction | undefined)[] = [undefined, undefined];
  readonly names = [""];
  readonly symbols: Operand[] = [];
  readonly longs = new Map<number, { type: string; high: bigint }>();
  readonly globalParts = new Map<string, Operand>();
  readonly #exports: Exports;
  readonly #regIds = new Map<string, number>();
  readonly #blockIds = new Map<string, number>();
  readonly #symbolNames = new Names("constant");
  readonly #globalNames = new Names("global");
  readonly #longDetails = new Map<string, number>();

  constructor(
    private readonly func: MachineFunction,
    private readonly outline: Outline,
    private readonly body: Body,
  ) {
    this.#exports = func.open();
  }

  lift(): Lifted {
    const exports = this.#exports;
    const { parameters, blocks } = this.body;
    this.#announceSize();
    for (const { name, type } of parameters) this.#addRegister(name, type, "");
    for (const { name, instructions } of blocks) {
      const flags = BlockFlag.ExplicitSuccessors | (isPad(instructions) ? BlockFlag.LandingPad : 0);
      this.#blockIds.set(name, exports.addBlock(flags));
      exports.appendBlock(this.#blockIds.size);
      for (const { name, type, opcode, operands } of instructions) {
        if (name !== undefined) this.#addRegister(name, type, opcode);
        for (const operand of operands) if (operand.form === Form.Integer) this.#prepareLong(operand);
      }
    }
    exports.beginInstr();
    parameters.forEach((_, at) => exports.addOperand(OperandKind.Virtual | OperandBit.Def, at + 1));
    this.#place("parameters", 1);
    const isCold = blocks.map(
      ({ instructions }) => isPad(instructions) || instructions.at(-1)?.opcode === "unreachable",
    );
    blocks.forEach((block, at) => this.#addBlock(block, at + 1, isCold));
    const { instructions, names, symbols, longs, globalParts } = this;
    return { instructions, names, symbols, longs, globalParts };
  }

  #announceSize(): void {
    const { blocks } = this.body;
    let [instrCount, operandCount] = [0, 0];
    for (const { instructions } of blocks) {
      instrCount += instructions.length;
      for (const { operands } of instructions) operandCount += operands.length + 1;
    }
    this.#exports.expectRows(instrCount, operandCount, blocks.length);
  }

  /** Conditions live in flags, and the address of a stack slot in no register at all. */
  #addRegister(name: string, type: string, opcode: string): void {
    const isInteger = isPointer(type) ? opcode !== "alloca" : widthOf(type) > (opcode === "phi" ? 0 : 1);
    this.#regIds.set(name, this.#exports.addReg(isInteger ? RegClass.Integer : RegClass.Other));
    this.names.push(name);
  }

  /** The upper halves of long integers come first among the operands, and belong to no instruction. */
  #prepareLong({ type, value }: Operand): void {
    const width = widthOf(type);
    if (width <= 64 || width > 128) return;
    const high = BigInt.asIntN(width, BigInt(value)) >> 64n;
    const detail = IntegerDetail.Long + this.longs.size + 1;
    if (this.#longDetails.has(`${type} ${high}`) || detail >= Number(IntegerDetail.Global)) return;
    this.func.addInteger(high);
    this.#longDetails.set(`${type} ${high}`, detail);
    this.longs.set(detail, { type, high });
  }

  #addBlock({ instructions }: Block, block: number, isCold: readonly boolean[]): void {
    const exports = this.#exports;
    for (const instruction of instructions) {
      const { name, opcode, operands } = instruction;
      exports.beginInstr();
      if (name !== undefined) exports.addOperand(OperandKind.Virtual | OperandBit.Def, this.#regIds.get(name) ?? 0);
      for (const operand of operands) this.#addOperand(operand, opcode === "phi");
      const address = opcode === "load" ? operands[0] : opcode === "store" ? operands[1] : undefined;
      if (address) {
        const size =
          address.form === Form.Constant ? 0 : sizeOf(opcode === "load" ? instruction.type : operands[0].type);
        exports.addAccess(AccessFlag.Ordered, size, 0, 0, 0, 0, 0, 0);
      }
      this.instructions[this.#place(opcode, block)] = instruction;
    }
    const { operands, profile } = instructions[instructions.length - 1];
    const successors = operands.filter(({ form }) => form === Form.Block);
    const measured = this.#branchWeights(profile);
    const weights = new Map<number, number>();
    successors.forEach((successor, at) => {
      const to = this.#blockId(successor);
      if (to === 1) throw this.outline.source.error(successor.start, "nothing may branch to a function's first block");
      if (measured?.length === successors.length) weights.set(to, (weights.get(to) ?? 0) + measured[at]);
      else weights.set(to, isCold[to - 1] ? COLD_WEIGHT : UNKNOWN_WEIGHT);
    });
    for (const [to, weight] of weights) exports.addEdge(block, to, weight);
  }

  #branchWeights(profile: string | undefined): number[] | undefined {
    const node = profile && this.outline.node(profile);
    if (!node?.includes('"branch_weights"')) return undefined;
    return Array.from(node.matchAll(/\bi32\s+(-?\d+)/g), ([, weight]) => Math.max(1, Number(weight) >>> 0));
  }

  #place(name: string, block: number): number {
    const { target } = this.func;
    const opcode = target.opcodes.idOf(name, "LLVM IR");
    return this.#exports.placeInstr(opcode, target.traits[opcode], 0, block, 0);
  }

  #blockId({ name, start }: Operand): number {
    const block = this.#blockIds.get(name);
    if (!block) throw this.outline.source.error(start, `there is no block %${name}`);
    return block;
  }

  #addOperand(operand: Operand, isPhiInput: boolean): void {
    const exports = this.#exports;
    const { form, name, type } = operand;
    if (form === Form.Block) return exports.addOperand(OperandKind.Block, this.#blockId(operand));
    if (form === Form.Local) {
      const reg = this.#regIds.get(name);
      if (!reg) throw this.outline.source.error(operand.start, `there is no value %${name}`);
      return exports.addOperand(OperandKind.Virtual, reg);
    }
    if (!operand.isLiteral && this.#addInteger(operand)) return;
    // "No register" stands for a constant that no pass may touch.
    if (!isPhiInput || form === Form.Undefined || !hasIdentityCast(type))
      return exports.addOperand(OperandKind.Physical, 0);
    const symbol = this.#symbolNames.intern(`${type} ${this.outline.source.text.slice(operand.start, operand.end)}`);
    this.symbols[symbol] = operand;
    exports.addOperand(OperandKind.Symbol, symbol);
  }

  /** False if the constant is none that the engine takes as an integer. */
  #addInteger(operand: Operand): boolean {
    const { form, name } = operand;
    let { value } = operand;
    let detail: number | undefined;
    if (form === Form.GlobalPart) {
      detail = IntegerDetail.Global + this.#globalNames.intern(name);
      if (detail >= Number(IntegerDetail.Limit)) return false;
      this.globalParts.set(`${detail} ${value}`, operand);
    } else if (form === Form.Integer || form === Form.Address) {
      const type = form === Form.Integer ? operand.type : name;
      const width = (detail = widthOf(type));
      if (width > 128) return false;
      if (!(Math.abs(Number(value)) < 2 ** Math.min(52, width - 1))) value = BigInt.asIntN(width, BigInt(value));
      if (width > 64) detail = this.#longDetails.get(`${type} ${BigInt(value) >> 64n}`);
    }
    if (detail !== undefined) this.func.addInteger(value, detail);
    return detail !== undefined;
  }
}

function isPad(instructions: readonly Instruction[]): boolean {
  return PADS.includes(instructions.find(({ opcode }) => opcode !== "phi")?.opcode ?? "");
}
