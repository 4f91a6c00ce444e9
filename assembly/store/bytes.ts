// Copying and clearing memory. V8 leaves Wasm for memory.copy and memory.fill, which costs more than a short loop.

const LONGEST_LOOP: usize = 1 << 11;

/** The two must not overlap, and `bytes` is a multiple of 4. */
export function copyBytes(to: usize, from: usize, bytes: usize): void {
  if (bytes > LONGEST_LOOP) return memory.copy(to, from, bytes);
  if (bytes < 32) {
    for (let at: usize = 0; at < bytes; at += 4) store<u32>(to + at, load<u32>(from + at));
    return;
  }
  // From the end, so that the last piece can overlap the one before.
  for (let at = isize(bytes) - 32; at > 0; at -= 32) copyPiece(to + at, from + at);
  copyPiece(to, from);
}

function copyPiece(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}

/** `bytes` is a multiple of 32. */
export function clearBytes(start: usize, bytes: usize): void {
  if (bytes > LONGEST_LOOP) return memory.fill(start, 0, bytes);
  for (const end = start + bytes; start < end; start += 32) {
    v128.store(start, i32x4.splat(0));
    v128.store(start, i32x4.splat(0), 16);
  }
}
