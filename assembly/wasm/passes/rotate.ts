// Loop rotation: a loop that tests at its top makes that test once before it, and then at its bottom.
//
//   loop: if (i >= n) leave                    if (i >= n) leave
//         store [p], i; i = i + 1      =>      loop: store [p], i; i = i + 1
//                                                    if (i >= n) leave
//
// Every way out of the loop has then been through its body, so `promote` can sink the store into the exits, and needs no
// variable for what memory held before. Only an innermost loop with such a store is rotated.
// Cost: linear; at most a few instructions of each loop are copied.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { traps } from "../../analysis/alias";
import { IMMOVABLE } from "../../analysis/cost";
import { dominates } from "../../analysis/dominators";
import { frequency, needFrequency } from "../../analysis/frequency";
import { hasLoops, Loop, loops, needLoops } from "../../analysis/loops";
import { Counter } from "../../generated/passes";
import { addEdge } from "../../ir/build";
import { renameBlock, setWeight, solePredecessor, soleSuccessor } from "../../ir/cfg";
import { emitClone } from "../../ir/edit";
import { Block, blocks, edges, fn, Instr, instrs, NO_BLOCK, NO_INSTR } from "../../ir/tables";
import { redirectUse } from "../../ir/uses";
import { scratch } from "../../store/arena";
import { id } from "../../store/column";
import { mayNotReturn, onlyStores } from "../../transform/accesses";
import {
  copyBody,
  copyPhiInputs,
  costOfEditing,
  decidingBranch,
  jumpInstead,
  removeFrom,
} from "../../transform/branches";
import { spend } from "../../transform/budget";
import { finishCopies, lastOnEveryTrip, prepareCopies } from "../../transform/loop-copy";
import { beginReshaping, gatherEdges, isIn, needPreheader, splitEdge } from "../../transform/loop-shape";
import { refuse, remark } from "../../transform/remarks";
import { count } from "../../transform/settings";

/** The most instructions that may come before the test, phis and jumps aside. */
const LARGEST_HEADER = 12;
const RUNS_ONCE: u32 = (IMMOVABLE & ~(Trait.Phi | Trait.Terminator)) | Trait.Loads;

export function run(): void {
  if (!(fn.traits & Trait.Stores)) return;
  needLoops();
  if (!hasLoops()) return;
  beginReshaping();
  const tests = scratch.zeroed<Loop, Block>(loops.count);
  let hasChosen = false;
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (loops.height[loop] || !bodyAfter(endOfTop(loop), loop) || !hasStoreToSink(loop)) continue;
    tests[loop] = endOfTop(loop);
    hasChosen = true;
  }
  if (!hasChosen) return;
  needFrequency();
  prepareCopies();
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (tests[loop] && !rotate(loop, tests[loop])) tests[loop] = NO_BLOCK;
  }
  // No block can be added ahead of another once an edge to that has been cut.
  for (let index: u32 = 1; index < loops.count; index++) {
    const test = tests[id<Loop>(index)];
    if (test) jumpInstead(test, bodyAfter(test, id<Loop>(index)));
  }
  finishCopies();
}

/** Folded branches leave the top of a loop as a chain of blocks. This is the last of them. */
function endOfTop(loop: Loop): Block {
  let block = loop.header;
  while (solePredecessor(soleSuccessor(block)) == block && !blocks.first[soleSuccessor(block)].is(Trait.Phi)) {
    block = soleSuccessor(block);
  }
  return block;
}

/** The one successor of the test that lies in the loop. None if there are several, or the test is at the bottom. */
function bodyAfter(test: Block, loop: Loop): Block {
  let body = NO_BLOCK;
  for (let edge = blocks.firstOut[test]; edge; edge = edges.nextOut[edge]) {
    if (!isIn(loop, edges.to[edge])) continue;
    if (body) return NO_BLOCK;
    body = edges.to[edge];
  }
  return body != loop.header && edges.nextOut[blocks.firstOut[test]] && decidingBranch(test) ? body : NO_BLOCK;
}

/** Whether every trip stores to a fixed address after the test, and does nothing that needs memory up to date. */
function hasStoreToSink(loop: Loop): bool {
  const latch = lastOnEveryTrip(loop);
  const test = endOfTop(loop);
  let found = false;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    if (!dominates(block, latch)) continue;
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) {
      if (mayNotReturn(instr) || traps(instr)) return false;
      if (!dominates(block, test) && onlyStores(instr) && !loop.contains(baseBlockOf(instr))) found = true;
    }
  }
  return found && canRunTwice(loop.header, test);
}

function baseBlockOf(store: Instr): Block {
  return store.input(0).readsVirtual ? store.input(0).reg.block : fn.entry;
}

/** What comes before the test stays at the top as well, for the body's sake, so it must be harmless to run twice. */
function canRunTwice(header: Block, test: Block): bool {
  let left = LARGEST_HEADER;
  for (let instr = blocks.first[header]; instr != blocks.last[test];) {
    if (instr.is(RUNS_ONCE)) return false;
    if (!instr.is(Trait.Phi | Trait.Terminator) && !left--) return refuse(Remark.OverBudget, blocks.last[test]);
    instr = instr.is(Trait.Terminator) ? blocks.first[soleSuccessor(instr.block)] : instrs.next[instr];
  }
  return true;
}

/** Makes the two copies of the test. Returns false if it cannot. */
function rotate(loop: Loop, test: Block): bool {
  const branch = blocks.last[test];
  const body = bodyAfter(test, loop);
  for (let edge = blocks.firstOut[test]; edge; edge = edges.nextOut[edge]) {
    if (!spend(costOfEditing(edges.to[edge]))) return refuse(Remark.OverBudget, branch);
  }
  const preheader = needPreheader(loop);
  const latch = preheader ? gatherEdges(loop.header, loop, true) : NO_BLOCK;
  const ahead = latch ? splitEdge(blocks.firstOut[preheader]) : NO_BLOCK;
  const behind = ahead ? splitEdge(blocks.firstOut[latch]) : NO_BLOCK;
  if (!behind) return refuse(Remark.OverBudget, branch);
  copyTest(loop.header, test, body, ahead);
  copyTest(loop.header, test, body, behind);
  // The repair gives each phi the value of its copy.
  for (let phi = blocks.first[loop.header]; phi.is(Trait.Phi); phi = instrs.next[phi]) {
    for (let op = phi.start.next; op != phi.end; op = op.plus(2)) redirectUse(op, phi.result);
  }
  remark(Remark.Rotated, branch);
  count(Counter.Loops);
  return true;
}

/** `copy` lies on an edge to the header. It keeps that edge, and gains the test's others. */
function copyTest(header: Block, test: Block, body: Block, copy: Block): void {
  for (let block = header; block; block = block == test ? NO_BLOCK : soleSuccessor(block)) {
    copyBody(block, copy, solePredecessor(copy));
  }
  removeFrom(blocks.last[copy]);
  renameBlock(emitClone(blocks.last[test], copy, NO_INSTR), body, header);
  const onward = blocks.firstOut[copy];
  for (let edge = blocks.firstOut[test]; edge; edge = edges.nextOut[edge]) {
    if (edges.to[edge] == body) {
      setWeight(onward, frequency.chance[edge]);
    } else {
      addEdge(copy, edges.to[edge], frequency.chance[edge]);
      copyPhiInputs(edges.to[edge], test, copy);
    }
  }
}
