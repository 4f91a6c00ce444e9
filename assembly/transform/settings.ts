// The options of the pass that is running, and its counters. The host writes the one and reads the other.
import { Counter, Option, OPTIONS_BY_PASS, Pass, Policy } from "../generated/passes";
import { clearBytes } from "../store/bytes";
import { Column } from "../store/column";

const COUNTER_BYTES = (Counter.Count * sizeof<u32>() + 31) & ~31;

export let options = changetype<Column<Option, u32>>(0);
export const counters = changetype<Column<Counter, u32>>(memory.data(COUNTER_BYTES));

export function optionsAddress(pass: Pass): usize {
  return OPTIONS_BY_PASS + pass * Option.Count * sizeof<u32>();
}

/** For a pass that is not running. */
export function optionOf(pass: Pass, option: Option): u32 {
  return changetype<Column<Option, u32>>(optionsAddress(pass))[option];
}

export function countersAddress(): usize {
  return changetype<usize>(counters);
}

export function loadSettings(pass: Pass): void {
  options = changetype<Column<Option, u32>>(optionsAddress(pass));
  clearBytes(countersAddress(), COUNTER_BYTES);
}

export function hasCounted(): bool {
  for (let at = 0; at < COUNTER_BYTES; at += 16) if (v128.any_true(v128.load(countersAddress() + at))) return true;
  return false;
}

export function isOn(option: Option): bool {
  return options[option] != 0;
}

/** The Wasm engine has the weighed policy alone. */
export function policyIs(policy: Policy): bool {
  return MACHINE ? options[Option.Policy] == u32(policy) : policy == Policy.Weighed;
}

export function count(counter: Counter): void {
  counters[counter] += 1;
}
