// The public types of a module's parts. Those of the module and the function builder are in files of their own.

declare const brand: unique symbol;

/** The type of a Wasm value. */
export type ValueType = "i32" | "i64" | "f32" | "f64" | "v128" | ReferenceType;

/** What a table can hold. */
export type ReferenceType = "funcref" | "externref";

export type Types = readonly ValueType[];

/** What the author knows about a region. A region within another has that one's properties too. */
export interface RegionOptions {
  /** Nothing writes it while a function that reads it runs. */
  readonly readOnly?: boolean;
  /** No access to it that the program runs is out of bounds, and neither is any with a constant address. */
  readonly inBounds?: boolean;
}

/** A part of a memory. Accesses to two regions never overlap, unless one region lies within the other. */
export interface Region {
  readonly [brand]: "region";
  readonly name: string;
  /** Declares a new region within this one. The name is only for messages. */
  region(name: string, options?: RegionOptions): Region;
}

/** A module's memory. As a region it stands for all of it, and promises nothing. */
export interface Memory extends Region {
  /** Whether other threads may use it. */
  readonly shared: boolean;
}

/** The size of a memory in pages of 64 KiB, or that of a table in entries. */
export interface Limits {
  /** Default: 0. */
  readonly initial?: number;
  readonly maximum?: number;
}

/** A shared memory needs a maximum. */
export interface MemoryOptions extends Limits {
  readonly shared?: boolean;
}

/** A global variable of a module. */
export interface Global<Type extends ValueType = ValueType> {
  readonly [brand]: "global";
  readonly type: Type;
}

/** A table of references. */
export interface Table<Type extends ReferenceType = ReferenceType> {
  readonly [brand]: "table";
  readonly type: Type;
}

/** Bytes for `memory.init`, or functions for `table.init`. */
export interface Segment<Kind extends "data" | "elements"> {
  readonly [brand]: Kind;
}

/**
 * All that a call can do to the module's memory and globals, through whatever it calls in turn.
 * One that may grow the memory must list the memory itself in `writes`.
 */
export interface Effects {
  readonly reads?: readonly (Region | Global)[];
  /** It may also read these. */
  readonly writes?: readonly (Region | Global)[];
  /** It never throws or traps, and always ends. */
  readonly alwaysReturns?: boolean;
  /** It always returns, and does nothing but compute results from its arguments and `reads`. */
  readonly pure?: boolean;
}

/** What is known about a function. With nothing said, a call may do anything. */
export interface CalleeOptions {
  /** `"none"` is short for `{ pure: true }`. A pure function may be called early, once for several calls, or never. */
  readonly effects?: "none" | Effects;
}

/** A function that can be called: imported, or the module's own. */
export interface Callee<Params extends Types = Types, Results extends Types = Types> {
  readonly [brand]: { kind: "function"; params: Params; results: Results };
  readonly name: string;
}

/** The type and the effects of the functions that a `call_indirect` may reach. */
export interface Signature<Params extends Types = Types, Results extends Types = Types> {
  readonly [brand]: { kind: "signature"; params: Params; results: Results };
}
