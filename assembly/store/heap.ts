// The engine's only allocator. Small blocks come from a free list for each power of two. Large ones come
// from one list in address order, whose neighbours merge, so that a growing column reuses its old space.
// Blocks lie end to end, so the heap can be walked.
import { Failure } from "../abi/ir";
import { fail } from "./fail";

@unmanaged
@final
class Header {
  /** In bytes, the header included. */
  size: usize;
  nextFree: Header;

  get end(): usize {
    return changetype<usize>(this) + this.size;
  }
}

const NONE = changetype<Header>(0);
const HEADER: usize = offsetof<Header>();
const LARGEST_SMALL: usize = 1 << 14;
const MANY_PAGES = 512;
const smallLists = memory.data(32 * sizeof<usize>());
const largeList = changetype<Header>(memory.data(offsetof<Header>()));
/** Set in the size of each free block while the heap is walked. */
const FREE: usize = 1;
let bottom: usize = 0;
let top: usize = 0;

/** Returns uninitialized memory, aligned to 8 bytes. A failure leaves the heap as it was. */
export function allocate(bytes: usize): usize {
  if (bytes > 1 << 30) fail(Failure.OutOfMemory, 0);
  const block = bytes <= LARGEST_SMALL ? takeSmall(bytes) : takeLarge(sizeFor(bytes));
  return changetype<usize>(block) + HEADER;
}

export function release(address: usize): void {
  if (!address) return;
  const block = changetype<Header>(address - HEADER);
  if (isLarge(block.size)) return releaseLarge(block);
  const list = smallLists + ctz(block.size - HEADER) * sizeof<usize>();
  block.nextFree = load<Header>(list);
  store<Header>(list, block);
}

/**
 * Gives a block a new size, keeps its first `kept` bytes, and returns its address. A large block moves as far down
 * as it can, even over its old place. Making one no larger never fails, and a failure leaves it as it was.
 */
export function resize(address: usize, kept: usize, bytes: usize): usize {
  const block = changetype<Header>(address - HEADER);
  const size = sizeFor(max(bytes, LARGEST_SMALL + 1));
  if (!isLarge(block.size) && bytes + HEADER <= block.size) return address;
  if (!isLarge(block.size) || !fitsAround(block, size)) {
    const to = allocate(bytes);
    memory.copy(to, address, kept);
    release(address);
    return to;
  }
  releaseLarge(block);
  // Taking the new block writes a header behind it, which may lie in the old contents, so they move first.
  let hole = largeList.nextFree;
  while (hole && hole.size < size) hole = hole.nextFree;
  const to = (hole ? changetype<usize>(hole) : top) + HEADER;
  if (to != address) memory.copy(to, address, kept);
  takeLarge(size);
  return to;
}

/**
 * Like `resize`, but a large block moves up, to the end of the free space above it, which then lies below it.
 * The highest block of all has no such end, and leaves `gap` bytes.
 */
export function raise(address: usize, kept: usize, bytes: usize, gap: usize): usize {
  const block = changetype<Header>(address - HEADER);
  const start = changetype<usize>(block);
  const size = sizeFor(max(bytes, LARGEST_SMALL + 1));
  let before = largeList;
  while (before.nextFree && changetype<usize>(before.nextFree) < start) before = before.nextFree;
  const hole = before.nextFree;
  const isHighest = block.end == top;
  const end = isHighest ? start + ((gap + 7) & ~7) + size : block.end == changetype<usize>(hole) ? hole.end : start;
  if (!isLarge(block.size) || end < start + size || !isLarge(end - start - size) || (isHighest && !extendMemory(end))) {
    return bytes + HEADER > block.size ? resize(address, kept, bytes) : address;
  }
  if (isHighest) top = end;
  else before.nextFree = hole.nextFree;
  const raised = changetype<Header>(end - size);
  memory.copy(end - size + HEADER, address, kept);
  raised.size = size;
  block.size = end - size - start;
  releaseLarge(block);
  return end - size + HEADER;
}

/** Whether more than an eighth of the heap lies unused between large blocks. */
export function isFragmented(): bool {
  let unused: usize = 0;
  for (let hole = largeList.nextFree; hole; hole = hole.nextFree) unused += hole.size;
  return unused > top >> 3;
}

// Once the memory is past 64 MB, V8 collects its whole heap each time it grows. These two make that rare, and never fail.

/** For when about so many bytes are sure to be allocated. If the memory must grow for them, it grows by `later` too. */
export function reserve(bytes: u32, later: u32 = 0): void {
  const end = u64(top) + bytes;
  if (end > u64(memory.size()) << 16) extendMemory(end + later);
}

