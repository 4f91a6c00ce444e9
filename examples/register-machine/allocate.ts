// The JIT's register allocator: a linear scan over the live ranges. A value stays in one place for all of its life.
import { type BlockCode, type LiveRange, liveRanges, type Value } from "windlass";
import type { Machine } from "./target.js";

/** Gives each value a register, `r0` and up, or else a cell of the stack, `s0` and up. The code must have no phis. */
export function allocate(code: BlockCode<Machine>[], registerCount: number): Map<Value, string> {
  const places = new Map<Value, string>();
  const free = Array.from({ length: registerCount }, (_, number) => `r${number}`).reverse();
  /** The ranges that hold a register, by their ends. */
  const active: LiveRange[] = [];
  let cells = 0;

  for (const range of liveRanges(code)) {
    while (active.length && active[0].end < range.start) free.push(places.get(active.shift()!.value)!);
    active.push(range);
    active.sort((a, b) => a.end - b.end);
    if (free.length) {
      places.set(range.value, free.pop()!);
      continue;
    }
    // The value that is needed for longest goes to the stack. If that is an earlier one, this one takes its register.
    const spilled = active.pop()!;
    if (spilled !== range) places.set(range.value, places.get(spilled.value)!);
    places.set(spilled.value, `s${cells++}`);
  }
  return places;
}
