// Reads values: locals, and constants of every kind.
import { type Lexer, Token } from "./lexer.js";
import { nameOf, type Outline } from "./outline.js";
import { CASTS, Form, type Operand } from "./syntax.js";
import { atType, isPointer, readType, widthOf } from "./types.js";

const SIMPLE = new Set(["null", "none", "zeroinitializer", "true", "false"]);
const EXPRESSIONS = new Set([
  ...CASTS,
  ..."add sub mul xor getelementptr extractelement insertelement shufflevector splat blockaddress ptrauth".split(" "),
]);
const PREFIXES = new Set(["c", "dso_local_equivalent", "no_cfi"]);
const HEXADECIMAL = /^[us]0x[\da-f]+$/i;
/** Any integer with up to this many characters is exact as a number. */
const MOST_EXACT_DIGITS = 15;
/** Enough for 128 bits. Converting much longer ones would take more than linear time. */
const MOST_DIGITS = 40;

export class OperandReader {
  constructor(
    private readonly lexer: Lexer,
    private readonly outline: Outline,
  ) {}

  typed(): Operand {
    return this.value(readType(this.lexer));
  }

  /** A value after any attributes, as in a call's arguments. */
  argument(): Operand {
    const { lexer } = this;
    const type = readType(lexer);
    if (type === "metadata") {
      const { start } = lexer;
      while (!lexer.is(",") && !lexer.is(")")) lexer.skip();
      return this.#made(Form.Undefined, type, start);
    }
    while (!this.#atValue()) {
      const isString = lexer.text.startsWith('"');
      if (!lexer.at(Token.Word) && !isString) throw lexer.expected("a value");
      const word = lexer.next();
      if (isString ? lexer.eat("=") : word === "align" || lexer.is("(")) lexer.skip();
    }
    return this.value(type);
  }

  value(type: string): Operand {
    const { lexer } = this;
    const { kind, text, start } = lexer;
    if (!this.#atValue()) throw lexer.expected("a value");
    lexer.skip();
    if (kind === Token.Local) return this.#made(type === "label" ? Form.Block : Form.Local, type, start, nameOf(text));
    if (type === "label") throw lexer.source.error(start, "expected the name of a block");
    if (kind === Token.Integer || text.startsWith("u0x")) {
      if (!widthOf(type)) throw lexer.source.error(start, `an integer cannot have the type ${type}`);
      if (text.length <= MOST_DIGITS) return this.#made(Form.Integer, type, start, "", integerOf(text));
    }
    if (text === "undef" || text === "poison") return this.#made(Form.Undefined, type, start);
    if (PREFIXES.has(text)) lexer.skip();
    return EXPRESSIONS.has(text) ? this.#expression(text, type, start) : this.#made(Form.Constant, type, start);
  }

  #atValue(): boolean {
    const { kind, text, atOpener } = this.lexer;
    if (kind === Token.Word) {
      const isUndefined = text === "undef" || text === "poison";
      return isUndefined || SIMPLE.has(text) || EXPRESSIONS.has(text) || PREFIXES.has(text) || HEXADECIMAL.test(text);
    }
    if (kind === Token.Literal) return !text.startsWith('"');
    return kind === Token.Local || kind === Token.Global || kind === Token.Integer || (atOpener && text !== "(");
  }

  #expression(operator: string, type: string, start: number): Operand {
    const { lexer } = this;
    const flags = [];
    while (lexer.at(Token.Word)) {
      flags.push(lexer.next());
      if (flags.at(-1) === "inrange") lexer.skip();
    }
    if (!lexer.is("(")) throw lexer.expected('"("');
    const open = lexer.start;
    const isPart = operator === "getelementptr" && flags.includes("inbounds") && !flags.includes("inrange");
    lexer.next();
    const found = !isPointer(type)
      ? undefined
      : isPart
        ? this.#globalPart()
        : operator === "inttoptr" && this.#address();
    lexer.moveTo(open);
    lexer.skip();
    if (!found) return this.#made(Form.Constant, type, start);
    return this.#made(isPart ? Form.GlobalPart : Form.Address, type, start, ...found);
  }

  #address(): [string, number | bigint] | undefined {
    const { lexer } = this;
    const type = readType(lexer);
    const { text } = lexer;
    const isInteger = lexer.at(Token.Integer) || (text.startsWith("u") && HEXADECIMAL.test(text));
    // To LLVM, the address 0 is `null`.
    const value = widthOf(type) && isInteger && text.length <= MOST_DIGITS && integerOf(text);
    return value ? [type, value] : undefined;
  }

  #globalPart(): [string, number] | undefined {
    const { lexer, outline } = this;
    const element = readType(lexer);
    lexer.expect(",");
    readType(lexer);
    const name = lexer.at(Token.Global) && nameOf(lexer.next());
    if (!name || !outline.variables.has(name)) return undefined;
    const indices = [];
    while (lexer.eat(",")) {
      const width = atType(lexer) ? widthOf(readType(lexer)) : 0;
      const index = lexer.at(Token.Integer) ? Number(lexer.next()) : NaN;
      if (!(Math.abs(index) < 2 ** (Math.min(width, 32) - 1))) return undefined;
      indices.push(index);
    }
    // Offsets between parts are signed 32-bit numbers.
    const offset = outline.layouts.offset(element, indices) ?? -1;
    return offset >= 0 && offset < 2 ** 31 ? [name, offset] : undefined;
  }

  #made(form: Form, type: string, start: number, name = "", value: number | bigint = 0): Operand {
    return { form, type, name, value, start, end: this.lexer.previousEnd, isLiteral: false };
  }
}

function integerOf(text: string): number | bigint {
  const digits = text.startsWith("u") ? text.slice(1) : text;
  return digits.length <= MOST_EXACT_DIGITS ? Number(digits) + 0 : BigInt(digits);
}
