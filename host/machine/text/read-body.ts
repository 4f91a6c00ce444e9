// Reads the blocks of a MIR body, for any target, into a function of the engine.
import { BlockFlag } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import type { MachineFunction } from "../function.js";
import { Body, type BlockText } from "./body.js";
import { Char, startsWord } from "./characters.js";
import { Entities } from "./entities.js";
import { InstructionReader, type Surroundings } from "./read-instruction.js";
import { Scanner } from "./scanner.js";
import type { Source } from "./source.js";

const BLOCK_FLAGS = new Map([
  ["landing-pad", BlockFlag.LandingPad],
  ["ehfunclet-entry", BlockFlag.FuncletEntry],
  ["ehscope-entry", BlockFlag.FuncletEntry],
  ["inlineasm-br-indirect-target", BlockFlag.HiddenEntry],
  ["machine-block-address-taken", BlockFlag.HiddenEntry],
]);

export class BodyReader {
  readonly body: Body;
  readonly scanner: Scanner;
  readonly entities: Entities;
  readonly instructions: InstructionReader;
  readonly #exports: Exports;
  /** By physical register: the id of its latest entry in a list of live-ins. */
  readonly #liveIns = new Map<number, number>();
  #nextLiveIn = 1;
  #block = 0;
  #text: BlockText;

  constructor(func: MachineFunction, source: Source, surroundings: Surroundings) {
    this.body = new Body(func, source);
    this.scanner = new Scanner(source, func.target);
    this.entities = new Entities(this.body, this.scanner);
    this.instructions = new InstructionReader(this.body, this.scanner, this.entities, surroundings);
    this.#exports = func.open();
    this.#text = this.body.blocks[0];
  }

  /** Reads the lines from `start` up to `end`. */
  read(start: number, end: number): void {
    const { scanner, body } = this;
    body.tailStart = scanner.at = start;
    body.end = end;
    while (scanner.at < end) this.#readLine();
    this.#endBlock(Math.max(start, end - 1));
    this.entities.check();
  }

