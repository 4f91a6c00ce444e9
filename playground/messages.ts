// What the page and its worker say to each other.
import type { FunctionData, Summary } from "../host/report/data.js";

export type Tab = "module" | "wasm" | "custom" | "mir" | "ir";

export interface Job {
  readonly tab: Tab;
  readonly text: string;
  /** A file that has been opened. It stands for the text, until that is edited. */
  readonly bytes?: Uint8Array;
  readonly declarations: string;
  /** The passes that the user has switched on or off. The others are as in the default pipeline. */
  readonly choices: Readonly<Record<string, boolean | undefined>>;
}

export interface Fault {
  readonly message: string;
  readonly line?: number;
  readonly column?: number;
  readonly isInDeclarations?: boolean;
}

export interface Times {
  readonly count: number;
  /** The shortest of several calls, in milliseconds. */
  readonly written: number;
  readonly optimized: number;
  readonly agree: boolean;
}

/** What a job has besides its recording. */
export interface Result {
  readonly passes: readonly (readonly [name: string, isOn: boolean])[];
  /** Warnings, and what a script has printed. */
  readonly notes?: readonly string[];
  readonly module?: { readonly bytes: Uint8Array<ArrayBuffer>; readonly sizeBefore: number };
  /** Times will follow. */
  readonly isTimed?: boolean;
}

/** A job gets `"optimized"`, then `"timed"` if it is a kernel, then `"done"`. A `"fault"` skips to `"done"`. */
export type Answer =
  | ({
      readonly kind: "optimized";
      readonly functions: readonly Summary[];
      readonly data: readonly FunctionData[];
    } & Result)
  | { readonly kind: "timed"; readonly times: Times }
  | { readonly kind: "fault"; readonly fault: Fault }
  | { readonly kind: "done" };
