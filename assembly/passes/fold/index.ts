// Constant folding, identities and decided branches, in one walk of the dominator tree. A branch is decided by a
// constant, or by an earlier branch on the same condition. Edges that are never taken are ignored from then on,
// so what follows from one decision is found in the same walk.
// Cost: linear in the instructions and edges.
import { Computes, NumberType } from "../../abi/computes";
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { constantOf, isWholeValue } from "../../analysis/constants";
import { dominates, dominators, isReachable, needDominators } from "../../analysis/dominators";
import { Counter, Option } from "../../generated/passes";
import { solePredecessor } from "../../ir/cfg";
import { canStandFor, edits } from "../../ir/edit";
import { Block, blocks, edges, fn, Instr, instrs, NO_BLOCK, NO_OPERAND, Operand, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { remark } from "../../transform/remarks";
import { decidingBranch, destinationOf, jumpInstead, pruneGraph } from "../../transform/branches";
import { count, options } from "../../transform/settings";
import { evaluate, evaluated, givesTruth, normalized } from "../../analysis/evaluate";
import { beginRewriting, giveWay, noteFolded, settle } from "../../transform/construct";
import { simplifyCondition } from "../../transform/simplify";

const UNDECIDED: i64 = -1;

@unmanaged
class Folding {
  isDead: Column<Block, bool>;
  /** For a block whose branch has been decided. */
  goesOnlyTo: Column<Block, Block>;
  /** For a block that ends in `br_if`. */
  condition: Column<Block, Reg>;
  /** For a condition: the successor of a branch on it, below which its truth is known. */
  knownBelow: Column<Reg, Block>;
  isTrue: Column<Reg, bool>;
  regCount: u32;
  hasDecided: bool;
}

const folding = changetype<Folding>(memory.data(offsetof<Folding>()));

export function run(): void {
  needDominators();
  beginRewriting();
  folding.isDead = scratch.zeroed<Block, bool>(blocks.count);
  folding.goesOnlyTo = scratch.zeroed<Block, Block>(blocks.count);
  folding.condition = scratch.zeroed<Block, Reg>(blocks.count);
  folding.regCount = 0;
  folding.hasDecided = false;
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = dominators.preorder[at];
    if (folding.hasDecided && !isEntered(block)) folding.isDead[block] = true;
    else foldBlock(block);
  }
  if (folding.hasDecided) pruneGraph();
  fn.settledAt = edits;
}

function isTaken(from: Block, to: Block): bool {
  const only = folding.goesOnlyTo[from];
  return isReachable(from) && !folding.isDead[from] && (!only || only == to);
}

function isEntered(block: Block): bool {
  if (blocks.flags[block] & BlockFlag.HiddenEntry) return true;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (from && isTaken(from, block) && !dominates(block, from)) return true;
  }
  return block == fn.entry;
}

function foldBlock(block: Block): void {
  if (folding.condition[solePredecessor(block)]) learnCondition(block);
  for (let instr = blocks.first[block], next = instr; instr; instr = next) {
    next = instrs.next[instr];
    if (instr.is(Trait.Phi)) {
      foldPhi(instr);
    } else if (!instr.is(Trait.Terminator)) {
      if (fn.settledAt != edits) settle(instr);
    } else if (instr.opcode.computes >= Computes.Select) {
      if (options[Option.Branches] && decidingBranch(block) == instr) foldBranch(instr);
      return;
    }
  }
}

function foldPhi(phi: Instr): void {
  let sole = NO_OPERAND;
  for (let op = phi.start.next; op != phi.end; op = op.plus(2)) {
    if (!isTaken(op.next.block, phi.block)) continue;
    if (!isWholeValue(op) || (sole && op.reg != sole.reg && op.reg != phi.result)) return;
    if (op.reg != phi.result) sole = op;
  }
  // A result of a terminator exists only on the edges that leave it.
  if (!sole || sole.reg.block == phi.block || regs.def[sole.reg].is(Trait.Terminator)) return;
  if (canStandFor(sole.reg, phi.result)) noteFolded(phi, giveWay(phi, sole.reg));
}

function learnCondition(block: Block): void {
  if (!folding.regCount) {
    folding.regCount = regs.count;
    folding.knownBelow = scratch.zeroed<Reg, Block>(regs.count);
    folding.isTrue = scratch.column<Reg, bool>(regs.count);
  }
  const from = solePredecessor(block);
  const condition = folding.condition[from];
  if (indexOf(condition) >= folding.regCount) return;
  folding.knownBelow[condition] = block;
  folding.isTrue[condition] = destinationOf(decidingBranch(from), 0) == block;
}

function foldBranch(branch: Instr): void {
  const block = branch.block;
  if (branch.opcode.computes == Computes.BranchIf) simplifyCondition(branch.start);
  const position = decide(branch);
  let to = position == UNDECIDED ? NO_BLOCK : destinationOf(branch, u32(position));
  if (!edges.nextOut[blocks.firstOut[block]]) to = edges.to[blocks.firstOut[block]];
  if (!to) {
    // A condition that only this branch reads can decide no other.
    const input = branch.start;
    if (branch.opcode.computes == Computes.BranchIf && isWholeValue(input) && regs.useCount[input.reg] > 1) {
      folding.condition[block] = input.reg;
    }
    return;
  }
  remark(Remark.Folded, branch);
  count(Counter.Branches);
  jumpInstead(block, to);
  folding.goesOnlyTo[block] = to;
  folding.hasDecided = true;
}

/** The position of the destination that the branch always takes. */
function decide(branch: Instr): i64 {
  const operation = branch.opcode.computes;
  const input = branch.start;
  if (givesTruth(operation)) return decideComparison(operation, branch.opcode.numberType, input);
  const constant = constantOf(input, NumberType.I32);
  if (operation == Computes.BranchTable) return constant ? i64(u32(constant.integer)) : UNDECIDED;
  if (operation != Computes.BranchIf) return UNDECIDED;
  if (constant) return i64(!i32(constant.integer));
  if (!isWholeValue(input) || indexOf(input.reg) >= folding.regCount) return UNDECIDED;
  return dominates(folding.knownBelow[input.reg], branch.block) ? i64(!folding.isTrue[input.reg]) : UNDECIDED;
}

function decideComparison(operation: Computes, type: NumberType, input: Operand): i64 {
  const a = constantOf(input, type);
  const b = a && operation != Computes.IsZero ? constantOf(input.next, type) : a;
  return b && evaluate(operation, type, normalized(a.integer, type), normalized(b.integer, type))
    ? i64(!evaluated)
    : UNDECIDED;
}
