// Common subexpressions, in one walk of the dominator tree. The table holds the expressions seen so far; an entry
// whose block does not dominate the current one is out of scope for good, and is dropped when next met.
// Invariant: an instruction is removed only for one that dominates it. The graph never changes.
// Cost: linear in the instructions.
import { Trait } from "../../abi/ir";
import { Counter, Policy } from "../../abi/passes";
import { dominates, dominators, needDominators } from "../../analysis/dominators";
import { areSameCommuted, areSameExpression, hashOf } from "../../analysis/expression";
import { earlyExit } from "../../ir/cfg";
import { canMerge, merge } from "../../ir/edit";
import { blocks, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { HashChains } from "../../store/hash";
import { count, policyIs } from "../settings";
import { isPureExpression } from "./candidates";
import { readThroughCopies } from "./copies";
import { insertClones, removeUnusedClones } from "./partial";
import { extendRegisters, registersReach, Watch, watchOf } from "./physical";
import { paysByRules } from "./rules";

let table = changetype<HashChains<Instr>>(0);
/** Whether the instruction at hand runs before every block that its own block dominates. */
let isSureToRun = true;

export function removeCommonSubexpressions(): void {
  needDominators();
  const hasClones = policyIs(Policy.Modern) && dominators.count > 2;
  if (hasClones) insertClones();
  const end = instrs.count;
  table = HashChains.create<Instr>(scratch, end, end >> 1);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    const exit = earlyExit(block);
    isSureToRun = true;
    for (let instr = blocks.first[block], next = instr; instr; instr = next) {
      next = instrs.next[instr];
      if (isPureExpression(instr)) visit(instr);
      else if (instr == exit) isSureToRun = false;
    }
  }
  if (hasClones) removeUnusedClones(end);
}

function visit(instr: Instr): void {
  readThroughCopies(instr);
  const hash = hashOf(instr);
  while (table.newest(hash) && !dominates(table.newest(hash).block, instr.block)) table.dropNewest(hash);
  const earlier = findMatch(instr, hash);
  if ((!earlier || !tryToMerge(instr, earlier)) && isSureToRun) table.add(hash, instr);
}

function findMatch(instr: Instr, hash: u32): Instr {
  for (let other = table.first(hash); other; other = table.next(other)) {
    if (areSameExpression(instr, other) || (!policyIs(Policy.Classic) && areSameCommuted(instr, other))) return other;
  }
  return NO_INSTR;
}

function tryToMerge(instr: Instr, earlier: Instr): bool {
  if (instr.is(Trait.Convergent) && earlier.block != instr.block) return false;
  const watch = watchOf(instr);
  if (watch == Watch.Impossible || !canMerge(instr, earlier)) return false;
  if (watch == Watch.Registers && !registersReach(instr, earlier.block, instrs.next[earlier])) return false;
  if (!paysByRules(instr, earlier)) return false;
  if (watch == Watch.Registers) extendRegisters(instr, earlier);
  if (!areSameExpression(instr, earlier)) count(Counter.Commuted);
  count(Counter.Removed);
  merge(instr, earlier);
  return true;
}