/** For when many small blocks may follow. */
export function growAhead(): void {
  const pages = memory.size();
  if (pages >= MANY_PAGES && i32(top >> 16) >= pages - (pages >> 6)) memory.grow(pages >> 2);
}

/** Starts the heap above memory that something else in the module allocates from. */
export function startHeapAt(address: usize): void {
  bottom = top = address;
}

function sizeFor(bytes: usize): usize {
  return (bytes + HEADER + 7) & ~7;
}

function isLarge(size: usize): bool {
  return size > LARGEST_SMALL + HEADER;
}

/** Whether a block, with the free space on both sides of it, has room for `size`. */
function fitsAround(block: Header, size: usize): bool {
  let start = changetype<usize>(block);
  let end = block.end;
  for (let hole = largeList.nextFree; hole && changetype<usize>(hole) <= end; hole = hole.nextFree) {
    if (hole.end == start) start = changetype<usize>(hole);
    else if (changetype<usize>(hole) == end) end = hole.end;
  }
  return size <= end - start || (end == top && extendMemory(u64(start) + size));
}

function takeSmall(bytes: usize): Header {
  const power = usize(32) - clz(max<usize>(bytes, 8) - 1);
  const list = smallLists + power * sizeof<usize>();
  const block = load<Header>(list);
  if (!block) return takeNewSmall((1 << power) + HEADER);
  store<Header>(list, block.nextFree);
  return block;
}

/** A small block splits a free large one for good, so it does that only where the memory would have to grow. */
function takeNewSmall(size: usize): Header {
  return (top + size) >> 16 < usize(memory.size()) ? takeFromTop(size) : takeLarge(size);
}

function takeLarge(size: usize): Header {
  for (let before = largeList, block = before.nextFree; block; before = block, block = block.nextFree) {
    if (block.size < size) continue;
    if (!isLarge(block.size - size)) {
      before.nextFree = block.nextFree;
      return block;
    }
    const rest = changetype<Header>(changetype<usize>(block) + size);
    rest.size = block.size - size;
    rest.nextFree = block.nextFree;
    before.nextFree = rest;
    block.size = size;
    return block;
  }
  return takeFromTop(size);
}

function takeFromTop(size: usize): Header {
  if (!top) startHeapAt((__heap_base + 7) & ~7);
  if (!extendMemory(u64(top) + size)) {
    if (!mergeFreeBlocks()) fail(Failure.OutOfMemory, 0);
    return takeLarge(size);
  }
  const block = changetype<Header>(top);
  block.size = size;
  top += size;
  return block;
}

function extendMemory(end: u64): bool {
  const missing = i32((end + 0xffff) >> 16) - memory.size();
  // Growing is slow and detaches the host's views, so ask for a little more than is needed.
  return missing <= 0 || memory.grow(missing + (memory.size() >> 6) + 4) >= 0 || memory.grow(missing) >= 0;
}

/** The last resort: joins small free blocks with their free neighbours. Returns whether any were joined. */
function mergeFreeBlocks(): bool {
  for (let list = smallLists; list < smallLists + 32 * sizeof<usize>(); list += sizeof<usize>()) {
    markFree(load<Header>(list));
    store<Header>(list, NONE);
  }
  markFree(largeList.nextFree);
  let last = largeList;
  let hasJoined = false;
  for (let start = bottom; start < top;) {
    const first = changetype<Header>(start);
    let end = start;
    for (; end < top && changetype<Header>(end).size & FREE; end = changetype<Header>(end).end) {
      changetype<Header>(end).size &= ~FREE;
    }
    if (end == start) {
      end = first.end;
    } else if (end == top) {
      top = start;
      hasJoined = true;
    } else if (isLarge(end - start)) {
      hasJoined = hasJoined || end != first.end;
      first.size = end - start;
      last.nextFree = first;
      last = first;
    } else {
      for (let at = start; at < end; at = changetype<Header>(at).end) release(at + HEADER);
    }
    start = end;
  }
  last.nextFree = NONE;
  return hasJoined;
}

function markFree(first: Header): void {
  for (let block = first; block; block = block.nextFree) block.size |= FREE;
}

function releaseLarge(block: Header): void {
  let earlier = NONE;
  let before = largeList;
  while (before.nextFree && changetype<usize>(before.nextFree) < changetype<usize>(block)) {
    earlier = before;
    before = before.nextFree;
  }
  let after = before.nextFree;
  if (block.end == changetype<usize>(after)) {
    block.size += after.size;
    after = after.nextFree;
  }
  if (before != largeList && before.end == changetype<usize>(block)) {
    before.size += block.size;
    block = before;
    before = earlier;
  }
  if (block.end == top) {
    top = changetype<usize>(block);
    before.nextFree = NONE;
  } else {
    block.nextFree = after;
    before.nextFree = block;
  }
}
