// A module of its own, which turns the engine's text back into bytes, in place. JavaScript would run this loop in its
// interpreter, and take longer than all the rest of starting the engine.
import { Packing } from "./abi/packing";

/** Returns the end of the bytes. */
export function unpack(end: usize): usize {
  let to: usize = Packing.TextStart;
  for (let at: usize = Packing.TextStart; at < end; at++) {
    let sum = i32(load<u8>(at));
    if (sum < Packing.FirstDigit) sum = (sum - Packing.BeforePrefixes) * Packing.Digits + load<u8>(++at);
    store<u8>(to++, load<u8>(sum - Packing.FirstDigit));
  }
  return to;
}
