// The options of the pass that is running, and its counters. The host writes the one and reads the other.
import { Counter, Option, Outcome, Pass, Policy, Room } from "../abi/passes";
import { clearBytes, copyBytes } from "../store/bytes";
import { Column } from "../store/column";

const OPTION_BYTES = Room.Options * sizeof<u32>();
const COUNTER_BYTES = Room.Counters * sizeof<u32>();

export const options = changetype<Column<Option, u32>>(memory.data(OPTION_BYTES));
export const counters = changetype<Column<Counter, u32>>(memory.data(COUNTER_BYTES));
const optionsByPass = memory.data(Pass.Count * OPTION_BYTES);

export function optionsAddress(pass: Pass): usize {
  return optionsByPass + pass * OPTION_BYTES;
}

export function countersAddress(): usize {
  return changetype<usize>(counters);
}

export function loadSettings(pass: Pass): void {
  copyBytes(changetype<usize>(options), optionsAddress(pass), OPTION_BYTES);
  clearBytes(countersAddress(), COUNTER_BYTES);
}

export function outcome(): Outcome {
  if (counters[Counter.Edits]) return Outcome.Changed;
  for (let at = 0; at < COUNTER_BYTES; at += 8) if (load<u64>(countersAddress() + at)) return Outcome.Counted;
  return Outcome.Nothing;
}

export function isOn(option: Option): bool {
  return options[option] != 0;
}

export function policyIs(policy: Policy): bool {
  return options[Option.Policy] == u32(policy);
}

export function count(counter: Counter): void {
  counters[counter] += 1;
}
