import type { PassName } from "../runtime/pass-table.js";

/** What `compile` runs when no passes are named. */
export const PIPELINE: readonly PassName[] = [
  // Computed addresses become constants, which the alias analysis can tell apart.
  "fold",
  // What may trap has run once after this, so it no longer holds its users in the loop.
  "peel",
  "licm",
  // Loads of one pointer become one base, by which `promote` knows its locations.
  "cse",
  "dse",
  "promote",
  "fold",
  "unbox",
  "narrow",
  "prove",
  "fold",
  "dce",
  // Last, so that no other pass works on both versions of a loop.
  "unswitch",
];
