// Proves what it can about each value's bits and range, and simplifies with that.
//
//   i = phi(0, j); if (i >= n) leave           i = phi(0, j); if (i >= n) leave
//   if (i + 1 overflows) exit            =>    j = i + 1
//   j = i + 1
//
// A round walks the dominator tree, follows only the edges that can be taken, and assumes each branch's condition
// below it. Round a loop it is optimistic: a phi is taken to hold only what has reached it so far.
// Invariant: the code changes only in the last round, when every assumption has held or none is made.
// Cost: linear for each round. A function without loops takes one.
import { Computes, NumberType } from "../../abi/computes";
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { operationOf } from "../../analysis/constants";
import { dominates, dominators, isReachable, needDominators } from "../../analysis/dominators";
import { givesTruth } from "../../analysis/evaluate";
import { FACT_BYTES } from "../../analysis/fact";
import { describe, isInTable, tableFact, useFactTable } from "../../analysis/facts";
import { decideComparison } from "../../analysis/transfer";
import { Counter, Option } from "../../generated/passes";
import { edits } from "../../ir/edit";
import {
  Block,
  blocks,
  edges,
  fn,
  Instr,
  instrs,
  NO_BLOCK,
  NO_EDGE,
  NO_INSTR,
  NO_REG,
  Reg,
  regs,
} from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { isWasm, wasmTypeOf } from "../../target/target";
import { decidingBranch, destinationOf, jumpInstead, pruneGraph } from "../../transform/branches";
import { beginRewriting, giveWay, noteFolded, settle } from "../../transform/construct";
import { remark } from "../../transform/remarks";
import { count, isOn } from "../../transform/settings";
import { becomeConstant } from "../../transform/simplify";
import { assumeEdge, decide, keepOnlyFor, outcomesAt, resetConditions } from "./conditions";
import { growOffset, skipCheckedExtensions } from "./operands";
import { beginTrial, enterPhis, listPhis, resetPhis, Round, sendInputs } from "./phis";
import { canThread, planThread, resetThreads, threadJumps } from "./thread";
import { noteIfWhole, resetWholes, useIntegers } from "./whole";

@unmanaged
@final
class Visit {
  /** Its branch, if the branch's inputs alone say where it goes. */
  branch: Instr;
  /** Its only predecessor, if it has no others but those that it dominates. */
  enteredFrom: Block;
  /** An edge comes to it from itself or a later block. */
  isHead: bool;
  /** An edge to it can be taken. A head stays so from round to round. */
  isReached: bool;
  /** The current round has walked it. */
  isLive: bool;
}

let visits = changetype<Column<Block, Visit>>(0);
let round = Round.Trial;
let hasGrown = false;
let hasCut = false;
/** The facts that the last trial left in the table are not the best that the last round can have. */
let isStale = false;

export function run(): void {
  if (MACHINE && fn.blockFlags & BlockFlag.HiddenEntry) return;
  needDominators();
  beginRewriting();
  useFactTable(scratch.takeZeroed(regs.count * FACT_BYTES), regs.count);
  resetConditions();
  resetPhis();
  resetThreads();
  resetWholes();
  hasCut = false;
  prepareVisits();
  hasGrown = true;
  while (hasGrown && beginTrial()) walk(Round.Trial);
  walk(hasGrown ? Round.Cautious : Round.Proven);
  useFactTable(0, 0);
  useIntegers();
  if (hasCut) pruneGraph();
  threadJumps();
}

function prepareVisits(): void {
  visits = scratch.column<Block, Visit>(blocks.count);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    const visit = (visits[block] = scratch.make<Visit>());
    let entries = 0;
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (!isReachable(from)) continue;
      if (dominators.start[from] >= at) visit.isHead = true;
      if (!dominates(block, from)) visit.enteredFrom = entries++ ? NO_BLOCK : from;
    }
    const branch = decidingBranch(block);
    if (branch.opcode.computes >= Computes.BranchIf) visit.branch = branch;
    listPhis(block, visit.isHead);
  }
}

