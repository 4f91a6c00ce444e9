// Jump threading. Where one way into a small block decides its branch, that way gets a copy of the block which ends in
// a jump. The block heads no cycle, so no loop gains a second entry.
//
//   a: jump c    b: jump c    c: t = phi(1, x); if (t) d else e    =>    a: jump d    b: if (x) d else e
import { BlockFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Hint } from "../../abi/target";
import { Counter } from "../../generated/passes";
import { addBlock, addEdge } from "../../ir/build";
import { invalidateAnalyses } from "../../ir/cache";
import { canInsertBefore, canRedirectFrom, insertBlockBefore } from "../../ir/cfg";
import { Block, blocks, edges, Instr, instrs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import {
  copyBody,
  copyPhiInputs,
  costOfEditing,
  destinationOf,
  dropCutEdges,
  dropPhiInputs,
  jumpInstead,
  pruneGraph,
} from "../../transform/branches";
import { spend } from "../../transform/budget";
import { remark } from "../../transform/remarks";
import { count } from "../../transform/settings";
import { beginRepair, finishRepair } from "../../transform/repair";

/** The most instructions that are copied for one edge. Most of them only compute the condition, and then go. */
const LARGEST_COPY = 6;
const MOST_PHIS = 32;
const NEVER_COPIED: u32 = Trait.Call | Trait.Pinned | Trait.Convergent | Trait.Physical;

@unmanaged
@final
class Thread {
  from: Block;
  branch: Instr;
  position: u32;
  earlier: Thread;
}

let threads = changetype<Thread>(0);
let newBlocks: u32 = 0;

export function resetThreads(): void {
  threads = changetype<Thread>(0);
  newBlocks = 0;
}

export function canThread(block: Block): bool {
  let left = LARGEST_COPY;
  let phisLeft = MOST_PHIS;
  for (let instr = blocks.first[block]; !instr.is(Trait.Terminator); instr = instrs.next[instr]) {
    if (instr.is(Trait.Phi) ? !phisLeft-- : !left--) return false;
    if (instr.is(NEVER_COPIED) || instr.opcode.hints(Hint.NotDuplicable)) return false;
    if (instr.operandCount > 1 && instr.start.next.definesVirtual) return false;
  }
  return canInsertBefore(block) && !(MACHINE && blocks.liveIn[block]);
}

export function planThread(from: Block, branch: Instr, position: u32): void {
  const thread = scratch.make<Thread>();
  thread.from = from;
  thread.branch = branch;
  thread.position = position;
  thread.earlier = threads;
  threads = thread;
  newBlocks++;
}

/** The latest come first, so a copy already leads to the copies that follow it. */
export function threadJumps(): void {
  if (!threads) return;
  const redirected = scratch.zeroed<Block, Block>(blocks.count + newBlocks);
  const leadsTo = scratch.zeroed<Block, Block>(blocks.count + newBlocks);
  beginRepair();
  for (let thread = threads; thread; thread = thread.earlier) {
    const block = thread.branch.block;
    if (!block || !canRedirectFrom(thread.from) || !canThread(block) || !goesTo(thread.from, block)) continue;
    const to = destinationOf(thread.branch, thread.position);
    if (!spend(costOfEditing(block) + costOfEditing(to))) {
      remark(Remark.OverBudget, thread.branch);
      break;
    }
    const copy = (redirected[thread.from] = addBlock(BlockFlag.ExplicitSuccessors));
    insertBlockBefore(copy, block, redirected);
    copyInto(copy, block, thread.from, to);
    dropCutEdges(block);
    dropPhiInputs(block, leadsTo);
    count(Counter.Threaded);
    remark(Remark.Threaded, thread.branch);
  }
  invalidateAnalyses();
  finishRepair();
  pruneGraph();
}

function goesTo(from: Block, to: Block): bool {
  const edge = blocks.firstOut[from];
  return edges.to[edge] == to || edges.to[edges.nextOut[edge]] == to;
}

function copyInto(copy: Block, block: Block, from: Block, to: Block): void {
  copyBody(block, copy, from);
  jumpInstead(copy, to);
  addEdge(copy, to, -1);
  copyPhiInputs(to, block, copy);
}
