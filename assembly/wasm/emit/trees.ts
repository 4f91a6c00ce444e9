// The instructions of each node as expression trees. Walking backwards, an input is computed right where it is first
// wanted, if that keeps all accesses, calls and traps in their order. Otherwise it goes through a local. A constant is
// written out again at each use.
//
//   a = load p; b = add a, 1; store p, b; return b     get p  get p  load  const 1  add  tee b  store  get b
//
// Cost: linear, with a binary search for each register that is used in a loop.
import { Trait } from "../../abi/ir";
import { Op } from "../../generated/opcodes";
import { solePredecessor } from "../../ir/cfg";
import { blocks, edges, Instr, instrs, NO_INSTR, Operand, operands, Reg, regs } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { isConstant, isSequence, setsItsResults } from "./operation";
import { leaveOnStack } from "./stack";
import { clearSteps, isPlainType, kindAt, prepend, regAt, Step, steps, typeOf } from "./steps";
import { endingOf, structure } from "./structure";

const KEEPS_ORDER: u32 = Trait.Loads | Trait.Stores | Trait.Call | Trait.SideEffects | Trait.MayTrap;

@unmanaged
class Trees {
  node: u32;
  /** The node's last instruction that keeps its order and has no steps yet, or one after it. None if there is none. */
  ordered: Instr;
  isDone: Column<Instr, bool>;
  /** Whether `ordered` has passed it. */
  isNear: Column<Instr, bool>;
  /** How many of a register's uses the walk has passed. */
  passed: Column<Reg, u32>;
  wanted: Column<u32, Operand>;
  /** The heads of the loops around the node, outermost first. */
  heads: Column<u32, u32>;
  depth: u32;
}

const trees = changetype<Trees>(memory.data(offsetof<Trees>()));

export function listSteps(): void {
  clearSteps();
  trees.isDone = temporary.zeroed<Instr, bool>(instrs.count);
  trees.isNear = temporary.zeroed<Instr, bool>(instrs.count);
  trees.passed = temporary.zeroed<Reg, u32>(regs.count);
  trees.wanted = temporary.column<u32, Operand>(operands.count);
  trees.heads = temporary.column<u32, u32>(structure.count);
  trees.depth = 0;
  for (let node = structure.count; --node;) if (structure.block[node]) listPhiInputs(node);
  for (let node = structure.count; --node;) {
    for (let head = structure.firstEnding[node]; head; head = structure.nextEnding[head])
      trees.heads[trees.depth++] = head;
    trees.node = node;
    prepend(Step.Nothing, 0);
    if (structure.block[node]) prependNode(node);
    steps.start[node] = prepend(Step.Nothing, 0);
    if (structure.loopEnd[node]) trees.depth--;
  }
  for (let at: u32 = 0; at < steps.params.count; at++) steps.born[steps.params[at].result] = steps.first;
  leaveOnStack();
  temporary.reset();
}

function listPhiInputs(node: u32): void {
  for (let phi = blocks.first[structure.block[node]]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    for (let op = phi.start.next, end = phi.end; op != end; op = op.plus(2)) {
      const source = structure.node[op.next.block];
      steps.nextInput[op] = steps.firstInput[source];
      steps.firstInput[source] = op;
    }
  }
}

function prependNode(node: u32): void {
  const last = (trees.ordered = blocks.last[structure.lastBlock[node]]);
  let depth = wantPhiInputs(node);
  const ending = indexOf(last.opcode);
  const isControl = ending == Op.Br || ending == Op.BrIf || ending == Op.BrTable || ending == Op.Return;
  depth = isControl ? wantInputs(last, depth) : prependOperation(last, depth);
  trees.isDone[last] = true;
  prependWanted(depth);
  for (let instr = before(last); instr; instr = before(instr)) {
    if (trees.isDone[instr] || isConstant(instr) || instr.is(Trait.Terminator | Trait.Phi)) continue;
    if (indexOf(instr.opcode) == Op.Param) steps.params.push(instr);
    else prependStatement(instr);
  }
  prependPhis(node);
}

