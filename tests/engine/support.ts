import { Field } from "../../assembly/abi/target";
import { invalidateAnalyses } from "../../assembly/ir/cache";
import { addBlock, addEdge } from "../../assembly/ir/build";
import { createFunction, releaseFunction } from "../../assembly/ir/function";
import { placeBlockBefore } from "../../assembly/ir/layout";
import { Block, NO_BLOCK } from "../../assembly/ir/tables";
import { scratch } from "../../assembly/store/arena";
import { id } from "../../assembly/store/column";
import { startHeapAt } from "../../assembly/store/heap";

// The test framework's own objects lie below this.
startHeapAt(64 << 20);

let seed: u32 = 1;

/** A number below `bound`. The sequence is the same in every run. */
export function random(bound: u32): u32 {
  seed = seed * 1664525 + 1013904223;
  return u32((u64(seed) * bound) >> 32);
}

/** A description in which every fact is 0. */
export const BLANK_TARGET = memory.data(Field.Count * 4);
let handle: usize = 0;

export function block(index: u32): Block {
  return id<Block>(index);
}

/** Opens a function with the blocks 1 to `count`, and an edge without a weight for each two numbers of `pairs`. */
export function openGraph(count: u32, pairs: u32[]): void {
  if (handle) releaseFunction(handle);
  invalidateAnalyses();
  scratch.reset();
  handle = createFunction(BLANK_TARGET, 0);
  for (let at: u32 = 0; at < count; at++) placeBlockBefore(addBlock(0), NO_BLOCK);
  for (let at = 0; at < pairs.length; at += 2) addEdge(block(pairs[at]), block(pairs[at + 1]), -1);
}
