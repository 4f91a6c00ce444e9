// The public types of a module's parts.
import type { EffectsOn } from "./effects.js";

declare const brand: unique symbol;

/** The type of a Wasm value. */
export type ValueType = "i32" | "i64" | "f32" | "f64" | "v128" | ReferenceType | Signature["nonNull"];

/** What a table can hold. A signature stands for the references to functions of its type. */
export type ReferenceType = "funcref" | "externref" | "exnref" | Signature;

/** The type of the addresses of a memory, or of the indices of a table. */
export type AddressType = "i32" | "i64";

/** A number that is worked out when the module is instantiated. A global in it must be immutable. */
export type Constant =
  | number
  | bigint
  | Global
  | { readonly add: readonly [Constant, Constant] }
  | { readonly sub: readonly [Constant, Constant] }
  | { readonly mul: readonly [Constant, Constant] };

export type Types = readonly ValueType[];

/** What the author knows about a region. A region within another has that one's properties too. */
export interface RegionOptions {
  /** Nothing writes it while a function that reads it runs. */
  readonly readOnly?: boolean;
  /** No access to it that the program runs is out of bounds, and neither is any with a constant address. */
  readonly inBounds?: boolean;
}

/** A part of a memory. Accesses to two regions never overlap, unless one region lies within the other. */
export interface Region<Address extends AddressType = "i32"> {
  readonly [brand]: { kind: "region"; address: Address };
  readonly name: string;
  /** The region of this name within this one. The first call declares it. */
  region(name: string, options?: RegionOptions): Region<Address>;
}

/** A module's memory. As a region it stands for all of it, and promises nothing. */
export interface Memory<Address extends AddressType = "i32"> extends Region<Address> {
  /** Whether other threads may use it. */
  readonly shared: boolean;
}

/** The size of a memory in pages of 64 KiB, or that of a table in entries. */
export interface Limits<Address extends AddressType = "i32"> {
  /** Default: `"i32"`. */
  readonly address?: Address;
  /** Default: 0. */
  readonly initial?: number;
  readonly maximum?: number;
}

/** A shared memory needs a maximum. */
export interface MemoryOptions<Address extends AddressType = "i32"> extends Limits<Address> {
  readonly shared?: boolean;
}

/** A global variable of a module. */
export interface Global<Type extends ValueType = ValueType> {
  readonly [brand]: "global";
  readonly type: Type;
}

/** A table of references. */
export interface Table<Type extends ReferenceType = ReferenceType, Address extends AddressType = "i32"> {
  readonly [brand]: { kind: "table"; address: Address };
  readonly type: Type;
}

/** A kind of exception, with the types of the values that it carries. */
export interface Tag<Params extends Types = Types> {
  readonly [brand]: { kind: "tag"; params: Params };
}

/** Bytes for `memory.init`, or functions for `table.init`. */
export interface Segment<Kind extends "data" | "elements"> {
  readonly [brand]: Kind;
}

/** All that a call can do to the module's regions and globals. What is left out promises nothing. */
export type Effects = EffectsOn<Region<AddressType> | Global>;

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

/** The type and the effects of the functions that a `call_indirect` or a `call_ref` may reach. */
export interface Signature<Params extends Types = Types, Results extends Types = Types> {
  readonly [brand]: { kind: "signature"; params: Params; results: Results };
  /** As a type, the signature allows null. This one does not. */
  readonly nonNull: { readonly [brand]: { kind: "non-null"; params: Params; results: Results } };
}
