import type { PassName } from "../passes/table.js";

/** What `compile` runs when no passes are named. */
export const PIPELINE: readonly PassName[] = ["licm", "cse", "dce"];
