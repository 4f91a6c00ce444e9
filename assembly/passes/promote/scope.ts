// The part of a function in which locations are promoted: a loop with its exits, or all that follows the entry block.
// Its records are in the temporary arena.
import { FunctionFlag, OperandBit, Trait } from "../../abi/ir";
import { Hint } from "../../abi/target";
import { IMMOVABLE } from "../../analysis/cost";
import { dominates, dominators, isReachable } from "../../analysis/dominators";
import { frequency } from "../../analysis/frequency";
import { Loop, loops } from "../../analysis/loops";
import { isInvariantRegister } from "../../analysis/registers";
import { clearKills, moveBefore } from "../../ir/edit";
import { firstTerminator } from "../../ir/layout";
import { Block, blocks, Edge, edges, fn, Instr, Operand, regs } from "../../ir/tables";
import { scratch, temporary } from "../../store/arena";
import { Column } from "../../store/column";

/** Without a profile, a cycle is taken to run at least this often once it is entered, however many exits it has. */
const ASSUMED_TRIPS: f32 = 16;
/** How long a chain of instructions in the scope may compute an address, and how many operands each may have. */
const ADDRESS_DEPTH: u32 = 4;
const MOST_OPERANDS: u32 = 4;
const VARIES: u32 = IMMOVABLE | Trait.Loads | Trait.MayTrap | Trait.Physical | Trait.Convergent | Trait.Undefined;

/** An instruction that matters to the locations, or the end of a block. Its sets are of locations. */
@unmanaged
@final
export class Event {
  /** What must be up to date in memory before it, and what it may write behind the variables' backs. */
  sees: u64;
  changes: u64;
  /** For an access of a location: what it loads or stores, and all that lies within its bytes. */
  parts: u64;
  covers: u64;
  /** What is stored before it if stores are sunk, and if they are carried; and which of the latter need a guard. */
  sunk: u64;
  carried: u64;
  guarded: u64;
  /** What is loaded after it if stores are not carried, and if they are. */
  reloads: u64;
  carriedReloads: u64;
  /** What some path to it has not accessed. */
  unvisited: u64;
  /** None at the end of a block. */
  instr: Instr;
  /** The location that it is an access of, or nowhere. */
  location: u32;
  isStore: bool;
  previous: Event;
  next: Event;
}

/** A block inside the scope, or an exit. flows.ts explains the sets. */
@unmanaged
@final
export class Node {
  /** At its start. */
  needed: u64;
  live: u64;
  pendingIn: u64;
  /** At its end. */
  pending: u64;
  dirty: u64;
  clean: u64;
  unvisited: u64;
  block: Block;
  /** How often it runs. */
  weight: f32;
  position: u32;
  isExit: bool;
  first: Event;
  last: Event;
  previous: Node;
  next: Node;
}

export const NO_NODE = changetype<Node>(0);

@unmanaged
class Scope {
  /** None for the whole function. */
  loop: Loop;
  /** Stands for all that comes before the scope. The blocks inside follow it, in topological order, then the exits. */
  entry: Node;
  lastInside: Node;
  last: Node;
  nodeOf: Column<Block, Node>;
  /** Above the id of any block, those that the pass adds included. */
  capacity: u32;
  /** How often control goes back into a cycle that has several entries. */
  irreducibleWeight: f32;
  /** The weight of its hottest block. */
  heaviest: f32;
}

export const scope = changetype<Scope>(memory.data(offsetof<Scope>()));

export function prepareScopes(): void {
  scope.nodeOf = scratch.zeroed<Block, Node>((scope.capacity = blocks.count + 2 * edges.count + loops.count));
}

/** Returns false if the blocks that promotion may add to it would be too many. */
export function openScope(loop: Loop): bool {
  scope.loop = loop;
  scope.last = scope.entry = temporary.make<Node>();
  for (let at = loop ? loop.start : 1; at < loop.end; at++) addNode(loops.order[at]);
  scope.lastInside = scope.last;
  let mayBeAdded: u32 = 1;
  for (let node = scope.entry.next; node && !node.isExit; node = node.next) {
    for (let edge = blocks.firstOut[node.block]; edge; edge = edges.nextOut[edge]) {
      if (!scope.nodeOf[edges.to[edge]]) addNode(edges.to[edge]).isExit = true;
      if (successorAt(edge).isExit) mayBeAdded++;
    }
  }
  return blocks.count + mayBeAdded < scope.capacity;
}

