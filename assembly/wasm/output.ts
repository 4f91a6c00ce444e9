// The bytes of the function that is being emitted. Their buffer is kept for the next function.
import { allocate, release } from "../store/heap";

const FIRST_SIZE: usize = 1 << 12;
/** A buffer that has grown past this is given back when the next function starts. */
const LARGEST_KEPT: usize = 1 << 16;
/** What may be written after `makeRoom`. */
const ROOM: usize = 128;

export let start: usize = 0;
export let cursor: usize = 0;
let limit: usize = 0;

export function clearOutput(): void {
  if (limit - start > LARGEST_KEPT) {
    release(start);
    start = limit = 0;
  }
  cursor = start;
}

export function makeRoom(): void {
  if (limit - cursor < ROOM) grow();
}

function grow(): void {
  const size = max(FIRST_SIZE, 2 * (limit - start));
  const larger = allocate(size);
  memory.copy(larger, start, cursor - start);
  release(start);
  cursor += larger - start;
  start = larger;
  limit = larger + size;
}

export function writeByte(byte: u32): void {
  store<u8>(cursor++, byte);
}

/** Writes the low `count` bytes of a word. */
export function writeBytes(word: u32, count: u32): void {
  store<u32>(cursor, word);
  cursor += count;
}

export function takeBack(count: u32): void {
  cursor -= count;
}

export function writeUnsigned(value: u32): void {
  for (; value > 0x7f; value >>= 7) writeByte(value | 0x80);
  writeByte(value);
}

export function writeSigned(value: i64): void {
  for (; value < -0x40 || value > 0x3f; value >>= 7) writeByte(u32(value) | 0x80);
  writeByte(u32(value) & 0x7f);
}
