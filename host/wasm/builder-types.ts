// The public types of the function builder. Those of its operations are worked out from the table's text.
import type { OPERATIONS } from "./operations.js";
import type {
  AddressType,
  Callee,
  Global,
  Memory,
  ReferenceType,
  Region,
  Segment,
  Signature,
  Table,
  Tag,
  Types,
  ValueType,
} from "./types.js";

declare const brand: unique symbol;

/** The result of an operation. It never changes, and can be used wherever that operation is sure to have run. */
export interface Value<Type extends ValueType = ValueType> {
  readonly [brand]: "value";
  readonly type: Type;
}

/** Holds one value at a time. It can be used wherever its `f.variable` is sure to have run. */
export interface Variable<Type extends ValueType = ValueType> {
  get(): Value<Type>;
  set(value: Value<Type>): void;
}

/** A place to jump to. */
export interface Block {
  readonly [brand]: "block";
}

/** Names a loop for `f.break` and `f.continue`. */
export interface Loop {
  readonly [brand]: "loop";
}

/** What a `try_table` does with one kind of exception. */
export interface Clause {
  readonly [brand]: "clause";
}

/** The options of a load or a store. */
export interface AccessOptions {
  /** Added to the address, without wrapping. Default: 0. */
  readonly offset?: number;
  /** What `inBounds` says of a region, for this access alone. */
  readonly inBounds?: boolean;
}

export type Values<Of extends Types> = { -readonly [At in keyof Of]: Value<Of[At]> };

/** What a call gives: nothing, one value, or an array of several. Where their number is not known, any of these. */
type Returned<Results extends Types> = number extends Results["length"]
  ? Value<Results[number]> | Value<Results[number]>[] | undefined
  : Results extends readonly []
    ? undefined
    : Results extends readonly [infer Only extends ValueType]
      ? Value<Only>
      : Values<Results>;

type I32 = Value<"i32">;
type V128 = Value<"v128">;
type Index<Address extends AddressType> = Value<NoInfer<Address>>;
type FunctionTable<Address extends AddressType> = Table<"funcref" | Signature, Address>;
type FunctionReference = Value<"funcref" | Signature | Signature["nonNull"]>;
type AnyReference = Value<ReferenceType | Signature["nonNull"]>;
type WithoutNull<Reference> =
  Reference extends Value<infer Type extends Signature> ? Value<Type["nonNull"]> : Reference;

interface Letters {
  i: I32;
  l: Value<"i64">;
  f: Value<"f32">;
  d: Value<"f64">;
  v: V128;
  "#": number;
  "": void;
}

type Inputs<Text> = Text extends `${infer First}${infer Rest}` ? [Letters[First & keyof Letters], ...Inputs<Rest>] : [];

type Operation<Row> = Row extends `${infer From}:${infer To} ${string}`
  ? From extends `m${0 | 1 | 2 | 3 | 4}${infer Rest}`
    ? <Address extends AddressType>(
        region: Region<Address>,
        address: Index<Address>,
        ...rest: [...Inputs<Rest>, options?: AccessOptions]
      ) => Letters[To & keyof Letters]
    : (...inputs: Inputs<From>) => Letters[To & keyof Letters]
  : never;

type Words<Text, Found = never> = Text extends `${infer First} ${infer Rest}`
  ? Words<Rest, Found | First>
  : Found | Text;

type Family<Name extends keyof typeof OPERATIONS> = {
  readonly [
    Row in (typeof OPERATIONS)[Name][number] as Exclude<Words<Row> & string, `0x${string}` | `${string}:${string}`>
  ]: Operation<Row>;
};

type Atomics<Type extends "i32" | "i64"> = Family<`${Type}.atomic`> & {
  readonly [
    Name in keyof typeof OPERATIONS as Name extends `${Type}.atomic.${infer Last}` ? Last : never
  ]: Family<Name>;
};

/**
 * Writes the code of a function, one operation after another. Operations have the names that the Wasm specification
 * gives them, and need no `this`.
 */
