// Combines an instruction with those that define its inputs, by the target's rules. Instruction selection has done so
// within each block as it was then; this finds what unrolling has exposed, and what takes a look at the whole block.
//
//   %1 = add %p, 8             %a = load %p, 8
//   %a = load %1, 0      =>    %b = load %p, 16
//   %2 = add %1, 8
//   %b = load %2, 0
//
// A rule may also regroup a sum, with a helper in place of the instruction that it absorbs. That pays where several
// instructions want the same helper, and `cse` then merges those.
// Invariant: every register keeps its value, and no instruction moves.
// Cost: linear; each instruction is rewritten a bounded number of times.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Rewrite, RuleWord } from "../../abi/rewrites";
import { Field } from "../../abi/target";
import { IMMOVABLE } from "../../analysis/cost";
import { dominators } from "../../analysis/dominators";
import { loops, needLoops } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { removeFor } from "../../ir/edit";
import { Block, blocks, Instr, instrs, NO_INSTR, operands, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { mix } from "../../store/hash";
import { cell, Opcode, target } from "../../target/target";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { absorbed, match, matchPattern, Rule, writesOnlyResult } from "./match";
import { draftResult, hashOfHelper, hashOfInputs, hasHelper, makeResult } from "./result";

const NO_RULE = changetype<Rule>(0);
const UNTOUCHED: u32 = Trait.Call | Trait.Terminator | Trait.Pinned | Trait.SideEffects | Trait.FpException;
/** An instruction with more users is not absorbed. */
const MOST_USERS: u32 = 8;
const MOST_REWRITES = 4;
/** A helper that exists already counts as wanted this often. */
const EXISTS: u32 = 2 * MOST_USERS;

const DEMAND_BITS: u32 = 10;

/** How many instructions of the block want each helper, by its hash. One that is pushed out counts as not wanted. */
let demandKeys = changetype<Column<u32, u32>>(0);
let demands = changetype<Column<u32, u32>>(0);
const inner = changetype<Column<u32, Instr>>(memory.data(Rewrite.MostAbsorbed * sizeof<u32>()));

export function run(): void {
  if (!target(Field.HasRewrites)) return;
  needLoops();
  demandKeys = scratch.zeroed<u32, u32>(1 << DEMAND_BITS);
  demands = scratch.zeroed<u32, u32>(1 << DEMAND_BITS);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    countDemand(block);
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      for (let left = MOST_REWRITES; left && rewrite(instr);) left--;
    }
  }
}

function firstRuleFor(instr: Instr): Rule {
  return instr.is(UNTOUCHED) ? NO_RULE : cell<Opcode, Rule>(Field.Rewrites, instr.opcode);
}

function ruleAfter(rule: Rule): Rule {
  const next = rule.from(rule[RuleWord.Length]);
  return next[RuleWord.Length] ? next : NO_RULE;
}

function applies(rule: Rule, instr: Instr): bool {
  return matchPattern(rule, instr) && draftResult();
}

function keyOf(hash: u32, block: Block): u32 {
  return mix(mix(0, hash), indexOf(block));
}

function countDemand(block: Block): void {
  for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
    if (!instr.is(IMMOVABLE | Trait.Loads | Trait.CopyLike)) addDemand(keyOf(hashOfInputs(instr), block), EXISTS);
    for (let rule = firstRuleFor(instr); rule; rule = ruleAfter(rule)) {
      if (applies(rule, instr) && hasHelper()) addDemand(keyOf(hashOfHelper(), block), 1);
    }
  }
}

function demandFor(key: u32): u32 {
  const slot = key >> (32 - DEMAND_BITS);
  return demandKeys[slot] == key ? demands[slot] : 0;
}

function addDemand(key: u32, amount: u32): void {
  const slot = key >> (32 - DEMAND_BITS);
  demands[slot] = demandFor(key) + amount;
  demandKeys[slot] = key;
}

/** Applies the first rule that pays and needs no helper, or else the one whose helper is wanted most. */
function rewrite(instr: Instr): bool {
  let best = NO_RULE;
  let mostWanted: u32 = 0;
  for (let rule = firstRuleFor(instr); rule; rule = ruleAfter(rule)) {
    if (!applies(rule, instr)) continue;
    const wanted = hasHelper() ? demandFor(keyOf(hashOfHelper(), instr.block)) : u32.MAX_VALUE;
    if (wanted <= mostWanted || !pays(instr, wanted)) continue;
    best = rule;
    if ((mostWanted = wanted) == u32.MAX_VALUE) break;
  }
  if (!best || !applies(best, instr)) return false;
  const first = instr.start;
  const end = instr.end;
  makeResult();
  count(Counter.Combined);
  remark(Remark.Folded, instr);
  for (let op = first; op != end; op = op.next)
    if (op.readsVirtual) removeIfUnused(regs.def[op.reg], Rewrite.MostAbsorbed);
  return mostWanted == u32.MAX_VALUE;
}

/** What is absorbed must go, or its inputs would only live longer. This overwrites the match. */
function pays(root: Instr, wanted: u32): bool {
  const innerCount = match.absorbedCount;
  const withHelper = hasHelper();
  if (withHelper && innerCount < 2 && wanted <= regs.useCount[absorbed[0].result]) return false;
  for (let at: u32 = 0; at < innerCount; at++) inner[at] = absorbed[at];
  for (let at: u32 = 0; at < innerCount; at++) {
    const block = inner[at].block;
    if (withHelper ? block != root.block : loops.innermost[block] != loops.innermost[root.block]) return false;
    if (!isAbsorbedByAll(inner[at], root, innerCount)) return false;
  }
  return true;
}

function isAbsorbedByAll(instr: Instr, root: Instr, innerCount: u32): bool {
  const isCopied = regs.useCount[instr.result] == 1 && soleUser(instr).is(Trait.Copy);
  const reg = isCopied ? soleUser(instr).result : instr.result;
  if (!reg || regs.useCount[reg] > MOST_USERS) return false;
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    let isKnown = user == root || user.is(Trait.Debug);
    for (let at: u32 = 0; at < innerCount; at++) if (user == inner[at]) isKnown = true;
    if (!isKnown && !canAbsorb(user, instr)) return false;
  }
  return true;
}

function soleUser(instr: Instr): Instr {
  let use = regs.firstUse[instr.result];
  while (operands.user[use].is(Trait.Debug)) use = operands.nextUse[use];
  return operands.user[use];
}

function canAbsorb(user: Instr, instr: Instr): bool {
  if (loops.innermost[user.block] != loops.innermost[instr.block]) return false;
  for (let rule = firstRuleFor(user); rule; rule = ruleAfter(rule)) {
    if (applies(rule, user) && match.absorbedCount && absorbed[0] == instr) return true;
  }
  return false;
}

/** Use counts must be right for the instructions that follow, so this is not left to `dce`. */
function removeIfUnused(instr: Instr, depth: u32): void {
  if (!depth || !instr.result || regs.useCount[instr.result] || !instr.block) return;
  if (instr.is(IMMOVABLE | Trait.Loads | Trait.MayTrap | Trait.Convergent) || !writesOnlyResult(instr)) return;
  removeFor(instr, NO_INSTR);
  count(Counter.Removed);
  remark(Remark.Dead, instr);
  for (let op = instr.start; op != instr.end; op = op.next)
    if (op.readsVirtual) removeIfUnused(regs.def[op.reg], depth - 1);
}
