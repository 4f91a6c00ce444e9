// Analyses of the control-flow graph are computed on demand and shared while their function stays open.
import { Arena } from "../store/arena";

export const enum Analysis {
  Dominators = 1 << 0,
  Loops = 1 << 1,
  Frequency = 1 << 2,
}

/** Lasts until the graph changes. */
export const cached = changetype<Arena>(memory.data(offsetof<Arena>()));
let valid: u32 = 0;

/** True if the caller has to compute the analysis now. */
export function isStale(analysis: Analysis): bool {
  if (valid & analysis) return false;
  valid |= analysis;
  return true;
}

export function invalidateAnalyses(): void {
  valid = 0;
  cached.reset();
}
