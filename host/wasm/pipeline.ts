import type { PassName } from "../runtime/pass-table.js";

/** How much time a compile may take for better code. */
export type Effort = "quick" | "full";

/** What runs when no passes are named. */
export const PIPELINES: Record<Effort, readonly PassName[]> = {
  quick: [
    // What may trap has run once after this, so it no longer holds its users in the loop.
    "peel",
    "licm",
    // Loads of one pointer become one base, by which `promote` knows its locations.
    "cse",
    "dse",
    "promote",
    "fold",
    "dce",
    // Last, so that no other pass works on both versions of a loop.
    "unswitch",
  ],
  full: [
    "inline",
    "dispatch",
    "fold",
    // Early, so that the other passes find the constant addresses and the invariants of the copies.
    "full-unroll",
    "peel",
    "licm",
    "cse",
    "dse",
    "promote",
    // What `promote` loads before a loop has often just been stored.
    "cse",
    "fold",
    // `unbox` weighs the uses of a value, so the dead ones must be gone.
    "dce",
    "unbox",
    "narrow",
    "prove",
    "fold",
    "licm",
    // A loop's top test stands alone only now that the tests of tags before it have gone.
    "rotate",
    "promote",
    "strides",
    // This and `sink` leave to each exit the work that only it needs.
    "exit-stores",
    "dce",
    "sink",
    "memoize",
    "unswitch",
    "split",
    "share-exits",
  ],
};
