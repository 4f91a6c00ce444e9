import { Trait } from "../abi/ir";
import { crossesFiles, IMMOVABLE } from "./cost";
import { Instr, operands, regs } from "../ir/tables";

const NEVER_MERGES: u32 = IMMOVABLE | Trait.Undefined | Trait.NoMerge;

/** Whether its results depend on nothing but its operands, and it is worth a place in the table. */
export function isPureExpression(instr: Instr): bool {
  return !instr.is(NEVER_MERGES | Trait.CopyLike) && (!instr.is(Trait.Loads) || instr.is(Trait.ConstantLoad));
}

export function isOrdinaryLoad(instr: Instr): bool {
  return instr.is(Trait.Loads) && !instr.is(NEVER_MERGES);
}

/** A store that does nothing else, at an address that the target describes. */
export function isPlainStore(instr: Instr): bool {
  return instr.is(Trait.Stores) && !instr.is((NEVER_MERGES & ~Trait.Stores) | Trait.Loads) && instr.opcode.address != 0;
}

/** A copy that takes a part of a virtual register, or widens one. Merging these lets their users match. */
export function isSubRegisterCopy(instr: Instr): bool {
  if (!instr.is(Trait.CopyLike) || instr.is(NEVER_MERGES | Trait.Physical)) return false;
  return !instr.is(Trait.Copy) || instr.start.next.detail != 0 || crossesFiles(instr);
}

/** A first, quick test of whether it may run in another block. */
export function isMovable(instr: Instr): bool {
  return !instr.is(IMMOVABLE | Trait.Convergent);
}

/** Whether some expression reads a copy, and could read its source. */
export function mayBeBypassed(copy: Instr): bool {
  if (!copiesWhole(copy)) return false;
  for (let use = regs.firstUse[copy.result]; use; use = operands.nextUse[use]) {
    if (isPureExpression(operands.user[use]) || isOrdinaryLoad(operands.user[use])) return true;
  }
  return false;
}

export function copiesWhole(copy: Instr): bool {
  return copy.start.definesVirtual && copy.start.next.readsVirtual && !copy.start.next.detail;
}
