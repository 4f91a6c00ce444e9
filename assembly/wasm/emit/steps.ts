// A function as the list of steps that its Wasm code takes, with registers still in the place of locals.
// The list is made from the end of the function to its start, so a later step has a lower index.
import { blocks, edges, instrs, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";

/** The low bits of a step. The others hold what each comment names. */
export const enum Step {
  /** The byte. */
  Byte,
  /** The instruction, whose inputs are on the stack. */
  Operate,
  /** The instruction, an access that runs only if it is in bounds. Its inputs are in locals, or constant. */
  OperateInBounds,
  /** The register. */
  Get,
  /** The register, whose life starts here. */
  Set,
  /** The result of a phi, whose life starts here. */
  Define,
  /** The input of a phi, as an operand. Both halves are left out where the two share a local. */
  CopyFrom,
  CopyTo,
  /** The result of a phi, whose input has been computed on the stack. */
  SetPhi,
  /** The label. */
  SetLabel,
  GetLabel,
  /** The opcode of a `block` or a `loop`. */
  Open,
  /** 1 if the condition is to be inverted. */
  If,
  /** The depth. */
  Branch,
  /** The depth. It also ends the `if` around it. */
  BranchAndEnd,
  /** The number, written as it is. */
  Number,
  Bits = 4,
  Mask = 15,
}

@unmanaged
class Steps {
  count: u32;
  list: Column<u32, u32>;
  /** The last step at which the register may be needed. 0 if it needs no local. */
  lastNeeded: Column<Reg, u32>;
  /** The most entries in any `br_table`. */
  longestTable: u32;
}

export const steps = changetype<Steps>(memory.data(offsetof<Steps>()));

export function clearSteps(): void {
  // An operand takes one step, and a phi's input two for its two operands. A block may bring a dispatcher.
  steps.list = scratch.column<u32, u32>(operands.count + instrs.count + 6 * edges.count + 16 * blocks.count);
  steps.count = 1;
  steps.lastNeeded = scratch.zeroed<Reg, u32>(regs.count);
  steps.longestTable = 0;
}

/** Puts a step ahead of all those so far. */
export function prepend(step: Step, value: u32): void {
  steps.list[steps.count++] = (value << Step.Bits) | step;
}
