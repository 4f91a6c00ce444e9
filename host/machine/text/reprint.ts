// Prints a body that was read. All that has not changed is copied from the source, in as few pieces as possible.
// Comments and blank lines stay where they were, whatever becomes of the instructions around them.
import { Mark, Trait, View } from "../../../assembly/abi/ir.js";
import type { BlockText, Body } from "./body.js";
import { skipBlanks } from "./characters.js";
import { Printer } from "./print.js";
import { Scanner } from "./scanner.js";
import type { Trailer } from "./spelling.js";
import { readLineEnd } from "./trailer.js";

const LIST_LINE = /^[ \t]*(?:successors|liveins)[ \t]*:.*\n/gm;

export class Reprinter extends Printer {
  readonly #body: Body;
  readonly #scanner: Scanner;
  /** Those that spell out a class which their register no longer has, or that share a line with their label. */
  readonly #stale = new Set<number>();
  /** The output is `#done`, and then the source from `#copyStart` to `#copyEnd`. */
  #done = "";
  #copyStart = 0;
  #copyEnd = 0;
  #labelIndent = "";
  #indent = "";

  constructor(body: Body) {
    super(body.func, body.spelling, (tag) => body.accesses[tag]);
    this.#body = body;
    this.#scanner = new Scanner(body.source, body.func.target);
  }

  override body(): string {
    const { columns } = this;
    const { blocks, classedUses, classes, lineStarts, tailStart, end, blankLine = "\n" } = this.#body;
    for (const [instr, reg] of classedUses)
      if (columns.get(View.RegClass, reg) !== classes[reg]) this.#stale.add(instr);
    // A YAML block takes its indentation from its first line, and no later line may have less.
    this.#labelIndent = blocks.length > 1 ? this.#indentAt(blocks[1].labelStart) : "  ";
    this.#indent = (lineStarts.length > 1 && this.#indentAt(lineStarts[1])) || `${this.#labelIndent}  `;
    for (const { inlineStart, firstInstr } of blocks)
      if (inlineStart && inlineStart === lineStarts[firstInstr]) this.#stale.add(firstInstr);
    this.#done = "";
    this.#copyStart = this.#copyEnd = 0;
    for (let block = columns.entry; block; block = columns.get(View.BlockNext, block)) {
      if (block < blocks.length) this.#writeBlock(block, blocks[block]);
      else this.#writeNewBlock(block, blankLine);
    }
    this.#copy(tailStart, end);
    this.#write("");
    return this.#done;
  }

