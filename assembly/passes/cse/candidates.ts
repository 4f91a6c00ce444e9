import { Trait } from "../../abi/ir";
import { IMMOVABLE } from "../../analysis/cost";
import { Instr } from "../../ir/tables";

export const NEVER_MERGES: u32 = IMMOVABLE | Trait.Undefined | Trait.NoMerge;

/** Whether its results depend on nothing but its operands, and it is worth a place in the table. */
export function isPureExpression(instr: Instr): bool {
  return !instr.is(NEVER_MERGES | Trait.CopyLike) && (!instr.is(Trait.Loads) || instr.is(Trait.ConstantLoad));
}
