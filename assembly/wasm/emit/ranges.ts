// Exact live ranges, with holes. A value is live along every path back from a read to its definition, and walking those
// paths costs as many nodes as it is live in. So each walk has an allowance, and beyond that draws on a budget for the
// whole function. Without either, a value counts as live from where it is born to where it dies.
import { Trait } from "../../abi/ir";
import { blocks, edges, instrs, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { steps } from "./steps";
import { structure } from "./structure";

/** Most values live in a few nodes, and get exact ranges whatever the others have spent. */
const ALLOWANCE = 16;
/** The code of C and Go compilers spends less than a third of this. */
const BUDGET_PER_OPERAND = 24;
const FIBONACCI_HASH: u32 = 0x9e3779b1;

/** The positions from `start` up to but not including `end`. */
@unmanaged
@final
class Interval {
  start: u32;
  end: u32;
  earlier: Interval;
  later: Interval;
}

/** Disjoint intervals, in a treap (Seidel and Aragon, 1996) whose priorities are hashes. */
@unmanaged
@final
export class Range {
  root: Interval;
  size: u32;
  /** They enclose all of it. */
  start: u32;
  end: u32;

  static create(): Range {
    const range = scratch.make<Range>();
    range.start = u32.MAX_VALUE;
    return range;
  }

  meets(start: u32, end: u32): bool {
    for (let at = this.root; at; at = end <= at.start ? at.earlier : at.later) {
      if (start < at.end && at.start < end) return true;
    }
    return false;
  }

  /** Costs the size of `other`. */
  overlaps(other: Range): bool {
    return this.start < other.end && other.start < this.end && meetsAny(this, other.root);
  }

  add(start: u32, end: u32): void {
    const interval = scratch.make<Interval>();
    interval.start = start;
    interval.end = end;
    this.root = insert(this.root, interval);
    this.size++;
    this.enclose(start, end);
  }

  /** Takes the intervals of another, which it does not overlap. */
  absorb(other: Range): void {
    this.root = insertAll(this.root, other.root);
    this.size += other.size;
    this.enclose(other.start, other.end);
  }

  private enclose(start: u32, end: u32): void {
    this.start = min(this.start, start);
    this.end = max(this.end, end);
  }
}

function meetsAny(range: Range, tree: Interval): bool {
  for (; tree; tree = tree.later) {
    walk.budget--;
    if (range.meets(tree.start, tree.end) || meetsAny(range, tree.earlier)) return true;
  }
  return false;
}

function insert(tree: Interval, interval: Interval): Interval {
  if (!tree) return interval;
  const isEarlier = interval.start < tree.start;
  const child = insert(isEarlier ? tree.earlier : tree.later, interval);
  const rises = child.start * FIBONACCI_HASH > tree.start * FIBONACCI_HASH;
  if (isEarlier) {
    tree.earlier = rises ? child.later : child;
    if (rises) child.later = tree;
  } else {
    tree.later = rises ? child.earlier : child;
    if (rises) child.earlier = tree;
  }
  return rises ? child : tree;
}

function insertAll(tree: Interval, other: Interval): Interval {
  if (!other) return tree;
  tree = insertAll(insertAll(tree, other.earlier), other.later);
  other.earlier = other.later = changetype<Interval>(0);
  return insert(tree, other);
}

@unmanaged
class Walk {
  budget: i64;
  /** The nodes that the value is live in, and how many of them have had their predecessors added. */
  nodes: Column<u32, u32>;
  count: u32;
  done: u32;
  /** By node: the position up to which it is live there, or 0. */
  until: Column<u32, u32>;
}

export const walk = changetype<Walk>(memory.data(offsetof<Walk>()));

export function prepareRanges(): void {
  walk.budget = i64(BUDGET_PER_OPERAND) * (operands.count + instrs.count);
  walk.nodes = scratch.column<u32, u32>(structure.count);
  walk.until = scratch.zeroed<u32, u32>(structure.count + 1);
  walk.count = walk.done = 0;
}

export function liveRangeOf(reg: Reg): Range {
  const range = Range.create();
  const home = structure.node[reg.block];
  const born = steps.born[reg];
  liveUntil(home, born + 1);
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    if (!steps.readAt[use]) continue;
    const user = operands.user[use];
    liveUntil(structure.node[user.is(Trait.Phi) ? use.next.block : user.block], steps.readAt[use]);
  }
  if (spread(home, range)) addWalk(range, home, born);
  else range.add(born, max(steps.dies[reg], born + 1));
  forget(0);
  return range;
}

export function liveUntil(node: u32, position: u32): void {
  if (!walk.until[node]) walk.nodes[walk.count++] = node;
  walk.until[node] = max(walk.until[node], position);
}

/** Walks back to `home`. Gives up, and returns false, on meeting `obstacle` in any other node or on running out of budget. */
export function spread(home: u32, obstacle: Range): bool {
  let allowance = ALLOWANCE;
  for (; walk.done < walk.count; walk.done++) {
    const node = walk.nodes[walk.done];
    if (node == home) continue;
    if (obstacle.meets(steps.start[node], walk.until[node])) return false;
    for (let edge = blocks.firstIn[structure.block[node]]; edge; edge = edges.nextIn[edge]) {
      if (--allowance < 0 && --walk.budget < 0) return false;
      const source = structure.node[edges.from[edge]];
      if (source) liveUntil(source, steps.start[source + 1]);
    }
  }
  return true;
}

/** Adds what the walk has found, with neighbouring nodes as one interval. No node of it comes before `home`. */
export function addWalk(range: Range, home: u32, born: u32): void {
  for (let at: u32 = 0; at < walk.count; at++) {
    let node = walk.nodes[at];
    if (node != home && walk.until[node - 1] == steps.start[node]) continue;
    const start = node == home ? born : steps.start[node];
    while (walk.until[node + 1] && walk.until[node] == steps.start[node + 1]) node++;
    range.add(start, walk.until[node]);
  }
}

/** Takes back all but the first `count` nodes of the walk. */
export function forget(count: u32): void {
  while (walk.count > count) walk.until[walk.nodes[--walk.count]] = 0;
  walk.done = min(walk.done, count);
}
