// Every pass, declared once. The API's types, the command line and the benchmarks follow from this table, and the build
// makes the engine's numbers, defaults and dispatch from it. A pass is the function `run` of the file or folder that
// has its name, in assembly/passes; in assembly/wasm/passes if it is for Wasm alone; or in assembly/machine if it
// needs the full engine.

/**
 * What kind of code a function holds; it may be several. Each pass works on some of these.
 * `"immediates"` is SSA in which any operand may still be a constant, and `"wasm"` is a function of a Wasm module.
 */
export type Stage = "ssa" | "immediates" | "allocated" | "neither" | "wasm";

export interface PassDeclaration {
  /** The default is `"ssa"`. A pass for a stage other than that and `"wasm"` needs the full engine. */
  readonly stage?: Stage;
  /** It works on SSA, but is in no pipeline for Wasm, so it too needs the full engine. */
  readonly machineOnly?: true;
  /** It trades size for speed, so it does not run once a module has grown as far as it may. */
  readonly copiesCode?: true;
  /** The default of each. A list holds the words to choose from, the default first. */
  readonly options: Readonly<Record<string, boolean | number | readonly string[]>>;
  readonly counters: readonly string[];
}

export const PASSES = {
  licm: {
    options: {
      /** How the pass decides what pays. No policy changes what is legal. Default: `"weighed"`. */
      policy: ["weighed", "modern", "classic"],
      /** Hoist loads that are not constant, where nothing in the loop can change what they read. Default: true. */
      hoistLoads: true,
      /** Hoist stores of registers that every call restores. Default: true. */
      hoistStores: true,
      /** Modern policy: under high pressure, keep what is not certain to run. Default: true. */
      avoidSpeculation: true,
      /** Modern policy: hoist cheap instructions while there are registers to spare. Default: false. */
      hoistCheap: false,
      /** Which functions never hoist into a much hotter block; `"pgo"`, the default, means those with a profile. */
      hotnessGuard: ["pgo", "none", "all"],
      /** How many times hotter is too hot. Default: 100. */
      hotnessRatio: 100,
      /** Classic policy: also hoist loads of constants. Default: false. */
      classicConstLoads: false,
    },
    counters: ["hoisted", "duplicates", "lowPressure", "highLatency", "stores", "tooHot", "unfolded", "preheaders"],
  },
  cse: {
    options: {
      /** How the pass decides what pays. No policy changes what is legal. Default: `"weighed"`. */
      policy: ["weighed", "modern", "classic"],
      /** How many instructions a physical register is followed for. Default: the target's. */
      lookAhead: 0,
      /** Modern policy: past this many uses of a value, its users are not compared. Default: 1024. */
      useLimit: 1024,
      /** Merge whatever may be merged. Default: false. */
      aggressive: false,
    },
    counters: ["removed", "copies", "physical", "acrossBlocks", "commuted", "clones", "loads", "forwarded", "phis"],
  },
  "post-ra-licm": {
    stage: "allocated",
    options: {
      /** Hoist loads that are not constant, where nothing in the loop can change what they read. Default: true. */
      hoistLoads: true,
      /** Hoist stores of registers that every call restores. Default: true. */
      hoistStores: true,
    },
    counters: ["hoisted", "preheaders"],
  },
  "loop-sink": {
    machineOnly: true,
    options: {
      /** Default: `"staged"`. */
      form: ["staged", "copies"],
      /** How many of a preheader's last instructions the first round looks at. Default: 50. */
      limit: 50,
    },
    counters: ["sunk"],
  },
  sink: { options: {}, counters: ["sunk"] },
  "load-pre": { machineOnly: true, options: {}, counters: ["removed"] },
  unroll: {
    copiesCode: true,
    machineOnly: true,
    options: {
      /** The most instructions that a loop may grow to. Default: 128. */
      limit: 128,
    },
    counters: ["loops", "whole"],
  },
  combine: { machineOnly: true, options: {}, counters: ["combined", "removed"] },
  dce: { options: {}, counters: ["removed"] },
  "const-hoist": {
    stage: "immediates",
    options: {
      /** `"weighed"`, the default, keeps what saves executed instructions. `"llvm"` decides as LLVM 22 does. */
      policy: ["weighed", "llvm"],
      /** Place bases by how often blocks run. Default: true. */
      useFrequency: true,
      /** In LLVM IR, also share the addresses of a global's parts. Default: false. */
      gep: false,
      /** Build no base for fewer uses than this. Default: 0. */
      minToRebase: 0,
      /** Also build every other constant that its instruction cannot hold, just ahead of it. Default: false. */
      buildAll: false,
    },
    counters: ["hoisted", "rebased", "bases", "offsets", "uses", "built"],
  },
  "phi-constants": { stage: "immediates", options: {}, counters: ["copies", "inputs"] },
  fold: {
    options: {
      /** Also turn decided branches into jumps, and remove the blocks that nothing reaches then. Default: true. */
      branches: true,
    },
    counters: ["constants", "identities", "branches", "blocks"],
  },
  prove: {
    options: {
      /** Copy a small block for a predecessor that decides its branch. Default: true. */
      thread: true,
    },
    counters: ["constants", "identities", "offsets", "branches", "blocks", "threaded"],
  },
  narrow: { options: {}, counters: ["uses"] },
  split: { stage: "wasm", options: {}, counters: ["branches"] },
  unbox: { stage: "wasm", options: {}, counters: ["phis"] },
  peel: {
    copiesCode: true,
    options: {
      /** The most instructions that a loop may have and be copied. Default: 500. */
      limit: 500,
    },
    counters: ["loops", "invariants", "guards"],
  },
  rotate: { copiesCode: true, stage: "wasm", options: {}, counters: ["loops"] },
  "exit-stores": { stage: "wasm", options: {}, counters: ["stores"] },
  dispatch: { stage: "wasm", options: {}, counters: ["threaded"] },
  "share-exits": { stage: "wasm", options: {}, counters: ["removed"] },
  strides: {
    stage: "wasm",
    options: {
      /** Also take a stride that was outside its loop already, though V8's baseline tier then gets slower. Default: false. */
      always: false,
    },
    counters: ["products"],
  },
  unswitch: {
    copiesCode: true,
    options: {
      /** The most instructions that a loop may have and be copied; it halves for each further branch. Default: 48. */
      limit: 48,
    },
    counters: ["loops", "branches"],
  },
  promote: {
    options: {
      /** Move stores as well as loads. Default: true. */
      stores: true,
    },
    counters: ["loops", "locations", "loadsRemoved", "storesRemoved", "loadsAdded", "storesAdded"],
  },
  inline: {
    stage: "wasm",
    options: {
      /** The most instructions that a function may have and be copied. Default: 60. */
      limit: 60,
    },
    counters: ["calls"],
  },
  "full-unroll": {
    copiesCode: true,
    stage: "wasm",
    options: {
      /** The most instructions that a function may gain. Default: 800. */
      limit: 800,
    },
    counters: ["loops"],
  },
  memoize: {
    stage: "wasm",
    options: {
      /** The most calls of a function that keep their last result. Default: 32. */
      limit: 32,
    },
    counters: ["calls"],
  },
  dse: { options: {}, counters: ["removed"] },
} as const satisfies Record<string, PassDeclaration>;