export interface FunctionBuilder<Results extends Types = Types> {
  readonly i32: Family<"i32"> & { const(this: void, value: number): I32; readonly atomic: Atomics<"i32"> };
  readonly i64: Family<"i64"> & {
    const(this: void, value: bigint | number): Value<"i64">;
    readonly atomic: Atomics<"i64">;
  };
  readonly f32: Family<"f32"> & { const(this: void, value: number): Value<"f32"> };
  readonly f64: Family<"f64"> & { const(this: void, value: number): Value<"f64"> };
  /** A constant is any typed array of 16 bytes. */
  readonly v128: Family<"v128"> & { const(this: void, value: ArrayBufferView): V128 };
  readonly i8x16: Family<"i8x16"> & { shuffle(this: void, a: V128, b: V128, lanes: readonly number[]): V128 };
  readonly i16x8: Family<"i16x8">;
  readonly i32x4: Family<"i32x4">;
  readonly i64x2: Family<"i64x2">;
  readonly f32x4: Family<"f32x4">;
  readonly f64x2: Family<"f64x2">;

  readonly memory: {
    /** These two are for the module's first memory, unless another is given. */
    size<Address extends AddressType = "i32">(this: void, memory?: Memory<Address>): Index<Address>;
    grow<Address extends AddressType = "i32">(
      this: void,
      pages: Value<Address>,
      memory?: Memory<Address>,
    ): Index<Address>;
    /** The length is an i64 only if both addresses are. */
    copy<To extends AddressType, From extends AddressType>(
      this: void,
      toRegion: Region<To>,
      to: Index<To>,
      fromRegion: Region<From>,
      from: Index<From>,
      length: Index<To | From>,
    ): void;
    fill<Address extends AddressType>(
      this: void,
      region: Region<Address>,
      to: Index<Address>,
      byte: I32,
      length: Index<Address>,
    ): void;
    init<Address extends AddressType>(
      this: void,
      region: Region<Address>,
      to: Index<Address>,
      data: Segment<"data">,
      from: I32,
      length: I32,
    ): void;
    readonly atomic: Family<"memory.atomic">;
  };
  readonly atomic: { fence(this: void): void };
  readonly data: { drop(this: void, data: Segment<"data">): void };
  readonly elem: { drop(this: void, elements: Segment<"elements">): void };
  readonly global: {
    get<Type extends ValueType>(this: void, global: Global<Type>): Value<Type>;
    set<Type extends ValueType>(this: void, global: Global<Type>, value: Value<NoInfer<Type>>): void;
  };
  readonly table: {
    get<Type extends ReferenceType, Address extends AddressType>(
      this: void,
      table: Table<Type, Address>,
      index: Index<Address>,
    ): Value<Type>;
    set<Type extends ReferenceType, Address extends AddressType>(
      this: void,
      table: Table<Type, Address>,
      index: Index<Address>,
      value: Value<NoInfer<Type>>,
    ): void;
    size<Address extends AddressType>(this: void, table: Table<ReferenceType, Address>): Index<Address>;
    grow<Type extends ReferenceType, Address extends AddressType>(
      this: void,
      table: Table<Type, Address>,
      value: Value<NoInfer<Type>>,
      count: Index<Address>,
    ): Index<Address>;
    fill<Type extends ReferenceType, Address extends AddressType>(
      this: void,
      table: Table<Type, Address>,
      to: Index<Address>,
      value: Value<NoInfer<Type>>,
      count: Index<Address>,
    ): void;
    copy<Type extends ReferenceType, To extends AddressType, From extends AddressType>(
      this: void,
      toTable: Table<Type, To>,
      to: Index<To>,
      fromTable: Table<NoInfer<Type>, From>,
      from: Index<From>,
      count: Index<To | From>,
    ): void;
    init<Address extends AddressType>(
      this: void,
      table: FunctionTable<Address>,
      to: Index<Address>,
      elements: Segment<"elements">,
      from: I32,
      count: I32,
    ): void;
  };
  readonly ref: {
    null<Type extends ReferenceType>(this: void, type: Type): Value<Type>;
    is_null(this: void, reference: AnyReference): I32;
    /** Traps if it is null. */
    as_non_null<Reference extends AnyReference>(this: void, reference: Reference): WithoutNull<Reference>;
    /** The result is a funcref, and also serves wherever a reference of the function's own signature is wanted. */
    func(this: void, callee: Callee): Value<"funcref">;
    func<Type extends Signature | Signature["nonNull"]>(this: void, callee: Callee): Value<Type>;
  };

