// The passes that move and merge instructions, as users name them, with their options and counters.
import { Counter, HotnessGuard, Option, Pass, Policy, SinkForm } from "../../assembly/abi/passes.js";
import type { OptionDefinition, PassTable } from "./definition.js";

/** How a pass decides what pays. No policy changes what is legal. */
export type PolicyName = "weighed" | "modern" | "classic";

interface MemoryOptions {
  /** Hoist loads that are not constant, where nothing in the loop can change what they read. Default: true. */
  readonly hoistLoads?: boolean;
  /** Hoist stores of registers that every call restores. Default: true. */
  readonly hoistStores?: boolean;
}

export interface MotionOptions {
  readonly licm?: MemoryOptions & {
    /** Default: `"weighed"`. */
    readonly policy?: PolicyName;
    /** Modern policy: under high pressure, keep what is not certain to run. Default: true. */
    readonly avoidSpeculation?: boolean;
    /** Modern policy: hoist cheap instructions while there are registers to spare. Default: false. */
    readonly hoistCheap?: boolean;
    /** Which functions never hoist into a much hotter block; `"pgo"`, the default, means those with a profile. */
    readonly hotnessGuard?: "none" | "pgo" | "all";
    /** How many times hotter is too hot. Default: 100. */
    readonly hotnessRatio?: number;
    /** Classic policy: also hoist loads of constants. Default: false. */
    readonly classicConstLoads?: boolean;
  };
  readonly cse?: {
    /** Default: `"weighed"`. */
    readonly policy?: PolicyName;
    /** How many instructions a physical register is followed for. Default: the target's. */
    readonly lookAhead?: number;
    /** Modern policy: past this many uses of a value, its users are not compared. Default: 1024. */
    readonly useLimit?: number;
    /** Merge whatever may be merged. Default: false. */
    readonly aggressive?: boolean;
  };
  readonly "post-ra-licm"?: MemoryOptions;
  readonly "loop-sink"?: {
    /** Default: `"staged"`. */
    readonly form?: "staged" | "copies";
    /** How many of a preheader's last instructions the first round looks at. Default: 50. */
    readonly limit?: number;
  };
  readonly sink?: Record<string, never>;
  readonly "load-pre"?: Record<string, never>;
  readonly unroll?: {
    /** The most instructions that a loop may grow to. Default: 128. */
    readonly limit?: number;
  };
  readonly dce?: Record<string, never>;
}

export interface MotionCounters {
  licm: "hoisted" | "duplicates" | "lowPressure" | "highLatency" | "stores" | "tooHot" | "unfolded" | "preheaders";
  cse: "removed" | "copies" | "physical" | "acrossBlocks" | "commuted" | "clones" | "loads" | "forwarded" | "phis";
  "post-ra-licm": "hoisted" | "preheaders";
  "loop-sink": "sunk";
  sink: "sunk";
  "load-pre": "removed";
  unroll: "loops" | "whole";
  dce: "removed";
}

const policy: OptionDefinition = {
  option: Option.Policy,
  initial: "weighed",
  choices: { weighed: Policy.Weighed, modern: Policy.Modern, classic: Policy.Classic },
};

const memoryOptions = {
  hoistLoads: { option: Option.HoistLoads, initial: true },
  hoistStores: { option: Option.HoistStores, initial: true },
};

export const MOTION_PASSES = {
  licm: {
    pass: Pass.Licm,
    stages: ["ssa"],
    options: {
      policy,
      ...memoryOptions,
      avoidSpeculation: { option: Option.AvoidSpeculation, initial: true },
      hoistCheap: { option: Option.HoistCheap, initial: false },
      hotnessGuard: {
        option: Option.HotnessGuard,
        initial: "pgo",
        choices: { none: HotnessGuard.None, pgo: HotnessGuard.Profiled, all: HotnessGuard.All },
      },
      hotnessRatio: { option: Option.HotnessRatio, initial: 100 },
      classicConstLoads: { option: Option.ClassicConstLoads, initial: false },
    },
    counters: (counts) => ({
      hoisted: counts[Counter.Hoisted],
      duplicates: counts[Counter.Duplicates],
      lowPressure: counts[Counter.LowPressure],
      highLatency: counts[Counter.HighLatency],
      stores: counts[Counter.StoresHoisted],
      tooHot: counts[Counter.TooHot],
      unfolded: counts[Counter.Unfolded],
      preheaders: counts[Counter.Preheaders],
    }),
  },
  cse: {
    pass: Pass.Cse,
    stages: ["ssa"],
    options: {
      policy,
      lookAhead: { option: Option.LookAhead, initial: 0 },
      useLimit: { option: Option.UseLimit, initial: 1024 },
      aggressive: { option: Option.Aggressive, initial: false },
    },
    counters: (counts) => ({
      removed: counts[Counter.Removed],
      copies: counts[Counter.CopiesDeleted],
      physical: counts[Counter.WithPhysical],
      acrossBlocks: counts[Counter.AcrossBlocks],
      commuted: counts[Counter.Commuted],
      clones: counts[Counter.PartialClones],
      loads: counts[Counter.LoadsRemoved],
      forwarded: counts[Counter.Forwarded],
      phis: counts[Counter.PhisRemoved],
    }),
  },
  "post-ra-licm": {
    pass: Pass.PostRaLicm,
    stages: ["allocated"],
    options: memoryOptions,
    counters: (counts) => ({ hoisted: counts[Counter.Hoisted], preheaders: counts[Counter.Preheaders] }),
  },
  "loop-sink": {
    pass: Pass.LoopSink,
    stages: ["ssa"],
    options: {
      form: {
        option: Option.SinkForm,
        initial: "staged",
        choices: { staged: SinkForm.Staged, copies: SinkForm.Copies },
      },
      limit: { option: Option.SinkLimit, initial: 50 },
    },
    counters: (counts) => ({ sunk: counts[Counter.Sunk] }),
  },
  sink: { pass: Pass.Sink, stages: ["ssa"], options: {}, counters: (counts) => ({ sunk: counts[Counter.Sunk] }) },
  "load-pre": {
    pass: Pass.JoinLoads,
    stages: ["ssa"],
    options: {},
    counters: (counts) => ({ removed: counts[Counter.LoadsRemoved] }),
  },
  unroll: {
    pass: Pass.Unroll,
    stages: ["ssa"],
    options: { limit: { option: Option.UnrollLimit, initial: 128 } },
    counters: (counts) => ({ loops: counts[Counter.Unrolled], whole: counts[Counter.UnrolledWhole] }),
  },
  dce: {
    pass: Pass.DeadCode,
    stages: ["ssa"],
    options: {},
    counters: (counts) => ({ removed: counts[Counter.Removed] }),
  },
} as const satisfies PassTable<MotionOptions, MotionCounters>;
