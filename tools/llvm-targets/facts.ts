// What dump.cpp prints, and what each target adds to it.
import type { CommuteSpec, OpcodeSpec, UnfoldSpec } from "../../host/machine/target/spec.js";

type Flag =
  | "loads"
  | "stores"
  | "call"
  | "terminator"
  | "barrier"
  | "returns"
  | "branch"
  | "indirect"
  | "sideEffects"
  | "fpException"
  | "convergent"
  | "notDuplicable"
  | "plainLoad"
  | "meta"
  | "rematerializable"
  | "cheap"
  | "slow"
  | "generic";

export interface OpcodeFacts extends Partial<Record<Flag, true>> {
  name: string;
  results: number;
  reads: string[];
  writes: string[];
  /** Of each operand, results first. It is empty for one that is no register. */
  classes: string[];
  memoryInputs: number[];
  commutes?: CommuteSpec | null;
  unfold?: UnfoldSpec | null;
}

export interface RegisterFacts {
  name: string;
  /** All of them, and not only the direct ones. */
  parts: string[];
  overlaps: string[];
  reserved: boolean;
  inAllocatableClass: boolean;
  constant: boolean;
  exception: boolean;
}

export interface Facts {
  opcodes: OpcodeFacts[];
  registers: RegisterFacts[];
  classes: { name: string; members: string[]; superclasses: string[] }[];
  masks: Record<string, string[]>;
}

/** What libLLVM keeps in code and not in tables, taken from the architecture's manuals. */
export interface Architecture {
  triple: string;
  features: string;
  /** The features with which sample instructions are commuted and unfolded. */
  probeFeatures: string;
  jump: string;
  /** A class for each register file, and the convention that says which of its registers calls preserve. */
  files: string[];
  convention: string;
  controlRegisters: string[];
  /** Registers that are reserved with `features`, but allocatable in some functions. */
  sometimesAllocatable: RegExp;
  rules: readonly string[];
  refine(facts: OpcodeFacts): OpcodeSpec;
}
