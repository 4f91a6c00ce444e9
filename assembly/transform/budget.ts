// The budget of the pass that is running, for work that is not linear by itself.
import { instrs } from "../ir/tables";

const STEPS_PER_INSTRUCTION: i64 = 32;
const STEPS_FOR_ANY_FUNCTION: i64 = 1 << 16;

let stepsLeft: i64 = 0;

export function resetBudget(): void {
  stepsLeft = STEPS_FOR_ANY_FUNCTION + STEPS_PER_INSTRUCTION * instrs.count;
}

/** For work that many loops could repeat, such as on a block that they all exit to. False once nothing is left. */
export function spend(steps: u32): bool {
  return (stepsLeft -= steps) > 0;
}
