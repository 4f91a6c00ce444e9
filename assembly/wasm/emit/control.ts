// Turns the row of nodes into steps, from the last node to the first. A `block` ends before each node that a branch
// goes forward to, and opens as late as nesting allows. Phis become copies on the edges: all inputs go on the
// stack before any result is set, so the copies act at once.
// Cost: linear in the function, with a binary search for each use inside a loop.
import { OperandKind, Trait } from "../../abi/ir";
import { WasmOp } from "../../abi/wasm";
import { isReachable } from "../../analysis/dominators";
import { solePredecessor } from "../../ir/cfg";
import { Block, blocks, Edge, edges, Instr, instrs, Operand, operands, regs } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { clearNesting, END, endBlock, endLoop, nesting, noteRead, openAt } from "./nesting";
import { isConstant } from "./operation";
import { clearSteps, prepend, Step, steps } from "./steps";
import { arrivalOf, structure } from "./structure";
import { canComputeHere, DROP, enterBlock, prepareTrees, prependStatements, prependTree, prependValue } from "./trees";

const UNREACHABLE: u32 = 0x00;
const ELSE: u32 = 0x05;
const BR_TABLE: u32 = 0x0e;

/** The input of a phi on some edge. */
@unmanaged
@final
class Copy {
  input: Operand;
  next: Copy;
  previous: Copy;
}

@unmanaged
class Control {
  /** By node: the first node that needs a `block` to get there, or 0. */
  firstSource: Column<u32, u32>;
  /** By node: the levels of the `block` that ends before it, and of the `loop` that it heads. */
  blockLevel: Column<u32, u32>;
  loopLevel: Column<u32, u32>;
  /** By node: the head of the outermost loop that ends with it; and by head, that of the next one. */
  firstEnding: Column<u32, u32>;
  nextEnding: Column<u32, u32>;
  isArm: Column<u32, bool>;
  copies: Column<Edge, Copy>;
  /** For the neighbours of the block at hand: the edge that joins them to it. */
  edgeOf: Column<Block, Edge>;
  /** For the targets of the `br_table` at hand: the level that it branches to. */
  tableLevel: Column<Block, u32>;
}

const control = changetype<Control>(memory.data(offsetof<Control>()));

export function listSteps(): void {
  const count = structure.count;
  control.firstSource = temporary.zeroed<u32, u32>(count);
  control.blockLevel = temporary.column<u32, u32>(count);
  control.loopLevel = temporary.column<u32, u32>(count);
  control.firstEnding = temporary.zeroed<u32, u32>(count);
  control.nextEnding = temporary.column<u32, u32>(count);
  control.isArm = temporary.zeroed<u32, bool>(count + 1);
  control.copies = temporary.zeroed<Edge, Copy>(edges.count);
  control.edgeOf = temporary.column<Block, Edge>(blocks.count);
  control.tableLevel = temporary.column<Block, u32>(blocks.count);
  for (let node = count; --node;) if (structure.loopEnd[node]) noteLoop(node);
  for (let node = count; --node;) survey(node);
  clearSteps();
  clearNesting(2 * count + edges.count);
  prepareTrees();
  // Nothing falls out of a last loop, but validation cannot tell.
  if (control.firstEnding[count - 1]) prepend(Step.Byte, UNREACHABLE);
  for (let node = count; --node;) {
    for (let head = control.firstEnding[node]; head; head = control.nextEnding[head]) {
      control.loopLevel[head] = endLoop(head);
    }
    if (structure.block[node]) prependBlock(structure.block[node], node);
    else prependDispatcher(node);
    openAt(node);
    if (control.firstSource[node]) control.blockLevel[node] = endBlock(control.firstSource[node]);
  }
  temporary.reset();
}

function noteLoop(head: u32): void {
  control.nextEnding[head] = control.firstEnding[structure.loopEnd[head]];
  control.firstEnding[structure.loopEnd[head]] = head;
}

/** Nodes come last to first, so the lowest source is the one that stays. */
function survey(node: u32): void {
  const block = structure.block[node];
  if (!block) {
    for (let entry = structure.firstEntry[node]; entry; entry = structure.nextEntry[entry]) {
      control.firstSource[structure.node[entry]] = node;
    }
    return;
  }
  const fallsTo = indexOf(blocks.last[block].opcode) == WasmOp.BrTable ? node : node + 1;
  control.isArm[node + 1] = isArm(node + 1);
  for (let edge = blocks.firstOut[block]; edge && !control.isArm[node + 1]; edge = edges.nextOut[edge]) {
    const arrival = arrivalOf(block, edges.to[edge]);
    // Two edges can arrive at one dispatcher, and only one of them can fall in.
    if (arrival > fallsTo || (arrival > node && !structure.block[arrival])) control.firstSource[arrival] = node;
  }
  if (blocks.first[block].is(Trait.Phi)) listCopiesInto(block);
}

/**
 * Whether the node is all that the branch before it may skip. It then becomes the arm of an `if`, so that V8 meets
 * the short way last, and keeps at the join the registers of that way and not those that a call in the arm leaves.
 */
function isArm(node: u32): bool {
  if (node + 1 >= structure.count || control.firstEnding[node] || control.firstEnding[node - 1]) return false;
  const fork = structure.block[node - 1];
  const arm = structure.block[node];
  const join = structure.block[node + 1];
  if (!arm || !join || structure.dispatcher[join] != structure.dispatcher[arm] || solePredecessor(arm) != fork)
    return false;
  const branch = blocks.last[fork];
  const jump = blocks.last[arm];
  if (indexOf(branch.opcode) != WasmOp.BrIf || indexOf(jump.opcode) != WasmOp.Br || jump.start.block != join)
    return false;
  return (
    (branch.start.plus(1).block == join || branch.start.plus(2).block == join) && arrivalOf(fork, join) == node + 1
  );
}

