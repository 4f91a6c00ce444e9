// What errors and reports need from a front end.
import type { Source } from "./text/source.js";

/** The text of a function's parts as they stand. It holds until the engine is next called. */
export interface Listing {
  /** One line, unless the front end writes it as several. An empty one hides the instruction. */
  instruction(instr: number): string;
  blockName(block: number): string;
  valueName?(reg: number): string;
}

/** What the front end that a function came through knows about it. Instruction ids are those that it was built with. */
export interface Provenance {
  readonly frontEnd: "builder" | "wasm" | "mir" | "ir";
  listing(): Listing;
  /** By instruction id: what the user attached to it. */
  readonly tags?: readonly unknown[];
  readonly source?: Source;
  /** By instruction id: where its line starts in `source`. */
  readonly lineStarts?: readonly number[];
}