  #readLine(): void {
    const { scanner, body } = this;
    const line = scanner.at;
    const code = scanner.peek();
    if (code === Char.Newline || code === Char.Hash) {
      if (scanner.here === Char.Newline) body.blankLine ??= blankLike(scanner.text.slice(line, scanner.at + 1));
      return scanner.nextLine();
    }
    const start = scanner.at;
    const first = startsWord(code) ? scanner.word() : undefined;
    let isHeader = true;
    if (first?.text === "bb" && scanner.here === Char.Dot) {
      this.#readLabel(line, start);
      if (scanner.peek() !== Char.Newline) return this.#continueLabelLine();
    } else if (!this.#block) scanner.fail('expected a block label, such as "bb.0:"', start);
    else if (first?.text === "successors" && this.#startsList(start)) this.#readSuccessors();
    else if (first?.text === "liveins" && this.#startsList(start)) this.#readLiveIns();
    else {
      isHeader = false;
      if (code !== Char.CloseBrace) this.instructions.read(this.#block, line, start, first);
      if (scanner.peek() === Char.CloseBrace) this.#closeBundle();
    }
    if (scanner.peek() !== Char.Newline) scanner.fail("expected a comma or the end of the line");
    scanner.nextLine();
    if (isHeader) this.#text.headerEnd = scanner.at;
    body.tailStart = scanner.at;
  }

  #readLabel(line: number, start: number): void {
    const { scanner, body } = this;
    this.#endBlock(start);
    scanner.at++;
    const block = (this.#block = this.entities.readBlock(start));
    const text = (this.#text = body.blocks[block]);
    if (text.headerEnd) scanner.fail(`bb.${body.spelling.blockNumber(block)} is defined twice`, start);
    if (scanner.take(Char.Open)) this.#readAttributes();
    scanner.expect(Char.Colon);
    this.#exports.appendBlock(block);
    text.start = body.tailStart;
    text.labelStart = line;
    text.firstInstr = body.lineStarts.length;
    text.firstEdge = body.edgeTargets.length;
    text.firstLiveIn = this.#nextLiveIn;
  }

  /** What follows the label is read as a line of its own. */
  #continueLabelLine(): void {
    const { scanner } = this;
    if (scanner.takeText("bb.")) scanner.fail("a label must start its line", scanner.at - "bb.".length);
    this.#text.inlineStart = this.#text.headerEnd = this.body.tailStart = scanner.at;
  }

  #endBlock(at: number): void {
    if (this.instructions.isInBundle) this.scanner.fail('expected "}" to close the bundle', at);
    this.#text.endInstr = this.body.lineStarts.length;
    this.#text.endEdge = this.body.edgeTargets.length;
    this.#text.endLiveIn = this.#nextLiveIn;
  }

  #readAttributes(): void {
    const { scanner } = this;
    do {
      const flag = startsWord(scanner.peek()) && BLOCK_FLAGS.get(scanner.word().text);
      if (flag) this.#exports.flagBlock(this.#block, flag);
      scanner.skipItem();
    } while (scanner.take(Char.Comma));
    scanner.expect(Char.Close);
  }

  #startsList(start: number): boolean {
    const { scanner } = this;
    const end = scanner.at;
    if (!scanner.take(Char.Colon)) {
      scanner.at = end;
      return false;
    }
    if (this.body.lineStarts.length === this.#text.firstInstr) return true;
    return scanner.fail(`"${scanner.text.slice(start, end)}:" must come before the block's instructions`, start);
  }

  #readSuccessors(): void {
    const { scanner, body } = this;
    this.#exports.flagBlock(this.#block, BlockFlag.ExplicitSuccessors);
    this.#text.listsSuccessors = true;
    if (scanner.peek() === Char.Newline) return;
    do {
      scanner.peek();
      const start = scanner.at;
      if (!scanner.takeText("%bb.")) scanner.fail("expected a block, such as %bb.1");
      const to = this.entities.readBlock(start);
      const hasWeight = scanner.peek() === Char.Open;
      body.edgeTargets.push(to);
      body.weightStarts.push(hasWeight ? scanner.at : 0);
      const weight = hasWeight ? this.#readWeight() : -1;
      body.weights.push(weight);
      this.#exports.addEdge(this.#block, to, weight);
    } while (scanner.take(Char.Comma));
  }

  #readWeight(): number {
    const { scanner } = this;
    scanner.at++;
    scanner.peek();
    const start = scanner.at;
    const weight = Number(scanner.freeWord() || NaN);
    if (!(weight >= 0 && weight < 2 ** 32)) scanner.fail("expected a branch weight of at most 32 bits", start);
    scanner.expect(Char.Close);
    return weight;
  }

  #readLiveIns(): void {
    const { scanner } = this;
    const { laneMasks } = this.body;
    if (scanner.peek() === Char.Newline) return;
    do {
      if (scanner.peek() !== Char.Dollar) scanner.fail("expected a physical register");
      const register = this.entities.readPhysical();
      if (!register) scanner.fail("$noreg cannot be live", scanner.at - "$noreg".length);
      const laneMask = scanner.take(Char.Colon) ? `:${scanner.item().trim()}` : "";
      const earlier = this.#liveIns.get(register) ?? 0;
      if (earlier >= this.#text.firstLiveIn) {
        // The engine lists a register once, and all its lanes cover both entries.
        laneMasks.delete(earlier);
        continue;
      }
      if (laneMask) laneMasks.set(this.#nextLiveIn, laneMask);
      this.#liveIns.set(register, this.#nextLiveIn++);
      this.#exports.addLiveIn(this.#block, register);
    } while (scanner.take(Char.Comma));
  }

  #closeBundle(): void {
    const { scanner, body } = this;
    if (!this.instructions.isInBundle) scanner.fail("there is no bundle to close");
    this.instructions.isInBundle = false;
    body.bundleEnds.set(body.lineStarts.length - 1, body.source.lineEnd(scanner.at++) + 1);
  }
}

/** A line on which the scanner found nothing may still hold a comment. */
const blankLike = (line: string): string | undefined => (line.trim() ? undefined : line);
