// Reads the operands of a MIR body into the engine, and keeps track of the registers and blocks that they name.
import { OperandBit, OperandKind } from "../../assembly/abi/ir.js";
import type { Exports } from "../core.js";
import type { Description } from "../target/description.js";
import type { Body } from "./body.js";
import { Char, isDigit, type Scanner } from "./scanner.js";
import { REGISTER_WORDS } from "./spelling.js";

const FLAG_WORDS = new Map<string, number>([
  ...REGISTER_WORDS,
  ["implicit", OperandBit.Implicit],
  ["implicit-def", OperandBit.Implicit | OperandBit.Def],
  ["def", OperandBit.Def],
]);
/** What `%` starts, other than a virtual register or a block. */
const PERCENT_NAMES = /(?:stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\./y;
/** The words that start an operand which the engine only compares. */
const SYMBOL_WORDS =
  /^(?:i\d+|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128|target-flags|target-index|blockaddress|intrinsic|intpred|floatpred|shufflemask|dbg-instr-ref|lanemask|liveout|distinct)$/;
/** Past this, numbered registers are looked up in a map, so that one large number cannot take all memory. */
const DENSE_NUMBERS = 1 << 24;
const MOST_SUB_REGISTERS = 1 << 16;

export class OperandReader {
  /** The id that the next operand gets. */
  #nextOperand = 1;
  readonly #numbered: number[] = [];
  readonly #named = new Map<string | number, number>();
  readonly #blocks = new Map<number, number>();
  /** By id: where it was first named. */
  readonly regMentions: number[] = [0];
  readonly blockMentions: number[] = [0];
  readonly #isDefined: boolean[] = [false];
  readonly #exports: Exports;
  readonly #target: Description;
  hasVirtual = false;
  isSsa = true;
  /** The kinds of the operands of the instruction at hand. */
  readonly kinds: OperandKind[] = [];

  constructor(
    private readonly body: Body,
    private readonly scanner: Scanner,
    private readonly slotOf: (name: string, at: number) => number,
  ) {
    this.#exports = body.unit.open();
    this.#target = body.unit.target;
  }

  regId(name: string | number, at: number): number {
    const isDense = typeof name === "number" && name < DENSE_NUMBERS;
    let id = isDense ? this.#numbered[name] : this.#named.get(name);
    if (id !== undefined) return id;
    const { spelling, classes } = this.body;
    id = this.#exports.addReg(0);
    if (isDense) this.#numbered[name] = id;
    else this.#named.set(name, id);
    if (typeof name === "number" && name >= spelling.firstFreeReg) spelling.firstFreeReg = name + 1;
    spelling.regs[id] = name;
    classes[id] = 0;
    this.regMentions[id] = at;
    this.#isDefined[id] = false;
    return id;
  }

  setClass(reg: number, name: string, at: number): void {
    const regClass = this.#target.classes.names.ids.get(name);
    if (regClass === undefined) {
      const isGeneric = name === "_" || this.scanner.text[at + name.length] === "(";
      this.scanner.fail(isGeneric ? GENERIC_MIR : `unknown register class "${name}" for ${this.#target.name}`, at);
    }
    const { classes } = this.body;
    if (classes[reg] === regClass) return;
    if (classes[reg])
      this.scanner.fail(
        `${this.body.spelling.reg(reg)} already has the class "${this.#target.classes.names.list[classes[reg]]}"`,
        at,
      );
    this.#exports.setClass(reg, (classes[reg] = regClass));
  }

  blockId(number: number, at: number): number {
    let id = this.#blocks.get(number);
    if (id !== undefined) return id;
    const { spelling } = this.body;
    this.#blocks.set(number, (id = this.#exports.addBlock(0)));
    spelling.blocks[id] = number;
    spelling.firstFreeBlock = Math.max(spelling.firstFreeBlock, number + 1);
    this.blockMentions[id] = at;
    return id;
  }

  /** Reads `%bb.N`, with or without a name after it. */
  block(): number {
    const { scanner } = this;
    scanner.peek();
    const start = scanner.at;
    if (!scanner.takeText("%bb.")) scanner.fail("expected a block, such as %bb.1");
    const id = this.blockId(scanner.number("a block number"), start);
    if (scanner.here === Char.Dot) scanner.skipName();
    return id;
  }

  /** Reads `$name`. */
  physical(): number {
    const { scanner } = this;
    scanner.expect(Char.Dollar);
    const name = scanner.word();
    const id = name === "noreg" ? 0 : this.#target.registers.names.ids.get(name);
    return id ?? scanner.fail(`unknown register "$${name}" for ${this.#target.name}`, scanner.at - name.length - 1);
  }

  /** Whether the word can only start a register operand. */
  isFlagWord(word: string): boolean {
    return FLAG_WORDS.has(word);
  }

  /** Reads one operand. If a word that starts none comes instead, it is left unread and returned. */
  read(flags: number, isDebug: boolean): string | undefined {
    const { scanner } = this;
    let code = scanner.peek();
    const start = scanner.at;
    let needsRegister = flags !== 0;
    for (; isLetter(code); code = scanner.peek()) {
      const word = scanner.word();
      const flag = FLAG_WORDS.get(word);
      if (flag === undefined)
        return needsRegister
          ? scanner.fail("expected a register", scanner.at - word.length)
          : this.#readWord(word, start);
      flags |= flag;
      needsRegister = true;
    }
    if (code === Char.Dollar) {
      this.#add(OperandKind.Physical, flags, this.physical());
      this.#readTie();
    } else if (code === Char.Percent) {
      this.#readPercent(flags, needsRegister, isDebug);
    } else if (needsRegister) {
      scanner.fail("expected a register");
    } else if (isDigit(code) || code === Char.Minus) {
      this.#readInteger();
    } else if ("@&!<".includes(String.fromCharCode(code))) {
      this.addSymbol(scanner.item());
    } else {
      scanner.fail("expected an operand");
    }
    return undefined;
  }

  addSymbol(text: string): number {
    const id = this.body.spelling.symbols.intern(text);
    this.#add(OperandKind.Symbol, 0, id);
    return id;
  }

  #add(kind: OperandKind, info: number, value: number): void {
    this.#exports.addOperand(kind | info, value);
    this.#count(kind);
  }

  #count(kind: OperandKind): void {
    this.kinds.push(kind);
    this.#nextOperand++;
  }

  #readWord(word: string, start: number): string | undefined {
    const { scanner } = this;
    if (SYMBOL_WORDS.test(word)) return void this.addSymbol(scanner.item(start));
    if (word === "_") return void this.#add(OperandKind.Physical, 0, 0);
    const isCustom = word === "CustomRegMask";
    const name = isCustom ? scanner.item(start) : word;
    const preserved = isCustom ? Array.from(name.matchAll(/\$(\w+)/g), ([, register]) => register) : undefined;
    const unknown = preserved?.find((register) => !this.#target.registers.names.ids.has(register));
    if (unknown) scanner.fail(`unknown register "$${unknown}" for ${this.#target.name}`, start);
    const convention = this.#target.convention(name, preserved);
    if (!convention) {
      scanner.at = start;
      return word;
    }
    const mask = this.#target.maskIn(this.body.unit.core, convention);
    this.body.spelling.masks.set(mask, name);
    this.#add(OperandKind.Mask, 0, mask);
    return undefined;
  }

  #readPercent(flags: number, needsRegister: boolean, isDebug: boolean): void {
    const { scanner } = this;
    const start = scanner.at;
    PERCENT_NAMES.lastIndex = start + 1;
    if (isDigit(scanner.text.charCodeAt(start + 1))) return this.#readVirtual(flags, isDebug);
    const isBlock = scanner.text.startsWith("%bb.", start);
    if (!isBlock && !PERCENT_NAMES.test(scanner.text)) return this.#readVirtual(flags, isDebug);
    if (needsRegister) scanner.fail("expected a register");
    if (isBlock) return this.#add(OperandKind.Block, 0, this.block());
    const text = scanner.item();
    const slot = /^%(?:fixed-)?stack\.\d+/.exec(text);
    if (!slot) return void this.addSymbol(text);
    const id = this.slotOf(slot[0], start);
    this.body.spelling.slots[id] = text;
    this.#add(OperandKind.Slot, 0, id);
  }

  #readVirtual(flags: number, isDebug: boolean): void {
    const { scanner } = this;
    const start = scanner.at++;
    const name = isDigit(scanner.here) ? scanner.number("a register") : scanner.word();
    if (name === "" || (typeof name === "number" && name >= 2 ** 32)) scanner.fail("expected a register", start);
    const reg = this.regId(name, start);
    let detail = 0;
    if (scanner.here === Char.Dot) {
      scanner.at++;
      detail = this.body.spelling.subRegisters.intern(scanner.word() || scanner.fail("expected a sub-register index"));
      if (detail >= MOST_SUB_REGISTERS) scanner.fail("too many sub-register indices", start);
    }
    if (scanner.here === Char.Colon && scanner.text.charCodeAt(scanner.at + 1) !== Char.Colon) {
      const at = ++scanner.at;
      this.setClass(reg, scanner.word(), at);
    }
    if (flags & OperandBit.Def) {
      if (this.#isDefined[reg] || detail) this.isSsa = false;
      this.#isDefined[reg] = true;
    }
    this.hasVirtual = true;
    this.#add(OperandKind.Virtual, flags | (isDebug ? OperandBit.Debug : 0) | (detail << OperandBit.DetailShift), reg);
    this.#readTie();
  }

  #readTie(): void {
    const { scanner } = this;
    if (scanner.here !== Char.Open) return;
    if (!scanner.text.startsWith("(tied-def", scanner.at)) scanner.fail(GENERIC_MIR);
    this.body.ties.set(this.#nextOperand - 1, scanner.item());
  }

  #readInteger(): void {
    const { scanner } = this;
    const start = scanner.at;
    const sign = scanner.take(Char.Minus) ? -1 : 1;
    let value: number | bigint = sign * scanner.number("a number") || 0;
    if (!Number.isSafeInteger(value)) {
      value = scanner.at - start > 20 ? 2n ** 64n : BigInt(scanner.text.slice(start, scanner.at));
      if (value < -(2n ** 63n) || value >= 2n ** 64n) scanner.fail("this integer does not fit 64 bits", start);
    }
    this.body.unit.addInteger(value);
    this.#count(OperandKind.Immediate);
  }
}

export const GENERIC_MIR = "this is generic (GlobalISel) MIR; windlass reads MIR after instruction selection";

function isLetter(code: number): boolean {
  const lower = code | 32;
  return (lower >= Char.LowerA && lower <= Char.LowerZ) || code === 95;
}
