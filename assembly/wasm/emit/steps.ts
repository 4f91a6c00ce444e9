// The straight-line code of all nodes as one list of steps, with registers still in the place of locals. The index of a
// step is its position. A node starts and ends with an empty step: its phis are defined at the first, and copies for
// its edges may be made at the last. The list is filled from its end.
import { Instr, instrs, Operand, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, id, indexOf } from "../../store/column";
import { isNonNull } from "../module/types";
import { List } from "../../store/list";
import { structure } from "./structure";

/** The low bits of a step. The high ones hold what each comment names. */
export const enum Step {
  Nothing,
  /** The instruction, whose inputs are on the stack. */
  Operate,
  /** The instruction, whose inputs are in locals or constant. */
  Sequence,
  Drop,
  /** The register. */
  Get,
  Set,
  Tee,
  Kind = 7,
  /** Added to the first step of a statement, where the stack is empty. */
  StartsStatement = 8,
  Bits = 4,
}

@unmanaged
class Steps {
  list: Column<u32, u32>;
  /** The lowest position so far, and in the end the start of the function. */
  first: u32;
  /** By node, and for the one after the last: the position of its first step. */
  start: Column<u32, u32>;
  /** By node: the phi whose value comes in on the stack, if any. */
  stackPhi: Column<u32, Instr>;
  /** A register needs its local from `born` up to but not at `dies`, at most. `dies` is 0 if it needs none. */
  born: Column<Reg, u32>;
  dies: Column<Reg, u32>;
  /** How many uses read it from its local. */
  reads: Column<Reg, u32>;
  /** Where a use does so, or 0. The input of a phi is read just after the node that it comes from. */
  readAt: Column<Operand, u32>;
  /** By node: the inputs of phis that come from it. */
  firstInput: Column<u32, Operand>;
  nextInput: Column<Operand, Operand>;
  params: List<Instr>;
}

export const steps = changetype<Steps>(memory.data(offsetof<Steps>()));

export function clearSteps(): void {
  const count = structure.count;
  steps.first = operands.count + 2 * instrs.count + 2 * count;
  steps.list = scratch.column<u32, u32>(steps.first);
  steps.start = scratch.column<u32, u32>(count + 1);
  steps.start[count] = steps.first;
  steps.stackPhi = scratch.zeroed<u32, Instr>(count + 1);
  steps.born = scratch.column<Reg, u32>(regs.count);
  steps.dies = scratch.zeroed<Reg, u32>(regs.count);
  steps.reads = scratch.zeroed<Reg, u32>(regs.count);
  steps.readAt = scratch.zeroed<Operand, u32>(operands.count);
  steps.params = List.create<Instr>(scratch);
  steps.firstInput = scratch.zeroed<u32, Operand>(count);
  steps.nextInput = scratch.column<Operand, Operand>(operands.count);
}

/** Puts a step ahead of all those so far, and returns its position. */
export function prepend(kind: Step, value: u32): u32 {
  const at = --steps.first;
  steps.list[at] = (value << Step.Bits) | kind;
  return at;
}

export function kindAt(position: u32): Step {
  return steps.list[position] & Step.Kind;
}

export function regAt(position: u32): Reg {
  return id<Reg>(steps.list[position] >> Step.Bits);
}

export function typeOf(reg: Reg): u32 {
  return indexOf(regs.regClass[reg]);
}

/** The local of any other type may be of a wider one, which `local.tee` and a block's result would pass on. */
export function isPlainType(type: u32): bool {
  return !isNonNull(type);
}