/** The instruction before another in its node, or none. */
function before(instr: Instr): Instr {
  const previous = instrs.previous[instr];
  return previous || instr.block == structure.block[trees.node] ? previous : blocks.last[solePredecessor(instr.block)];
}

/** Returns 1 if one of them is wanted on the stack, and otherwise 0. */
function wantPhiInputs(node: u32): u32 {
  let depth: u32 = 0;
  for (let op = steps.firstInput[node]; op; op = steps.nextInput[op]) {
    const phi = operands.user[op];
    const target = structure.node[phi.block];
    if (phi == steps.stackPhi[target]) {
      trees.wanted[depth++] = op;
      continue;
    }
    trees.passed[op.reg] += 1;
    // The walk has seen all the reads of a phi that lies ahead.
    if (target > node ? steps.dies[phi.result] : regs.useCount[phi.result]) noteRead(op, steps.start[node + 1]);
  }
  return depth;
}

/** What has no effect and no reader is left out. */
function prependStatement(instr: Instr): void {
  let isNeeded = instr.is(KEEPS_ORDER);
  const start = instr.start;
  let end = start;
  for (; end != instr.end && end.definesVirtual; end = end.next) if (steps.dies[end.reg]) isNeeded = true;
  if (!isNeeded) {
    for (; end != instr.end; end = end.next) if (end.readsVirtual) trees.passed[end.reg] += 1;
    return;
  }
  const setsResults = setsItsResults(instr);
  for (let op = start; op != end; op = op.next) {
    // A sequence may set a result before it has read all of its inputs.
    if (setsResults) steps.born[op.reg] = steps.first - 2;
    else steps.born[op.reg] = prepend(steps.dies[op.reg] ? Step.Set : Step.Drop, indexOf(op.reg));
  }
  prependWanted(prependOperation(instr, 0));
}

/** Adds the instruction's inputs to those that are wanted, and returns how many are. */
function prependOperation(instr: Instr, depth: u32): u32 {
  trees.isDone[instr] = true;
  if (!isSequence(instr)) {
    prepend(Step.Operate, indexOf(instr));
    return inline.always(wantInputs(instr, depth));
  }
  const at = prepend(Step.Sequence, indexOf(instr));
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.readsVirtual) continue;
    trees.passed[op.reg] += 1;
    noteRead(op, at);
  }
  // This keeps the position that results are born at apart from any other definition.
  prepend(Step.Nothing, 0);
  return depth;
}

function wantInputs(instr: Instr, depth: u32): u32 {
  for (let op = instr.start, end = instr.end; op != end; op = op.next) if (op.readsVirtual) trees.wanted[depth++] = op;
  return depth;
}

/** Completes a statement. */
function prependWanted(depth: u32): void {
  while (depth) {
    const op = trees.wanted[--depth];
    const reg = op.reg;
    const def = regs.def[reg];
    if (isConstant(def)) {
      prepend(Step.Operate, indexOf(def));
      continue;
    }
    trees.passed[reg] += 1;
    if (trees.passed[reg] == regs.useCount[reg] && canComputeHere(reg, def)) {
      if (steps.dies[reg]) steps.born[reg] = prepend(Step.Tee, indexOf(reg));
      depth = prependOperation(def, depth);
    } else {
      noteRead(op, prepend(Step.Get, indexOf(reg)));
    }
  }
  steps.list[steps.first] |= Step.StartsStatement;
}