function walk(kind: Round): void {
  round = kind;
  hasGrown = false;
  isStale = kind == Round.Cautious;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    const visit = visits[block];
    const isReached = visit.isReached || (visit.isHead && kind == Round.Cautious);
    visit.isLive = !at || (isReached && visits[dominators.parent[block]].isLive);
    if (!visit.isHead) visit.isReached = false;
    if (!visit.isLive) continue;
    keepOnlyFor(block);
    if (visit.enteredFrom) assumeEdge(visits[visit.enteredFrom].branch, block, block);
    if (enterPhis(block, kind)) isStale = true;
    for (let instr = blocks.first[block], next = instr; instr; instr = next) {
      next = instrs.next[instr];
      // A further trial can only lose what the last one knew.
      if (kind == Round.Trial ? !isSpent(instr.result) : isStale) learn(instr);
      if (kind != Round.Trial) improve(instr);
    }
    leave(block, visit);
  }
}

function isSpent(reg: Reg): bool {
  return tableFact(reg).mask != 0 && tableFact(reg).isBlank;
}

/** Any further results stay as the table starts, with no type and so with no fact. */
function learn(instr: Instr): void {
  const result = instr.result;
  if (!result || !isInTable(result) || instr.is(Trait.Phi)) return;
  const fact = tableFact(result);
  const operation = operationOf(instr);
  if (!givesTruth(operation)) describe(fact, instr, wasmTypeOf(regs.regClass[result]));
  else decideComparison(fact, operation, outcomesAt(operation, instr.opcode.numberType, instr.start.next));
}

function improve(instr: Instr): void {
  const result = instr.result;
  const operation = operationOf(instr);
  // On a machine, a phi or a select may pass on more bits than the type of its fact has.
  const isNumber = operation > Computes.Constant || (isWasm() && (operation == Computes.Select || instr.is(Trait.Phi)));
  if (isNumber && isInTable(result) && !instr.is(Trait.MayTrap)) {
    const fact = tableFact(result);
    const isConstant = !fact.span && (fact.type == NumberType.I32 || fact.type == NumberType.I64);
    const reg = isConstant ? becomeConstant(instr, fact.type, fact.low) : NO_REG;
    if (reg) return noteFolded(instr, giveWay(instr, reg));
  }
  if (isWasm() && instr.is(Trait.Loads | Trait.Stores)) growOffset(instr);
  if (!operation || operation == Computes.Constant) return;
  if (isWasm() && instr.opcode.numberType == NumberType.I64) skipCheckedExtensions(instr);
  if ((fn.settledAt != edits || hasKnownInput(instr)) && settle(instr) == result && isWasm()) noteIfWhole(instr);
}

/** Constants aside, which the simplifier has seen already. */
function hasKnownInput(instr: Instr): bool {
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (op.readsVirtual && isInTable(op.reg) && tableFact(op.reg).span && !tableFact(op.reg).isBlank) return true;
  }
  return false;
}

function leave(block: Block, visit: Visit): void {
  const position = visit.branch ? decide(visit.branch) : -1;
  const only = position < 0 ? NO_BLOCK : destinationOf(visit.branch, u32(position));
  if (only && round != Round.Trial) {
    remark(Remark.Folded, visit.branch);
    count(Counter.Branches);
    jumpInstead(block, only);
    visit.branch = NO_INSTR;
    hasCut = true;
  }
  // A table of branches shows nothing on its edges, and to take them one by one would not be linear.
  const isTable = !only && edges.nextOut[edges.nextOut[blocks.firstOut[block]]] != NO_EDGE;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    if (only && to != only) continue;
    const next = visits[to];
    if (!next.isReached && dominators.start[to] <= dominators.start[block]) hasGrown = true;
    next.isReached = true;
    if (!isTable && (next.isHead || !next.enteredFrom || blocks.first[to].is(Trait.Phi))) cross(block, to);
  }
  if (isTable && sendInputs(block, NO_BLOCK, false)) hasGrown = true;
}

function cross(from: Block, to: Block): void {
  const next = visits[to];
  const mayThread =
    round != Round.Trial && !next.isHead && next.branch != NO_INSTR && isOn(Option.Thread) && canThread(to);
  if (!mayThread && !blocks.first[to].is(Trait.Phi)) return;
  assumeEdge(visits[from].branch, to, NO_BLOCK);
  if (sendInputs(from, to, mayThread)) hasGrown = true;
  if (mayThread) {
    // The walk comes to the block later, and then learns all this afresh.
    for (let instr = blocks.first[to]; instr; instr = instrs.next[instr]) learn(instr);
    isStale = true;
    const position = decide(next.branch);
    if (position >= 0) planThread(from, next.branch, u32(position));
  }
  keepOnlyFor(from);
}
