// What the reader of a MIR body remembers of its text, so that what no pass touched is printed as it was.
import type { Unit } from "../unit.js";
import type { Source } from "./source.js";
import { Spelling, type Trailer } from "./spelling.js";

export class Body {
  readonly spelling = new Spelling();
  /** By instruction id: where its line starts, and where the next line does. */
  readonly lineStarts: number[] = [0];
  readonly lineEnds: number[] = [0];
  readonly trailers: (Trailer | undefined)[] = [undefined];
  /** By instruction id: the lines before it that hold only comments, and the brace that opens or closes a bundle. */
  readonly comments = new Map<number, string>();
  readonly suffixes = new Map<number, string>();
  /** By operand id: its `(tied-def N)`. */
  readonly ties = new Map<number, string>();
  /** The symbols that make attachments count when expressions are compared. They are not printed as operands. */
  readonly hiddenSymbols = new Set<number>();
  /** By access tag. */
  readonly accesses: string[] = [];
  /** By block id: its label's line, with the comments before it, and where that line starts. */
  readonly labels: string[] = [];
  readonly labelStarts: number[] = [];
  readonly listsSuccessors: boolean[] = [];
  /** By edge id and live-in id: what follows the block or register. */
  readonly weights: string[] = [""];
  readonly laneMasks: string[] = [""];
  /** By register id: the class that it was read with. */
  readonly classes: number[] = [0];
  closingComments = "";

  constructor(
    readonly unit: Unit,
    readonly source: Source,
  ) {}
}
