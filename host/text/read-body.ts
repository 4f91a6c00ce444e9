// Reads the blocks and instructions of a MIR body, for any target, into a function of the engine.
import { BlockFlag, OperandBit, OperandKind, Trait } from "../../assembly/abi/ir.js";
import type { Exports } from "../core.js";
import type { Unit } from "../unit.js";
import { Body } from "./body.js";
import { GENERIC_MIR, OperandReader } from "./read-operands.js";
import { Char, Scanner } from "./scanner.js";
import type { Source } from "./source.js";
import { PROMISES, type Trailer } from "./spelling.js";

/** The arguments of the engine's `addAccess`, but for the tag. */
export type AccessFacts = readonly [
  flags: number,
  size: number,
  object: number,
  offset: number,
  type: number,
  scopes: number,
  excludes: number,
];

/** What the text around a body knows about the names in it. `at` is where the name stands, for errors. */
export interface Surroundings {
  slot(name: string, at: number): number;
  access(text: string, at: number): AccessFacts;
}

const PROMISE_BITS = new Map(PROMISES.map((word, bit) => [word, 1 << bit]));
const promise = (word: string): number => PROMISE_BITS.get(word) ?? 0;
const FRAME_CODE = promise("frame-setup") | promise("frame-destroy");
const NO_FP_EXCEPTION = promise("nofpexcept");
const NO_MERGE = promise("nomerge");
const NO_CONVERGENT = promise("noconvergent");

/** Attachments that take part when expressions are compared, and those that do not. */
const COMPARED = new Set([
  "pre-instr-symbol",
  "post-instr-symbol",
  "heap-alloc-marker",
  "cfi-type",
  "deactivation-symbol",
]);
const CARRIED = new Set(["pcsections", "mmra", "debug-instr-number"]);

const BLOCK_FLAGS: readonly (readonly [string, BlockFlag])[] = [
  ["landing-pad", BlockFlag.LandingPad],
  ["ehfunclet-entry", BlockFlag.FuncletEntry],
  ["ehscope-entry", BlockFlag.FuncletEntry],
  ["inlineasm-br-indirect-target", BlockFlag.HiddenEntry],
  ["machine-block-address-taken", BlockFlag.HiddenEntry],
];

export class BodyReader {
  readonly body: Body;
  readonly operands: OperandReader;
  readonly #scanner: Scanner;
  readonly #exports: Exports;
  readonly #accesses = new Map<string, { facts: AccessFacts; tag: number }>();
  readonly #liveIns = new Set<number>();
  #block = 0;
  #lastInstr = 0;
  #comments = "";
  #inBundle = false;

