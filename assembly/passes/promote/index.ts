// Scalar promotion: memory at an address that does not vary in a loop lives in a variable while the loop runs.
//
//   loop:                                      x = load [p]
//     store [p], load [p] + 1         =>       loop:
//     if (rare) call f                           x = x + 1
//     if (done) leave                            if (rare) { store [p], x; call f; x = load [p] }
//                                                if (done) { store [p], x; leave }
//
// Loops are taken from the outside in, so a location is promoted as far out as it pays. A function without loops is
// taken as a whole, which moves its stores into its side exits. Each such scope goes through the files in this order:
// scope.ts, locations.ts, events.ts, safety.ts, flows.ts, plan.ts and rewrite.ts. Then variables.ts makes the phis, and on
// Wasm pointers.ts and halves.ts improve them.
// Invariant: wherever anything can see a location, memory holds what it would have held.
// Cost: linear; a loop with many levels inside it is left to those.
import { Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { dominators } from "../../analysis/dominators";
import { needFrequency } from "../../analysis/frequency";
import { hasLoops, Loop, loops, needLoops, NO_LOOP } from "../../analysis/loops";
import { invalidateAnalyses } from "../../ir/cache";
import { isOpen } from "../../ir/cfg";
import { firstTerminator } from "../../ir/layout";
import { blocks, fn, instrs } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { id } from "../../store/column";
import { isWasm } from "../../target/target";
import { decidingBranch, isPlainJump } from "../../transform/branches";
import { beginConstructing, beginRewriting, settle } from "../../transform/construct";
import { beginReshaping } from "../../transform/loop-shape";
import { remark } from "../../transform/remarks";
import { findEvents } from "./events";
import { joinPairedPhis } from "./halves";
import { firstOf, location, locations } from "./locations";
import { makePlan, plan } from "./plan";
import { removeBalancedPhis } from "./pointers";
import { rewriteScope } from "./rewrite";
import { closeScope, hasCycleOutsideLoops, openScope, prepareScopes } from "./scope";
import { beginVariables, finishGuards, finishVariables, variables } from "./variables";

/** A loop with this many levels inside it is not a scope, so no block is in more than so many scopes. */
const MOST_HEIGHT: u32 = 8;
/** A scope with more locations than a set can hold is taken again for the rest, up to this many times in all. */
const MOST_ROUNDS: u32 = 4;
/** With fewer blocks, no path through a function can skip a store that is not in its entry block. */
const FEWEST_BLOCKS_FOR_SINKING: u32 = 4;

export function run(): void {
  if (!(fn.traits & (Trait.Loads | Trait.Stores))) return;
  promoteAll();
  // A pointer that has turned out not to vary gives further locations.
  if (tidyPhis()) {
    promoteAll();
    tidyPhis();
  }
}

/** Returns whether some address may have ceased to vary. */
function tidyPhis(): bool {
  if (!variables.holdPointer && !variables.holdHalves) return false;
  beginRewriting();
  settleAll();
  const hasFixedPointer = variables.holdPointer && removeBalancedPhis(variables.firstPhi);
  if (variables.holdHalves) joinPairedPhis(variables.firstPhi);
  if (!hasFixedPointer) return false;
  beginRewriting();
  settleAll();
  return true;
}

function settleAll(): void {
  for (let at: u32 = 0; at < dominators.count; at++) {
    for (let instr = blocks.first[dominators.preorder[at]]; instr; instr = instrs.next[instr]) {
      if (!instr.is(Trait.Phi | Trait.Terminator)) settle(instr);
    }
  }
}

function promoteAll(): void {
  beginVariables();
  needLoops();
  const takesWhole = hasLoops() || dominators.retreatCount ? hasCycleOutsideLoops() : hasStoresToSink();
  if (!takesWhole && !hasLoops()) return;
  const blockCount = blocks.count;
  needFrequency();
  beginReshaping();
  prepareScopes();
  locations.reset();
  beginConstructing();
  if (takesWhole && canStartAtEntry()) promoteIn(NO_LOOP);
  for (let index = loops.count; --index;) {
    if (loops.height[id<Loop>(index)] < MOST_HEIGHT) promoteIn(id<Loop>(index));
  }
  finishGuards();
  if (blocks.count != blockCount) invalidateAnalyses();
  finishVariables();
}

function hasStoresToSink(): bool {
  return isWasm() && (fn.traits & Trait.Stores) != 0 && dominators.count >= FEWEST_BLOCKS_FOR_SINKING;
}

function canStartAtEntry(): bool {
  const end = firstTerminator(fn.entry);
  return !blocks.firstIn[fn.entry] && isOpen(fn.entry) && (!end || isPlainJump(end) || decidingBranch(fn.entry) == end);
}

function promoteIn(loop: Loop): void {
  for (let round: u32 = 1; round == 1 || locations.hasOverflowed; round++) {
    locations.begin(round == MOST_ROUNDS);
    if (openScope(loop) && findEvents() && makePlan() && !rewriteScope()) {
      remark(Remark.NoPreheader, location(firstOf(plan.promoted)).instr);
    }
    closeScope();
    temporary.reset();
  }
}
