// The registers and blocks that a MIR body names. Each gets its id in the engine when it is first mentioned.
import type { Exports } from "../../runtime/runtime.js";
import { BlockText, type Body } from "./body.js";
import { Char } from "./characters.js";
import type { Scanner } from "./scanner.js";
import type { Word } from "./words.js";

export const GENERIC_MIR = "this is generic (GlobalISel) MIR; windlass reads MIR after instruction selection";

export class Entities {
  /** Ids by number. Where the numbers are far apart, these arrays turn into hash tables by themselves. */
  readonly #numberedRegs: number[] = [];
  readonly #numberedBlocks: number[] = [];
  #namedRegs: Map<string, number> | undefined;
  #generic: Set<number> | undefined;
  /** By register id. */
  readonly #firstMentions: number[] = [0];
  readonly #isDefined: boolean[] = [false];
  readonly #exports: Exports;
  /** Where a register is first defined again, or only in part. 0 for code in SSA form. */
  redefinition = 0;

  constructor(
    private readonly body: Body,
    private readonly scanner: Scanner,
  ) {
    this.#exports = body.func.open();
  }

  numberedReg(number: number, at: number): number {
    const known = this.#numberedRegs[number];
    if (known !== undefined) return known;
    if (this.isGeneric(number)) this.scanner.fail(GENERIC_MIR, at);
    this.#takeNumber(number);
    return (this.#numberedRegs[number] = this.#addReg(number, at));
  }

  /** For a register without a class, which only debug information may use. */
  noteGeneric(number: number): void {
    (this.#generic ??= new Set()).add(number);
    this.#takeNumber(number);
  }

  isGeneric(number: number): boolean {
    return !!this.#generic?.has(number);
  }

  #takeNumber(number: number): void {
    const { spelling } = this.body;
    if (number >= spelling.firstFreeReg) spelling.firstFreeReg = number + 1;
  }

  namedReg(name: string, at: number): number {
    let reg = (this.#namedRegs ??= new Map()).get(name);
    if (reg === undefined) this.#namedRegs.set(name, (reg = this.#addReg(name, at)));
    return reg;
  }

  #addReg(name: string | number, at: number): number {
    const reg = this.#exports.addReg(0);
    this.body.spelling.regs[reg] = name;
    this.body.classes.push(0);
    this.#firstMentions.push(at);
    this.#isDefined.push(false);
    return reg;
  }

  define(reg: number, isPartial: boolean, at: number): void {
    if (this.#isDefined[reg] || isPartial) this.redefinition ||= at;
    this.#isDefined[reg] = true;
  }

  /** Reads the name of a class, which `reg` then has. */
  readClass(reg: number): void {
    const start = this.scanner.at;
    const word = this.scanner.word();
    const { classes } = this.body;
    if (!word.regClass || (classes[reg] && classes[reg] !== word.regClass)) this.#refuseClass(reg, word, start);
    if (!classes[reg]) this.#exports.setClass(reg, (classes[reg] = word.regClass));
  }

  #refuseClass(reg: number, { text, regClass }: Word, at: number): never {
    const { func, spelling, classes } = this.body;
    const old = func.target.classes.names.list[classes[reg]];
    if (regClass) return this.scanner.fail(`${spelling.reg(reg)} already has the class "${old}"`, at);
    if (text === "_" || this.scanner.here === Char.Open) return this.scanner.fail(GENERIC_MIR, at);
    return this.scanner.fail(`unknown register class "${text}" for ${func.target.name}`, at);
  }

  /** Reads what follows `bb.`: a number, and perhaps a name. */
  readBlock(start: number): number {
    const { scanner } = this;
    const number = scanner.id("a block number");
    if (scanner.here === Char.Dot) scanner.skipName();
    return this.#numberedBlocks[number] ?? this.#addBlock(number, start);
  }

  #addBlock(number: number, at: number): number {
    const { spelling, blocks } = this.body;
    const block = (this.#numberedBlocks[number] = this.#exports.addBlock(0));
    spelling.blocks[block] = number;
    if (number >= spelling.firstFreeBlock) spelling.firstFreeBlock = number + 1;
    blocks.push(new BlockText(at));
    return block;
  }

  /** Reads `$name`. */
  readPhysical(): number {
    const { scanner } = this;
    const start = scanner.at++;
    const word = scanner.word();
    if (word.register || word.text === "noreg") return word.register;
    return scanner.fail(`unknown register "$${word.text}" for ${this.body.func.target.name}`, start);
  }

  /** Once the body is read: every block must have a label, and every register a class. */
  check(): void {
    const { spelling, blocks, classes, func } = this.body;
    for (let block = 1; block < blocks.length; block++) {
      const { headerEnd, firstMention } = blocks[block];
      if (!headerEnd) this.scanner.fail(`unknown block %bb.${spelling.blockNumber(block)}`, firstMention);
    }
    const hasOneClass = func.target.classes.names.count === 2;
    for (let reg = classes.indexOf(0, 1); reg > 0; reg = classes.indexOf(0, reg + 1)) {
      if (!hasOneClass) this.scanner.fail(`${spelling.reg(reg)} has no register class`, this.#firstMentions[reg]);
      this.#exports.setClass(reg, (classes[reg] = 1));
    }
  }
}
