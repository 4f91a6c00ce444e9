// A function's body as it was read. It holds what the passes need, and the places in the text to change.
import type { Span } from "../../machine/text/source.js";

export const enum Form {
  Local,
  Block,
  Integer,
  /** `inttoptr` of an integer. */
  Address,
  /** An `inbounds` offset from a global variable. */
  GlobalPart,
  /** Any other constant. */
  Constant,
  Undefined,
}

/** The span is that of the value, without its type. */
export interface Operand extends Span {
  readonly form: Form;
  readonly type: string;
  /** Of a local, a block or a global variable. For an `Address`, the type of its integer. */
  readonly name: string;
  /** The integer or the offset. It is a number where that is exact. */
  readonly value: number | bigint;
  /** The constant has to stay in the instruction, or is better off there. */
  isLiteral: boolean;
}

export interface Instruction extends Span {
  /** LLVM's own, but for some kinds of call. */
  readonly opcode: string;
  /** The name and the type of its result. The name is undefined if it has none. */
  readonly name: string | undefined;
  readonly type: string;
  /** Where the text after the result's name starts. */
  readonly opcodeStart: number;
  /** In LLVM's order: a call's arguments come before its callee, and a phi has a value and a block for each entry. */
  readonly operands: Operand[];
  /** The predicate of a comparison, or the alignment of an access. */
  readonly detail: string;
  /** Its `!dbg` and `!prof` nodes. */
  readonly location: string | undefined;
  readonly profile: string | undefined;
}

export interface Block {
  readonly name: string;
  readonly instructions: Instruction[];
}

export interface Body extends Span {
  readonly parameters: readonly { readonly name: string; readonly type: string }[];
  readonly blocks: readonly Block[];
  /** All local names, of values and of blocks. */
  readonly names: ReadonlySet<string>;
  /** It gives the order of some value's uses, which any change could make wrong. */
  readonly hasUseOrder: boolean;
}

const words = (list: string): readonly string[] => list.split(" ");

export const DIVISIONS = words("udiv sdiv urem srem");
export const BINARY = [...words("add sub mul shl lshr ashr and or xor fadd fsub fmul fdiv frem"), ...DIVISIONS];
export const CASTS = words(
  "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast",
);
export const TERMINATORS = words(
  "ret br switch indirectbr invoke callbr resume unreachable catchswitch catchret cleanupret",
);
export const PADS = words("landingpad catchpad cleanuppad catchswitch");
/** These have a list of typed operands, with nothing but words between them. */
export const LISTS = words(
  "fneg freeze select extractelement insertelement shufflevector extractvalue insertvalue store cmpxchg atomicrmw resume",
);
export const OTHERS = words("icmp fcmp phi alloca load getelementptr fence va_arg call");
