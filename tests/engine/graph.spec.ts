// The analyses of the control-flow graph. On random graphs they are held against their definitions, by brute force.
import { findCertainBlocks, isCertain } from "../../assembly/analysis/certainty";
import {
  commonDominator,
  dominates,
  dominators,
  isReachable,
  needDominators,
} from "../../assembly/analysis/dominators";
import { entryFrequency, frequency, needFrequency } from "../../assembly/analysis/frequency";
import { Loop, loopHeadedBy, loops, needLoops } from "../../assembly/analysis/loops";
import { addEdge } from "../../assembly/ir/build";
import { indexOf } from "../../assembly/store/column";
import { block, openGraph, random } from "./support";

const BLOCKS: u32 = 12;
const GRAPHS = 400;
let pairs: u32[] = [];

/** Mostly short steps forward, so that loops nest; the other edges make cycles with several entries, and islands. */
function openRandomGraph(): void {
  pairs = [];
  for (let from: u32 = 1; from <= BLOCKS; from++) {
    if (from < BLOCKS && random(8)) link(from, from + 1);
    if (!random(2)) link(from, 1 + random(BLOCKS));
  }
  openGraph(BLOCKS, pairs);
}

function link(from: u32, to: u32): void {
  pairs.push(from);
  pairs.push(to);
}

/** The blocks, as bits, that paths from `start` reach without entering `avoided`. */
function reached(start: u32, avoided: u32): u32 {
  let set: u32 = start == avoided ? 0 : 1 << start;
  for (let before: u32 = 0; before != set;) {
    before = set;
    for (let at = 0; at < pairs.length; at += 2) {
      if (set & (1 << pairs[at]) && pairs[at + 1] != avoided) set |= 1 << pairs[at + 1];
    }
  }
  return set;
}

function dominatesByDefinition(above: u32, below: u32): bool {
  return (reached(1, 0) & ~reached(1, above) & (1 << below)) != 0;
}

function isInLoopByDefinition(header: u32, member: u32): bool {
  if (!dominatesByDefinition(header, member)) return false;
  for (let at = 0; at < pairs.length; at += 2) {
    if (pairs[at + 1] != header || !dominatesByDefinition(header, pairs[at])) continue;
    if (member == header || reached(member, header) & (1 << pairs[at])) return true;
  }
  return false;
}

/** Whether a path from the header can leave the loop, or close a cycle, before it reaches `goal`. */
function canMiss(loop: Loop, at: u32, goal: u32, passed: u32): bool {
  if (at == goal) return false;
  if (passed & (1 << at) || !loop.contains(block(at))) return true;
  for (let edge = 0; edge < pairs.length; edge += 2) {
    if (pairs[edge] == at && canMiss(loop, pairs[edge + 1], goal, passed | (1 << at))) return true;
  }
  return false;
}

function openNest(depth: u32): void {
  pairs = [];
  for (let at: u32 = 1; at <= 2 * depth + 1; at++) link(at, at + 1);
  for (let level: u32 = 0; level < depth; level++) link(2 * depth + 1 - level, 2 + level);
  openGraph(2 * depth + 2, pairs);
}

describe("dominators", () => {
  test("agree with the definition", () => {
    let faults = 0;
    for (let graph = 0; graph < GRAPHS; graph++) {
      openRandomGraph();
      needDominators();
      for (let a: u32 = 1; a <= BLOCKS; a++) {
        for (let b: u32 = 1; b <= BLOCKS; b++)
          if (dominates(block(a), block(b)) != dominatesByDefinition(a, b)) faults++;
      }
    }
    expect(faults).toBe(0);
  });

  test("of a diamond meet at its top, and an island has none", () => {
    openGraph(6, [1, 2, 2, 3, 2, 4, 3, 5, 4, 5, 6, 5]);
    needDominators();
    expect(indexOf(commonDominator(block(3), block(4)))).toBe(2);
    expect(indexOf(dominators.parent[block(5)])).toBe(2);
    expect(isReachable(block(6))).toBe(false);
    expect(dominators.count).toBe(5);
  });
});

describe("loops", () => {
  test("agree with the definition, and each one's blocks lie together, header first", () => {
    let faults = 0;
    let nested = 0;
    for (let graph = 0; graph < GRAPHS; graph++) {
      openRandomGraph();
      needLoops();
      for (let header: u32 = 1; header <= BLOCKS; header++) {
        const loop = loopHeadedBy(block(header));
        if (loop && loop.parent) nested++;
        if (loop && indexOf(loops.order[loop.start]) != header) faults++;
        for (let member: u32 = 1; member <= BLOCKS; member++) {
          const isMember = indexOf(loop) != 0 && loop.contains(block(member));
          if (isMember != isInLoopByDefinition(header, member)) faults++;
          if (isMember && loops.position[block(member)] - loop.start >= loop.end - loop.start) faults++;
        }
      }
    }
    expect(faults).toBe(0);
    expect(nested).toBeGreaterThan(100);
  });

  test("do not include a cycle with two entries", () => {
    openGraph(3, [1, 2, 1, 3, 2, 3, 3, 2]);
    needLoops();
    expect(loops.count).toBe(1);
  });

  test("may nest deeper than the call stack", () => {
    openNest(30_000);
    needFrequency();
    expect(loops.height[loopHeadedBy(block(2))]).toBe(29_999);
    expect(isFinite(frequency.ofBlock[block(30_001)])).toBe(true);
  });
});

describe("a block that is called certain to run", () => {
  test("is reached on every path from the header", () => {
    let faults = 0;
    let belowHeader = 0;
    for (let graph = 0; graph < GRAPHS; graph++) {
      openRandomGraph();
      needLoops();
      findCertainBlocks();
      for (let goal: u32 = 1; goal <= BLOCKS; goal++) {
        for (let loop = loops.innermost[block(goal)]; loop; loop = loop.parent) {
          if (!isCertain(block(goal), loop)) continue;
          if (canMiss(loop, indexOf(loop.header), goal, 0)) faults++;
          if (indexOf(loop.header) != goal) belowHeader++;
        }
      }
    }
    expect(faults).toBe(0);
    expect(belowHeader).toBeGreaterThan(100);
  });
});

describe("frequencies", () => {
  test("follow the weights of a branch, and add up at its join", () => {
    openGraph(4, [2, 4, 3, 4]);
    addEdge(block(1), block(2), 30);
    addEdge(block(1), block(3), 10);
    needFrequency();
    expect(frequency.ofBlock[block(2)]).toBeCloseTo(0.75);
    expect(frequency.ofBlock[block(4)]).toBeCloseTo(1);
  });

  test("multiply through a nest, and come back to one after it", () => {
    openGraph(5, [1, 2, 2, 3]);
    addEdge(block(3), block(3), 9);
    addEdge(block(3), block(4), 1);
    addEdge(block(4), block(2), 3);
    addEdge(block(4), block(5), 1);
    needFrequency();
    expect(frequency.ofBlock[block(3)]).toBeCloseTo(40);
    expect(entryFrequency(loopHeadedBy(block(3)))).toBeCloseTo(4);
    expect(frequency.ofBlock[block(5)]).toBeCloseTo(1);
  });

  test("stay finite in a loop without an exit", () => {
    openGraph(2, [1, 2, 2, 2]);
    needFrequency();
    expect(frequency.ofBlock[block(2)]).toBeGreaterThan(100);
    expect(isFinite(frequency.ofBlock[block(2)])).toBe(true);
  });
});
