// Common subexpressions, in one walk of the dominator tree. Stores are filed too, by their address, for the loads
// that read them back.
// Invariant: an instruction is removed only for one that dominates it. The graph never changes.
// Cost: linear in the instructions.
import { Computes } from "../../abi/computes";
import { Mark, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { hasCallBetween, mayReturnTwice, prepareCalls } from "../../analysis/calls";
import { dominators, needDominators } from "../../analysis/dominators";
import { areSameCommuted, areSameExpression, soleInput } from "../../analysis/expression";
import { blamedWriter, mayBeOverwritten, mayChangeBetween, prepareMemoryPaths } from "../../analysis/memory-paths";
import { mayBeSkipped } from "../../ir/cfg";
import { canMerge, merge } from "../../ir/edit";
import { blocks, Digest, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { Column, indexOf } from "../../store/column";
import { isWasm } from "../../target/target";
import { refuse, remark, wantsRemarks } from "../../transform/remarks";
import { count, policyIs } from "../../transform/settings";
import { isPureExpression } from "../../analysis/candidates";
import { Counter, Policy } from "../../generated/passes";
import { bypassCopy } from "./copies";
import { digestOf, makeDigests, outdateUsers } from "../../analysis/digest";
import { explainUndescribed } from "./explain";
import { canForward, forward } from "../../transform/forward";
import { beginConstructing, settle } from "../../transform/construct";
import { forwardBytes, Share, shareOf } from "./widths";
import { preparePartial, tryToLift } from "./partial";
import { areTwinPhis, removePhi } from "./phis";
import { extendRegisters, firstWatched, registersReach, Watch, watchOf } from "./physical";
import { paysByRules } from "./rules";
import { table } from "./table";
import { paysByWeight } from "./weigh";

/** With more instructions the table outgrows the cache, so the buckets of the next few are fetched ahead. */
const LARGEST_CACHED: u32 = 1 << 17;
const FETCHED_AHEAD: u32 = 256;

export function run(): void {
  needDominators();
  table.clear(instrs.count);
  prepareMemoryPaths(instrs.count);
  if (MACHINE) prepareCalls();
  preparePartial();
  let fetchedUpTo: u32 = instrs.count > LARGEST_CACHED ? 0 : u32.MAX_VALUE;
  if (!fetchedUpTo) makeDigests();
  const builtCount = instrs.count;
  if (isWasm()) beginConstructing();
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      // What forwarding has made has no place in the table.
      if (indexOf(instr) >= builtCount) continue;
      if (indexOf(instr) >= fetchedUpTo) fetchedUpTo = fetchAhead(fetchedUpTo);
      let digest = instrs.digest[instr];
      if (digest == u32(Digest.Unknown)) digest = examine(instr);
      if (table.add(instr, digest) && !instr.is(Trait.Stores)) visit(instr);
    }
  }
  if (MACHINE && wantsRemarks) explainUndescribed();
}

/** Ids mostly rise along the sweep. Returns where the next batch starts. */
function fetchAhead(start: u32): u32 {
  const count = min(FETCHED_AHEAD, instrs.count - start);
  table.prefetch(changetype<Column<u32, u32>>(instrs.digest).from(start), count);
  return start + count;
}

function examine(instr: Instr): u32 {
  outdateUsers(instr);
  // The steps of a pointer that has been forwarded add up, so that a pop has the address of its push.
  if (isWasm() && instr.opcode.computes == Computes.Add && instrs.marks[instr] & Mark.Changed) settle(instr);
  if (!instr.block) return Digest.Ignored;
  if (instr.is(Trait.Copy) && !mayReturnTwice()) bypassCopy(instr);
  else if (instr.is(Trait.Phi) && policyIs(Policy.Weighed) && soleInput(instr)) removePhi(instr, soleInput(instr));
  return instr.block ? digestOf(instr) : Digest.Ignored;
}

function visit(instr: Instr): void {
  if (!policyIs(Policy.Weighed) && !isPureExpression(instr)) return;
  let other = instr;
  table.beginSearch();
  do other = inline.always(table.next(instr, other));
  while (other && !inline.always(isMatch(instr, other)));
  if (!other) {
    if (table.outOfScope && !instr.is(Trait.Loads | Trait.Phi) && tryToLift(table.outOfScope, instr))
      takeOver(instr, table.outOfScope);
  } else if (other.is(Trait.Stores)) {
    tryToForward(other, instr);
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
    if (!canForward(other, instr) && !shareOf(other, instr)) return false;
  } else if (!areSameExpression(instr, other) && (policyIs(Policy.Classic) || !areSameCommuted(instr, other))) {
    return false;
  }
  if (mayReturnTwice() && hasCallBetween(other, instr)) return false;
  return other.block == instr.block || !mayBeSkipped(other);
}

function takeOver(instr: Instr, lifted: Instr): void {
  table.replace(instr, lifted);
  mergeInto(lifted, instr);
}

function tryToForward(store: Instr, load: Instr): void {
  const share = canForward(store, load) ? Share.None : shareOf(store, load);
  if (share == Share.Half ? mayBeOverwritten(store, load) : mayChangeBetween(store, load)) {
    return remark(Remark.Clobbered, load, blamedWriter());
  }
  table.forget(load);
  if (share) forwardBytes(store, load);
  else forward(store, load);
  if (load.block && table.add(load, examine(load))) visit(load);
}

function mayMerge(instr: Instr, earlier: Instr): bool {
  if (instr.is(Trait.Convergent) && earlier.block != instr.block) return refuse(Remark.Forbidden, instr, earlier);
  if (!(policyIs(Policy.Weighed) ? paysByWeight(instr, earlier) : paysByRules(instr, earlier))) return false;
  if (!canMerge(instr, earlier)) return refuse(Remark.ClassMismatch, instr, earlier);
  const watch = watchOf(instr);
  if (watch == Watch.Impossible) return refuse(Remark.PhysicalRegister, instr, NO_INSTR, firstWatched(instr));
  if (watch == Watch.Registers && !registersReach(instr, earlier.block, instrs.next[earlier])) {
    return refuse(Remark.PhysicalRegister, instr, NO_INSTR, firstWatched(instr));
  }
  if (readsMemory(instr, earlier) && mayChangeBetween(earlier, instr)) {
    return refuse(Remark.Clobbered, instr, blamedWriter());
  }
  return true;
}

/** Two accesses can be described differently though their operands are the same, so both must be constant. */
function readsMemory(instr: Instr, earlier: Instr): bool {
  return instr.is(Trait.Loads) && !(instr.is(Trait.ConstantLoad) && earlier.is(Trait.ConstantLoad));
}

function mergeInto(earlier: Instr, instr: Instr): void {
  if (readsMemory(instr, earlier)) count(Counter.Loads);
  if (watchOf(instr) == Watch.Registers) extendRegisters(instr, earlier);
  if (instr.is(Trait.Commutes) && !areSameExpression(instr, earlier)) count(Counter.Commuted);
  count(Counter.Removed);
  remark(Remark.Merged, instr, earlier);
  merge(instr, earlier);
}
