// What the recorder hands to the viewer. It is plain JSON. Instructions and blocks go by the engine's ids.

/** An instruction as it stood at some time. */
export type Line = readonly [instr: number, origin: number, text: string];

export interface BlockData {
  readonly id: number;
  readonly name: string;
  readonly successors: readonly number[];
  /** Indices into the function's `lines`. */
  readonly lines: readonly number[];
}

/** The function before any pass, or after one that changed it. */
export interface Step {
  readonly pass: string;
  readonly blocks: readonly BlockData[];
  /** The instructions that this pass removed in favour of another. */
  readonly merges: readonly (readonly [removed: number, survivor: number])[];
}

export interface LoopData {
  readonly header: number;
  /** The header of the loop around it, or 0. */
  readonly parent: number;
  readonly pressure: { readonly file: string; readonly needed: number; readonly limit: number }[];
}

export interface Estimates {
  /** Instructions run for each call, weighted by their cost. */
  cost: number;
  /** By reachable block: how often it runs for each call, and the header of its innermost loop, or 0. */
  readonly blocks: Record<number, readonly [frequency: number, loop: number]>;
  readonly loops: LoopData[];
}

export interface RemarkData {
  /** An index into the function's `passes`. */
  readonly run: number;
  readonly pass: string;
  readonly isMissed: boolean;
  readonly instr: number;
  readonly other: number;
  readonly message: string;
  /** The part of the message that names the other instruction. */
  readonly mention?: string;
  readonly hint?: string;
  /** The offsets of the two instructions in a module's bytes. */
  readonly offset?: number;
  readonly otherOffset?: number;
}

/** A line of Wasm's text format, and the offset of the bytes that it stands for. */
export type TextLine = readonly [offset: number, text: string];

/** A Wasm function as it came, if it came as bytes, and as it was emitted. */
export interface WasmCode {
  readonly before?: readonly TextLine[];
  readonly after: readonly TextLine[];
  /** In bytes. */
  readonly sizes: readonly [before: number | undefined, after: number];
}

export interface FunctionData {
  readonly lines: readonly Line[];
  /** By instruction id: the line of the file that it came from. */
  readonly sourceLines: Readonly<Record<number, number>>;
  /** By instruction id: its tag, in words. */
  readonly tags: Readonly<Record<number, string | undefined>>;
  readonly steps: readonly Step[];
  /** Each pass that has run, and the index of the last step that had been made by then. */
  readonly passes: readonly (readonly [pass: string, step: number])[];
  readonly before: Estimates;
  readonly after: Estimates;
  readonly remarks: readonly RemarkData[];
  readonly wasm?: WasmCode;
}

/** What the list of functions shows, so that only the function on view needs to be parsed. */
export interface Summary {
  readonly name: string;
  readonly cost: number;
  readonly gain: number;
  readonly changed: number;
  readonly missed: number;
  /** The function keeps the code that it had, and its steps show only what the passes tried. */
  readonly isUndone: boolean;
}

/** The indices of the functions, in the order in which the page lists them. */
export const byGain = (functions: readonly Summary[]): number[] =>
  [...functions.keys()].sort(
    (a, b) => functions[b].gain - functions[a].gain || functions[b].missed - functions[a].missed,
  );

export interface Report {
  readonly functions: readonly Summary[];
  load(index: number): FunctionData;
}