export function closeScope(): void {
  for (let node = scope.entry.next; node; node = node.next) scope.nodeOf[node.block] = NO_NODE;
}

function addNode(block: Block): Node {
  const node = temporary.make<Node>();
  node.block = block;
  node.position = scope.last.position + 1;
  node.previous = scope.last;
  scope.last.next = node;
  scope.nodeOf[block] = node;
  return (scope.last = node);
}

/** For a block that has been put on an edge out of the scope. Returns its event. */
export function addExit(block: Block): Event {
  const node = addNode(block);
  node.isExit = true;
  return (node.first = node.last = temporary.make<Event>());
}

export function isInside(block: Block): bool {
  return scope.nodeOf[block] ? !scope.nodeOf[block].isExit : false;
}

/** For an edge from inside. */
export function successorAt(edge: Edge): Node {
  return scope.nodeOf[edges.to[edge]];
}

/** For an edge to a block inside. */
export function predecessorAt(edge: Edge): Node {
  return isInside(edges.from[edge]) ? scope.nodeOf[edges.from[edge]] : scope.entry;
}

export function weighScope(): void {
  const loop = scope.loop;
  scope.entry.weight = loop ? frequency.ofBlock[loop.header] / assumedTrips() : 1;
  scope.irreducibleWeight = scope.heaviest = 0;
  // Frequencies leave out the cycles that are no loop. Such a cycle covers the blocks that its last edge goes back over.
  let cycleStart = u32.MAX_VALUE;
  for (let node = scope.lastInside; node != scope.entry; node = node.previous) {
    const block = node.block;
    node.weight = frequency.ofBlock[block];
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = successorAt(edge);
      if (to.isExit) {
        to.weight += weightOfExit(edge);
      } else if (to.position <= node.position && !dominates(to.block, block)) {
        cycleStart = min(cycleStart, to.position);
        scope.irreducibleWeight += ASSUMED_TRIPS * frequency.ofBlock[to.block];
      }
    }
    if (node.position >= cycleStart) node.weight *= ASSUMED_TRIPS;
    scope.heaviest = max(scope.heaviest, node.weight);
  }
}

function assumedTrips(): f32 {
  return max<f32>(frequency.trips[scope.loop], fn.flags & FunctionFlag.HasProfile ? 1 : ASSUMED_TRIPS);
}

export function weightOfExit(edge: Edge): f32 {
  return (frequency.ofBlock[edges.from[edge]] * frequency.chance[edge] * frequency.trips[scope.loop]) / assumedTrips();
}

/** Whether the function has a cycle with several entries outside all its loops. */
export function hasCycleOutsideLoops(): bool {
  for (let index: u32 = 0; index < dominators.retreatCount; index++) {
    const block = dominators.retreats[index];
    const at = loops.position[block];
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      const from = edges.from[edge];
      if (!isReachable(from) || loops.position[from] < at || dominates(block, from)) continue;
      const loop = loops.innermost[block];
      if (!(loop.header == block ? loop.parent : loop)) return true;
    }
  }
  return false;
}

/** Whether the operand holds one value throughout the scope, which `makeAvailable` can have ready before it. */
export function isFixed(op: Operand, depth: u32): bool {
  if (!op.readsVirtual) return !op.isPhysical || (!op.has(OperandBit.Def) && isInvariantRegister(op.physical));
  const def = regs.def[op.reg];
  if (op.has(OperandBit.Undef) || !isInside(def.block)) return !op.has(OperandBit.Undef) && !def.is(Trait.Terminator);
  if (depth == ADDRESS_DEPTH || def.is(VARIES) || def.opcode.hints(Hint.NoHoist)) return false;
  if (def.operandCount > MOST_OPERANDS) return false;
  for (let input = def.start; input != def.end; input = input.next) if (!isFixed(input, depth + 1)) return false;
  return true;
}

/** Moves what computes a fixed operand to the end of the preheader. */
export function makeAvailable(op: Operand, preheader: Block): void {
  if (!op.readsVirtual) return;
  clearKills(op.reg);
  const def = regs.def[op.reg];
  if (!isInside(def.block)) return;
  for (let input = def.start; input != def.end; input = input.next) makeAvailable(input, preheader);
  moveBefore(def, preheader, firstTerminator(preheader));
}
