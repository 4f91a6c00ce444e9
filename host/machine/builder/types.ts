// The builder as users see it.
import type { ClassOf, ConventionOf, OpcodeOf, RegisterOf } from "../target/define.js";
import type { TargetSpec } from "../target/spec.js";
import type { Optimizable } from "../optimizable.js";

/** A virtual register, defined once. */
export interface Value {
  readonly kind: "value";
  /** A small number, unique in its function, for indexing your own arrays. `print` and errors write `%` and this number. */
  readonly id: number;
}

/** A value that depends on where control came from. It needs one input for each predecessor of its block. */
export interface Phi extends Value {
  /** An integer needs a target that says how to build `constants`. Any pass that needs it in a register puts it there. */
  addInput(value: Value | number | bigint, from: Block): void;
}

/** A name that windlass only compares, such as that of a function to call. */
export interface Name {
  readonly kind: "symbol";
  readonly name: string;
}

/** Storage in the stack frame. Different slots never overlap. */
export interface Slot {
  readonly kind: "slot";
  readonly id: number;
  readonly size: number;
}

/** A part of memory. Two regions overlap only if one is the other, or lies within it. */
export interface Region {
  readonly kind: "region";
  readonly name: string;
}

/** What holds for a region, and for all that lie within it. */
export interface RegionOptions {
  readonly within?: Region;
  /** Nothing writes it while the function runs. */
  readonly readOnly?: boolean;
  /** No access that the program runs traps. One that a test guards stays behind that test. */
  readonly inBounds?: boolean;
  /** Accesses to it never trap, whatever their address, so a load may run where it did not before. */
  readonly neverTraps?: boolean;
  /** No other thread sees it, so `promote` may write a location again with what it holds. */
  readonly unshared?: boolean;
}

/** What you know about one access to memory. Any one fact can prove two accesses apart. */
export interface Memory {
  readonly region?: Region;
  /** In bytes. */
  readonly size?: number;
  /** A number that your emitter adds to the address, as in `windlass/wasm`. An input that `address` names optimizes better. */
  readonly offset?: number;
  /** The distance of the whole address from the start of `region`, if it is constant. */
  readonly regionOffset?: number;
  /** A second, independent division of memory, such as by the type of what is stored. */
  readonly type?: Region;
  /** Numbers from 0 to 31. An access never meets one that excludes any of its scopes. */
  readonly scopes?: readonly number[];
  readonly excludes?: readonly number[];
  /** It keeps its order among all accesses, and is never removed. Use it for atomic accesses too. */
  readonly volatile?: boolean;
  readonly readOnly?: boolean;
  readonly inBounds?: boolean;
  readonly neverTraps?: boolean;
  readonly unshared?: boolean;
}

/** The only regions that a call touches. A list that is left out stands for all of memory, and `[]` for none. */
export interface Effects {
  readonly reads?: readonly Region[];
  /** It may also read these. */
  readonly writes?: readonly Region[];
}

/** An operand. A string is a physical register; numbers and bigints are integers of up to 64 bits. */
export type Input<Spec extends TargetSpec = TargetSpec> =
  Value | number | bigint | Block<Spec> | Name | Slot | RegisterOf<Spec>;

/** What an instruction has besides its opcode and inputs. */
export interface EmitOptions<Spec extends TargetSpec = TargetSpec> {
  /** Anything of yours. It comes back on the instruction, and on every copy that a pass makes of it. */
  readonly tag?: unknown;
  /** The class of the results. For a copy or a phi, the default is that of its first input. */
  readonly class?: ClassOf<Spec>;
  /** Physical registers that take the results, in place of new values. */
  readonly into?: readonly RegisterOf<Spec>[];
  /** Physical registers that it reads or writes, besides those of its opcode. A call or return that is given no `reads` may read any. */
  readonly reads?: readonly RegisterOf<Spec>[];
  readonly writes?: readonly RegisterOf<Spec>[];
  /** For a load or store. Without it, the access counts as volatile. */
  readonly memory?: Memory;
  /** For a call: which registers it preserves. */
  readonly convention?: ConventionOf<Spec>;
  /** For a call: the only regions that it reads and writes. Without it, the call may touch any memory. */
  readonly effects?: Effects;
}

type Statement =
  | { stores: true }
  | { jump: true }
  | { branch: true }
  | { returns: true }
  | { stops: true }
  | { role: "debug" | "label" };

/** What `emit` returns for an opcode: nothing, a value, or a value for each result. */
export type ResultOf<Opcode> = Opcode extends { results: infer Count }
  ? Count extends 0
    ? undefined
    : Count extends 1
      ? Value
      : Value[]
  : Opcode extends { call: true }
    ? Value
    : Opcode extends Statement
      ? undefined
      : Value;

