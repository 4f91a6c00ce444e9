// The engine's only allocator. Small blocks come from a free list for each power of two. Large ones come
// from one list in address order, whose neighbours merge, so that a growing column reuses its old space.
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
const smallLists = memory.data(32 * sizeof<usize>());
const largeList = changetype<Header>(memory.data(offsetof<Header>()));
let top: usize = 0;

/** Returns uninitialized memory, aligned to 8 bytes. A failure leaves the heap as it was. */
export function allocate(bytes: usize): usize {
  if (bytes > 1 << 30) fail(Failure.OutOfMemory, 0);
  const block = bytes <= LARGEST_SMALL ? takeSmall(bytes) : takeLarge((bytes + HEADER + 7) & ~7);
  return changetype<usize>(block) + HEADER;
}

export function release(address: usize): void {
  if (!address) return;
  const block = changetype<Header>(address - HEADER);
  if (block.size > LARGEST_SMALL + HEADER) return releaseLarge(block);
  const list = smallLists + ctz(block.size - HEADER) * sizeof<usize>();
  block.nextFree = load<Header>(list);
  store<Header>(list, block);
}

/** Starts the heap above memory that something else in the module allocates from. */
export function startHeapAt(address: usize): void {
  top = address;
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
    if (block.size - size <= LARGEST_SMALL + HEADER) {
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
  if (!top) top = (__heap_base + 7) & ~7;
  const missing = i32((u64(top) + size + 0xffff) >> 16) - memory.size();
  // Growing is slow and detaches the host's views, so ask for a sixteenth more than is needed.
  if (missing > 0 && memory.grow(missing + (memory.size() >> 4) + 2) < 0 && memory.grow(missing) < 0) {
    fail(Failure.OutOfMemory, 0);
  }
  const block = changetype<Header>(top);
  block.size = size;
  top += size;
  return block;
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
