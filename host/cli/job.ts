// What `windlass opt` hands to the code for one kind of input, and what it gets back.
import type { TargetName } from "../llvm/index.js";
import type { Engine } from "../machine/engine.js";
import type { PassName, RunOptions } from "../runtime/pass-table.js";
import type { Effort } from "../wasm/pipeline.js";
import type { Stopwatch } from "./figures.js";
import type { Format } from "./formats.js";

export interface OptFlags {
  readonly output?: string;
  readonly passes?: string;
  readonly declare?: string;
  readonly effort?: Effort;
  readonly target?: TargetName;
  readonly set?: readonly string[];
  readonly verify?: boolean;
  readonly stats?: boolean;
  readonly remarks?: boolean;
  readonly remarksFormat?: "text" | "json";
  readonly html?: string;
  readonly printAfter?: string;
  readonly filter?: string;
  readonly timePasses?: boolean;
}

export interface Job {
  readonly engine: Engine;
  readonly passes: readonly PassName[] | undefined;
  readonly options: RunOptions;
  readonly stopwatch: Stopwatch;
  /** Says that a function is next. Wasm's functions are announced by the engine. */
  announce(name: string, print: () => string, count: number): void;
  warn(message: string): void;
}

/** An input whose kind is known, and which has not been parsed yet. */
export interface Input {
  readonly format: Format;
  optimize(job: Job): { readonly bytes: Uint8Array; readonly target: string };
}
