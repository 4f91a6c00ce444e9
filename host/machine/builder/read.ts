// Reads a built function back, as plain data.
import { OperandBit, OperandKind, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../columns.js";
import type { Emitter } from "./emitter.js";
import { ValueEntity } from "./entities.js";

export interface ReadInstruction {
  opcode: string;
  results: readonly unknown[];
  inputs: readonly unknown[];
  tag: unknown;
}

/** The objects that stand for the function's other operands. */
export interface Entities {
  block(id: number): unknown;
  readonly symbols: readonly unknown[];
  readonly slots: readonly unknown[];
}

const NONE: readonly unknown[] = Object.freeze([]);

export function readBack(emitter: Emitter, entities: Entities): { block: unknown; instructions: ReadInstruction[] }[] {
  const { func, values, tags } = emitter;
  const { opcodes, registers } = func.target;
  const columns: Columns = func.columns();

  const operand = (op: number): unknown => {
    const id = columns.get(View.OperandValue, op);
    switch ((columns.get(View.OperandInfo, op) & OperandBit.Kind) as OperandKind) {
      case OperandKind.Virtual:
        return (values[id] ??= new ValueEntity(func, id));
      case OperandKind.Immediate:
        return id;
      case OperandKind.Physical:
        return registers.names.list[id];
      case OperandKind.Block:
        return entities.block(id);
      case OperandKind.Symbol:
        return entities.symbols[id];
      case OperandKind.Slot:
        return entities.slots[id];
      default:
        return columns.integer(op);
    }
  };

  // A literal is made at its final size, while an array that is pushed to takes room for seventeen.
  const list = (start: number, end: number): readonly unknown[] => {
    if (end === start) return NONE;
    if (end === start + 1) return [operand(start)];
    if (end === start + 2) return [operand(start), operand(start + 1)];
    const all = [operand(start), operand(start + 1), operand(start + 2)];
    for (let op = start + 3; op < end; op++) all.push(operand(op));
    return all;
  };

  const code = [];
  for (let block = columns.entry; block; block = columns.get(View.BlockNext, block)) {
    const instructions: ReadInstruction[] = [];
    for (let instr = columns.get(View.BlockFirst, block); instr; instr = columns.get(View.InstrNext, instr)) {
      const start = columns.get(View.InstrOperands, instr);
      let end = columns.get(View.InstrOperandsEnd, instr);
      while (end > start && isHidden(columns.get(View.OperandInfo, end - 1))) end--;
      let firstInput = start;
      while (firstInput < end && columns.get(View.OperandInfo, firstInput) & OperandBit.Def) firstInput++;
      instructions.push({
        opcode: opcodes.list[columns.get(View.InstrOpcode, instr)],
        results: list(start, firstInput),
        inputs: list(firstInput, end),
        tag: tags[columns.origin(instr)],
      });
    }
    code.push({ block: entities.block(block), instructions });
  }
  return code;
}

function isHidden(info: number): boolean {
  return (info & OperandBit.Implicit) !== 0 || (info & OperandBit.Kind) === OperandKind.Mask;
}
