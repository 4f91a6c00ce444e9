// Chooses the constructs around the row of nodes. A node with nothing to do is left out, and its edges go where it would
// have gone. A `block` ends before each node that a branch goes forward to, and opens as late as nesting allows. One
// that could open just ahead of the branch becomes an `if`, and two that end one after the other may become its arms:
//
//   block  block  c  br_if 0  A  br 1  end  B  end          c  eqz  if  A  else  B  end
//
// The end of the function counts as one more node, which needs no block. Cost: linear in the steps and edges.
import { ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { Block, blocks, Edge, edges } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { copies } from "./copies";
import { isPlainType, kindAt, steps, typeOf } from "./steps";
import { arrivalOf, endingOf, structure } from "./structure";

/** The result type of a function that has several results or one that is not plain, or that never returns. */
export const NO_BLOCK_TYPE: u32 = ValueClass.BottomReference;

/** A construct is twice the node that a branch to it goes to, plus this for a loop. */
export const LOOP: u32 = 1;

@unmanaged
class Control {
  /** By node: itself, or where it leads if it is left out. */
  goal: Column<u32, u32>;
  /** The next node that is not left out. */
  following: Column<u32, u32>;
  /** The first node that needs a `block` to get there, or 0; and how many edges lead there. */
  firstSource: Column<u32, u32>;
  edgeCount: Column<u32, u32>;
  /** By node: the outermost construct that opens before it; and by construct, the next. */
  firstOpened: Column<u32, u32>;
  nextOpened: Column<u32, u32>;
  /** By node: the construct that its branch opens as an `if`, or 0. */
  opensIf: Column<u32, u32>;
  /** By node: for the start of an `else`, the node at which that ends. Otherwise 0. */
  elseUntil: Column<u32, u32>;
  resultType: u32;
  /** The constructs that have ended and not yet opened, as the plan goes backwards. */
  open: Column<u32, u32>;
  height: u32;
}

export const control = changetype<Control>(memory.data(offsetof<Control>()));

export function planControl(): void {
  const count = structure.count;
  control.goal = scratch.column<u32, u32>(count + 1);
  control.following = scratch.column<u32, u32>(count);
  control.firstSource = scratch.zeroed<u32, u32>(count + 1);
  control.edgeCount = scratch.zeroed<u32, u32>(count + 1);
  control.firstOpened = scratch.zeroed<u32, u32>(count);
  control.nextOpened = scratch.column<u32, u32>(2 * count);
  control.opensIf = scratch.zeroed<u32, u32>(count);
  control.elseUntil = scratch.zeroed<u32, u32>(count + 1);
  control.open = scratch.column<u32, u32>(2 * count);
  control.height = 0;
  findResultType();
  for (let node: u32 = 0; node <= count; node++) control.goal[node] = node;
  for (let node = count, following = count; --node;) {
    control.following[node] = following;
    if (isEmpty(node)) control.goal[node] = endingOf(node) == Op.Br ? destinationOf(jumpOf(node)) : count;
    else survey((following = node));
  }
  for (let node = count; --node;) nest(node);
}

function findResultType(): void {
  let type = NO_BLOCK_TYPE;
  for (let node = structure.count, isFirst = true; --node;) {
    if (endingOf(node) != Op.Return) continue;
    const last = blocks.last[structure.lastBlock[node]];
    const own = last.operandCount == 1 ? typeOf(last.start.reg) : last.operandCount ? NO_BLOCK_TYPE : 0;
    type = isPlainType(own) && (isFirst || own == type) ? own : NO_BLOCK_TYPE;
    isFirst = false;
  }
  control.resultType = type;
}

/** The type of what is on the stack when control comes to the node. */
export function typeAt(node: u32): u32 {
  if (node == structure.count) return control.resultType;
  return steps.stackPhi[node] ? typeOf(steps.stackPhi[node].result) : 0;
}

export function jumpOf(node: u32): Edge {
  return blocks.firstOut[structure.lastBlock[node]];
}

export function destinationOf(edge: Edge): u32 {
  return control.goal[arrivalOf(edges.from[edge], edges.to[edge])];
}

export function setsLabel(edge: Edge): bool {
  return structure.hasDispatcher && arrivalOf(edges.from[edge], edges.to[edge]) != structure.node[edges.to[edge]];
}

export function hasWork(edge: Edge): bool {
  return !!edge && (!!copies.onEdge[edge] || setsLabel(edge));
}

function isEmpty(node: u32): bool {
  if (node == 1 || structure.loopEnd[node] || copies.atEnd[node]) return false;
  const ending = endingOf(node);
  if (ending == Op.Br ? hasWork(jumpOf(node)) : ending != Op.Return) return false;
  for (let at = steps.start[node]; at < steps.start[node + 1]; at++) if (kindAt(at)) return false;
  return true;
}

/** Whether control gets to `destination` by running off the end of the node. */
export function fallsTo(node: u32, destination: u32): bool {
  const following = control.following[node];
  if (destination != following) return destination == control.elseUntil[following];
  return following < structure.count || control.resultType != NO_BLOCK_TYPE || !endsLoop(node);
}

/** Whether a loop ends between the node and the following one. */
function endsLoop(node: u32): bool {
  for (let at = node; at < control.following[node]; at++) if (structure.firstEnding[at]) return true;
  return false;
}

/** Of a branch's two edges, the one that comes last in the code, and may fall through. */
export function lastEdgeOf(node: u32): Edge {
  const first = jumpOf(node);
  const second = edges.nextOut[first];
  if (!second) return first;
  const firstFalls = fallsTo(node, destinationOf(first));
  if (firstFalls != fallsTo(node, destinationOf(second))) return firstFalls ? first : second;
  return hasWork(second) ? second : first;
}

/** The other one, or none if both ways lead to one block. */
export function takenEdgeOf(node: u32, last: Edge): Edge {
  return last == jumpOf(node) ? edges.nextOut[last] : jumpOf(node);
}

/** Nodes come last to first, so the lowest source is the one that stays. */
function survey(node: u32): void {
  const block = structure.lastBlock[node];
  for (let entry: Block = structure.firstEntry[node]; entry; entry = structure.nextEntry[entry]) {
    noteEdge(node, control.goal[structure.node[entry]], false);
  }
  if (!block) return;
  const last = endingOf(node) == Op.BrIf ? lastEdgeOf(node) : jumpOf(node);
  const mayFall = endingOf(node) != Op.BrTable;
  for (let edge = jumpOf(node); edge; edge = edges.nextOut[edge])
    noteEdge(node, destinationOf(edge), mayFall && edge == last);
}

function noteEdge(node: u32, destination: u32, mayFall: bool): void {
  if (destination <= node) return;
  control.edgeCount[destination] += 1;
  if (!mayFall || destination != control.following[node]) control.firstSource[destination] = node;
}

function nest(node: u32): void {
  for (let head = structure.firstEnding[node]; head; head = structure.nextEnding[head]) {
    control.open[control.height++] = 2 * head + LOOP;
  }
  if (control.goal[node] != node) return;
  if (endingOf(node) == Op.BrIf) tryIf(node);
  // A construct that opened here could not reach the value that comes in on the stack.
  while (!steps.stackPhi[node] && canOpenAt(node)) {
    const construct = control.open[--control.height];
    control.nextOpened[construct] = control.firstOpened[node];
    control.firstOpened[node] = construct;
  }
  if (control.firstSource[node]) control.open[control.height++] = 2 * node;
}

/** Whether there is an innermost construct, and it need not reach further back than the node. */
function canOpenAt(node: u32): bool {
  if (!control.height) return false;
  const construct = control.open[control.height - 1];
  return (construct & LOOP ? construct >> 1 : control.firstSource[construct >> 1]) >= node;
}

function tryIf(node: u32): void {
  const last = lastEdgeOf(node);
  const taken = takenEdgeOf(node, last);
  if (!taken || destinationOf(last) != control.following[node] || !canOpenAt(node)) return;
  const skipTo = destinationOf(taken);
  if (control.open[control.height - 1] != 2 * skipTo) return;
  control.opensIf[node] = control.open[--control.height];
  if (control.edgeCount[skipTo] > 1 || !canOpenAt(node) || control.open[control.height - 1] & LOOP) return;
  control.opensIf[node] = control.open[--control.height];
  control.elseUntil[skipTo] = control.opensIf[node] >> 1;
}
