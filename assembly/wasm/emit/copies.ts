// Places the copies into phis that coalescing has left. A copy belongs on its edge, but on the edge of a conditional
// branch it needs a construct of its own. So where the phi's local is free, the copy is made earlier:
//   - a zero is not copied at all if the local can keep the zero that it starts with;
//   - the copies of one value into one web become one, at the end of a node that dominates them all;
//   - the copies of a branch's edge can go ahead of the branch if its other edge does not mind.
// Cost: n log n in the copies, and walks that share the budget of the live ranges.
import { Op } from "../../generated/opcodes";
import { dominates, dominators } from "../../analysis/dominators";
import { loops } from "../../analysis/loops";
import { Block, blocks, Edge, edges, Operand, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";
import { List } from "../../store/list";
import { sortBy } from "../../store/sort";
import { isPassedInLocal, rangeOf, webOf } from "./coalesce";
import { isConstant } from "./operation";
import { addWalk, forget, liveUntil, Range, spread, walk } from "./ranges";
import { steps } from "./steps";
import { endingOf, structure } from "./structure";

/** Each web that keeps its first zero takes a local from the start of the function, where no other can use it. */
const MOST_ZEROS_KEPT = 24;

@unmanaged
@final
export class Copy {
  from: Reg;
  to: Reg;
  /** None once it is made elsewhere. */
  edge: Edge;
  /** The copies of a list act at once. */
  next: Copy;
}

@unmanaged
class Copies {
  onEdge: Column<Edge, Copy>;
  /** By node: those that are made just ahead of its terminator. */
  atEnd: Column<u32, Copy>;
  /** Whether the copies of the edge may be made there too, after those. */
  mayLead: Column<Edge, bool>;
  all: List<Copy>;
  /** Indices into `all`, by web and value and then by node. */
  order: Column<u32, u32>;
  zerosKept: i32;
}

export const copies = changetype<Copies>(memory.data(offsetof<Copies>()));

export function placeCopies(): void {
  copies.onEdge = scratch.zeroed<Edge, Copy>(edges.count);
  copies.atEnd = scratch.zeroed<u32, Copy>(structure.count);
  copies.mayLead = scratch.zeroed<Edge, bool>(edges.count);
  copies.zerosKept = 0;
  const all = (copies.all = listCopies());
  const order = (copies.order = scratch.column<u32, u32>(all.count));
  const keys = scratch.column<u32, u64>(all.count);
  for (let at: u32 = 0; at < all.count; at++) {
    order[at] = at;
    keys[at] = (u64(indexOf(all[at].to)) << 32) | indexOf(all[at].from);
  }
  sortBy<u32, u64>(order, 0, all.count, keys);
  for (let start: u32 = 0, end: u32 = 0; start < all.count; start = end) {
    while (end < all.count && keys[order[end]] == keys[order[start]]) end++;
    if (isZero(copyAt(start).from) && copies.zerosKept < MOST_ZEROS_KEPT) keepZero(start, end);
    while (start < end) start = share(start, end);
  }
  for (let at: u32 = 0; at < all.count; at++) {
    const copy = all[at];
    if (!copy.edge) continue;
    copy.next = copies.onEdge[copy.edge];
    copies.onEdge[copy.edge] = copy;
  }
  for (let node = structure.count; --node;) if (endingOf(node) == Op.BrIf) tryToLead(node);
}

function listCopies(): List<Copy> {
  const all = List.create<Copy>(scratch);
  const edgeTo = scratch.column<Block, Edge>(blocks.count);
  for (let node: u32 = 1; node < structure.count; node++) {
    let input: Operand = steps.firstInput[node];
    if (!input) continue;
    for (let edge = blocks.firstOut[input.next.block]; edge; edge = edges.nextOut[edge]) edgeTo[edges.to[edge]] = edge;
    for (; input; input = steps.nextInput[input]) {
      const phi = operands.user[input];
      if (!isPassedInLocal(input) || webOf(input.reg) == webOf(phi.result)) continue;
      const copy = scratch.make<Copy>();
      copy.from = input.reg;
      copy.to = webOf(phi.result);
      copy.edge = edgeTo[phi.block];
      all.push(copy);
    }
  }
  return all;
}

function copyAt(at: u32): Copy {
  return copies.all[copies.order[at]];
}

function sourceOf(copy: Copy): u32 {
  return structure.node[edges.from[copy.edge]];
}

function isZero(reg: Reg): bool {
  const def = regs.def[reg];
  if (!isConstant(def)) return false;
  for (let op = def.start.next; op != def.end; op = op.next) if (op.integer) return false;
  return true;
}

/** Adds to the walk the paths from `home` to the end of the copy's node, unless the web is in use on any. */
function reaches(copy: Copy, home: u32, range: Range): bool {
  const count = walk.count;
  liveUntil(sourceOf(copy), steps.start[sourceOf(copy) + 1]);
  if (spread(home, range)) return true;
  forget(count);
  return false;
}

function keepZero(start: u32, end: u32): void {
  // One set is not worth a local that is taken all the way there.
  if (end == start + 1 && sourceOf(copyAt(start)) != 1) return;
  const range = rangeOf(copyAt(start).to);
  if (range.meets(steps.first, steps.start[2])) return;
  for (; start < end; start++) if (reaches(copyAt(start), 1, range)) copyAt(start).edge = changetype<Edge>(0);
  if (walk.count) copies.zerosKept++;
  addWalk(range, 1, steps.first);
  forget(0);
}

/** Makes one copy serve for as many as it can from `start` on. Returns the first that it has not looked at. */
function share(start: u32, end: u32): u32 {
  const first = copyAt(start);
  if (!first.edge) return start + 1;
  const range = rangeOf(first.to);
  let home = sourceOf(first);
  if (!canCopyAt(home, first, range)) return start + 1;
  liveUntil(home, steps.start[home + 1]);
  let isWorthIt = endingOf(home) == Op.BrTable;
  let at = start + 1;
  for (; at < end; at++) {
    const copy = copyAt(at);
    if (!copy.edge) continue;
    const above = dominatorOf(home, edges.from[copy.edge]);
    if (!above || !canCopyAt(above, copy, range)) break;
    // The walk has stopped at the old home, which is its first node, and must now go on from there.
    if (above != home) walk.done = 0;
    if (!reaches(copy, above, range)) break;
    home = above;
    copy.edge = changetype<Edge>(0);
    isWorthIt = true;
  }
  if (isWorthIt) {
    addWalk(range, home, steps.start[home + 1] - 1);
    first.edge = changetype<Edge>(0);
    first.next = copies.atEnd[home];
    copies.atEnd[home] = first;
  }
  forget(0);
  return at;
}

/** The last node whose end dominates both the end of `node` and the block. 0 if the budget is spent. */
function dominatorOf(node: u32, block: Block): u32 {
  let above = structure.lastBlock[node];
  for (; !dominates(above, block); above = dominators.parent[above]) if (--walk.budget < 0) return 0;
  return structure.node[above];
}

/** The web must be free there. And a loop should not pay on every trip for a copy that leaves it. */
function canCopyAt(node: u32, copy: Copy, range: Range): bool {
  const end = steps.start[node + 1];
  const loop = loops.innermost[structure.lastBlock[node]];
  return !range.meets(end - 1, end) && (!loop || loop.contains(edges.to[copy.edge]));
}

function tryToLead(node: u32): void {
  const first = blocks.firstOut[structure.lastBlock[node]];
  const second = edges.nextOut[first];
  if (!second || !copies.onEdge[first] == !copies.onEdge[second]) return;
  const edge = copies.onEdge[first] ? first : second;
  const other = steps.start[structure.node[edges.to[edge == first ? second : first]]];
  const loop = loops.innermost[edges.from[edge]];
  if (loop && !loop.contains(edges.to[edge])) return;
  for (let copy = copies.onEdge[edge]; copy; copy = copy.next) if (rangeOf(copy.to).meets(other, other + 1)) return;
  const end = steps.start[node + 1];
  for (let copy = copies.onEdge[edge]; copy; copy = copy.next) {
    if (!rangeOf(copy.to).meets(end - 1, end)) rangeOf(copy.to).add(end - 1, end);
  }
  copies.mayLead[edge] = true;
}
