// What the target says about constants: which its instructions can hold, and what the others cost to build.
import { ConstantWord, InputsWord, RuleCost, RuleFlag, RuleWord } from "../abi/constants";
import { Field } from "../abi/target";
import { Column, indexOf } from "../store/column";
import { countPieceMoves, countShiftsAndAdds, isBitmask } from "./sequences";
import { Opcode, target } from "./target";

/** A reference to a list of rules, of which the first that holds a value gives its cost. */
export type Rules = u32;

let prices: u32 = 0;

export function describesConstants(): bool {
  return target(Field.Immediates) != 0;
}

/** One of the `ConstantWord`s, or the word that a reference leads to. */
export function constantWord(at: u32): u32 {
  return changetype<Column<u32, u32>>(target(Field.Immediates))[at];
}

/** Chooses the price list by which costs are given from now on. */
export function usePrices(which: ConstantWord): void {
  prices = constantWord(which);
}

/** A reference to the opcode's `InputsWord` record, or 0 if all its constants stay as they are. */
export function inputsOf(opcode: Opcode): u32 {
  return constantWord(prices + indexOf(opcode));
}

export function isCast(opcode: Opcode): bool {
  const inputs = inputsOf(opcode);
  return inputs != 0 && constantWord(inputs + InputsWord.Casts) != 0;
}

/** None if the input cannot be a register. */
export function rulesOf(inputs: u32, position: u32): Rules {
  const hasOwn = position < constantWord(inputs + InputsWord.Count);
  return constantWord(inputs + (hasOwn ? InputsWord.First + position : InputsWord.Rest));
}

export function signExtend(value: i64, width: u32): i64 {
  return (value << (64 - width)) >> (64 - width);
}

export function zeroExtend(value: i64, width: u32): u64 {
  return u64(value << (64 - width)) >> (64 - width);
}

/** What it takes to put a value, which is sign-extended from its width, into a register. */
export function buildCost(value: i64, width: u32): i32 {
  const cost = lookUp(constantWord(prices), value, width, 0, false);
  return cost == RuleCost.None ? 1 : cost;
}

/** What a constant adds to the cost of the instruction that has it as an input. */
export function inputCost(rules: Rules, value: i64, width: u32): i32 {
  const cost = lookUp(rules, value, width, 0, true);
  return cost == RuleCost.None ? buildCost(value, width) : cost;
}

/** The same, for a constant in two halves. Only rules that ask nothing of its bits apply to it. */
export function longInputCost(rules: Rules, low: i64, high: i64): i32 {
  const cost = buildCost(low, 64) + buildCost(high, 64);
  for (let left = constantWord(rules), rule = rules + 1; left; left--, rule += RuleWord.Count) {
    const flags = constantWord(rule + RuleWord.Flags);
    const isBounded = constantWord(rule + RuleWord.Width) != 0 || boundAt(rule + RuleWord.To) != i64.MAX_VALUE;
    if (!isBounded && (!flags || (flags == RuleFlag.Cheap && cost <= 2))) return constantWord(rule + RuleWord.Cost);
  }
  return cost;
}

export function isAddImmediate(offset: i64): bool {
  return lookUp(constantWord(ConstantWord.AddImmediates), offset, 64, 0, false) != RuleCost.None;
}

/** Whether adding this to a constant that has none of its bits takes a second instruction, to build it for an `or`. */
export function needsRegisterForOr(offset: i64, width: u32): bool {
  return lookUp(constantWord(ConstantWord.OrImmediates), offset, width, 0, false) == RuleCost.None;
}

/** `size` is that of the access, or 0 if it is unknown. */
export function isAddressOffset(offset: i64, size: u32): bool {
  return lookUp(constantWord(ConstantWord.AddressOffsets), offset, 64, size, false) != RuleCost.None;
}

export function offsetPenalty(offset: i64): i32 {
  return max(0, lookUp(constantWord(ConstantWord.OffsetPenalties), offset, 64, 0, false));
}

function lookUp(rules: Rules, value: i64, width: u32, size: u32, isInput: bool): i32 {
  for (let left = constantWord(rules), rule = rules + 1; left; left--, rule += RuleWord.Count) {
    if (!holds(rule, value, width, size)) continue;
    if (constantWord(rule + RuleWord.Flags) & RuleFlag.Cheap && (!isInput || buildCost(value, width) > 1)) continue;
    let cost = i32(constantWord(rule + RuleWord.Cost));
    if (cost < 0) cost = cost == RuleCost.Pieces ? countPieceMoves(value) : countShiftsAndAdds(value);
    if (u32(cost) <= constantWord(rule + RuleWord.UpTo)) return cost;
  }
  return RuleCost.None;
}

function holds(rule: u32, value: i64, width: u32, size: u32): bool {
  const flags = constantWord(rule + RuleWord.Flags);
  const wanted = constantWord(rule + RuleWord.Width);
  if (wanted && wanted != width) return false;
  value = (flags & RuleFlag.Negated ? -value : value) + i32(constantWord(rule + RuleWord.Plus));
  const bits = zeroExtend(value, width);
  if (flags & RuleFlag.PowerOfTwo && popcnt(bits) != 1) return false;
  if (flags & RuleFlag.Bitmask && !isBitmask(width <= 32 ? bits | (bits << 32) : bits)) return false;
  if (flags & RuleFlag.Unsigned) value = bits;
  const shift = i64(constantWord(rule + RuleWord.Shift));
  if (ctz(value) < shift) return false;
  value >>= shift;
  if (flags & RuleFlag.Scaled) {
    if (!size || value % size) return false;
    value /= size;
  }
  return value >= boundAt(rule + RuleWord.From) && value <= boundAt(rule + RuleWord.To);
}

function boundAt(at: u32): i64 {
  return load<i64>(target(Field.Immediates) + (at << 2), 0, 4);
}
