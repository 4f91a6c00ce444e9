// Removes the instructions that nothing with an effect depends on. Use counts find most. A dead cycle keeps its counts
// up, but has a phi, so a search goes forward from each phi until it meets an effect.
// Cost: linear; past a budget of steps, cycles stay.
import { OperandBit, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Hint } from "../abi/target";
import { traps } from "../analysis/alias";
import { IMMOVABLE } from "../analysis/cost";
import { isDeadWrite } from "../analysis/registers";
import { Counter } from "../generated/passes";
import { remove } from "../ir/edit";
import { Instr, instrs, NO_INSTR, operands, regs } from "../ir/tables";
import { undefineUse } from "../ir/uses";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { remark, wantsRemarks } from "../transform/remarks";
import { count } from "../transform/settings";

const ALWAYS_STAYS: u32 = (IMMOVABLE & ~Trait.Phi) | Trait.Convergent;
const STEPS_PER_INSTRUCTION: u32 = 16;
/** In `reachedFrom`, for what is known to lead to an effect. */
const NEEDED = changetype<Instr>(-1);

/** The instructions that the search has reached, and then those that are to go. */
let list = changetype<Column<u32, Instr>>(0);
let length: u32 = 0;
/** The input by which the search came to an instruction, or none if it has not. */
let reachedFrom = changetype<Column<Instr, Instr>>(0);
let stepsLeft: i32 = 0;

export function run(): void {
  list = scratch.column<u32, Instr>(instrs.count);
  reachedFrom = scratch.zeroed<Instr, Instr>(instrs.count);
  length = 0;
  stepsLeft = STEPS_PER_INSTRUCTION * instrs.count;
  for (let index = instrs.count; --index;) {
    const instr = id<Instr>(index);
    if (MACHINE && wantsRemarks && instr.opcode.hints(Hint.Undescribed) && instr.block) explainUndescribed(instr);
    if (instr.is(ALWAYS_STAYS) || !instr.block) continue;
    if (instr.is(Trait.Phi) ? isUnneeded(instr) : !regs.useCount[instr.result] && isUnused(instr)) removeListed(instr);
  }
}

function explainUndescribed(instr: Instr): void {
  if (instr.result && !regs.useCount[instr.result]) remark(Remark.Undescribed, instr);
}

function isUnused(instr: Instr): bool {
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next) {
    if (op.definesVirtual && regs.useCount[op.reg]) return false;
  }
  return !hasEffect(instr);
}

/** If it returns true, `list` holds all that depends on the phi. */
function isUnneeded(phi: Instr): bool {
  if (reachedFrom[phi]) return false;
  reachedFrom[(list[0] = phi)] = phi;
  length = 1;
  let needed = NO_INSTR;
  for (let at: u32 = 0; at < length && !needed; at++) if (!listUsers(list[at])) needed = list[at];
  if (!needed) return true;
  while (reachedFrom[needed] != NEEDED) {
    const input = reachedFrom[needed];
    reachedFrom[needed] = NEEDED;
    needed = input;
  }
  for (; length; length--) if (reachedFrom[list[length - 1]] != NEEDED) reachedFrom[list[length - 1]] = NO_INSTR;
  return false;
}

/** Returns false at a user that is needed. */
function listUsers(instr: Instr): bool {
  for (let op = instr.start, end = instr.is(Trait.Phi) ? op.next : instr.virtualEnd; op != end; op = op.next) {
    if (!op.definesVirtual) continue;
    for (let use = regs.firstUse[op.reg]; use; use = operands.nextUse[use]) {
      const user = operands.user[use];
      if (user.is(Trait.Debug)) continue;
      if (reachedFrom[user] == NEEDED || --stepsLeft < 0 || hasEffect(user)) return false;
      if (!reachedFrom[user]) reachedFrom[(list[length++] = user)] = instr;
    }
  }
  return true;
}

/** A cycle has no member that can go first, so all let go of their inputs before any is removed. */
function removeListed(first: Instr): void {
  if (!length) reachedFrom[(list[length++] = first)] = first;
  for (let at: u32 = 0; at < length; at++) {
    for (let op = list[at].start, end = list[at].virtualEnd; op != end; op = op.next) {
      if (!op.readsVirtual) continue;
      const reg = op.reg;
      const def = regs.def[reg];
      undefineUse(op);
      if (def && !regs.useCount[reg] && !reachedFrom[def] && isUnused(def)) reachedFrom[(list[length++] = def)] = def;
    }
  }
  while (length) {
    remove(list[--length]);
    remark(Remark.Dead, list[length]);
    count(Counter.Removed);
  }
}

/** An instruction that defines nothing must be there for a reason that its description does not give. */
function hasEffect(instr: Instr): bool {
  if (instr.is(ALWAYS_STAYS)) return true;
  if (traps(instr)) return true;
  if (!instr.is(Trait.Physical)) return !instr.result;
  let defines = false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.has(OperandBit.Def)) continue;
    if (op.isPhysical && !isDeadWrite(op)) return true;
    defines = true;
  }
  return !defines;
}
