// What the passes that move and remove stores ask about an instruction.
import { Mark, OperandBit, Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { mayTrap } from "../analysis/alias";
import { accesses, Instr, instrs } from "../ir/tables";
import { target } from "../target/target";
import { isPlainStore } from "../analysis/candidates";

export const MAY_SEE_MEMORY: u32 =
  Trait.Loads | Trait.Stores | Trait.Call | Trait.SideEffects | Trait.MayTrap | Trait.Return;

/** Whether all of memory must be up to date before it, since it may throw or never come back. */
export function mayNotReturn(instr: Instr): bool {
  return instr.is(Trait.Call | Trait.Return) && !instr.is(Trait.AlwaysReturns);
}

/** Whether it may trap in a way that the program can see. */
export function traps(instr: Instr): bool {
  return target(Field.TrapsAreBehaviour) != 0 && mayTrap(instr);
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
    if (accesses.scopes[access] | accesses.excludes[access]) instrs.traits[copy] |= Trait.Speculated;
  }
}