  constructor(
    unit: Unit,
    source: Source,
    private readonly surroundings: Surroundings,
  ) {
    this.body = new Body(unit, source);
    this.#scanner = new Scanner(source);
    this.#exports = unit.open();
    this.operands = new OperandReader(this.body, this.#scanner, (name, at) => surroundings.slot(name, at));
  }

  /** Reads the lines from `start` up to `end`. */
  read(start: number, end: number): void {
    const scanner = this.#scanner;
    for (let line = start; line < end; line = scanner.end + 1) {
      scanner.startLine(line);
      if (scanner.peek() === Char.Newline) {
        if (scanner.at < scanner.end) this.#comments += `${scanner.text.slice(line, scanner.end)}\n`;
        continue;
      }
      if (scanner.takeText("bb.")) this.#readLabel(line);
      else if (!this.#block) scanner.fail('expected a block label, such as "bb.0:"');
      else if (scanner.takeText("successors:")) this.#readSuccessors();
      else if (scanner.takeText("liveins:")) this.#readLiveIns();
      else if (this.#inBundle && scanner.take(Char.CloseBrace)) this.#closeBundle();
      else this.#readInstruction(line);
      if (scanner.peek() !== Char.Newline) scanner.fail("expected a comma or the end of the line");
    }
    if (this.#inBundle) scanner.fail('expected "}" to close the bundle');
    this.body.closingComments = this.#comments;
    this.#checkNames();
  }

  #checkNames(): void {
    const { spelling, labels, classes, unit } = this.body;
    const { blockMentions, regMentions } = this.operands;
    for (let block = 1; block < blockMentions.length; block++) {
      if (!labels[block]) this.#scanner.fail(`unknown block %bb.${spelling.blockNumber(block)}`, blockMentions[block]);
    }
    for (let reg = 1; reg < regMentions.length; reg++) {
      if (classes[reg]) continue;
      const { list } = unit.target.classes.names;
      if (list.length > 2) this.#scanner.fail(`${spelling.reg(reg)} has no register class`, regMentions[reg]);
      this.operands.setClass(reg, list[1], regMentions[reg]);
    }
  }

  #readLabel(line: number): void {
    const scanner = this.#scanner;
    const { labels, labelStarts } = this.body;
    const start = scanner.at - "bb.".length;
    if (this.#inBundle) scanner.fail('expected "}" to close the bundle', start);
    const number = scanner.number("a block number");
    const block = (this.#block = this.operands.blockId(number, start));
    if (labels[block]) scanner.fail(`bb.${number} is defined twice`, start);
    if (scanner.here === Char.Dot) scanner.skipName();
    if (scanner.peek() === Char.Open) {
      const attributes = /\((?:[^()"]|"[^"\n]*")*\)/y;
      attributes.lastIndex = scanner.at;
      const found = attributes.exec(scanner.text)?.[0] ?? "";
      if (!found || attributes.lastIndex > scanner.end) scanner.fail('expected ")"');
      scanner.at = attributes.lastIndex;
      for (const [word, flag] of BLOCK_FLAGS) if (found.includes(word)) this.#exports.flagBlock(block, flag);
    }
    scanner.expect(Char.Colon);
    this.#exports.appendBlock(block);
    labels[block] = this.#takeComments() + scanner.text.slice(line, scanner.end);
    labelStarts[block] = start;
    this.#liveIns.clear();
  }

  #readSuccessors(): void {
    const scanner = this.#scanner;
    this.#exports.flagBlock(this.#block, BlockFlag.ExplicitSuccessors);
    this.body.listsSuccessors[this.#block] = true;
    if (scanner.peek() === Char.Newline) return;
    do {
      const to = this.operands.block();
      let written = "";
      if (scanner.take(Char.Open)) {
        written = scanner.word();
        if (!(Number(written) >= 0) || !written) scanner.fail("expected a branch weight", scanner.at - written.length);
        scanner.expect(Char.Close);
      }
      this.#exports.addEdge(this.#block, to, written ? Number(written) : -1);
      this.body.weights.push(written && `(${written})`);
    } while (scanner.take(Char.Comma));
  }

  #readLiveIns(): void {
    const scanner = this.#scanner;
    if (scanner.peek() === Char.Newline) return;
    do {
      const register = this.operands.physical();
      const laneMask = scanner.take(Char.Colon) ? `:${scanner.word()}` : "";
      if (this.#liveIns.has(register)) continue;
      this.#liveIns.add(register);
      this.#exports.addLiveIn(this.#block, register);
      this.body.laneMasks.push(laneMask);
    } while (scanner.take(Char.Comma));
  }

  #closeBundle(): void {
    const { suffixes, lineEnds } = this.body;
    suffixes.set(this.#lastInstr, `${suffixes.get(this.#lastInstr) ?? ""}\n    }`);
    lineEnds[this.#lastInstr] = this.#scanner.end + 1;
    this.#comments = "";
    this.#inBundle = false;
  }

  #readInstruction(line: number): void {
    const scanner = this.#scanner;
    const { body, operands } = this;
    const { target } = body.unit;
    const start = scanner.at;
    this.#exports.beginInstr();
    operands.kinds.length = 0;
    if (this.#startsWithResults()) {
      do operands.read(OperandBit.Def, false);
      while (scanner.take(Char.Comma));
      scanner.expect(Char.Equals);
    }
    const results = operands.kinds.length;

    let promises = 0;
    let opcode: number | undefined;
    while (opcode === undefined) {
      scanner.peek();
      const at = scanner.at;
      let word = scanner.word();
      while (scanner.here === Char.Dot) word += scanner.text[scanner.at++] + scanner.word();
      opcode = target.opcodes.ids.get(word);
      if (opcode === undefined && !promise(word)) this.#refuseOpcode(word, at);
      if (opcode === undefined) promises |= promise(word);
    }

    let traits = target.traits[opcode];
    const trailer = this.#readInputs(traits);
    if (scanner.peek() === Char.Colon && scanner.takeText("::")) this.#readAccesses();
    const opensBundle = scanner.take(Char.OpenBrace);
    if (promises & NO_FP_EXCEPTION) traits &= ~Trait.FpException;
    if (promises & NO_CONVERGENT) traits &= ~Trait.Convergent;
    if (promises & NO_MERGE) traits |= Trait.NoMerge;
    if (promises & FRAME_CODE) traits |= Trait.Pinned;
    if (opensBundle || this.#inBundle) traits |= Trait.Pinned | Trait.SideEffects;
    if (
      traits & Trait.Terminator &&
      operands.kinds.indexOf(OperandKind.Block) !== operands.kinds.lastIndexOf(OperandKind.Block)
    ) {
      traits |= Trait.Barrier;
    }
    if (traits & (Trait.Phi | Trait.Copy)) this.#checkShape(traits, results, start);

    const instr = (this.#lastInstr = this.#exports.placeInstr(opcode, traits, promises, this.#block, 0));
    body.lineStarts.push(line);
    body.lineEnds.push(scanner.end + 1);
    body.trailers.push(trailer);
    if (this.#comments) body.comments.set(instr, this.#takeComments());
    if (opensBundle) body.suffixes.set(instr, " {");
    this.#inBundle ||= opensBundle;
  }

  #startsWithResults(): boolean {
    const scanner = this.#scanner;
    const start = scanner.at;
    const code = scanner.here;
    if (code === Char.Percent || code === Char.Dollar) return true;
    const isFlag = code >= Char.LowerA && this.operands.isFlagWord(scanner.word());
    scanner.at = start;
    return isFlag;
  }

  #refuseOpcode(word: string, at: number): never {
    const reason = `unknown opcode "${word}" for ${this.body.unit.target.name}`;
    this.#scanner.fail(!word ? "expected an opcode" : word.startsWith("G_") ? GENERIC_MIR : reason, at);
  }

  #readInputs(traits: number): Trailer | undefined {
    const scanner = this.#scanner;
    const next = scanner.peek();
    if (next === Char.Newline || next === Char.Colon || next === Char.OpenBrace) return undefined;
    let attachments: string[] | undefined;
    let location: string | undefined;
    do {
      const word = this.operands.read(0, (traits & Trait.Debug) !== 0);
      if (word === undefined) continue;
      const start = scanner.at;
      const text = scanner.item();
      if (word === "debug-location") location = text;
      else if (CARRIED.has(word) || COMPARED.has(word)) (attachments ??= []).push(text);
      // The directives of call-frame information have commas of their own, and each piece stays as it is.
      else if (traits & Trait.Pinned) this.operands.addSymbol(text);
      else scanner.fail(`expected an operand, not "${word}"`, start);
      if (COMPARED.has(word)) this.body.hiddenSymbols.add(this.operands.addSymbol(text));
    } while (scanner.take(Char.Comma));
    return attachments || location ? { attachments: attachments ?? [], location } : undefined;
  }

  #readAccesses(): void {
    const scanner = this.#scanner;
    do {
      if (scanner.peek() !== Char.Open) scanner.fail('expected "(" to start a memory operand');
      const start = scanner.at;
      const text = scanner.item();
      let known = this.#accesses.get(text);
      if (!known)
        this.#accesses.set(
          text,
          (known = { facts: this.surroundings.access(text, start), tag: this.body.accesses.push(text) - 1 }),
        );
      const { facts } = known;
      this.#exports.addAccess(facts[0], facts[1], facts[2], facts[3], facts[4], facts[5], facts[6], known.tag);
    } while (scanner.take(Char.Comma));
  }

  #checkShape(traits: number, results: number, at: number): void {
    const { kinds } = this.operands;
    if (traits & Trait.Copy) {
      if (results !== 1 || !(kinds[1] <= OperandKind.Physical))
        this.#scanner.fail("a copy has one result and reads one register", at);
      return;
    }
    const alternates = kinds.every(
      (kind, index) => kind === (index && index % 2 === 0 ? OperandKind.Block : OperandKind.Virtual),
    );
    if (results !== 1 || kinds.length % 2 !== 1 || !alternates) {
      this.#scanner.fail("a phi has one virtual result, and pairs of a virtual register and a block", at);
    }
  }

  #takeComments(): string {
    const comments = this.#comments;
    this.#comments = "";
    return comments;
  }
}
