// Writes a function of any target in the syntax of a MIR body.
import { Mark, OperandBit, OperandKind, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../columns.js";
import type { Description } from "../target/description.js";
import type { FunctionView } from "../provenance.js";
import { PROMISES, REGISTER_WORDS, type Spelling, type Trailer } from "./spelling.js";

/** LLVM's scheduler takes two accesses in a block for the same trip, and would tell them apart by these. */
const ONE_TRIP_FACTS =
  / (?:from|into|on) %ir\.(?:"[^"]*"|[-\w.$]+)(?: *[+-] *\d+)?|, *(?:basealign \d+|!(?:alias\.scope|noalias) +!\d+)/g;

/** Prints from the columns alone. A front end that has more to say about an entity overrides the method for it. */
export class Printer {
  protected readonly columns: Columns;
  protected readonly target: Description;

  constructor(
    func: FunctionView,
    protected readonly spelling: Spelling,
    /** The text of each access, by its tag. */
    protected readonly describeAccess: (tag: number) => string,
  ) {
    this.columns = func.columns();
    this.target = func.target;
  }

  body(): string {
    const { columns } = this;
    return columns
      .list(columns.entry, View.BlockNext)
      .map((block) => this.#block(block))
      .join("\n");
  }

  #block(block: number): string {
    const { columns } = this;
    const liveIns = this.liveIns(block).map((entry) => this.liveIn(entry));
    let text = `  ${this.blockName(block)}:\n${liveIns.length ? `    liveins: ${liveIns.join(", ")}\n\n` : ""}`;
    for (const instr of columns.list(columns.get(View.BlockFirst, block), View.InstrNext))
      text += `    ${this.instruction(instr)}\n`;
    return text;
  }

  valueName(reg: number): string {
    return this.spelling.reg(reg);
  }

  blockName(block: number): string {
    return `bb.${this.spelling.blockNumber(block)}`;
  }

  protected liveIns(block: number): number[] {
    return this.columns.list(this.columns.get(View.BlockLiveIn, block), View.LiveInNext).reverse();
  }

  protected liveIn(entry: number): string {
    return `$${this.target.registers.names.list[this.columns.get(View.LiveInRegister, entry)]}`;
  }

  protected trailer(_instr: number): Trailer | undefined {
    return undefined;
  }

  protected tie(_instr: number, _op: number): string {
    return "";
  }

  instruction(instr: number): string {
    const { columns } = this;
    const end = columns.get(View.InstrOperandsEnd, instr);
    const marks = columns.get(View.InstrMarks, instr);
    const results: string[] = [];
    const inputs: string[] = [];
    for (let op = columns.get(View.InstrOperands, instr); op < end; op++) {
      const isResult =
        !inputs.length &&
        (columns.get(View.OperandInfo, op) & (OperandBit.Def | OperandBit.Implicit)) === OperandBit.Def;
      const operand = this.#operand(op, isResult) + this.tie(instr, op);
      if (operand) (isResult ? results : inputs).push(operand);
    }
    const trailer = this.trailer(instr);
    if (trailer) inputs.push(...trailer.attachments);
    if (trailer?.location && !(marks & Mark.LocationDropped)) inputs.push(trailer.location);
    let text = results.length ? `${results.join(", ")} = ` : "";
    for (let bit = 0; (marks & Mark.Promises) >> bit; bit++) if ((marks >> bit) & 1) text += `${PROMISES[bit]} `;
    text += this.target.opcodes.list[columns.get(View.InstrOpcode, instr)];
    if (inputs.length) text += ` ${inputs.join(", ")}`;
    const accesses = columns.list(columns.get(View.InstrAccess, instr), View.AccessNext).reverse();
    const described = accesses.map((access) => this.describeAccess(columns.get(View.AccessTag, access))).join(", ");
    if (described) text += ` :: ${marks & Mark.OtherTrip ? described.replace(ONE_TRIP_FACTS, "") : described}`;
    return text;
  }

  #operand(op: number, isResult: boolean): string {
    const { columns, spelling } = this;
    const info = columns.get(View.OperandInfo, op);
    const value = columns.get(View.OperandValue, op);
    switch ((info & OperandBit.Kind) as OperandKind) {
      case OperandKind.Virtual: {
        const detail = info >>> OperandBit.DetailShift;
        const showsClass = info & OperandBit.Def || !columns.get(View.RegDef, value);
        const regClass = showsClass ? `:${this.target.classes.names.list[columns.get(View.RegClass, value)]}` : "";
        return `${wordsOf(info, isResult)}${spelling.reg(value)}${detail ? `.${spelling.subRegisters.list[detail]}` : ""}${regClass}`;
      }
      case OperandKind.Physical:
        return `${wordsOf(info, isResult)}$${this.target.registers.names.list[value] || "noreg"}`;
      case OperandKind.Immediate:
      case OperandKind.Wide:
        return String(columns.integer(op));
      case OperandKind.Block:
        return `%bb.${spelling.blockNumber(value)}`;
      case OperandKind.Symbol:
        return spelling.symbols.list[value];
      case OperandKind.Slot:
        return spelling.slots[value];
      case OperandKind.Mask:
        return spelling.masks.get(value) ?? "";
    }
  }
}

function wordsOf(info: number, isResult: boolean): string {
  let words = "";
  if (info & OperandBit.Implicit) words = info & OperandBit.Def ? "implicit-def " : "implicit ";
  else if (info & OperandBit.Def && !isResult) words = "def ";
  for (const [word, bit] of REGISTER_WORDS) if (info & bit) words += `${word} `;
  return words;
}
