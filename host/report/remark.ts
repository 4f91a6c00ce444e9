// Remarks as users see them.
import type { PassName } from "../runtime/pass-table.js";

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
  | "threaded"
  | "narrowed"
  | "unboxed"
  | "split"
  | "inlined"
  | "halved"
  | "shared"
  | "reduced"
  | "memoized"
  | "peeled"
  | "rotated"
  | "guard-hoisted"
  | "unrolled"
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
  | "undescribed"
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
  | "over-budget"
  | "no-gain";

/**
 * What you can declare to let a pass go ahead. `"memory"` is the builder's option, `"noalias"` is LLVM's attribute, and
 * `"imports"` and `"cells"` are options of `optimize`.
 */
export type Declaration =
  "region" | "inBounds" | "neverTraps" | "pure" | "effects" | "memory" | "noalias" | "imports" | "cells";

/** A place in a file. `line` and `column` count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** One of your instructions. A copy that a pass has made stands for the instruction that it came from. */
export interface Site {
  /** The instruction as you built or wrote it. In Wasm, what was folded as the function was read is folded here too. */
  readonly text: string;
  /** Its place in the file that was read, or that of the call in your program that built it. */
  readonly location?: Location;
  /** Its offset in the bytes that were given to `optimize`. */
  readonly offset?: number;
  /** For `optimize`: the function whose body holds that offset, if it has been inlined into the remark's. */
  readonly inlinedFrom?: string;
  /** The `tag` that you gave it. */
  readonly tag?: unknown;
}

/** What a pass did to one instruction, or why it left it alone. */
export type Remark = {
  /** The name of the function. */
  readonly function: string;
  /** A Wasm function is folded as it is `"read"`, before any pass, and `"emit"` decides whether its new code is kept. */
  readonly pass: PassName | "read" | "emit";
  readonly instruction: Site;
  /** The instruction that is to blame, or that does the work now. */
  readonly other?: Site;
  /**
   * The registers needed (`pressure`), places (`sunk`), trips (`unrolled`), uses (`constant-shared`), instructions
   * copied (`peeled`), changes dropped (`no-gain`) or the offset (`rebased`).
   */
  readonly amount?: number;
  /** For people. Its wording may change between versions; `kind` does not. */
  readonly message: string;
  /** What would remove this reason, if it is true and you declare it. */
  readonly declaration?: Declaration;
  /** That declaration in words, with the names of your regions and functions. */
  readonly hint?: string;
} & ({ readonly outcome: "changed"; readonly kind: Change } | { readonly outcome: "missed"; readonly kind: Reason });

/** Only a tag that is a string or a number is shown. */
export function tagText(tag: unknown): string | undefined {
  return typeof tag === "string" || typeof tag === "number" || typeof tag === "bigint" ? `tag ${tag}` : undefined;
}

export const offsetText = (offset: number): string => `offset 0x${offset.toString(16)}`;

/** Empty if nothing is known. */
export function placeOf({ location, offset, inlinedFrom }: Site): string {
  if (location) return `${location.file}:${location.line}:${location.column}`;
  return offset === undefined ? "" : `${offsetText(offset)}${inlinedFrom ? ` in ${inlinedFrom}` : ""}`;
}

/** One line, in the form that editors follow: `FILE:LINE:COLUMN: remark: ...`. */
export function formatRemark({ instruction, message, hint, pass, function: name }: Remark): string {
  const tag = tagText(instruction.tag);
  const context = `${pass} in ${name}${tag ? `, ${tag}` : ""}`;
  const place = placeOf(instruction) || `\`${instruction.text}\``;
  return `${place}: remark: ${message}${hint ? `; ${hint}` : ""} [${context}]`;
}
