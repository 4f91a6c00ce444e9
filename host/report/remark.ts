// Remarks as users see them.
import type { PassName } from "../passes/table.js";

/** What a pass did to an instruction. */
export type Change =
  | "hoisted"
  | "unfolded"
  | "merged"
  | "lifted"
  | "forwarded"
  | "joined"
  | "sunk"
  | "sunk-into-loop"
  | "dead"
  | "promoted"
  | "dead-store"
  | "folded"
  | "rotated"
  | "guard-hoisted"
  | "constant-shared"
  | "rebased"
  | "phi-constant";

/** Why a pass left an instruction alone. */
export type Reason =
  | "clobbered"
  | "observed"
  | "may-trap"
  | "trap-intervenes"
  | "conditional-store"
  | "has-effects"
  | "ordered"
  | "input-stays"
  | "physical-register"
  | "class-mismatch"
  | "forbidden"
  | "no-preheader"
  | "pressure"
  | "across-call"
  | "cheap"
  | "not-colder"
  | "lone-constant"
  | "disabled"
  | "over-budget";

/** A place in a file. `line` and `column` count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** One of your instructions. A copy that a pass has made stands for the instruction that it came from. */
export interface Site {
  /** The instruction as you built or wrote it. */
  readonly text: string;
  /** Its place in the file that was read, or that of the call in your program that built it. */
  readonly location?: Location;
  /** The `tag` that you gave it. */
  readonly tag?: unknown;
}

/** What a pass did to one instruction, or why it left it alone. */
export type Remark = {
  /** The name of the function. */
  readonly function: string;
  readonly pass: PassName;
  readonly instruction: Site;
  /** The instruction that is to blame, or that does the work now. */
  readonly other?: Site;
  /** The registers needed (`pressure`), places (`sunk`), uses (`constant-shared`) or the offset (`rebased`). */
  readonly amount?: number;
  /** For people. Its wording may change between versions; `kind` does not. */
  readonly message: string;
  /** The declaration that would let the pass go ahead, if there is one. */
  readonly hint?: string;
} & ({ readonly outcome: "changed"; readonly kind: Change } | { readonly outcome: "missed"; readonly kind: Reason });

/** One line, in the form that editors follow: `FILE:LINE:COLUMN: remark: ...`. */
export function formatRemark(remark: Remark): string {
  const { location, text } = remark.instruction;
  const place = location ? `${location.file}:${location.line}:${location.column}` : `\`${text}\``;
  const hint = remark.hint ? `; ${remark.hint}` : "";
  return `${place}: remark: ${remark.message}${hint} [${remark.pass} in ${remark.function}]`;
}
