// Copying and clearing memory. V8 leaves Wasm for memory.copy and memory.fill, which costs more than a short loop.

const LONGEST_LOOP: usize = 1 << 11;

/** The two must not overlap, and `bytes` is a multiple of 4. */
export function copyBytes(to: usize, from: usize, bytes: usize): void {
  if (bytes > LONGEST_LOOP) return memory.copy(to, from, bytes);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; at < bytes; at += 4) store<u32>(to + at, load<u32>(from + at));
}

/** `bytes` is a multiple of 16. */
export function clearBytes(start: usize, bytes: usize): void {
  if (bytes > LONGEST_LOOP) return memory.fill(start, 0, bytes);
  for (const end = start + bytes; start < end; start += 16) v128.store(start, i32x4.splat(0));
}
