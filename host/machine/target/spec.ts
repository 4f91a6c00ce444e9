// The shape of a target description. An "input" is an operand that is not a result; inputs count from 0.
import type { Computation } from "./computes.js";
import type { SumSpec, TestSpec } from "./counting.js";
import type { ImmediateOpcodeFacts, ImmediateTargetFacts } from "./immediates-spec.js";

/** What is known about an opcode. One about whose behaviour nothing is said may do anything, and stays where it is. */
export interface OpcodeSpec<
  Op extends string = string,
  Reg extends string = string,
  Class extends string = string,
> extends ImmediateOpcodeFacts {
  /** How many values it defines. The default is 1, or 0 if it stores or ends a block. */
  readonly results?: number;
  /** The class of its results. The default is the target's first class. */
  readonly class?: Class;

  /** It computes its results from its inputs and does nothing else, so it may be moved, merged or removed. */
  readonly pure?: boolean;
  readonly loads?: boolean;
  readonly stores?: boolean;
  readonly call?: boolean;
  /** It does something that no other property describes, so it stays where it is and no load passes it. */
  readonly sideEffects?: boolean;
  /** It may trap on some inputs, as a division does. Loads and stores may trap unless their access says otherwise. */
  readonly mayTrap?: boolean;
  /** It may set floating-point exception flags that the program reads. */
  readonly fpException?: boolean;
  /** It talks to other threads that run in step, so the set of threads that reach it must not change. */
  readonly convergent?: boolean;
  /** The physical registers that it always reads. */
  readonly reads?: readonly Reg[];
  /** The physical registers that it always writes. */
  readonly writes?: readonly Reg[];

  /** It always goes to the block that it names. */
  readonly jump?: boolean;
  /** It goes to one of the blocks that it names. If it names only one, it may instead go on to what follows it. */
  readonly branch?: boolean;
  /** With `jump` or `branch`: it also goes to blocks that it does not name, which `block.addSuccessor` declares. */
  readonly indirect?: boolean;
  readonly returns?: boolean;
  /** It ends its block and goes nowhere, as an unconditional trap does. */
  readonly stops?: boolean;

  /** Two of its inputs can be swapped; `true` means the first two. */
  readonly commutes?: boolean | CommuteSpec<Op>;
  /** Cycles until its result is ready. 1 counts as low, and 10 or more as high. */
  readonly latency?: number;
  /** How many machine instructions it becomes. The default is 1. */
  readonly cost?: number;
  /**
   * It costs no more than a move: always; where it only moves a constant or a register (`"as-move"`);
   * or where its immediate takes at most two instructions to build (`"if-short"`).
   */
  readonly cheap?: boolean | "as-move" | "if-short";
  /** Your register allocator runs it again, when it has no register inputs, instead of spilling its result. */
  readonly rematerializable?: boolean;
  /** Its result is its first input plus the immediate that follows. Addresses are followed through it. */
  readonly addsImmediate?: boolean;
  /**
   * The operation of WebAssembly that it performs on its inputs, which may be values or immediates. `fold` then
   * evaluates and simplifies it. A constant has one immediate, which for a floating-point number holds its bits.
   * A branch may compute `"br_if"`, `"br_table"` or a comparison, which says when it goes to its first block.
   * An operation that may trap implies `mayTrap`.
   */
  readonly computes?: Computation;
  /** Its result, or the flags that it writes, are those of this sum. `unroll` follows a loop's counter through it. */
  readonly sum?: SumSpec;
  /** When a branch goes to its first block. `unroll` needs it to count a loop's trips. */
  readonly takenIf?: TestSpec;

  /** Which inputs form the address of a load or store. */
  readonly address?: AddressSpec;
  /** It loads its result and does nothing else. */
  readonly plainLoad?: boolean;
  /** The input whose value a store writes. */
  readonly storedInput?: number;
  /** The stores whose value this load reads back whole, when it has their address. */
  readonly readsBack?: readonly ReadBackSpec<Op>[];
  /** It can be split into a plain load and an opcode that takes the loaded value in place of the address. */
  readonly unfold?: UnfoldSpec<Op, Class>;

  /** What passes must never do with it. */
  readonly never?: readonly ("hoist" | "sink" | "merge" | "duplicate")[];
  /** A part that passes know by heart. A target without a `"phi"` or a `"copy"` gets the opcode `PHI` or `COPY`. */
  readonly role?: Role;
}

