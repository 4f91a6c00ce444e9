// A module of its own, which turns the engine's text back into bytes. JavaScript would run this loop in its interpreter,
// and take longer than all the rest of starting the engine.
import { Packing } from "../abi/packing";

const RANKS: usize = (Packing.Codes - 256) * 4;
/** A code's bytes, and in the last place their number. */
const ENTRY: usize = Packing.LongestPhrase + 1;

/** Writes the bytes behind the text, which ends at `end`. It needs a page for itself from `spare` on. */
export function unpack(end: usize, spare: usize): void {
  for (let code: usize = 0; code < usize(Packing.Codes); code++) {
    const entry = spare + code * ENTRY;
    let length: usize = 1;
    if (code < 256) store<u8>(entry, code);
    else length = append(append(entry, spare, (code - 256) * 4), spare, (code - 256) * 4 + 2) - entry;
    store<u8>(entry, length, Packing.LongestPhrase);
  }
  for (let at: usize = Packing.TextStart, to = end; at < end; at++) {
    let sum = usize(load<u8>(at));
    if (i32(sum) < Packing.FirstDigit) sum = (sum - Packing.BeforePrefixes) * Packing.Digits + load<u8>(++at);
    to = append(to, spare, RANKS + (sum - Packing.FirstDigit) * 2);
  }
}

/** Writes the bytes of the code that is stored at `place`, and returns their end. */
function append(to: usize, entries: usize, place: usize): usize {
  const entry = entries + usize(load<u16>(place)) * ENTRY;
  v128.store(to, v128.load(entry));
  return to + load<u8>(entry, Packing.LongestPhrase);
}
