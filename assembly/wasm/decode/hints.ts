// The branch hints of the function that is being decoded.
import { Likelihood } from "../../abi/tape";
import { temporary } from "../../store/arena";
import { Func, module, Words } from "../module/entities";
import { input, readLeniently, readRange } from "../module/input";

@unmanaged
class Hints {
  body: usize;
  /** Pairs of an offset in the body and whether the branch there is likely, by rising offsets. */
  next: Words;
  left: u32;
}

const hints = changetype<Hints>(memory.data(offsetof<Hints>()));

export function readHints(func: Func): void {
  hints.body = func.start;
  hints.left = func.hintCount;
  hints.next = temporary.column<u32, u32>(2 * func.hintCount);
  readRange(func.hints, module.end);
  for (let at: u32 = 0; at < 2 * func.hintCount; at += 2) {
    hints.next[at] = readLeniently();
    readLeniently();
    hints.next[at + 1] = readLeniently();
  }
}

/** How likely the condition of the instruction at hand is to be true. */
export function likelihoodHere(): Likelihood {
  const offset = u32(input.item - hints.body);
  for (; hints.left && hints.next[0] < offset; hints.left--) hints.next = hints.next.from(2);
  if (!hints.left || hints.next[0] != offset) return Likelihood.Unknown;
  return hints.next[1] ? Likelihood.Likely : Likelihood.Unlikely;
}
