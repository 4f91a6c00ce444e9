// What hints know about an instruction, and what they say.
import type { Written } from "../machine/provenance.js";
import type { Declaration } from "./remark.js";
import type { Noun } from "./wording.js";

/** The instruction that a pass left alone, or the one to blame. */
export interface Actor {
  /** The id of the user's instruction that it stands for. */
  readonly origin: number;
  readonly noun: Noun | undefined;
  /** The names, in quotes, of the regions that it accesses. */
  readonly regions: readonly string[];
  readonly callee: string | undefined;
  /** The `module.name` of a callee that is imported. */
  readonly importedAs: string | undefined;
  readonly isOrdered: boolean;
  readonly isBulk: boolean;
  readonly isPastMemory: boolean;
  readonly hasResult: boolean;
  /** These two say what is declared already, in Wasm. */
  readonly isInBounds: boolean;
  readonly hasListedEffects: boolean;
  readonly written: Written | undefined;
}

export interface Hint {
  readonly declaration: Declaration;
  readonly hint: string;
}
