// What errors and reports need from a front end.
import type { Stage } from "../runtime/pass-table.js";
import type { Exports, Runtime } from "../runtime/runtime.js";
import type { Columns } from "./columns.js";
import type { Description } from "./target/description.js";
import type { Source } from "./text/source.js";

/** The text of a function's parts as they stand. It holds until the engine is next called. */
export interface Listing {
  /** One line, unless the front end writes it as several. An empty one hides the instruction. */
  instruction(instr: number): string;
  blockName(block: number): string;
  valueName?(reg: number): string;
  /** For a callee as the text names it: the name that it is imported by, if it is. */
  importName?(callee: string): string | undefined;
}

/** What the front end that a function came through knows about it. Instruction ids are those that it was built with. */
export interface Provenance {
  /** `"wasm"` is the Wasm builder, and `"bytes"` is `optimize`. */
  readonly frontEnd: "builder" | "wasm" | "bytes" | "mir" | "ir";
  listing(): Listing;
  /** By instruction id: what the user attached to it. */
  readonly tags?: readonly unknown[];
  readonly source?: Source;
  /** By instruction id: where its line starts in `source`. */
  readonly lineStarts?: readonly number[];
  /** By instruction id: what the bytes of a module say of it. */
  readonly written?: readonly (Written | undefined)[];
  /** By instruction id, for the Wasm builder: whether it is an access for which no memory of its type is large enough. */
  readonly isPastMemory?: readonly (boolean | undefined)[];
}

export interface Written {
  readonly offset: number;
  /** The function whose body holds it, as a hint names that. */
  readonly owner: string;
  /** The name of that function, if it is not the one that is being compiled. */
  readonly inlinedFrom?: string;
  readonly access?: WrittenAccess;
}

export interface WrittenAccess {
  readonly memory: number;
  /** A number is a parameter, to which at most a constant is added. A `"folded"` address only comes out as a constant. */
  readonly base: "constant" | "folded" | "computed" | number;
  /** No memory of its type is large enough for it. */
  readonly isPastMemory: boolean;
}

export const isWasm = (frontEnd: Provenance["frontEnd"]): boolean => frontEnd === "wasm" || frontEnd === "bytes";

/** A function in the engine, for those who only read it. */
export interface FunctionView {
  readonly name: string;
  readonly runtime: Runtime;
  readonly target: Description;
  readonly stages: readonly Stage[];
  readonly provenance?: Provenance;
  /** Makes it the function that the engine's exports work on. */
  open(): Exports;
  columns(): Columns;
}
