// Full unrolling: a loop that ends after a few trips, whatever its inputs, becomes a row of copies. Its counter is a
// constant in each, so the arithmetic on it folds. Engines unroll too, but do not look for that.
//
//   for (i = 0; i < 4; i++) s += a[i / 2 * 48 + i % 2]      s += a[0]; s += a[1]; s += a[48]; s += a[49]
//
// Invariant: each copy is a peeled first trip, which is always right. Only then are the branches that the trial has
// decided turned into jumps, which cuts off the loop itself.
// Cost: linear in the code that it makes, which `limit` bounds for each function.
import { Remark } from "../../../abi/remarks";
import { needFrequency } from "../../../analysis/frequency";
import { hasLoops, Loop, loops, needLoops } from "../../../analysis/loops";
import { Counter, Option } from "../../../generated/passes";
import { addEdge } from "../../../ir/build";
import { Block, blocks } from "../../../ir/tables";
import { scratch } from "../../../store/arena";
import { Column, id, indexOf } from "../../../store/column";
import { List } from "../../../store/list";
import { decidingBranch, destinationOf, dropCutEdges, jumpInstead } from "../../../transform/branches";
import { canCopy, copies, copyLoop, finishCopies, noteCopiedValues, prepareCopies } from "../../../transform/loop-copy";
import { needPreheader } from "../../../transform/loop-shape";
import { remark } from "../../../transform/remarks";
import { count, options } from "../../../transform/settings";
import { acceptGrowth, roomFor } from "../../worth";
import { mayDecideBranch, prepareTrials, runOnTrial, trial } from "./trial";

/** Each round takes the innermost loops, so this many levels of a nest can go. */
const MOST_ROUNDS: u32 = 3;
const MOST_TRIPS: u32 = 64;
/** A longer body gains little by losing its counter. */
const LARGEST_BODY: u32 = 200;
/** The step, the test and the branch of a trip, which an engine's own unrolling saves as well. */
const LOOP_OVERHEAD: f32 = 3;
/** A loop that saves little more, or that is in no other and may run just once, gets one part in this many of the limit. */
const SMALL_SHARE: u32 = 16;
/** Unless the code stays as small as the loop, the share of the loop's time that must go. */
const LEAST_SAVING: f32 = 0.4;
/** With its constants and its accesses to locals. */
const BYTES_PER_INSTRUCTION: u32 = 4;

@unmanaged
@final
class Plan {
  trips: u32;
  /** As the trial gave them. */
  decisions: List<u32>;
}

@unmanaged
class Unrolling {
  plans: Column<Loop, Plan>;
  /** How many instructions the function may still gain. */
  room: u32;
  /** Pairs of a copied block and the position of the destination that it goes to. */
  jumps: List<u32>;
}

const unrolling = changetype<Unrolling>(memory.data(offsetof<Unrolling>()));

export function run(): void {
  unrolling.room = min(options[Option.Limit], roomFor(BYTES_PER_INSTRUCTION));
  for (let round: u32 = 0; round < MOST_ROUNDS; round++) {
    needLoops();
    if (!hasLoops() || !chooseLoops()) return;
    needFrequency();
    prepareCopies();
    unrolling.jumps = List.create<u32>(scratch);
    for (let index: u32 = 1; index < loops.count; index++) {
      if (unrolling.plans[id<Loop>(index)]) unroll(id<Loop>(index), unrolling.plans[id<Loop>(index)]);
    }
    for (let at: u32 = 0; at < unrolling.jumps.count; at += 2) {
      const block = id<Block>(unrolling.jumps[at]);
      jumpInstead(block, destinationOf(decidingBranch(block), unrolling.jumps[at + 1]));
    }
    finishCopies();
  }
}

function chooseLoops(): bool {
  unrolling.plans = scratch.zeroed<Loop, Plan>(loops.count);
  let isPrepared = false;
  let any = false;
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    if (loops.height[loop] || !mayDecideBranch(loop)) continue;
    if (!isPrepared) prepareTrials();
    isPrepared = true;
    if (!runOnTrial(loop, MOST_TRIPS) || !canCopy(loop, LARGEST_BODY) || !pays(loop)) continue;
    const plan = scratch.make<Plan>();
    plan.trips = trial.trips;
    plan.decisions = trial.decisions;
    unrolling.plans[loop] = plan;
    any = true;
  }
  return any;
}

/** If it says yes, it has charged the growth to the function. */
function pays(loop: Loop): bool {
  if (trial.size <= trial.bodySize) return true;
  if (trial.effortAfter > (1 - LEAST_SAVING) * trial.effortBefore) return false;
  const growth = trial.size - trial.bodySize;
  const saved = trial.effortBefore - trial.effortAfter - LOOP_OVERHEAD * f32(trial.trips);
  const mayGrowMuch = !!loop.parent && saved >= f32(growth);
  if (growth > min(unrolling.room, options[Option.Limit] / (mayGrowMuch ? 1 : SMALL_SHARE))) {
    remark(Remark.OverBudget, blocks.last[loop.header]);
    return false;
  }
  unrolling.room -= growth;
  acceptGrowth();
  return true;
}

function unroll(loop: Loop, plan: Plan): void {
  const decisions = plan.decisions;
  for (let trip: u32 = 1, at: u32 = 0; trip <= plan.trips; trip++) {
    const preheader = needPreheader(loop);
    if (!preheader) return;
    const first = copyLoop(loop, true);
    jumpInstead(preheader, first);
    addEdge(preheader, first, -1);
    dropCutEdges(loop.header);
    noteCopiedValues();
    for (; at < decisions.count && decisions[at] == trip; at += 3) {
      unrolling.jumps.push(indexOf(copies.ofBlock[id<Block>(decisions[at + 1])]));
      unrolling.jumps.push(decisions[at + 2]);
    }
  }
  remark(Remark.Unrolled, blocks.last[loop.header], null, plan.trips);
  count(Counter.Loops);
}
