// Reads the operands of a MIR body into the engine.
import { OperandBit, OperandKind } from "../../../assembly/abi/ir.js";
import type { Exports } from "../../runtime/runtime.js";
import type { Body } from "./body.js";
import { Char, isDigit, startsWord } from "./characters.js";
import { type Entities, GENERIC_MIR } from "./entities.js";
import type { Scanner } from "./scanner.js";
import { Role, type Word } from "./words.js";

/** The engine's id of the stack slot with this number. `at` is where it is named, for errors. */
export type SlotFinder = (isFixed: boolean, number: number, at: number) => number;

/** What `%` starts that the engine only compares. */
const PERCENT_SYMBOLS = ["%subreg.", "%const.", "%jump-table.", "%ir.", "%ir-block."];
const MOST_SUB_REGISTERS = 1 << 16;
const UNEVEN_BLANKS = /\t| {2}/;

export class OperandReader {
  readonly #exports: Exports;
  readonly #masks = new Map<string, number>();
  /** For the instruction at hand: the kinds of its operands, which are the first `count` here. */
  readonly kinds: OperandKind[] = [];
  count = 0;
  /** How many operands of the whole body are virtual registers. */
  virtuals = 0;

  constructor(
    private readonly body: Body,
    private readonly scanner: Scanner,
    private readonly entities: Entities,
    private readonly findSlot: SlotFinder,
  ) {
    this.#exports = body.func.open();
  }

  beginInstr(): void {
    this.#exports.beginInstr();
    this.count = 0;
  }

  /**
   * Reads one operand, which must be a register if `flags` has any. If a word that starts no operand comes instead,
   * it is left unread and returned.
   */
  read(flags: number, isDebug: boolean): Word | undefined {
    const { scanner } = this;
    let code = scanner.peek();
    for (; startsWord(code); code = scanner.peek()) {
      const start = scanner.at;
      const word = scanner.word();
      if (!word.flag) return this.#readOtherWord(word, flags, start);
      flags |= word.flag;
    }
    if (code === Char.Percent) {
      if (isDigit(scanner.text.charCodeAt(scanner.at + 1)) || !this.#readPercentName(flags)) {
        this.#readVirtual(isDebug ? flags | OperandBit.Debug : flags);
      }
    } else if (code === Char.Dollar) {
      this.#add(OperandKind.Physical, flags, this.entities.readPhysical());
      if (scanner.peek() === Char.Open) this.#readTie();
    } else if (flags) {
      scanner.fail("expected a register");
    } else if (isDigit(code) || code === Char.Minus) {
      this.#readInteger();
    } else if (code === Char.At || code === Char.Bang || code === Char.Ampersand || code === Char.Less) {
      this.readSymbol(scanner.at);
    } else {
      scanner.fail("expected an operand");
    }
    return undefined;
  }

  /** Reads to the end of an operand that started at `start`, and that is known only by its text. */
  readSymbol(start: number): void {
    const { symbols } = this.body.spelling;
    const text = this.scanner.item(start);
    this.#add(OperandKind.Symbol, 0, symbols.ids.get(text) ?? symbols.intern(withEvenBlanks(text)));
  }

