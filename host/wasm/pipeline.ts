import type { PassName } from "../passes/table.js";

/** What `compile` runs when no passes are named. */
export const PIPELINE: readonly PassName[] = [
  "fold",
  "peel",
  "licm",
  "cse",
  "unswitch",
  "promote",
  "fold",
  "dse",
  "dce",
];
