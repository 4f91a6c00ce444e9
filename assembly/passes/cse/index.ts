// Common subexpressions, in one walk of the dominator tree. The table holds the expressions seen so far; an entry
// whose block does not dominate the current one is out of scope for good, and is dropped when next met.
// Stores are entered too, by their address, for the loads that read them back.
// Invariant: an instruction is removed only for one that dominates it. The graph never changes.
// Cost: linear in the instructions.
import { Trait } from "../../abi/ir";
import { Counter, Policy } from "../../abi/passes";
import { hashOfAddress } from "../../analysis/alias";
import { prepareCalls } from "../../analysis/calls";
import { dominates, dominators, needDominators } from "../../analysis/dominators";
import { areSameCommuted, areSameExpression, hashOf } from "../../analysis/expression";
import { mayChangeBetween, prepareMemoryPaths } from "../../analysis/memory-paths";
import { earlyExit } from "../../ir/cfg";
import { canMerge, merge } from "../../ir/edit";
import { Block, blocks, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { HashChains } from "../../store/hash";
import { count, policyIs } from "../settings";
import { isOrdinaryLoad, isPlainStore, isPureExpression, isSubRegisterCopy } from "./candidates";
import { readThroughCopies } from "./copies";
import { canForward, forward } from "./forward";
import { insertClones, removeUnusedClones } from "./partial";
import { removeRedundantPhis } from "./phis";
import { extendRegisters, registersReach, Watch, watchOf } from "./physical";
import { paysByRules } from "./rules";
import { paysByWeight } from "./weigh";

let table = changetype<HashChains<Instr>>(0);
let phis = changetype<HashChains<Instr>>(0);
/** Whether the instruction at hand runs before every block that its own block dominates. */
let isSureToRun = true;

export function removeCommonSubexpressions(): void {
  needDominators();
  const hasClones = !policyIs(Policy.Classic) && dominators.count > 2;
  if (hasClones) insertClones();
  const end = instrs.count;
  table = HashChains.create<Instr>(scratch, end, end >> 1);
  phis = table.sibling(scratch, end >> 4);
  prepareMemoryPaths(instrs.count);
  prepareCalls();
  for (let at: u32 = 0; at < dominators.count; at++) sweep(dominators.preorder[at]);
  if (hasClones) removeUnusedClones(end);
}

function sweep(block: Block): void {
  const isWeighed = policyIs(Policy.Weighed);
  const exit = earlyExit(block);
  if (isWeighed) removeRedundantPhis(block, phis);
  isSureToRun = true;
  for (let instr = blocks.first[block], next = instr; instr; instr = next) {
    next = instrs.next[instr];
    if (isPureExpression(instr)) {
      readThroughCopies(instr);
      visit(instr);
    } else if (instr == exit) {
      isSureToRun = false;
    } else if (isWeighed) {
      if (isOrdinaryLoad(instr)) visitLoad(instr);
      else if (isPlainStore(instr)) enter(instr, hashOfAddress(instr));
      else if (isSubRegisterCopy(instr)) visit(instr);
    }
  }
}

function visit(instr: Instr): void {
  const hash = hashOf(instr);
  const earlier = findMatch(instr, hash);
  if (!earlier || !tryToMerge(instr, earlier)) enter(instr, hash);
}

function visitLoad(load: Instr): void {
  readThroughCopies(load);
  if (load.opcode.readsBack) {
    const store = firstInScope(hashOfAddress(load), load.block);
    if (store.is(Trait.Stores) && canForward(store, load) && !mayChangeBetween(store, load)) {
      forward(store, load);
      if (!load.block || !isPureExpression(load)) return;
    }
  }
  visit(load);
}

function enter(instr: Instr, hash: u32): void {
  if (!isSureToRun) return;
  dropOutOfScope(hash, instr.block);
  table.add(hash, instr);
}

function dropOutOfScope(hash: u32, block: Block): void {
  while (table.newest(hash) && !dominates(table.newest(hash).block, block)) table.dropNewest(hash);
}

function firstInScope(hash: u32, block: Block): Instr {
  dropOutOfScope(hash, block);
  return table.first(hash);
}

function findMatch(instr: Instr, hash: u32): Instr {
  for (let other = firstInScope(hash, instr.block); other; other = table.next(other)) {
    if (areSameExpression(instr, other) || (!policyIs(Policy.Classic) && areSameCommuted(instr, other))) return other;
  }
  return NO_INSTR;
}

function tryToMerge(instr: Instr, earlier: Instr): bool {
  if (instr.is(Trait.Convergent) && earlier.block != instr.block) return false;
  const watch = watchOf(instr);
  if (watch == Watch.Impossible || !canMerge(instr, earlier)) return false;
  if (watch == Watch.Registers && !registersReach(instr, earlier.block, instrs.next[earlier])) return false;
  if (!(policyIs(Policy.Weighed) ? paysByWeight(instr, earlier) : paysByRules(instr, earlier))) return false;
  // Two accesses can be described differently though their operands are the same, so both must be constant.
  const readsMemory = instr.is(Trait.Loads) && !(instr.is(Trait.ConstantLoad) && earlier.is(Trait.ConstantLoad));
  if (readsMemory && mayChangeBetween(earlier, instr)) return false;
  if (readsMemory) count(Counter.LoadsRemoved);
  if (watch == Watch.Registers) extendRegisters(instr, earlier);
  if (!areSameExpression(instr, earlier)) count(Counter.Commuted);
  count(Counter.Removed);
  merge(instr, earlier);
  return true;
}
