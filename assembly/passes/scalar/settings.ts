// The options, the counters and the budget of the scalar pass that is running.
import { ScalarCounter, ScalarOption } from "../../abi/scalar";
import { instrs } from "../../ir/tables";
import { counters, options } from "../settings";

const STEPS_PER_INSTRUCTION: i64 = 32;
const STEPS_FOR_ANY_FUNCTION: i64 = 1 << 16;

let stepsLeft: i64 = 0;

export function setting(option: ScalarOption): u32 {
  return options[option as i32];
}

export function tally(counter: ScalarCounter): void {
  counters[counter as i32] += 1;
}

export function resetBudget(): void {
  stepsLeft = STEPS_FOR_ANY_FUNCTION + STEPS_PER_INSTRUCTION * instrs.count;
}

/** For work that many loops could repeat, such as on a block that they all exit to. False once nothing is left. */
export function spend(steps: u32): bool {
  return (stepsLeft -= steps) > 0;
}
