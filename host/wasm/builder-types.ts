// The public types of the function builder. Those of its operations are worked out from the table's text.
import type { OPERATIONS } from "./operations.js";
import type { Callee, Global, ReferenceType, Region, Segment, Signature, Table, Types, ValueType } from "./types.js";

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

/** The options of a load or a store. */
export interface AccessOptions {
  /** Added to the address, without wrapping. Default: 0. */
  readonly offset?: number;
  /** What `inBounds` says of a region, for this access alone. */
  readonly inBounds?: boolean;
}

export type Values<Of extends Types> = { -readonly [At in keyof Of]: Value<Of[At]> };

/** What a call gives: nothing, one value, or an array of several. */
type Returned<Results extends Types> = Results extends readonly []
  ? undefined
  : Results extends readonly [infer Only extends ValueType]
    ? Value<Only>
    : Values<Results>;

type I32 = Value<"i32">;
type V128 = Value<"v128">;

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
    ? (region: Region, address: I32, ...rest: [...Inputs<Rest>, options?: AccessOptions]) => Letters[To & keyof Letters]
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
    size(this: void): I32;
    grow(this: void, pages: I32): I32;
    copy(this: void, toRegion: Region, to: I32, fromRegion: Region, from: I32, length: I32): void;
    fill(this: void, region: Region, to: I32, byte: I32, length: I32): void;
    init(this: void, region: Region, to: I32, data: Segment<"data">, from: I32, length: I32): void;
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
    get<Type extends ReferenceType>(this: void, table: Table<Type>, index: I32): Value<Type>;
    set<Type extends ReferenceType>(this: void, table: Table<Type>, index: I32, value: Value<NoInfer<Type>>): void;
    size(this: void, table: Table): I32;
    grow<Type extends ReferenceType>(this: void, table: Table<Type>, value: Value<NoInfer<Type>>, count: I32): I32;
    fill<Type extends ReferenceType>(
      this: void,
      table: Table<Type>,
      to: I32,
      value: Value<NoInfer<Type>>,
      count: I32,
    ): void;
    copy<Type extends ReferenceType>(
      this: void,
      toTable: Table<Type>,
      to: I32,
      fromTable: Table<NoInfer<Type>>,
      from: I32,
      count: I32,
    ): void;
    init(this: void, table: Table<"funcref">, to: I32, elements: Segment<"elements">, from: I32, count: I32): void;
  };
  readonly ref: {
    null<Type extends ReferenceType>(this: void, type: Type): Value<Type>;
    is_null(this: void, reference: Value<ReferenceType>): I32;
    func(this: void, callee: Callee): Value<"funcref">;
  };

  /** Gives `a` if the condition is not zero, and otherwise `b`. */
  select<Type extends ValueType>(this: void, a: Value<Type>, b: Value<NoInfer<Type>>, condition: I32): Value<Type>;
  call<Params extends Types, Out extends Types>(
    this: void,
    callee: Callee<Params, Out>,
    ...args: Values<Params>
  ): Returned<Out>;
  call_indirect<Params extends Types, Out extends Types>(
    this: void,
    table: Table<"funcref">,
    signature: Signature<Params, Out>,
    index: I32,
    ...args: Values<Params>
  ): Returned<Out>;

  /** Declares a variable here, with its first value. */
  variable<Type extends ValueType>(this: void, initial: Value<Type>): Variable<Type>;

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
  jump(this: void, to: Block): void;
  branch(this: void, condition: I32, then: Block, otherwise: Block): void;
  /** Jumps to the block at that index, or to `otherwise` if there is none. */
  jumpTable(this: void, index: I32, blocks: readonly Block[], otherwise: Block): void;

  /** Attaches something of yours, such as a guest address, to the operations that follow. Remarks carry it. */
  tag(this: void, tag: unknown): void;
}
