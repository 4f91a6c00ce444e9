// What a branch shows about the values behind its condition. The facts in the table are made stronger, and a log
// restores them when the walk leaves the code that the edge dominates.
import { Computes, NumberType } from "../../abi/computes";
import { definitionOf, isWholeValue, operationOf } from "../../analysis/constants";
import { dominates } from "../../analysis/dominators";
import { givesTruth, holdsFor, mirrored } from "../../analysis/evaluate";
import { Fact, FACT_BYTES, limitByOutcomes, outcomesOf } from "../../analysis/fact";
import { factOf, isInTable, secondFactOf, spareFact, tableFact } from "../../analysis/facts";
import { Block, Instr, NO_BLOCK, Operand, Reg } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { indexOf } from "../../store/column";
import { destinationOf } from "../../transform/branches";

/** How many definitions one condition is followed through, and how many of a value's relations one question reads. */
const MOST_STEPS = 12;

/** How two values compare. It is kept with the one whose register is newer. */
@unmanaged
@final
class Relation {
  other: Reg;
  outcomes: u32;
  earlier: Relation;
}

/** The entries of the log are used again, so they are linked both ways. */
@unmanaged
@final
class Undo {
  fact: Fact;
  saved: Fact;
  scope: Block;
  earlier: Undo;
  later: Undo;
}

let newest = changetype<Undo>(0);
let scope: Block = NO_BLOCK;
let stepsLeft = 0;

export function resetConditions(): void {
  newest = scratch.make<Undo>();
}

/** Restores all that does not hold in the block. A scope of none holds nowhere. */
export function keepOnlyFor(block: Block): void {
  for (; newest.earlier && !dominates(newest.scope, block); newest = newest.earlier) newest.fact.copy(newest.saved);
}

/** A fact that may be made stronger. */
function edit(op: Operand, type: NumberType): Fact {
  const known = factOf(op, type);
  let fact = spareFact();
  if (isWholeValue(op) && isInTable(op.reg) && known.span) {
    if (!newest.later) {
      newest.later = scratch.make<Undo>();
      newest.later.earlier = newest;
      newest.later.saved = changetype<Fact>(scratch.take(FACT_BYTES));
    }
    newest = newest.later;
    newest.scope = scope;
    newest.saved.copy((newest.fact = fact = tableFact(op.reg)));
  }
  fact.copy(known);
  return fact;
}

/** The outcomes that a comparison of the input and the next can have here. */
export function outcomesAt(comparison: Computes, type: NumberType, input: Operand): u32 {
  let outcomes = outcomesOf(factOf(input, type), secondFactOf(comparison, input, type));
  if (comparison == Computes.IsZero || !isWholeValue(input) || !isWholeValue(input.next)) return outcomes;
  const swap = u32(indexOf(input.reg) < indexOf(input.next.reg));
  let relation = changetype<Relation>(factOf(input.plus(swap), type).relations);
  for (let left = MOST_STEPS; relation && left; relation = relation.earlier, left--) {
    if (relation.other == input.plus(swap ^ 1).reg) outcomes &= swap ? mirrored(relation.outcomes) : relation.outcomes;
  }
  return outcomes;
}

/** The position of the destination that a branch always takes here, or -1. */
export function decide(branch: Instr): i64 {
  let test = branch.opcode.computes;
  let type = branch.opcode.numberType;
  let input = branch.start;
  if (!givesTruth(test)) {
    const fact = factOf(input, NumberType.I32);
    if (test == Computes.BranchTable) return fact.span ? -1 : fact.low;
    if (!fact.maybe || fact.least(0)) return i64(!fact.maybe);
    // More may be known now than where the condition was computed.
    const def = definitionOf(input, NumberType.I32);
    if (!givesTruth((test = operationOf(def)))) return -1;
    type = def.opcode.numberType;
    input = def.start.next;
  }
  const outcomes = outcomesAt(test, type, input);
  return !(outcomes & ~holdsFor(test)) ? 0 : outcomes & holdsFor(test) ? -1 : 1;
}

/** Takes it that the branch, which may be none, has gone to `to`. That holds in the blocks which `within` dominates. */
export function assumeEdge(branch: Instr, to: Block, within: Block): void {
  const test = branch.opcode.computes;
  if (!branch || test == Computes.BranchTable) return;
  const isTaken = destinationOf(branch, 0) == to;
  if (isTaken == (destinationOf(branch, 1) == to)) return;
  scope = within;
  stepsLeft = MOST_STEPS;
  if (givesTruth(test)) assume(test, branch.opcode.numberType, branch.start, isTaken);
  else assume(Computes.IsZero, NumberType.I32, branch.start, !isTaken);
}

function assume(comparison: Computes, type: NumberType, input: Operand, holds: bool): void {
  const isUnary = comparison == Computes.IsZero;
  const a = edit(input, type);
  const b = isUnary ? secondFactOf(comparison, input, type) : edit(input.next, type);
  const outcomes = (holds ? holdsFor(comparison) : ~holdsFor(comparison)) & outcomesOf(a, b);
  if (a.span && b.span && isWholeValue(input) && isWholeValue(input.next)) {
    const swap = indexOf(input.reg) < indexOf(input.next.reg);
    const holder = swap ? b : a;
    const relation = scratch.make<Relation>();
    relation.other = swap ? input.reg : input.next.reg;
    relation.outcomes = swap ? mirrored(outcomes) : outcomes;
    relation.earlier = changetype<Relation>(holder.relations);
    holder.relations = changetype<usize>(relation);
  }
  if (!a.isWhole || !b.isWhole) return;
  limitByOutcomes(a, b, outcomes);
  limitByOutcomes(b, a, mirrored(outcomes));
  if (type > NumberType.I64) return;
  followBack(input, type);
  if (!isUnary) followBack(input.next, type);
}

/** Passes on what is known of a value to the inputs of its definition. */
function followBack(op: Operand, type: NumberType): void {
  const def = definitionOf(op, type);
  const operation = operationOf(def);
  const input = def.start.next;
  if (operation <= Computes.Constant || stepsLeft-- <= 0) return;
  if (givesTruth(operation)) {
    const truth = factOf(op, type);
    if (!truth.span) assume(operation, def.opcode.numberType, input, truth.low != 0);
  } else if (operation == Computes.And || operation == Computes.Or || operation == Computes.Add) {
    for (let at: u32 = 0; at < 2; at++) {
      const result = factOf(op, type);
      const other = factOf(input.plus(at ^ 1), type);
      if (operation == Computes.Add && other.span) continue;
      const fact = edit(input.plus(at), type);
      if (operation == Computes.Add) fact.limit(result.low - other.low, result.low - other.low + result.span);
      else if (operation == Computes.Or) fact.limitBits(0, result.maybe);
      else fact.limitBits(result.ones, result.maybe | ~other.ones);
      followBack(input.plus(at), type);
    }
  }
}
