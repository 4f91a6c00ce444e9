// What the page and its worker say to each other.
import type { FunctionData, Summary } from "../host/report/data.js";

export type Tab = "wasm" | "custom" | "mir" | "ir";

export interface Job {
  readonly tab: Tab;
  readonly text: string;
  /** The passes that the user has switched on or off. The others are as in the default pipeline. */
  readonly choices: Readonly<Record<string, boolean | undefined>>;
}

export interface Fault {
  readonly message: string;
  /** JavaScript gives no place for a syntax error, so the editor looks for it. */
  readonly isSyntax?: boolean;
  readonly line?: number;
  readonly column?: number;
}

export interface Times {
  readonly count: number;
  /** The shortest of several calls, in milliseconds. */
  readonly written: number;
  readonly optimized: number;
  readonly agree: boolean;
}

/** A job gets `"optimized"`, then `"timed"` if it is a kernel, then `"done"`. A `"fault"` skips to `"done"`. */
export type Answer =
  | {
      readonly kind: "optimized";
      readonly passes: readonly (readonly [name: string, isOn: boolean])[];
      readonly functions: readonly Summary[];
      readonly data: readonly FunctionData[];
    }
  | { readonly kind: "timed"; readonly times: Times }
  | { readonly kind: "fault"; readonly fault: Fault }
  | { readonly kind: "done" };