  #add(kind: OperandKind, info: number, value: number): void {
    this.#exports.addOperand(kind | info, value);
    this.kinds[this.count++] = kind;
  }

  #readOtherWord(word: Word, flags: number, start: number): Word | undefined {
    if (word.text === "_") this.#add(OperandKind.Physical, flags, 0);
    else if (flags) this.scanner.fail("expected a register", start);
    else if (word.role === Role.Symbol) this.readSymbol(start);
    else if (word.role !== Role.None || !this.#readMask(word.text, start)) {
      this.scanner.at = start;
      return word;
    }
    return undefined;
  }

  #readMask(word: string, start: number): boolean {
    const isCustom = word === "CustomRegMask";
    const name = isCustom ? this.scanner.item(start) : word;
    let mask = this.#masks.get(name);
    if (mask === undefined) {
      const { target, runtime } = this.body.func;
      const preserved = isCustom ? Array.from(name.matchAll(/\$(\w+)/g), ([, register]) => register) : undefined;
      const unknown = preserved?.find((register) => !target.registers.names.ids.has(register));
      if (unknown) this.scanner.fail(`unknown register "$${unknown}" for ${target.name}`, start);
      const convention = target.convention(name, preserved);
      if (!convention) return false;
      this.#masks.set(name, (mask = target.maskIn(runtime, convention)));
      this.body.spelling.masks.set(mask, name);
    }
    this.#add(OperandKind.Mask, 0, mask);
    return true;
  }

  /** Reads what `%` starts, unless that is a register with a name. */
  #readPercentName(flags: number): boolean {
    const { scanner } = this;
    const start = scanner.at;
    if (scanner.takeText("%bb.")) this.#add(OperandKind.Block, 0, this.entities.readBlock(start));
    else if (scanner.takeText("%stack.")) this.#readSlot(false, start);
    else if (scanner.takeText("%fixed-stack.")) this.#readSlot(true, start);
    else if (PERCENT_SYMBOLS.some((prefix) => scanner.takeText(prefix))) this.readSymbol(start);
    else return false;
    if (flags) scanner.fail("expected a register", start);
    return true;
  }

  #readSlot(isFixed: boolean, start: number): void {
    const { scanner } = this;
    const slot = this.findSlot(isFixed, scanner.id("a slot number"), start);
    if (scanner.here === Char.Dot) scanner.skipName();
    this.body.spelling.slots[slot] ??= scanner.text.slice(start, scanner.at);
    this.#add(OperandKind.Slot, 0, slot);
  }

  #readVirtual(flags: number): void {
    const { scanner, entities, body } = this;
    const start = scanner.at++;
    const number = isDigit(scanner.here) ? scanner.id("a register number") : -1;
    if (flags & OperandBit.Debug && entities.isGeneric(number)) {
      // GlobalISel has removed its definition, so the variable has no value.
      scanner.skipItem();
      return this.#add(OperandKind.Physical, 0, 0);
    }
    const reg =
      number >= 0
        ? entities.numberedReg(number, start)
        : entities.namedReg(scanner.freeWord() || scanner.fail("expected a register", start), start);
    const detail = scanner.here === Char.Dot ? this.#readSubRegister() : 0;
    if (scanner.peek() === Char.Colon && scanner.text.charCodeAt(scanner.at + 1) !== Char.Colon) {
      scanner.at++;
      scanner.peek();
      entities.readClass(reg);
      if (!(flags & OperandBit.Def)) body.classedUses.push([body.lineStarts.length, reg]);
    }
    if (flags & OperandBit.Def) entities.define(reg, detail !== 0, start);
    this.virtuals++;
    this.#add(OperandKind.Virtual, flags | (detail << OperandBit.DetailShift), reg);
    if (scanner.peek() === Char.Open) this.#readTie();
  }

  #readSubRegister(): number {
    const { scanner } = this;
    const start = ++scanner.at;
    const name = scanner.word().text || scanner.fail("expected a sub-register index");
    const index = this.body.spelling.subRegisters.intern(name);
    return index < MOST_SUB_REGISTERS ? index : scanner.fail("too many sub-register indices", start);
  }

  /** Anything else in brackets after a register is a type. */
  #readTie(): void {
    const { scanner } = this;
    const start = scanner.at;
    scanner.skipBrackets();
    const tie = scanner.text.slice(start, scanner.at);
    if (/^\(\s*[sp<]/.test(tie)) scanner.fail(GENERIC_MIR, start);
    if (!/^\(\s*tied-def\s+\d+\s*\)$/.test(tie)) scanner.fail('expected "(tied-def N)"', start);
    const { ties, lineStarts } = this.body;
    const own = ties.get(lineStarts.length) ?? [];
    own[this.count - 1] = tie;
    ties.set(lineStarts.length, own);
  }

  #readInteger(): void {
    const { scanner } = this;
    const start = scanner.at;
    const isNegative = scanner.here === Char.Minus;
    if (isNegative) scanner.at++;
    const size = scanner.number("a number");
    if (size < 2 ** 31) return this.#add(OperandKind.Immediate, 0, isNegative ? ~size + 1 : size | 0);
    const value = size < 2 ** 65 ? BigInt(scanner.text.slice(start, scanner.at)) : 2n ** 64n;
    if (value < -(2n ** 63n) || value >= 2n ** 64n) scanner.fail("this integer does not fit 64 bits", start);
    this.body.func.addInteger(value);
    this.kinds[this.count++] = OperandKind.Immediate;
  }
}

/** Symbols are compared by their text, in which only quotes make the kind and number of blanks matter. */
function withEvenBlanks(text: string): string {
  return UNEVEN_BLANKS.test(text) ? text.replace(/("[^"]*")|[ \t]+/g, (_, quoted?: string) => quoted ?? " ") : text;
}
