// The part of a target description that says what its opcodes compute.
import type { Check } from "../shape.js";
import type { Description } from "./description.js";
import type { TargetSpec } from "./spec.js";

export interface SemanticOpcodeFacts<Op extends string = string> {}

export interface SemanticTargetFacts<Op extends string = string> {}

export const SEMANTIC_OPCODE_CHECKS: Record<keyof SemanticOpcodeFacts, Check> = {};
export const SEMANTIC_TARGET_CHECKS: Record<keyof SemanticTargetFacts, Check> = {};

/** The words that `Field.Semantics` points to, if there are any. */
export function encodeSemantics(
  spec: TargetSpec,
  target: Description,
): (ArrayLike<number> & Iterable<number>) | undefined {
  return undefined;
}