/** A run of instructions. One that does not end in a jump or return goes on to the block that was made after it. */
export interface Block<Spec extends TargetSpec = TargetSpec> {
  readonly kind: "block";
  /** A small number, unique in its function. `print` and errors call the block `bb.` and this number. */
  readonly id: number;
  readonly isLandingPad: boolean;
  /** Appends an instruction. */
  emit<Op extends OpcodeOf<Spec>>(
    opcode: Op,
    inputs: readonly Input<Spec>[],
    options: EmitOptions<Spec> & { into: readonly string[] },
  ): undefined;
  emit<Op extends OpcodeOf<Spec>>(
    opcode: Op,
    inputs?: readonly Input<Spec>[],
    options?: EmitOptions<Spec>,
  ): ResultOf<Spec["opcodes"][Op]>;
  /** Adds a phi at the top of the block. */
  phi(options?: Pick<EmitOptions<Spec>, "tag" | "class">): Phi;
  /** Appends a copy into a physical register, or into a new value. */
  copy(
    from: Value | RegisterOf<Spec>,
    options: Pick<EmitOptions<Spec>, "tag"> & { into: readonly [RegisterOf<Spec>] },
  ): undefined;
  copy(from: Value | RegisterOf<Spec>, options?: Pick<EmitOptions<Spec>, "tag" | "class">): Value;
  /**
   * Says how likely a successor is, or declares a landing pad or a target of an indirect jump.
   * Weights are relative, and 1 by default.
   */
  addSuccessor(block: Block<Spec>, weight?: number): void;
}

/**
 * An instruction as it stands. The inputs of a phi are pairs: a value, then the block that it comes from.
 * It has `reads`, `writes`, `convention` and `effects` where it was given them.
 */
export interface Instruction<Spec extends TargetSpec = TargetSpec> extends Pick<
  EmitOptions<Spec>,
  "reads" | "writes" | "convention" | "effects"
> {
  readonly opcode: OpcodeOf<Spec> | "PHI" | "COPY";
  readonly results: readonly (Value | RegisterOf<Spec>)[];
  /** An integer comes back as a number if that is exact, and otherwise as a signed bigint. */
  readonly inputs: readonly Input<Spec>[];
  readonly tag: unknown;
  /** The facts of its access, with the promises of its region. One that serves for several has those that all share. */
  readonly memory?: Memory;
}

/** A block with its instructions in order, as `read` gives it. */
export interface BlockCode<Spec extends TargetSpec = TargetSpec> {
  readonly block: Block<Spec>;
  readonly instructions: readonly Instruction<Spec>[];
  /** Each once: the blocks that its terminators name, the next block if it may go on to that, and those that were declared. */
  readonly successors: readonly Block<Spec>[];
  readonly predecessors: readonly Block<Spec>[];
}

/** How a function is read back. */
export interface ReadOptions {
  /** With `"copies"`, copies that run one after another take the place of the phis, so a value may be set in several places. */
  readonly phis?: "keep" | "copies";
}

/**
 * The positions from a value's first to its last, both included. The instructions of a function count from 0 through all
 * its blocks, and instruction `n` reads its inputs at position `2 * n` and writes its results at `2 * n + 1`.
 */
export interface LiveRange {
  readonly value: Value;
  readonly start: number;
  readonly end: number;
}

/** What holds for a whole function. */
export interface FunctionOptions {
  readonly name?: string;
  /** Whether calls may write control registers. The default is true. */
  readonly strictFp?: boolean;
  /** The weights of its edges were measured. */
  readonly profiled?: boolean;
  /** Prefer small code to fast code. */
  readonly optimizeSize?: boolean;
}

/** A function of your own target. Build it, run passes, read it back and dispose of it, in that order. */
export interface IrFunction<Spec extends TargetSpec = TargetSpec> extends Optimizable {
  /** Adds a block at the end. The first is the entry. A landing pad is entered from the last call of its predecessors. */
  block(options?: { readonly landingPad?: boolean }): Block<Spec>;
  symbol(name: string): Name;
  /** With `spill`, nothing takes its address. */
  slot(size: number, options?: { readonly spill?: boolean }): Slot;
  /** One name within one parent is one region, however often you ask for it. */
  region(name: string, options?: RegionOptions): Region;
  /** The blocks in order, with their instructions. It is plain data, and outlives the function. After a `run` that threw, it is what it was before. */
  read(options?: ReadOptions): BlockCode<Spec>[];
  /** Passes may narrow the class of a value to a subclass. */
  classOf(value: Value): ClassOf<Spec>;
  /** Gives the function's storage back to the engine. */
  dispose(): void;
}
