// The text that goes with a function's ids. The engine holds none of it.
import { OperandBit } from "../../../assembly/abi/ir.js";
import { Names } from "../target/names.js";

/** The words before an opcode. Each is a promise, and has the bit of its position. */
export const PROMISES: readonly string[] = [
  "frame-setup",
  "frame-destroy",
  "nnan",
  "ninf",
  "nsz",
  "arcp",
  "contract",
  "afn",
  "reassoc",
  "nuw",
  "nsw",
  "exact",
  "nofpexcept",
  "nomerge",
  "unpredictable",
  "noconvergent",
  "nneg",
  "disjoint",
  "nusw",
  "samesign",
  "inbounds",
];

/** The words before a register, in the order in which they are written. */
export const REGISTER_WORDS: readonly (readonly [string, number])[] = [
  ["internal", OperandBit.Internal],
  ["dead", OperandBit.Dead],
  ["killed", OperandBit.Kill],
  ["undef", OperandBit.Undef],
  ["early-clobber", OperandBit.EarlyClobber],
  ["renamable", OperandBit.Renamable],
  ["debug-use", OperandBit.Debug],
];

/** These get the first ids, up to `SubRegister.LastLowHalf`. */
const LOW_HALVES = ["sub_32", "sub_32bit"];

/** What follows an instruction's operands. */
export interface Trailer {
  /** Attached symbols and metadata, and the number by which debug information refers to it. */
  readonly attachments: readonly string[];
  readonly location?: string;
}

export class Spelling {
  readonly symbols = new Names("symbol");
  readonly subRegisters = new Names("sub-register index", LOW_HALVES);
  /** By id. */
  readonly slots: string[] = [];
  /** What follows `%` and `%bb.`. An id without an entry gets the next free number. */
  readonly regs: (string | number)[] = [];
  readonly blocks: (string | number)[] = [];
  firstFreeReg: number;
  firstFreeBlock: number;
  /** By the address of the mask. */
  readonly masks = new Map<number, string>();

  /** Ids count from 1, so with a `firstNumber` of 1 the text follows them. */
  constructor(firstNumber = 0) {
    this.firstFreeReg = this.firstFreeBlock = firstNumber;
  }

  reg(id: number): string {
    return `%${this.regs[id] ?? this.firstFreeReg + id - Math.max(1, this.regs.length)}`;
  }

  blockNumber(id: number): string | number {
    return this.blocks[id] ?? this.firstFreeBlock + id - Math.max(1, this.blocks.length);
  }
}
