// What the reader of a MIR body remembers of its text, so that what no pass touched is printed as it was.
// It is nearly all positions: the little that a changed line needs is read again when that line is printed.
import type { MachineFunction } from "../function.js";
import type { Source } from "./source.js";
import { Spelling } from "./spelling.js";

/** The ids of a block's instructions, edges and live-ins are each one range, which excludes its end. */
export class BlockText {
  /** Where the blank lines and comments before the label start, and where the label's own line does. */
  start = 0;
  labelStart = 0;
  /** The start of the line after the label and the lists of successors and live-ins. 0 until the label is read. */
  headerEnd = 0;
  firstInstr = 0;
  endInstr = 0;
  firstEdge = 0;
  endEdge = 0;
  firstLiveIn = 0;
  endLiveIn = 0;
  listsSuccessors = false;
  /** Where the label ends, if a list or an instruction follows it on its line. */
  inlineStart = 0;

  constructor(readonly firstMention: number) {}
}

export class Body {
  readonly spelling = new Spelling();
  /** By instruction id: where its line starts, and where its last operand ends. */
  readonly lineStarts: number[] = [0];
  readonly operandEnds: number[] = [0];
  /** For the last instruction of a bundle: the start of the line after the closing brace. */
  readonly bundleEnds = new Map<number, number>();
  /** By instruction id and then by an operand's position: its `(tied-def N)`. */
  readonly ties = new Map<number, string[]>();
  /** By access tag. */
  readonly accesses: string[] = [];
  /** By block id. */
  readonly blocks: BlockText[] = [new BlockText(0)];
  /** By edge id: the block that it led to, and its weight and where that starts, if it has one. */
  readonly edgeTargets: number[] = [0];
  readonly weights: number[] = [0];
  readonly weightStarts: number[] = [0];
  /** By live-in id. */
  readonly laneMasks = new Map<number, string>();
  /** By register id: the class that it was read with. */
  readonly classes: number[] = [0];
  /** Pairs of an instruction and a register, for each use that spells out its class. */
  readonly classedUses: (readonly [instr: number, reg: number])[] = [];
  /** The blank lines and comments after the last block. */
  tailStart = 0;
  end = 0;
  /** Otherwise the engine has worked out live-ins for itself, and the lists in the text stay as they are. */
  tracksLiveness = true;
  /** The first line that is blank, as it was written. */
  blankLine: string | undefined;

  constructor(
    readonly func: MachineFunction,
    readonly source: Source,
  ) {}
}
