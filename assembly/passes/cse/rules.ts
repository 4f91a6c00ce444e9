// Whether merging pays, by the rules of the modern and the classic policy. They stand in for liveness:
// each refuses a merge that would stretch a value's life for little gain.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { isCheapAsMove } from "../../analysis/cost";
import { Option, Policy } from "../../generated/passes";
import { Block, blocks, edges, Instr, operands, Reg, regs, UseHint } from "../../ir/tables";
import { refuse } from "../../transform/remarks";
import { isOn, options, policyIs } from "../../transform/settings";

/** How many predecessors, or uses of a survivor, one question looks at. */
const MOST_LOOKED_AT = 64;

export function paysByRules(redundant: Instr, survivor: Instr): bool {
  for (let op = redundant.start, twin = survivor.start; op != redundant.end; op = op.next, twin = twin.next) {
    if (op.definesVirtual && !paysForResult(redundant, op.reg, survivor.block, twin.reg)) {
      return refuse(Remark.Cheap, redundant, survivor);
    }
  }
  return true;
}

/** `kept` is none for a clone that does not exist yet. */
export function paysForResult(redundant: Instr, result: Reg, keptIn: Block, kept: Reg): bool {
  const refused =
    (isCheapAsMove(redundant) && !isSameOrPredecessor(keptIn, redundant.block)) ||
    (!hasVirtualInputs(redundant) && isOnlyCopied(result)) ||
    isUsedByPhiAndNotIn(kept, redundant.block);
  if (!refused) return true;
  return !policyIs(Policy.Classic) && (isOn(Option.Aggressive) || allUsersAlreadyUse(result, kept));
}

function isSameOrPredecessor(block: Block, later: Block): bool {
  let left = MOST_LOOKED_AT;
  for (let edge = blocks.firstIn[later]; edge && left--; edge = edges.nextIn[edge])
    if (edges.from[edge] == block) return true;
  return block == later;
}

export function hasVirtualInputs(instr: Instr): bool {
  for (let op = instr.start, end = instr.virtualEnd; op != end; op = op.next) if (op.readsVirtual) return true;
  return false;
}

export function isOnlyCopied(reg: Reg): bool {
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    if (!operands.user[use].is(Trait.CopyLike | Trait.Debug)) return false;
  }
  return true;
}

export function isUsedByPhiAndNotIn(reg: Reg, block: Block): bool {
  if (!(regs.hints[reg] & UseHint.Phi)) return false;
  let hasPhi = false;
  let left = MOST_LOOKED_AT;
  for (let use = regs.firstUse[reg]; use && left; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (user.is(Trait.Debug)) continue;
    if (user.block == block) return false;
    if (user.is(Trait.Phi)) hasPhi = true;
    left--;
  }
  return hasPhi;
}

function allUsersAlreadyUse(result: Reg, kept: Reg): bool {
  if (regs.useCount[kept] > options[Option.UseLimit]) return false;
  for (let use = regs.firstUse[result]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (!user.is(Trait.Debug) && !reads(user, kept)) return false;
  }
  return true;
}

function reads(instr: Instr, reg: Reg): bool {
  let left = MOST_LOOKED_AT;
  for (let op = instr.start; op != instr.end && left--; op = op.next) if (op.readsVirtual && op.reg == reg) return true;
  return false;
}