/**
 * - `"widen"`: a free zero-extension, which relies on the upper bits that its input's definition leaves.
 * - `"aggregate"`: gathers registers into a tuple.
 * - `"undefined"`: defines a value that may be anything.
 * - `"debug"`: debug information; it never counts as a use.
 * - `"label"` and `"pinned"`: never move and never merge. Labels also stay at the top of their block.
 */
export type Role = "phi" | "copy" | "widen" | "aggregate" | "undefined" | "debug" | "label" | "pinned";

export interface CommuteSpec<Op extends string = string> {
  readonly inputs: readonly [number, number];
  /** The opcode after the swap, if it changes. */
  readonly opcode?: Op;
  /** An immediate input that changes with the swap, such as a condition, and the bits of it that flip. */
  readonly flips?: { readonly input: number; readonly bits: number };
}

/** The address is `base + offset * scale`, plus whatever its other inputs add. */
export interface AddressSpec {
  readonly base: number;
  readonly offset?: number;
  readonly scale?: number;
  /**
   * How many inputs, from `base` on, take part. The default reaches to `offset`, and then nothing is assumed about the
   * address of an instruction that has further inputs, other than the value that it stores.
   */
  readonly inputs?: number;
}

export interface ReadBackSpec<Op extends string = string> {
  readonly store: Op;
  /** The opcode that turns the stored value into the loaded one, if they differ, and up to two immediates for it. */
  readonly convert?: Op;
  readonly immediates?: readonly number[];
}

export interface UnfoldSpec<Op extends string = string, Class extends string = string> {
  readonly load: Op;
  readonly compute: Op;
  /** The class of the loaded value, and its size in bytes. */
  readonly class: Class;
  readonly size: number;
}

/** What is known about a physical register. With nothing said, it overlaps no other and may change at any time. */
export interface RegisterSpec<Reg extends string = string> {
  /** The registers that lie inside it. Two registers overlap if they share a part, or one is a part of the other. */
  readonly parts?: readonly Reg[];
  /** Whether your allocator hands it out. The default is true, unless it is reserved, constant or a control register. */
  readonly allocatable?: boolean;
  /** It has a fixed job, as a stack pointer does, and is live everywhere. */
  readonly reserved?: boolean;
  /** It always holds the same value, and writes to it are lost. With `"zero"`, that value is 0. */
  readonly constant?: boolean | "zero";
  /** It changes how other instructions behave, as a rounding mode does. */
  readonly control?: boolean;
  /** It holds the same value after every call. */
  readonly restored?: boolean;
  /** It counts as invariant in any loop that does not write it. */
  readonly checkedPerLoop?: boolean;
  /** The unwinder writes it on the way into a landing pad. */
  readonly exception?: boolean;
}

/** A kind of register, such as the integer ones, that values compete for. */
export interface ClassSpec<Class extends string = string> {
  /** How many registers its values can use at once. With no limit, it shares that of `countsAs` or of a superclass. */
  readonly limit?: number;
  /** How many of those keep their values across a call. The default is 0. */
  readonly preserved?: number;
  readonly countsAs?: Class;
  /** How many registers one value takes. The default is 1. */
  readonly weight?: number;
  /** The classes that contain all of its registers. */
  readonly subclassOf?: readonly Class[];
}

/** The description of an instruction set that `defineTarget` takes. */
export interface TargetSpec<
  Op extends string = string,
  Reg extends string = string,
  Class extends string = string,
> extends ImmediateTargetFacts<NoInfer<Op>> {
  readonly name?: string;
  readonly opcodes: { readonly [Name in Op]: OpcodeSpec<NoInfer<Op>, NoInfer<Reg>, NoInfer<Class>> };
  readonly registers?: { readonly [Name in Reg]: RegisterSpec<NoInfer<Reg>> };
  readonly classes?: { readonly [Name in Class]: ClassSpec<NoInfer<Class>> };
  /** Calling conventions, each with the registers that a call preserves. A call that names none preserves none. */
  readonly conventions?: Readonly<Record<string, readonly NoInfer<Reg>[]>>;
  /** The jump that passes write when they add a block. The default is the first plain `jump`. */
  readonly jump?: NoInfer<Op>;
  /**
   * With `"keep"`, the default, a trap is behaviour: it happens exactly when it did, after the same stores.
   * With `"avoid"`, as in C, a trap must only never be introduced.
   */
  readonly traps?: "keep" | "avoid";
  /** An address that has been read or written once can be both read and written from then on, as in Wasm. */
  readonly uniformMemory?: boolean;
  /** How many instructions `cse` follows a physical register for. The default is 5. */
  readonly lookAhead?: number;
}
