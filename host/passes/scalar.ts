// The passes that need to know what opcodes compute, as users name them, with their options and counters.
import type { PassTable } from "./definition.js";

export interface ScalarOptions {}

export const SCALAR_PASSES = {} as const satisfies PassTable<ScalarOptions>;
