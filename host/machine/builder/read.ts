// Reads a built function back, as plain data.
import { OperandBit, OperandKind, Trait, View } from "../../../assembly/abi/ir.js";
import type { Columns } from "../columns.js";
import { isBlock } from "../out-of-ssa/liveness.js";
import type { Description } from "../target/description.js";
import type { Emitter } from "./emitter.js";
import { ValueEntity } from "./entities.js";
import type { Block, BlockCode, Input, Instruction, Value } from "./types.js";

type Writable<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] };

/** The objects that stand for the function's other operands. */
export interface Entities {
  block(id: number): unknown;
  readonly symbols: readonly unknown[];
  readonly slots: readonly unknown[];
}

const NONE: readonly never[] = Object.freeze([]);

export function readBack(emitter: Emitter, entities: Entities): BlockCode[] {
  const { func, values, tags } = emitter;
  const { opcodes, registers, traits } = func.target;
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

  const instruction = (instr: number): Instruction => {
    const start = columns.get(View.InstrOperands, instr);
    let end = columns.get(View.InstrOperandsEnd, instr);
    while (end > start && isHidden(columns.get(View.OperandInfo, end - 1))) end--;
    let firstInput = start;
    while (firstInput < end && columns.get(View.OperandInfo, firstInput) & OperandBit.Def) firstInput++;
    const opcode = columns.get(View.InstrOpcode, instr);
    const origin = columns.origin(instr);
    const read: Writable<Instruction> = {
      opcode: opcodes.list[opcode],
      results: list(start, firstInput) as Value[],
      inputs: list(firstInput, end) as Input[],
      tag: tags[origin],
    };
    const memory = traits[opcode] & (Trait.Loads | Trait.Stores) && emitter.memory.factsOf(instr, columns);
    if (memory) read.memory = memory;
    // A pass may have made another kind of instruction of it.
    const given = emitter.givenOptions?.get(origin);
    return given?.opcode === opcode ? Object.assign(read, given.options) : read;
  };

  const code = [];
  for (let id = columns.entry; id; id = columns.get(View.BlockNext, id)) {
    const instructions: Instruction[] = [];
    for (let instr = columns.get(View.BlockFirst, id); instr; instr = columns.get(View.InstrNext, instr))
      instructions.push(instruction(instr));
    // Until the first run, the engine has only the edges that were declared.
    const successors = namedBy(instructions, func.target);
    const next = columns.get(View.BlockNext, id);
    if (next && goesOn(instructions, func.target)) successors.push(entities.block(next) as Block);
    for (const edge of columns.list(columns.get(View.BlockFirstOut, id), View.EdgeNextOut).reverse())
      successors.push(entities.block(columns.get(View.EdgeTo, edge)) as Block);
    code.push({ block: entities.block(id) as Block, instructions, successors: [...new Set(successors)] });
  }
  return withPredecessors(code);
}

function isHidden(info: number): boolean {
  return (info & OperandBit.Implicit) !== 0 || (info & OperandBit.Kind) === OperandKind.Mask;
}

function traitsOf({ opcode }: Instruction, target: Description): number {
  return target.traits[target.opcodes.ids.get(opcode) as number];
}

function namedBy(instructions: readonly Instruction[], target: Description): Block[] {
  let first = instructions.length;
  while (first && traitsOf(instructions[first - 1], target) & Trait.Terminator) first--;
  const named: Block[] = [];
  for (let at = first; at < instructions.length; at++)
    for (const input of instructions[at].inputs) if (isBlock(input)) named.push(input);
  return named;
}

/** Whether control may run off the end of a block. A branch that names several blocks goes to one of them. */
export function goesOn(instructions: readonly Instruction[], target: Description): boolean {
  const last = instructions.at(-1);
  const traits = last ? traitsOf(last, target) : 0;
  if (!last || !(traits & Trait.Terminator)) return true;
  return !(traits & Trait.Barrier) && last.inputs.filter(isBlock).length < 2;
}

export function withPredecessors(code: readonly Omit<BlockCode, "predecessors">[]): BlockCode[] {
  const byId: Block[][] = [];
  for (const { block, successors } of code) for (const { id } of successors) (byId[id] ??= []).push(block);
  return code.map(({ block, instructions, successors }) => ({
    block,
    instructions,
    successors,
    predecessors: byId[block.id] ?? NONE,
  }));
}