  /** Gives `a` if the condition is not zero, and otherwise `b`. */
  select<Type extends ValueType>(this: void, a: Value<Type>, b: Value<NoInfer<Type>>, condition: I32): Value<Type>;
  call<Params extends Types, Out extends Types>(
    this: void,
    callee: Callee<Params, Out>,
    ...args: Values<Params>
  ): Returned<Out>;
  call_indirect<Params extends Types, Out extends Types, Address extends AddressType>(
    this: void,
    table: FunctionTable<Address>,
    signature: Signature<Params, Out>,
    index: Index<Address>,
    ...args: Values<Params>
  ): Returned<Out>;
  call_ref<Params extends Types, Out extends Types>(
    this: void,
    signature: Signature<Params, Out>,
    reference: FunctionReference,
    ...args: Values<Params>
  ): Returned<Out>;
  /** A tail call: the callee takes this function's place on the stack, and returns for it. */
  return_call<Params extends Types>(this: void, callee: Callee<Params, Results>, ...args: Values<Params>): void;
  return_call_indirect<Params extends Types, Address extends AddressType>(
    this: void,
    table: FunctionTable<Address>,
    signature: Signature<Params, Results>,
    index: Index<Address>,
    ...args: Values<Params>
  ): void;
  return_call_ref<Params extends Types>(
    this: void,
    signature: Signature<Params, Results>,
    reference: FunctionReference,
    ...args: Values<Params>
  ): void;

  throw<Params extends Types>(this: void, tag: Tag<Params>, ...values: Values<Params>): void;
  throw_ref(this: void, exception: Value<"exnref">): void;
  /** Runs `body`. If that throws, the first clause that fits runs instead of the rest of it. */
  try_table(this: void, body: () => void, clauses: readonly Clause[]): void;
  catch<Params extends Types>(this: void, tag: Tag<Params>, handle: (...values: Values<Params>) => void): Clause;
  catch_ref<Params extends Types>(
    this: void,
    tag: Tag<Params>,
    handle: (...values: Values<[...Params, "exnref"]>) => void,
  ): Clause;
  catch_all(this: void, handle: () => void): Clause;
  catch_all_ref(this: void, handle: (exception: Value<"exnref">) => void): Clause;

  /** Declares a variable here, with its first value. */
  variable<Type extends ValueType>(this: void, initial: Value<Type>): Variable<Type>;

  /** The same condition, for an `if`, a `while` or a `branch` that mostly finds it true. */
  likely(this: void, condition: I32): I32;
  /** The same condition, for an `if`, a `while` or a `branch` that mostly finds it false. */
  unlikely(this: void, condition: I32): I32;

  if(this: void, condition: I32, then: () => void, otherwise?: () => void): void;
  while(this: void, condition: () => I32, body: (loop: Loop) => void): void;
  /** Repeats its body until that leaves it. */
  loop(this: void, body: (loop: Loop) => void): void;
  /** Leaves the innermost loop, or the one that is named. */
  break(this: void, loop?: Loop): void;
  /** Starts the next round of the innermost loop, or of the one that is named. */
  continue(this: void, loop?: Loop): void;
  /** Runs the case whose key or index is the value. No case falls into the next, and equal callbacks share their code. */
  switch(this: void, value: I32, cases: { readonly [key: number]: () => void }, otherwise?: () => void): void;
  /** A function without results also returns at its end. */
  return(this: void, ...values: Values<Results>): void;
  /** Traps. */
  unreachable(this: void): void;

  /** Makes a block, which jumps can name before or after it has its code. */
  block(this: void, name?: string): Block;
  /** What follows goes into this block. What came before must have ended in a jump, a return or a trap. */
  begin(this: void, block: Block): void;
  /** Begins the block, and jumps to it first if the code before it goes on. */
  fallInto(this: void, block: Block): void;
  /** Whether the code so far goes on, or has ended in a jump, a return or a trap. */
  isOpen(this: void): boolean;
  jump(this: void, to: Block): void;
  branch(this: void, condition: I32, then: Block, otherwise: Block): void;
  /** Jumps to the block at that index, or to `otherwise` if there is none. */
  jumpTable(this: void, index: I32, blocks: readonly Block[], otherwise: Block): void;
  /** Jumps if the reference is null, and otherwise goes on with it. */
  br_on_null<Reference extends AnyReference>(this: void, reference: Reference, to: Block): WithoutNull<Reference>;
  br_on_non_null(this: void, reference: AnyReference, to: Block): void;

  /** Attaches something of yours, such as a guest address, to the operations that follow. Remarks and origins carry it. */
  tag(this: void, tag: unknown): void;
}
