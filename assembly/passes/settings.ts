// The options of the pass that is running, and its counters. The host writes the one and reads the other.
import { Counter, Option, Policy, Room } from "../abi/passes";
import { Column } from "../store/column";

export const options = changetype<Column<Option, u32>>(memory.data(Room.Options * sizeof<u32>()));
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
