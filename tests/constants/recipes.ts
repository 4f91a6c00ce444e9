import type { PassName, PassOptions } from "windlass";

const ORDERS: PassName[][] = [
  ["const-hoist"],
  ["const-hoist", "phi-constants"],
  ["phi-constants", "const-hoist"],
  ["const-hoist", "const-hoist", "phi-constants"],
];

/** Every order of the passes, under each policy, with options that vary from one to the next. */
export const RECIPES = Array.from({ length: 32 }, (_, at): [PassName[], PassOptions] => [
  ORDERS[at % 4],
  {
    "const-hoist": {
      policy: at & 4 ? "llvm" : "weighed",
      gep: !!(at & 8),
      buildAll: !!(at & 16),
      useFrequency: at % 3 > 0,
      minToRebase: at % 5 ? 0 : 2,
    },
  },
]);
