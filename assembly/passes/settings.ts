// The options of the pass that is running, and its counters. The host writes the one and reads the other.
import { Counter, Option, Policy, Room } from "../abi/passes";
import { Column } from "../store/column";

export const options = changetype<Column<Option, u32>>(memory.data((Room.Options + 16) * sizeof<u32>()));
export const counters = changetype<Column<Counter, u32>>(memory.data(Room.Counters * sizeof<u32>()));

export function isOn(option: Option): bool {
  return options[option] != 0;
}

export function policyIs(policy: Policy): bool {
  return options[Option.Policy] == u32(policy);
}

export function count(counter: Counter): void {
  counters[counter] += 1;
}

export function tune(at: u32): f32 {
  const value = options[Room.Options + at];
  return value ? f32(value - 1) : unchecked(TUNED[at]);
}
const TUNED: StaticArray<f32> = [400, 10, 50, 100, 0, 80, 1, 1, 1, 1, 1, 5, 0, 200, 2, 101];
