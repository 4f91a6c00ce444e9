// The part of a target description that says which constants its instructions can hold, and what the others cost.
import type { Check } from "../shape.js";
import type { Description } from "./description.js";
import type { TargetSpec } from "./spec.js";

export interface ImmediateOpcodeFacts<Op extends string = string> {}

export interface ImmediateTargetFacts<Op extends string = string> {}

export const IMMEDIATE_OPCODE_CHECKS: Record<keyof ImmediateOpcodeFacts, Check> = {};
export const IMMEDIATE_TARGET_CHECKS: Record<keyof ImmediateTargetFacts, Check> = {};

/** The words that `Field.Immediates` points to, if there are any. */
export function encodeImmediates(
  spec: TargetSpec,
  target: Description,
): (ArrayLike<number> & Iterable<number>) | undefined {
  return undefined;
}
