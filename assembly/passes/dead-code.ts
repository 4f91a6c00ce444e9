// Removes the instructions that nothing with an effect depends on, dead cycles of phis included.
// Cost: linear in the instructions and operands.
import { OperandBit, Trait } from "../abi/ir";
import { Counter } from "../abi/passes";
import { Remark } from "../abi/remarks";
import { Field } from "../abi/target";
import { mayTrap } from "../analysis/alias";
import { IMMOVABLE } from "../analysis/cost";
import { isDeadWrite } from "../analysis/registers";
import { dropInputs, remove } from "../ir/edit";
import { Instr, instrs, NO_INSTR, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { id } from "../store/column";
import { target } from "../target/target";
import { remark } from "./remarks";
import { count } from "./settings";

const MAY_HAVE_EFFECT: u32 = (IMMOVABLE & ~Trait.Phi) | Trait.Convergent | Trait.Loads | Trait.MayTrap | Trait.Physical;

export function removeDeadCode(): void {
  const isNeeded = scratch.zeroed<Instr, bool>(instrs.count);
  const pending = scratch.column<u32, Instr>(instrs.count);
  isNeeded[NO_INSTR] = true;
  let depth: u32 = 0;
  for (let index: u32 = 1; index < instrs.count; index++) {
    const instr = id<Instr>(index);
    if (!instr.block || instr.is(Trait.Debug)) isNeeded[instr] = true;
    else if (instr.is(MAY_HAVE_EFFECT) ? hasEffect(instr) : !instr.result) isNeeded[(pending[depth++] = instr)] = true;
  }
  while (depth) {
    const instr = pending[--depth];
    for (let op = instr.start, end = instr.end; op != end; op = op.next) {
      if (op.readsVirtual && !isNeeded[regs.def[op.reg]]) isNeeded[(pending[depth++] = regs.def[op.reg])] = true;
    }
  }
  // A cycle has no member that can go first, so all let go of their inputs before any is removed.
  for (let index: u32 = 1; index < instrs.count; index++) {
    if (!isNeeded[id<Instr>(index)]) dropInputs((pending[depth++] = id<Instr>(index)));
  }
  while (depth) {
    remove(pending[--depth]);
    remark(Remark.Dead, pending[depth]);
    count(Counter.Removed);
  }
}

/** An instruction that defines nothing must be there for a reason that its description does not give. */
function hasEffect(instr: Instr): bool {
  if (instr.is((IMMOVABLE & ~Trait.Phi) | Trait.Convergent)) return true;
  if (target(Field.TrapsAreBehaviour) && mayTrap(instr)) return true;
  if (!instr.is(Trait.Physical)) return !instr.result;
  let defines = false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.has(OperandBit.Def)) continue;
    if (op.isPhysical && !isDeadWrite(op)) return true;
    defines = true;
  }
  return !defines;
}