type Passes = typeof PASSES;
type Setting<Default> = Default extends readonly (infer Word)[] ? Word : Default extends boolean ? boolean : number;
type Settings<Defaults> = keyof Defaults extends never
  ? Record<string, never>
  : { readonly [Name in keyof Defaults]?: Setting<Defaults[Name]> };

/** A pass, as `run` and the command line name it. */
export type PassName = keyof Passes;

/** The options of each pass. */
export type PassOptions = { readonly [Name in PassName]?: Settings<Passes[Name]["options"]> };

/** The options of one run: those of its passes, and these. */
export interface RunOptions extends PassOptions {
  /** Check the function in full before the first pass and after each, and throw if a rule is broken. Default: false. */
  readonly verify?: boolean;
}

/** What one pass did. If it ran several times, these are the sums. */
export type PassCounters<Name extends PassName> = { readonly [Key in Passes[Name]["counters"][number]]: number };

/** Whether a run changed the function, and the counters of each pass that ran. */
export type RunResult<Name extends PassName = PassName> = { readonly changed: boolean } & {
  readonly [Ran in Name]: PassCounters<Ran>;
};

/** What runs on machine code when no passes are named. */
export const PIPELINES: Record<Stage, readonly PassName[]> = {
  ssa: ["licm", "cse", "unroll", "combine", "cse", "load-pre", "dse", "sink", "dce"],
  immediates: ["const-hoist"],
  allocated: ["post-ra-licm"],
  neither: [],
  wasm: [],
};
