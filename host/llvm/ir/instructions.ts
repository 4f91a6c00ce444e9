// Reads one instruction. Whatever the passes do not need is only stepped over.
import { Lexer, Token } from "./lexer.js";
import { OperandReader } from "./operands.js";
import { type Header, nameOf, type Outline } from "./outline.js";
import { BINARY, CASTS, Form, type Instruction, LISTS, type Operand } from "./syntax.js";
import { atType, readType } from "./types.js";

const SHAPES = new Map<string, string>([
  ...BINARY.map((opcode) => [opcode, "binary"] as const),
  ...CASTS.map((opcode) => [opcode, "cast"] as const),
  ...LISTS.map((opcode) => [opcode, "list"] as const),
]);
const TAIL_WORDS = new Set(["tail", "musttail", "notail"]);
const ORDERINGS = new Set(["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]);
/** No attribute of a call is one of these words, so they belong to what follows it. */
const AFTER_CALL =
  /^(?:to|tail|musttail|notail|call|invoke|callbr|br|ret|switch|indirectbr|unreachable|load|alloca|fence|[if]cmp|phi|getelementptr|va_arg|landingpad|catch\w+|cleanup\w+|uselistorder)$/;
/** More words than this before a type are not flags and attributes. */
const MOST_WORDS = 64;

export class InstructionReader {
  readonly #lexer: Lexer;
  readonly #outline: Outline;
  readonly #values: OperandReader;
  /** For each intrinsic: which of its parameters take a variable. */
  readonly #variableParameters = new Map<string, boolean[]>();
  #opcode = "";
  #detail = "";
  #operands: Operand[] = [];

  constructor(lexer: Lexer, outline: Outline) {
    this.#lexer = lexer;
    this.#outline = outline;
    this.#values = new OperandReader(lexer, outline);
  }

  /** `nameFor` gives the name of the result, which is a number if none was written. */
  read(nameFor: (written: string | undefined, at: number) => string): Instruction {
    const lexer = this.#lexer;
    const { start } = lexer;
    const written = lexer.at(Token.Local) ? lexer.next() : undefined;
    if (written) lexer.expect("=");
    const opcodeStart = lexer.start;
    if (TAIL_WORDS.has(lexer.text)) lexer.next();
    this.#opcode = lexer.take(Token.Word, "an instruction");
    this.#detail = "";
    const operands = (this.#operands = []);
    const type = this.#readOperands(opcodeStart);
    if (written && type === "void") throw lexer.source.error(start, "this instruction has no result to name");

    let location, profile;
    while (lexer.eat(",")) {
      if (lexer.at(Token.Metadata)) {
        const kind = lexer.next();
        const node = this.#readNode();
        if (kind === "!dbg") location = node;
        if (kind === "!prof") profile = node;
      } else if (lexer.eat("align")) this.#detail = lexer.take(Token.Integer, "an alignment");
      else if (lexer.eat("addrspace")) lexer.skip();
      else throw lexer.expected("an alignment or metadata");
    }
    const name = type === "void" ? undefined : nameFor(written, start);
    const end = lexer.previousEnd;
    return {
      opcode: this.#opcode,
      name,
      type,
      start,
      opcodeStart,
      end,
      // An array that has been pushed to has room for seventeen.
      operands: operands.slice(),
      detail: this.#detail,
      location,
      profile,
    };
  }

  /** Returns the type of the result, or a type that lives in the same registers. */
  #readOperands(opcodeStart: number): string {
    const lexer = this.#lexer;
    const opcode = this.#opcode;
    switch (SHAPES.get(opcode) ?? opcode) {
      case "binary":
        this.#skipWords();
        return this.#readPair();
      case "icmp":
      case "fcmp":
        this.#detail = this.#skipWords();
        this.#readPair();
        return "i1";
      case "cast": {
        this.#skipWords();
        // A use reaches its integer through one cast at most.
        const source = this.#typed();
        source.isLiteral = source.form !== Form.Integer;
        lexer.expect("to");
        return readType(lexer);
      }
      case "list":
        this.#skipWords();
        this.#typed();
        return this.#readRest();
      case "load":
      case "alloca":
      case "getelementptr": {
        this.#skipWords();
        const type = readType(lexer);
        this.#readRest();
        if (!this.#operands.length && opcode !== "alloca") throw lexer.expected('"," and an address');
        this.#keepLiteral(opcode === "alloca" ? 0 : 1);
        return opcode === "load" ? type : "ptr";
      }
      case "phi":
        return this.#readPhi();
      case "call":
      case "invoke":
      case "callbr":
        return this.#readCall();
      case "va_arg":
        this.#typed();
        lexer.expect(",");
        return readType(lexer);
      case "fence":
        this.#skipOrdering();
        return "void";
      case "landingpad":
        return this.#readLandingPad();
      default:
        return this.#readControl(opcodeStart);
    }
  }

  #readControl(opcodeStart: number): string {
    const lexer = this.#lexer;
    const opcode = this.#opcode;
    switch (opcode) {
      case "unreachable":
        break;
      case "ret":
        if (!lexer.eat("void")) this.#typed();
        break;
      case "br":
        if (this.#typed().form === Form.Block) break;
        this.#label(",");
        this.#label(",");
        break;
      case "switch":
        this.#typed();
        this.#label(",");
        for (lexer.expect("["); !lexer.eat("]"); this.#label(",")) this.#typed().isLiteral = true;
        break;
      case "indirectbr":
        this.#typed();
        lexer.expect(",");
        this.#labels();
        break;
      case "catchswitch":
      case "cleanupret":
      case "catchret":
        lexer.expect(opcode === "catchswitch" ? "within" : "from");
        this.#values.value("token");
        if (opcode === "catchswitch") this.#labels();
        lexer.expect(opcode === "catchret" ? "to" : "unwind");
        if (opcode !== "catchret" && lexer.eat("to")) lexer.expect("caller");
        else this.#label();
        return opcode === "catchswitch" ? "token" : "void";
      case "catchpad":
      case "cleanuppad":
        lexer.expect("within");
        this.#values.value("token");
        lexer.skip();
        return "token";
      default:
        throw lexer.source.error(opcodeStart, `LLVM 22 has no instruction "${opcode}"`);
    }
    return "void";
  }

  #readPair(): string {
    const { type } = this.#typed();
    this.#lexer.expect(",");
    this.#operands.push(this.#values.value(type));
    return type;
  }

  /** The further operands of a list, and the orderings of an atomic access. */
  #readRest(): string {
    const lexer = this.#lexer;
    const operands = this.#operands;
    const opcode = this.#opcode;
    while (this.#eatCommaBefore((): boolean => atType(lexer) || lexer.at(Token.Integer))) {
      if (lexer.at(Token.Integer)) lexer.next();
      else this.#typed();
    }
    this.#skipOrdering();
    const needsTwo = opcode === "store" || opcode === "select" || opcode === "atomicrmw";
    if (needsTwo && operands.length < 2) throw lexer.expected('"," and another operand');
    if (opcode === "store" || opcode === "resume") return "void";
    if (opcode === "extractvalue") return "i64";
    if (opcode === "extractelement") return /(\w+)\s*>$/.exec(operands[0].type.slice(-32))?.[1] ?? "i64";
    return operands[needsTwo ? 1 : 0]?.type ?? "ptr";
  }

  #readPhi(): string {
    const lexer = this.#lexer;
    this.#skipWords();
    const type = readType(lexer);
    for (let more = lexer.is("["); more; more = this.#eatCommaBefore((): boolean => lexer.is("["))) {
      lexer.next();
      const value = this.#values.value(type);
      lexer.expect(",");
      this.#operands.push(value, this.#values.value("label"));
      lexer.expect("]");
    }
    return type;
  }

  #readCall(): string {
    const lexer = this.#lexer;
    const operands = this.#operands;
    this.#skipWords();
    const type = readType(lexer);
    const isAssembly = lexer.eat("asm");
    const global = lexer.at(Token.Global) ? nameOf(lexer.text) : "";
    const callee = isAssembly ? undefined : this.#values.value("ptr");
    while (isAssembly && !lexer.is("(")) lexer.skip();
    for (lexer.expect("("); !lexer.eat(")");) {
      if (operands.length) lexer.expect(",");
      if (!lexer.eat("...")) operands.push(this.#values.argument());
    }
    if (isAssembly) this.#keepLiteral(0);
    if (global.startsWith("llvm.")) this.#classifyIntrinsic(global);
    if (callee) operands.push(callee);
    // Attributes and operand bundles.
    const isAttribute = (): boolean =>
      lexer.at(Token.Word)
        ? !AFTER_CALL.test(lexer.text) && !SHAPES.has(lexer.text) && !lexer.startsLine
        : /^(?:#\d|["=([])/.test(lexer.text) && !lexer.at(Token.Label);
    while (isAttribute()) lexer.skip();
    if (this.#opcode === "invoke" || this.#opcode === "callbr") this.#label("to");
    if (this.#opcode === "invoke") this.#label("unwind");
    if (this.#opcode === "callbr") this.#labels();
    return type;
  }

  #classifyIntrinsic(name: string): void {
    const overflows = /^llvm\.[su](?:add|sub|mul)\.with\.overflow\./.test(name);
    if (this.#opcode === "call")
      this.#opcode = overflows ? "call.overflow" : name.startsWith("llvm.aarch64.") ? "call.target" : "call.intrinsic";
    if (overflows) return;
    let variable = this.#variableParameters.get(name);
    const header = name === "llvm.gcroot" ? undefined : this.#outline.declarations.get(name);
    if (!variable) this.#variableParameters.set(name, (variable = header ? this.#findVariableParameters(header) : []));
    this.#operands.forEach((operand, at) => (operand.isLiteral = !variable[at]));
  }

  /** Only LLVM's own printer is sure to have written every `immarg`, and it gives each intrinsic an attribute group. */
  #findVariableParameters(header: Header): boolean[] {
    if (!header.attributes.includes("#")) return [];
    const lexer = new Lexer(this.#outline.source, header.parameters + 1);
    const variable = [true];
    for (; !lexer.is(")"); lexer.skip()) {
      if (lexer.is(",")) variable.push(true);
      if (lexer.is("immarg") || lexer.is("...")) variable[variable.length - 1] = false;
    }
    return variable;
  }

  #readLandingPad(): string {
    const lexer = this.#lexer;
    const type = readType(lexer);
    lexer.eat("cleanup");
    while (lexer.eat("catch") || lexer.eat("filter")) this.#values.typed();
    return type;
  }

  #readNode(): string {
    const lexer = this.#lexer;
    const { start } = lexer;
    if (!lexer.eat("!")) lexer.take(Token.Metadata, "a metadata node");
    if (lexer.is("{") || lexer.is("(")) lexer.skip();
    return lexer.since(start);
  }

  #typed(): Operand {
    const operand = this.#values.typed();
    this.#operands.push(operand);
    return operand;
  }

  #label(before?: string): void {
    if (before) this.#lexer.expect(before);
    if (!this.#lexer.is("label")) throw this.#lexer.expected('"label"');
    this.#typed();
  }

  #labels(): void {
    const lexer = this.#lexer;
    lexer.expect("[");
    for (let before; !lexer.eat("]"); before = ",") this.#label(before);
  }

  #keepLiteral(from: number): void {
    for (let at = from; at < this.#operands.length; at++) this.#operands[at].isLiteral = true;
  }

  #eatCommaBefore(follows: () => boolean): boolean {
    const lexer = this.#lexer;
    const { previousEnd } = lexer;
    if (!lexer.eat(",")) return false;
    if (follows()) return true;
    lexer.moveTo(previousEnd);
    return false;
  }

  /** Steps over flags and attributes up to a type, and returns the last of them. */
  #skipWords(): string {
    const lexer = this.#lexer;
    let word = "";
    for (let count = 0; !atType(lexer); count++) {
      const isAttribute =
        lexer.at(Token.Word) || (word !== "" && /^[\d(]/.test(lexer.text)) || /^["=]/.test(lexer.text);
      if (!isAttribute || count > MOST_WORDS) throw lexer.expected("a type");
      word = lexer.text;
      lexer.skip();
    }
    return word;
  }

  #skipOrdering(): void {
    const lexer = this.#lexer;
    if (lexer.eat("syncscope")) lexer.skip();
    while (ORDERINGS.has(lexer.text)) lexer.next();
  }
}
