// Common subexpressions, in one walk of the dominator tree. Stores are filed too, by their address, for the loads
// that read them back.
//
//   %a = add %x, %y            %a = add %x, %y
//   store %a, [%p]      =>     store %a, [%p]
//   %b = add %y, %x            use %a, %a
//   %c = load [%p]
//   use %b, %c
//
// Invariant: an instruction is removed only for one that dominates it. The graph never changes.
// Cost: linear in the instructions.
import { Computes } from "../../abi/computes";
import { Mark, Trait } from "../../abi/ir";
import { hasCallBetween, mayReturnTwice, prepareCalls } from "../../analysis/calls";
import { isPureExpression } from "../../analysis/candidates";
import { digestOf, outdateUsers } from "../../analysis/digest";
import { dominators, needDominators } from "../../analysis/dominators";
import { areSameCommuted, areSameExpression, soleInput } from "../../analysis/expression";
import { prepareMemoryPaths } from "../../analysis/memory-paths";
import { Policy } from "../../generated/passes";
import { mayBeSkipped } from "../../ir/cfg";
import { blocks, Digest, Instr, instrs } from "../../ir/tables";
import { indexOf } from "../../store/column";
import { isWasm } from "../../target/target";
import { beginConstructing, settle } from "../../transform/construct";
import { wantsRemarks } from "../../transform/remarks";
import { policyIs } from "../../transform/settings";
import { bypassCopy } from "./copies";
import { explainUndescribed } from "./explain";
import { mayMerge, mergeInto } from "./merge";
import { preparePartial, tryToLift } from "./partial";
import { areTwinPhis, removePhi } from "./phis";
import { readsStored, tryToForward } from "./stores";
import { table } from "./table";

export function run(): void {
  needDominators();
  table.clear(instrs.count);
  prepareMemoryPaths(instrs.count);
  if (MACHINE) prepareCalls();
  preparePartial();
  const builtCount = instrs.count;
  if (isWasm()) beginConstructing();
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      // What forwarding has made has no place in the table.
      if (indexOf(instr) >= builtCount) continue;
      let digest = instrs.digest[instr];
      if (digest == u32(Digest.Unknown)) digest = examine(instr);
      if (table.add(instr, digest) && !instr.is(Trait.Stores)) visit(instr);
    }
  }
  if (MACHINE && wantsRemarks) explainUndescribed();
}

/** Simplifies an instruction that is new to the pass or has changed, and returns its digest. */
function examine(instr: Instr): u32 {
  outdateUsers(instr);
  // The steps of a pointer that has been forwarded add up, so that a pop has the address of its push.
  if (isWasm() && instr.opcode.computes == Computes.Add && instrs.marks[instr] & Mark.Changed) settle(instr);
  if (!instr.block) return Digest.Ignored;
  if (instr.is(Trait.Copy) && !mayReturnTwice()) bypassCopy(instr);
  else if (instr.is(Trait.Phi) && policyIs(Policy.Weighed) && soleInput(instr)) removePhi(instr, soleInput(instr));
  return instr.block ? digestOf(instr) : Digest.Ignored;
}

/** For an instruction that has just been filed, and may have an equal. */
function visit(instr: Instr): void {
  if (!policyIs(Policy.Weighed) && !isPureExpression(instr)) return;
  let other = instr;
  table.beginSearch();
  do other = inline.always(table.next(instr, other));
  while (other && !inline.always(isMatch(instr, other)));
  if (!other) {
    if (!table.outOfScope || instr.is(Trait.Loads | Trait.Phi) || !tryToLift(table.outOfScope, instr)) return;
    table.replace(instr, table.outOfScope);
    mergeInto(table.outOfScope, instr);
  } else if (other.is(Trait.Stores)) {
    if (!tryToForward(other, instr)) return;
    table.forget(instr);
    if (instr.block && table.add(instr, examine(instr))) visit(instr);
  } else if (other.is(Trait.Phi)) {
    removePhi(instr, other.result);
    if (!instr.block) table.forget(instr);
  } else if (inline.always(mayMerge(instr, other))) {
    table.forget(instr);
    mergeInto(other, instr);
  }
}

function isMatch(instr: Instr, other: Instr): bool {
  if (instr.is(Trait.Phi)) return areTwinPhis(instr, other);
  if (other.is(Trait.Stores)) {
    if (!readsStored(other, instr)) return false;
  } else if (!areSameExpression(instr, other) && (policyIs(Policy.Classic) || !areSameCommuted(instr, other))) {
    return false;
  }
  if (mayReturnTwice() && hasCallBetween(other, instr)) return false;
  return other.block == instr.block || !mayBeSkipped(other);
}
