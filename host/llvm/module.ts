import type { Optimizable } from "../unit.js";
import type { TargetName } from "./targets/names.js";

export interface ReadOptions {
  /** Overrides the file's triple. */
  readonly target?: TargetName;
  /** What errors call the text. */
  readonly fileName?: string;
}

export type LlvmFunction = Optimizable;

/** A file of LLVM's, with its functions in the engine. */
export interface LlvmModule {
  readonly target: TargetName;
  readonly functions: readonly LlvmFunction[];
  /** The whole file. What no pass has touched comes back as it was written. */
  print(): string;
  /** Gives the storage of all its functions back to the engine. */
  dispose(): void;
}
