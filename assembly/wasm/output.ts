// The bytes that are being written: the body of each function in turn, and then the module. A small buffer is kept for
// the next module.
import { allocate, resize, release } from "../store/heap";

const FIRST_SIZE: usize = 1 << 12;
const LARGEST_KEPT: usize = 1 << 16;
/** What may be written after `makeRoom`, `reserve` or `writeCopy`. */
const ROOM: usize = 128;
/** V8 leaves Wasm for memory.copy, which costs more than a loop over so many bytes. */
const LONGEST_LOOP: usize = 512;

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

export function written(): u32 {
  return u32(cursor - start);
}

export function makeRoom(): void {
  if (limit - cursor < ROOM) reserve(0);
}

/** This may move the buffer. */
export function reserve(bytes: usize): void {
  if (limit - cursor >= bytes + ROOM) return;
  const length = cursor - start;
  const size = max(FIRST_SIZE, length + bytes + ROOM + (length >> 1));
  start = start ? resize(start, length, size) : allocate(size);
  cursor = start + length;
  limit = start + size;
}

export function writeByte(byte: u32): void {
  store<u8>(cursor++, byte);
}

/** Writes the low `count` bytes of a word. */
export function writeBytes(word: u32, count: u32): void {
  store<u32>(cursor, word);
  cursor += count;
}

/** Bytes that lie in the output itself must have been reserved, and must end before the cursor or start after it. */
export function writeCopy(from: usize, end: usize): void {
  const length = end - from;
  reserve(length);
  if (length > LONGEST_LOOP) memory.copy(cursor, from, length);
  else for (let at: usize = 0; at < length; at++) store<u8>(cursor + at, load<u8>(from + at));
  cursor += length;
}

export function takeBack(count: u32): void {
  cursor -= count;
}

/** Leaves so many bytes as they are. */
export function leaveGap(count: u32): void {
  cursor += count;
}

export function writeUnsigned(value: u32): void {
  for (; value > 0x7f; value >>= 7) writeByte(value | 0x80);
  writeByte(value);
}

export function writeWide(value: u64): void {
  for (; value > 0x7f; value >>= 7) writeByte(u32(value) | 0x80);
  writeByte(u32(value));
}

export function writeSigned(value: i64): void {
  for (; value < -0x40 || value > 0x3f; value >>= 7) writeByte(u32(value) | 0x80);
  writeByte(u32(value) & 0x7f);
}
