// The passes that share constants, as users name them, with their options and counters.
import { ConstantCounter, ConstantOption, ConstantPass } from "../../assembly/abi/constants.js";
import type { PassTable } from "./definition.js";

export interface ConstantOptions {
  readonly "const-hoist"?: {
    /** `"weighed"`, the default, keeps what saves executed instructions. `"llvm"` decides as LLVM 22 does. */
    readonly policy?: "weighed" | "llvm";
    /** Place bases by how often blocks run. Default: true. */
    readonly useFrequency?: boolean;
    /** In LLVM IR, also share the addresses of a global's parts. Default: false. */
    readonly gep?: boolean;
    /** Build no base for fewer uses than this. Default: 0. */
    readonly minToRebase?: number;
    /** Also build every other constant that its instruction cannot hold, just ahead of it. Default: false. */
    readonly buildAll?: boolean;
  };
  readonly "phi-constants"?: Record<string, never>;
}

export interface ConstantCounters {
  "const-hoist": "hoisted" | "rebased" | "bases" | "offsets" | "uses" | "built";
  "phi-constants": "copies" | "inputs";
}

export const CONSTANT_PASSES = {
  "const-hoist": {
    pass: ConstantPass.Hoist,
    stages: ["immediates"],
    options: {
      policy: { option: ConstantOption.LikeLlvm, initial: "weighed", choices: { weighed: 0, llvm: 1 } },
      useFrequency: { option: ConstantOption.UseFrequency, initial: true },
      gep: { option: ConstantOption.Gep, initial: false },
      minToRebase: { option: ConstantOption.MinToRebase, initial: 0 },
      buildAll: { option: ConstantOption.BuildAll, initial: false },
    },
    counters: (counts) => ({
      hoisted: counts[ConstantCounter.Hoisted],
      rebased: counts[ConstantCounter.Rebased],
      bases: counts[ConstantCounter.Bases],
      offsets: counts[ConstantCounter.Offsets],
      uses: counts[ConstantCounter.Uses],
      built: counts[ConstantCounter.Built],
    }),
  },
  "phi-constants": {
    pass: ConstantPass.Phis,
    stages: ["immediates"],
    options: {},
    counters: (counts) => ({ copies: counts[ConstantCounter.Copies], inputs: counts[ConstantCounter.Inputs] }),
  },
} as const satisfies PassTable<ConstantOptions, ConstantCounters>;
