// What the passes that move and remove stores ask about an instruction.
import { AccessFlag, Mark, OperandBit, Trait } from "../abi/ir";
import { isInBounds } from "../analysis/address";
import { mayTrap } from "../analysis/alias";
import { changeLoad, markSpeculated } from "../ir/edit";
import { accesses, Instr, instrs } from "../ir/tables";
import { indexOf } from "../store/column";
import { isPlainStore } from "../analysis/candidates";

export const MAY_SEE_MEMORY: u32 =
  Trait.Loads | Trait.Stores | Trait.Call | Trait.SideEffects | Trait.MayTrap | Trait.Return;

/** Whether all of memory must be up to date before it, since it may throw or never come back. */
export function mayNotReturn(instr: Instr): bool {
  return instr.is(Trait.Call | Trait.Return) && !instr.is(Trait.AlwaysReturns);
}

/** Whether a load that may trap has a form that can run anywhere. Its own trap would be lost, so it must have none. */
export function canSpeculate(load: Instr): bool {
  return indexOf(load.opcode.speculated) != 0 && isInBounds(load);
}

/** For a load that is to run where the program would not have run it. */
export function speculate(load: Instr): void {
  markSpeculated(load);
  if (!indexOf(load.opcode.speculated) || !mayTrap(load)) return;
  assert(isInBounds(load), "a load that may trap is speculated");
  // Even in memory that never changes, its result now changes when the memory grows.
  changeLoad(load, load.opcode.speculated, AccessFlag.Constant);
}

/** A plain store that defines no register and traps only by its address. */
export function onlyStores(instr: Instr): bool {
  if (!isPlainStore(instr) || instr.is(Trait.MayTrap | Trait.Convergent)) return false;
  for (let op = instr.start; op != instr.end; op = op.next) if (op.has(OperandBit.Def)) return false;
  return true;
}

/** For a copy that does the work of other trips than its original. Scopes hold only within one trip. */
export function noteOtherTrip(copy: Instr): void {
  for (let access = instrs.access[copy]; access; access = accesses.next[access]) {
    instrs.marks[copy] |= Mark.OtherTrip;
    if (accesses.scopes[access] | accesses.excludes[access]) markSpeculated(copy);
  }
}