/** Ends the `if` around an arm. Its `else` has the copies of the way that skips the arm. */
function prependElse(fork: Block, join: Block): void {
  for (let edge = blocks.firstOut[fork]; edge; edge = edges.nextOut[edge]) control.edgeOf[edges.to[edge]] = edge;
  prepend(Step.Byte, END);
  prependEdge(fork, join, false);
  if (control.copies[control.edgeOf[join]]) prepend(Step.Byte, ELSE);
}

function listCopiesInto(block: Block): void {
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) control.edgeOf[edges.from[edge]] = edge;
  for (let phi = blocks.first[block]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    if (!regs.useCount[phi.result]) continue;
    for (let op = phi.start.next, end = phi.end; op != end; op = op.plus(2)) {
      if (!isReachable(op.next.block)) continue;
      const edge = control.edgeOf[op.next.block];
      const copy = changetype<Copy>(temporary.take(offsetof<Copy>()));
      copy.input = op;
      copy.next = control.copies[edge];
      copy.previous = changetype<Copy>(0);
      if (copy.next) copy.next.previous = copy;
      control.copies[edge] = copy;
    }
  }
}

function prependBlock(block: Block, node: u32): void {
  enterBlock(block);
  if (control.isArm[node]) prependElse(structure.block[node - 1], structure.block[node + 1]);
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) control.edgeOf[edges.to[edge]] = edge;
  const last = blocks.last[block];
  const opcode = indexOf(last.opcode);
  if (opcode == WasmOp.Br) prependJump(block, last.start.block, true);
  else if (opcode == WasmOp.BrIf) prependBranch(block, node, last);
  else if (opcode == WasmOp.BrTable) prependTable(block, node, last);
  else prependTree(last);
  prependStatements();
}

function levelOf(from: Block, to: Block): u32 {
  const arrival = arrivalOf(from, to);
  return arrival > structure.node[from] ? control.blockLevel[arrival] : control.loopLevel[arrival];
}

function prependJump(from: Block, to: Block, isOnlyWay: bool): void {
  if (arrivalOf(from, to) != structure.node[from] + 1) prepend(Step.Branch, nesting.height - levelOf(from, to));
  prependEdge(from, to, isOnlyWay);
}

function prependBranch(block: Block, node: u32, branch: Instr): void {
  const then = branch.start.plus(1).block;
  const otherwise = branch.start.plus(2).block;
  // The way that can fall through comes last.
  const inverts = arrivalOf(block, then) == node + 1;
  prependJump(block, inverts ? then : otherwise, false);
  if (control.isArm[node + 1]) {
    prepend(Step.If, u32(!inverts));
  } else if (then == otherwise) {
    prepend(Step.Byte, DROP);
  } else {
    const taken = inverts ? otherwise : then;
    prepend(Step.BranchAndEnd, nesting.height - levelOf(block, taken));
    prependEdge(block, taken, false);
    prepend(Step.If, u32(inverts));
  }
  prependValue(branch.start.reg);
}

/** An edge that has work to do gets a `block` of its own, after which it does the work and goes on. */
function prependTable(block: Block, node: u32, table: Instr): void {
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    const to = edges.to[edge];
    let level = levelOf(block, to);
    if (control.copies[edge] || arrivalOf(block, to) != structure.node[to]) {
      prepend(Step.Branch, nesting.height - level);
      prependEdge(block, to, false);
      level = endBlock(node);
    }
    control.tableLevel[to] = level;
  }
  for (let op = table.end.plus(-1); op.kind == OperandKind.Block; op = op.plus(-1)) {
    prepend(Step.Number, nesting.height - control.tableLevel[op.block]);
  }
  prependTableStart(table.operandCount - 2);
  prependValue(table.start.reg);
}

function prependDispatcher(node: u32): void {
  const last = structure.firstEntry[node];
  for (let entry = last; entry; entry = structure.nextEntry[entry]) {
    prepend(Step.Number, nesting.height - control.blockLevel[structure.node[entry]]);
  }
  prependTableStart(structure.label[last]);
  prepend(Step.GetLabel, 0);
}

function prependTableStart(length: u32): void {
  prepend(Step.Number, length);
  prepend(Step.Byte, BR_TABLE);
  steps.longestTable = max(steps.longestTable, length);
}

/** With `isOnlyWay`, the edge is sure to be taken, so an input can be computed as part of its copy. */
function prependEdge(from: Block, to: Block, isOnlyWay: bool): void {
  if (arrivalOf(from, to) != structure.node[to]) prepend(Step.SetLabel, structure.label[to]);
  let copy = control.copies[control.edgeOf[to]];
  if (!copy) return;
  // Whether an input is computed in place shows only when its turn comes, so each set is filled in then.
  for (; copy.next; copy = copy.next) steps.count++;
  for (let set = steps.count++; copy; copy = copy.previous, set--) {
    const input = copy.input;
    if (isConstant(regs.def[input.reg]) || (isOnlyWay && canComputeHere(input.reg))) {
      steps.list[set] = (indexOf(operands.user[input].result) << Step.Bits) | Step.SetPhi;
      prependValue(input.reg);
    } else {
      steps.list[set] = (indexOf(input) << Step.Bits) | Step.CopyTo;
      noteRead(input.reg, structure.node[from]);
      prepend(Step.CopyFrom, indexOf(input));
    }
  }
}