/** Whether the definition can go right ahead of the steps so far, which hold all its uses. */
function canComputeHere(reg: Reg, def: Instr): bool {
  if (structure.node[def.block] != trees.node || def.is(Trait.Phi | Trait.Pinned) || setsItsResults(def)) return false;
  if (def.start.reg != reg || (def.operandCount > 1 && def.start.next.definesVirtual)) return false;
  if (steps.dies[reg] && !isPlainType(typeOf(reg))) return false;
  for (
    ;
    trees.ordered && (trees.isDone[trees.ordered] || !trees.ordered.is(KEEPS_ORDER));
    trees.ordered = before(trees.ordered)
  ) {
    trees.isNear[trees.ordered] = true;
  }
  if (def.is(KEEPS_ORDER)) return trees.ordered == def;
  return trees.isNear[def] || !takesFreshValue(def);
}

/** Moving such an instruction past an access would leave its input waiting. A sum of many loads would keep them all. */
function takesFreshValue(instr: Instr): bool {
  for (let op = instr.start.next; op != instr.end; op = op.next) {
    if (!op.readsVirtual || regs.useCount[op.reg] > 1) continue;
    const def = regs.def[op.reg];
    if (structure.node[def.block] == trees.node && !isConstant(def) && !def.is(Trait.Phi | Trait.Pinned)) return true;
  }
  return false;
}

/** A constant has no local, but the position tells that a phi needs it. */
function noteRead(op: Operand, position: u32): void {
  const reg = op.reg;
  steps.readAt[op] = position;
  if (isConstant(regs.def[reg])) return;
  steps.reads[reg] += 1;
  if (!steps.dies[reg]) steps.dies[reg] = trees.depth ? lastNeeded(reg, position) : position;
}

/** From its last read: a value is needed to the end of any loop that may lead back there. */
function lastNeeded(reg: Reg, position: u32): u32 {
  const home = structure.node[reg.block];
  if (home == trees.node) return position;
  // Count the loops that hold the definition too.
  let shared: u32 = 0;
  for (let above = trees.depth; shared < above;) {
    const middle = (shared + above) >> 1;
    if (trees.heads[middle] <= home) shared = middle + 1;
    else above = middle;
  }
  // A natural loop leads back through the definition, but a dispatcher may go straight to the use.
  if (shared && !structure.block[trees.heads[shared - 1]]) shared--;
  return shared < trees.depth ? steps.start[structure.loopEnd[trees.heads[shared]] + 1] : position;
}

/** One phi may come in on the stack, as the result of a block, where that saves more sets than it costs gets. */
function prependPhis(node: u32): void {
  const first = blocks.first[structure.block[node]];
  let best = NO_INSTR;
  if (first.is(Trait.Phi) && canTakeResult(node)) {
    for (let phi = first, most = 0; phi.is(Trait.Phi); phi = instrs.next[phi]) {
      const saved = savedOnStack(phi);
      if (saved <= most) continue;
      most = saved;
      best = phi;
    }
  }
  steps.stackPhi[node] = best;
  if (best) steps.born[best.result] = prepend(Step.Set, indexOf(best.result));
  for (let phi = first; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    if (phi != best) steps.born[phi.result] = steps.first - 1;
  }
}

/** A conditional branch would have to push the value on both its ways, and a table opens blocks where it starts. */
function canTakeResult(node: u32): bool {
  const block = structure.block[node];
  if (structure.loopEnd[node] || structure.dispatcher[block] || endingOf(node) == Op.BrTable) return false;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const source = structure.node[edges.from[edge]];
    if (!source || endingOf(source) != Op.Br) return false;
  }
  return true;
}

/** In accesses to locals. */
function savedOnStack(phi: Instr): i32 {
  const reg = phi.result;
  if (!steps.dies[reg] || !isPlainType(typeOf(reg))) return 0;
  const isReadFirst = kindAt(steps.first) == Step.Get && regAt(steps.first) == reg;
  let saved = isReadFirst ? i32(steps.reads[reg] == 1) : -1;
  for (let op = phi.start.next, end = phi.end; op != end; op = op.plus(2)) {
    const def = regs.def[op.reg];
    const isFresh = regs.useCount[op.reg] == 1 && structure.node[def.block] == structure.node[op.next.block];
    saved += isFresh || isConstant(def) ? 1 : -1;
  }
  return saved;
}
