// What `windlass/report` needs from the core and the doors. These are only types, so a JIT's bundle gains nothing.
import type { PassName } from "./pass-table.js";
import type { Source } from "../machine/text/source.js";
import type { MachineFunction } from "../machine/function.js";

/** Watches all the functions of one engine. */
export interface Observer {
  /** A user's call has just added this instruction. */
  built(func: MachineFunction, instr: number): void;
  beforeRun(func: MachineFunction): void;
  beforePass(name: PassName): void;
  afterPass(name: PassName, hasChanged: boolean): void;
  /** Also called when a pass has thrown. */
  afterRun(hasFinished: boolean): void;
}

/** The text of a function's parts as they stand. It holds until the engine is next called. */
export interface Listing {
  /** One line, unless the door writes it as several. An empty one hides the instruction. */
  instruction(instr: number): string;
  blockName(block: number): string;
  valueName?(reg: number): string;
}

/** What the door that a function came through knows about it. Instruction ids are those that it was built with. */
export interface Provenance {
  readonly door: "builder" | "wasm" | "mir" | "ir";
  listing(): Listing;
  /** By instruction id: what the user attached to it. */
  readonly tags?: readonly unknown[];
  readonly source?: Source;
  /** By instruction id: where its line starts in `source`. */
  readonly lineStarts?: readonly number[];
}
