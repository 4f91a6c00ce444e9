import { Mark, OperandBit, OperandKind, View } from "../../assembly/abi/ir.js";
import type { Body } from "./body.js";
import { Printer } from "./print.js";
import type { Trailer } from "./spelling.js";

/** Prints a body that was read, with the original line for every instruction that has not changed. */
export class Reprinter extends Printer {
  readonly #body: Body;
  readonly #indent: string;

  constructor(body: Body) {
    super(body.unit, body.spelling, (tag) => body.accesses[tag]);
    this.#body = body;
    // A YAML block takes its indentation from its first line, and no later line may have less.
    this.#indent = /^ */.exec(body.labels[this.columns.entry] ?? "  ")?.[0] ?? "";
  }

  override body(): string {
    const text = super.body() + this.#body.closingComments;
    return this.#indent.length <= 2 ? text : text.replace(/^ +/gm, (blanks) => blanks.padEnd(this.#indent.length));
  }

  protected override label(block: number): string {
    return this.#body.labels[block] ?? super.label(block);
  }

  protected override successors(block: number): string | undefined {
    const { listsSuccessors, labels, weights } = this.#body;
    if (!listsSuccessors[block] && labels[block]) return undefined;
    const name = (edge: number): string => `%bb.${this.spelling.blockNumber(this.columns.get(View.EdgeTo, edge))}`;
    return this.edges(block)
      .map((edge) => name(edge) + (weights[edge] ?? ""))
      .join(", ");
  }

  protected override liveIn(entry: number): string {
    return super.liveIn(entry) + (this.#body.laneMasks[entry] ?? "");
  }

  protected override instructions(block: number): string {
    const { columns } = this;
    const { source, lineStarts, lineEnds, comments, suffixes } = this.#body;
    let text = "";
    // Untouched lines that follow each other are copied in one piece.
    let runStart = 0;
    let runEnd = 0;
    for (let instr = columns.get(View.BlockFirst, block); instr; instr = columns.get(View.InstrNext, instr)) {
      const isUntouched = !(columns.get(View.InstrMarks, instr) & (Mark.Changed | Mark.LocationDropped));
      if (!isUntouched || lineStarts[instr] !== runEnd) {
        text += source.text.slice(runStart, runEnd) + (comments.get(instr) ?? "");
        runStart = runEnd = isUntouched ? lineStarts[instr] : 0;
      }
      if (isUntouched) runEnd = lineEnds[instr];
      else text += `    ${this.instruction(instr)}${suffixes.get(instr) ?? ""}\n`;
    }
    text += source.text.slice(runStart, runEnd);
    return text && !text.endsWith("\n") ? `${text}\n` : text;
  }

  protected override trailer(instr: number): Trailer | undefined {
    const origin = this.columns.get(View.InstrOrigin, instr);
    const trailer = this.#body.trailers[origin];
    return trailer && origin !== instr ? { attachments: [], location: trailer.location } : trailer;
  }

  protected override operand(op: number, isResult: boolean): string {
    const { ties, hiddenSymbols } = this.#body;
    const isSymbol = (this.columns.get(View.OperandInfo, op) & OperandBit.Kind) === OperandKind.Symbol;
    if (isSymbol && hiddenSymbols.has(this.columns.get(View.OperandValue, op))) return "";
    return super.operand(op, isResult) + (ties.get(op) ?? "");
  }
}
