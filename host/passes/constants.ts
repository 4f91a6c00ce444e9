// The passes that share constants, as users name them, with their options and counters.
import type { PassTable } from "./definition.js";

export interface ConstantOptions {}

export const CONSTANT_PASSES = {} as const satisfies PassTable<ConstantOptions>;
