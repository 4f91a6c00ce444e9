// Scalar promotion: a location whose address does not vary in a loop lives in a variable while the loop runs.
// Loops are taken from the outside in, so a location is promoted as far out as it pays. A loop gets its preheader and
// exits of its own only once there is something to put in them.
// Invariant: wherever anything can see a location, memory holds what it would have held.
// Cost: linear; a loop with many levels inside it is left to those.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { Loop, loops, needLoops, NO_LOOP } from "../../analysis/loops";
import { invalidateAnalyses } from "../../ir/cache";
import { isOpen } from "../../ir/cfg";
import { firstTerminator } from "../../ir/layout";
import { blocks, fn } from "../../ir/tables";
import { id } from "../../store/column";
import { remark } from "../../transform/remarks";
import { decidingBranch, isPlainJump } from "../../transform/branches";
import { beginReshaping, gatherEdges, isOwnExit, needPreheader } from "../../transform/loop-shape";
import { findEvents, prepareEvents } from "./events";
import { firstOf, location } from "./locations";
import { makePlan, plan, preparePlans } from "./plan";
import { prepareRewriting, rewriteScope } from "./rewrite";
import { hasCycleOutsideLoops, openScope, prepareScopes, replaceExit, scope } from "./scope";

const MOST_HEIGHT: u32 = 8;

export function run(): void {
  if (!(fn.traits & (Trait.Loads | Trait.Stores))) return;
  needLoops();
  const hasCycle = hasCycleOutsideLoops();
  if (loops.count == 1 && !hasCycle) return;
  const blockCount = blocks.count;
  beginReshaping();
  prepareScopes();
  prepareEvents();
  preparePlans();
  prepareRewriting();
  if (hasCycle && canStartAtEntry() && isWorthwhile(NO_LOOP)) rewriteScope(fn.entry);
  for (let index = loops.count; --index;) {
    const loop = id<Loop>(index);
    if (loops.height[loop] >= MOST_HEIGHT || !isWorthwhile(loop) || tryToRewrite(loop)) continue;
    remark(Remark.NoPreheader, location(firstOf(plan.promoted)).instr);
  }
  if (blocks.count != blockCount) invalidateAnalyses();
}

function canStartAtEntry(): bool {
  const end = firstTerminator(fn.entry);
  return !blocks.firstIn[fn.entry] && isOpen(fn.entry) && (!end || isPlainJump(end) || decidingBranch(fn.entry) == end);
}

function isWorthwhile(loop: Loop): bool {
  openScope(loop);
  return findEvents() && makePlan();
}

/** A new block lies in no loop that is still to come, since those around it have been done. */
function tryToRewrite(loop: Loop): bool {
  if (blocks.count + scope.count - scope.firstExit >= scope.capacity) return false;
  for (let at = scope.firstExit; at < scope.count; at++) {
    if (!(plan.live[at] & plan.promoted) || isOwnExit(scope.block[at], loop)) continue;
    const own = gatherEdges(scope.block[at], loop, true);
    if (!own) return false;
    replaceExit(at, own);
  }
  const preheader = needPreheader(loop);
  if (preheader) rewriteScope(preheader);
  return changetype<u32>(preheader) != 0;
}
