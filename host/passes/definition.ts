/**
 * What kind of code a function holds; it may be several. Each pass works on some of these.
 * `"immediates"` is SSA in which any operand may still be a constant.
 */
export type Stage = "ssa" | "immediates" | "allocated" | "neither";

export interface OptionDefinition {
  /** Its index among the engine's options. */
  readonly option: number;
  readonly initial: boolean | number | string;
  /** For an option that is one of several words. */
  readonly choices?: Readonly<Record<string, number>>;
}

/** A definition for each pass that `Options` has options for. `Counters` has the names of its counters. */
export type PassTable<Options, Counters extends Record<keyof Options, string>> = {
  readonly [Name in keyof Options]-?: {
    readonly pass: number;
    readonly stages: readonly Stage[];
    readonly options: Record<keyof NonNullable<Options[Name]>, OptionDefinition>;
    /** Names the engine's counters. A literal of its own is the quickest way to each pass's result. */
    readonly counters: (counts: Int32Array) => Record<Counters[Name], number>;
  };
};