  #copy(start: number, end: number): void {
    if (start >= end) return;
    if (start !== this.#copyEnd) {
      this.#write("");
      this.#copyStart = start;
    }
    this.#copyEnd = end;
  }

  #write(text: string): void {
    this.#done += this.#scanner.text.slice(this.#copyStart, this.#copyEnd) + text;
    this.#copyStart = this.#copyEnd;
  }

  #indentAt(line: number): string {
    return this.#scanner.text.slice(line, skipBlanks(this.#scanner.text, line));
  }

  #lineAfter(at: number): number {
    return this.#scanner.text.indexOf("\n", at) + 1;
  }

  #endOf(instr: number): number {
    return this.#body.bundleEnds.get(instr) ?? this.#lineAfter(this.#body.operandEnds[instr]);
  }

  #writeNewBlock(block: number, blankLine: string): void {
    const { columns } = this;
    const isFirst = block === columns.entry;
    // Between the two halves of a call sequence, every block must say how much stack the sequence holds.
    const next = this.#body.blocks[columns.get(View.EdgeTo, columns.get(View.BlockFirstOut, block))];
    const nextLabel = next ? this.#scanner.text.slice(next.labelStart, this.#lineAfter(next.labelStart)) : "";
    const frame = /^[^;]*[(,]\s*(call-frame-size\s+\d+)/.exec(nextLabel)?.[1];
    const label = `${this.#labelIndent}${this.blockName(block)}${frame ? ` (${frame})` : ""}:\n`;
    this.#write((isFirst ? "" : blankLine) + label + this.#lists(block, true) + blankLine);
    for (let instr = columns.get(View.BlockFirst, block); instr; instr = columns.get(View.InstrNext, instr)) {
      this.#writeInstruction(instr);
    }
    if (isFirst) this.#write(blankLine);
  }

  #writeBlock(block: number, text: BlockText): void {
    const { columns } = this;
    const { lineStarts } = this.#body;
    const { firstInstr, endInstr } = text;
    this.#writeHeader(block, text);
    if (firstInstr < endInstr) this.#copy(text.headerEnd, lineStarts[firstInstr]);
    // The lines between instructions have been written up to this one.
    let reached = firstInstr;
    for (let instr = columns.get(View.BlockFirst, block); instr; instr = columns.get(View.InstrNext, instr)) {
      if (instr >= reached && instr < endInstr) {
        this.#copyGaps(reached, instr);
        if (this.#isUntouched(instr)) {
          const start = lineStarts[instr];
          while (
            instr + 1 < endInstr &&
            columns.get(View.InstrNext, instr) === instr + 1 &&
            this.#isUntouched(instr + 1)
          )
            instr++;
          this.#copy(start, this.#endOf(instr));
        } else {
          this.#writeInstruction(instr);
        }
        reached = instr;
      } else {
        this.#writeInstruction(instr);
      }
    }
    this.#copyGaps(reached, endInstr - 1);
  }

  /** Copies whatever is not an instruction between the lines of these two. */
  #copyGaps(first: number, last: number): void {
    for (let instr = first; instr < last; instr++) this.#copy(this.#endOf(instr), this.#body.lineStarts[instr + 1]);
  }

  #isUntouched(instr: number): boolean {
    const marks = this.columns.get(View.InstrMarks, instr);
    if (marks & Mark.Changed) return false;
    if (marks & Mark.LocationDropped && readLineEnd(this.#body, this.#scanner, instr).location) return false;
    return !this.#stale.size || !this.#stale.has(instr);
  }

  #writeInstruction(instr: number): void {
    const { lineStarts, operandEnds } = this.#body;
    if (instr >= lineStarts.length) return this.#write(`${this.#indent}${this.instruction(instr)}\n`);
    if (this.#isUntouched(instr)) return this.#copy(lineStarts[instr], this.#endOf(instr));
    const { rest } = readLineEnd(this.#body, this.#scanner, instr);
    this.#write(`${this.#indentAt(lineStarts[instr]) || this.#indent}${this.instruction(instr)}${rest}\n`);
    this.#copy(this.#lineAfter(operandEnds[instr]), this.#endOf(instr));
  }

  #writeHeader(block: number, text: BlockText): void {
    if (text.inlineStart) {
      const label = this.#scanner.text.slice(text.start, text.inlineStart).trimEnd();
      return this.#write(`${label}\n${this.#lists(block, text.listsSuccessors)}`);
    }
    if (this.#hasSameLiveIns(block, text) && (!text.listsSuccessors || this.#hasSameEdges(block, text))) {
      return this.#copy(text.start, text.headerEnd);
    }
    const labelEnd = this.#lineAfter(text.labelStart);
    const comments = this.#scanner.text.slice(labelEnd, text.headerEnd).replace(LIST_LINE, "");
    this.#copy(text.start, labelEnd);
    this.#write(comments + this.#lists(block, text.listsSuccessors));
  }

  /** The engine lists edges and live-ins newest first. */
  #hasSameEdges(block: number, { firstEdge, endEdge }: BlockText): boolean {
    const { columns } = this;
    let edge = columns.get(View.BlockFirstOut, block);
    for (let expected = endEdge - 1; expected >= firstEdge; expected--, edge = columns.get(View.EdgeNextOut, edge)) {
      if (edge !== expected || columns.get(View.EdgeTo, edge) !== this.#body.edgeTargets[edge]) return false;
      if (this.#hasNewWeight(edge)) return false;
    }
    return !edge;
  }

  #hasSameLiveIns(block: number, { firstLiveIn, endLiveIn }: BlockText): boolean {
    const { columns } = this;
    if (!this.#body.tracksLiveness) return true;
    let entry = columns.get(View.BlockLiveIn, block);
    for (let expected = endLiveIn - 1; expected >= firstLiveIn; expected--) {
      if (entry !== expected) return false;
      entry = columns.get(View.LiveInNext, entry);
    }
    return !entry;
  }

  #lists(block: number, withSuccessors: boolean): string {
    const { columns } = this;
    const line = (key: string, items: string[]): string => `${this.#indent}${`${key}: ${items.join(", ")}`.trim()}\n`;
    const edges = withSuccessors ? columns.list(columns.get(View.BlockFirstOut, block), View.EdgeNextOut) : undefined;
    const successors = edges?.reverse().map((edge) => this.#successor(edge));
    const liveIns = this.liveIns(block).map((entry) => this.liveIn(entry) + (this.#body.laneMasks.get(entry) ?? ""));
    return (successors ? line("successors", successors) : "") + (liveIns.length ? line("liveins", liveIns) : "");
  }

  protected override liveIns(block: number): number[] {
    const entries = super.liveIns(block);
    if (this.#body.tracksLiveness) return entries;
    const text = this.#body.blocks.at(block);
    return text ? entries.filter((entry) => entry >= text.firstLiveIn && entry < text.endLiveIn) : [];
  }

  #hasNewWeight(edge: number): boolean {
    const written = this.#body.weights[edge];
    return written >= 0 && this.columns.weight(edge) >= 0 && Math.fround(written) !== this.columns.weight(edge);
  }

  #successor(edge: number): string {
    const { text } = this.#scanner;
    const start = this.#body.weightStarts[edge] ?? 0;
    const weight = this.#hasNewWeight(edge)
      ? `(0x${Math.ceil(this.columns.weight(edge)).toString(16).padStart(8, "0")})`
      : text.slice(start, start && text.indexOf(")", start) + 1);
    return `%${this.blockName(this.columns.get(View.EdgeTo, edge))}${weight}`;
  }

  /** An instruction that a pass made from another has only that one's source line. */
  protected override trailer(instr: number): Trailer | undefined {
    const origin = this.columns.origin(instr);
    if (!origin || origin >= this.#body.lineStarts.length) return undefined;
    const { attachments, location } = readLineEnd(this.#body, this.#scanner, origin);
    const own = origin === instr ? attachments : [];
    // A debug instruction's location is its variable's scope, and so it is never dropped.
    const isDebug = this.target.traits[this.columns.get(View.InstrOpcode, instr)] & Trait.Debug;
    return isDebug && location ? { attachments: [...own, location] } : { attachments: own, location };
  }

  /** A copy of an instruction has the ties of its original. */
  protected override tie(instr: number, op: number): string {
    const { columns } = this;
    const origin = columns.origin(instr);
    const ties = this.#body.ties.get(origin);
    if (!ties || columns.get(View.InstrOpcode, instr) !== columns.get(View.InstrOpcode, origin)) return "";
    return ties[op - columns.get(View.InstrOperands, instr)] ?? "";
  }
}
