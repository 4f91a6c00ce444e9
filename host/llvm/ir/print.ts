// Brings a function's text up to date with the engine. Passes add instructions and turn constants into registers,
// but they move and remove nothing, so the text only gains lines and has operands replaced.
import { IntegerDetail } from "../../../assembly/abi/constants.js";
import { Mark, OperandBit, OperandKind, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../../machine/columns.js";
import type { Edit, Span } from "../../machine/text/source.js";
import type { MachineFunction } from "../../machine/function.js";
import type { Lifted } from "./lift.js";
import { Locations } from "./locations.js";
import type { Outline } from "./outline.js";
import { type Body, Form, type Instruction, type Operand } from "./syntax.js";

/** An instruction that a pass has made. */
interface Added {
  readonly name: string;
  readonly type: string;
  /** The instructions that read it. */
  readonly users: number[];
  /** The one of the text that it goes before. */
  readonly before: Instruction;
  /** Casts of it to pointer types, for the phis that had it as a constant expression. */
  readonly casts: Map<string, string>;
}

export class IrPrinter {
  readonly #columns: Columns;
  readonly #text: string;
  readonly #locations: Locations;
  /** By id, in the order of the text. */
  readonly #added = new Map<number, Added>();
  readonly #changed: number[] = [];
  readonly #nextSuffix = new Map<string, number>();
  /** By instruction id: its own text, and the casts that go just before it. */
  readonly #printed = new Map<number, { line: string; casts: string[] }>();

  constructor(
    private readonly func: MachineFunction,
    outline: Outline,
    private readonly body: Body,
    private readonly lifted: Lifted,
  ) {
    this.#columns = func.columns();
    this.#text = outline.source.text;
    this.#locations = new Locations(outline);
    this.#survey();
    for (const instr of this.#changed) this.#reprint(instr);
  }

  edits(): Edit[] {
    const lines = new Map<Instruction, string[]>();
    const linesBefore = (instruction: Instruction): string[] =>
      lines.get(instruction) ?? (lines.set(instruction, []).get(instruction) as string[]);
    for (const [instr, { before }] of this.#added) linesBefore(before).push(...this.linesOf(instr));
    const rewritten = new Map<Instruction, string>();
    for (const [instr, { line, casts }] of this.#printed) {
      const instruction = this.lifted.instructions[instr] as Instruction;
      for (const cast of casts) linesBefore(instruction).push(cast);
      linesBefore(instruction);
      rewritten.set(instruction, line);
    }
    return Array.from(lines, ([instruction, before]) => {
      const { start, end } = instruction;
      const text = [...before, rewritten.get(instruction) ?? this.#slice(instruction)].join(this.#breakBefore(start));
      return { start, end, text };
    });
  }

  /** An instruction together with the casts that are written for it. */
  linesOf(instr: number): string[] {
    const added = this.#added.get(instr);
    return [...(this.#printed.get(instr)?.casts ?? []), this.instruction(instr), ...(added ? castsOf(added) : [])];
  }

  /** The text of any instruction as it stands. That of the parameters is empty. */
  instruction(instr: number): string {
    const added = this.#added.get(instr);
    const written = this.lifted.instructions[instr];
    if (!added) return this.#printed.get(instr)?.line ?? (written ? this.#slice(written) : "");
    const { name, type } = added;
    const input = this.#columns.get(View.InstrOperands, instr) + 1;
    const original = this.#originalOf(instr);
    if (original) {
      const { start, end } = original.operands[0];
      return `${name} = ${this.#text.slice(original.opcodeStart, start)}${this.#nameOf(input)}${this.#text.slice(end, original.end)}`;
    }
    const location = dbg(this.#locationOf(instr));
    if (this.#isBase(instr)) return `${name} = bitcast ${type} ${this.#constant(input)[1]} to ${type}${location}`;
    // A later run may have shared the offset in its turn.
    const offset = this.#addedFor(input + 1)?.name ?? this.#columns.integer(input + 1);
    if (!type.startsWith("ptr")) return `${name} = add ${type} ${this.#nameOf(input)}, ${offset}${location}`;
    return `${name} = getelementptr i8, ${type} ${this.#nameOf(input)}, i32 ${offset}${location}`;
  }

  /** Finds the instructions that are new or changed, and names the new ones. */
  #survey(): void {
    const columns = this.#columns;
    for (const block of columns.list(columns.entry, View.BlockNext)) {
      let waiting: number[] = [];
      for (const instr of columns.list(columns.get(View.BlockFirst, block), View.InstrNext)) {
        const before = this.lifted.instructions[instr];
        if (instr >= this.lifted.instructions.length) waiting.push(instr);
        if (before === undefined) continue;
        if (columns.get(View.InstrMarks, instr) & Mark.Changed) this.#changed.push(instr);
        for (const added of waiting) {
          const name = this.#freshName(
            this.#isBase(added) ? "const" : this.#originalOf(added) ? "const_cast" : "const_mat",
          );
          this.#added.set(added, { name, type: this.#typeOf(added), users: [], before, casts: new Map() });
        }
        waiting = [];
      }
    }
    for (const user of [...this.#changed, ...this.#added.keys()]) {
      for (let op = columns.get(View.InstrOperands, user); op < columns.get(View.InstrOperandsEnd, user); op++)
        this.#addedFor(op)?.users.push(user);
    }
  }

  #reprint(instr: number): void {
    const instruction = this.lifted.instructions[instr] as Instruction;
    const first = this.#columns.get(View.InstrOperands, instr) + Number(instruction.name !== undefined);
    const casts: string[] = [];
    let line = "";
    let copied = instruction.start;
    // A callee is written before its arguments.
    const operands = instruction.operands.map((operand, at) => ({ operand, added: this.#addedFor(first + at) }));
    for (const { operand, added } of operands.sort((a, b) => a.operand.start - b.operand.start)) {
      if (!added) continue;
      const needsCast = operand.form === Form.Address && added.type === operand.name;
      line += this.#text.slice(copied, operand.start);
      line += needsCast ? this.#castOf(added, operand, instruction, casts) : added.name;
      copied = operand.end;
    }
    this.#printed.set(instr, { line: line + this.#text.slice(copied, instruction.end), casts });
  }

  /** The cast that a constant expression turns into. That for a phi goes right after the integer. */
  #castOf(added: Added, { type }: Operand, user: Instruction, before: string[]): string {
    const name = (user.opcode === "phi" && added.casts.get(type)) || this.#freshName("const_ptr");
    if (user.opcode === "phi") added.casts.set(type, name);
    else before.push(`${name} = inttoptr ${added.type} ${added.name} to ${type}${dbg(user.location)}`);
    return name;
  }

  #locationOf(instr: number): string | undefined {
    const added = this.#added.get(instr);
    if (!added) return this.lifted.instructions[instr]?.location;
    const original = this.#originalOf(instr);
    if (original) return original.location;
    const locations = added.users.map((user) => this.#locationOf(user));
    let merged = this.#isBase(instr) ? added.before.location : locations[0];
    for (const location of new Set(locations)) merged = this.#locations.merge(merged, location);
    return merged;
  }

  #typeOf(instr: number): string {
    const input = this.#columns.get(View.InstrOperands, instr) + 1;
    if (this.#isBase(instr)) return this.#constant(input)[0];
    return this.#originalOf(instr)?.type ?? this.#typeOf(this.#definitionOf(input));
  }

  /** Its type and its value. */
  #constant(op: number): [string, string] {
    const columns = this.#columns;
    const info = columns.get(View.OperandInfo, op);
    const detail = info >>> OperandBit.DetailShift;
    const written =
      kindOf(info) === OperandKind.Symbol
        ? this.lifted.symbols[columns.get(View.OperandValue, op)]
        : this.lifted.globalParts.get(`${detail} ${columns.integer(op)}`);
    if (written) return [written.type, this.#slice(written)];
    const value = BigInt(columns.integer(op));
    const long = detail >= Number(IntegerDetail.Long) ? this.lifted.longs.get(detail) : undefined;
    if (long) return [long.type, String((long.high << 64n) | BigInt.asUintN(64, value))];
    return [`i${detail}`, detail === 1 ? String(value !== 0n) : String(BigInt.asIntN(detail, value))];
  }

  #isBase(instr: number): boolean {
    return this.func.target.opcodes.list[this.#columns.get(View.InstrOpcode, instr)] === "constant";
  }

  /** For the clone of a cast. */
  #originalOf(instr: number): Instruction | undefined {
    return this.lifted.instructions[this.#columns.origin(instr)];
  }

  #definitionOf(op: number): number {
    return this.#columns.get(View.RegDef, this.#columns.get(View.OperandValue, op));
  }

  /** The new instruction whose result the operand reads, if it does. */
  #addedFor(op: number): Added | undefined {
    const info = this.#columns.get(View.OperandInfo, op);
    const reads = kindOf(info) === OperandKind.Virtual && !(info & OperandBit.Def);
    return reads ? this.#added.get(this.#definitionOf(op)) : undefined;
  }

  #nameOf(op: number): string {
    return (this.#addedFor(op) as Added).name;
  }

  #freshName(stem: string): string {
    for (let suffix = this.#nextSuffix.get(stem) ?? 0; ; suffix++) {
      const name = `${stem}${suffix || ""}`;
      if (this.body.names.has(name)) continue;
      this.#nextSuffix.set(stem, suffix + 1);
      return `%${name}`;
    }
  }

  #slice({ start, end }: Span): string {
    return this.#text.slice(start, end);
  }

  /** A line end, and the indentation of the instruction at `start`. */
  #breakBefore(start: number): string {
    let from = start;
    while (this.#text[from - 1] === " " || this.#text[from - 1] === "\t") from--;
    return `\n${this.#text[from - 1] === "\n" ? this.#text.slice(from, start) : "  "}`;
  }
}

const castsOf = ({ name, type, casts }: Added): string[] =>
  Array.from(casts, ([pointer, cast]) => `${cast} = inttoptr ${type} ${name} to ${pointer}`);
const kindOf = (info: number): OperandKind => info & OperandBit.Kind;
const dbg = (location: string | undefined): string => (location ? `, !dbg ${location}` : "");
