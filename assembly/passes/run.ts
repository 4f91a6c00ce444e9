// The driver: what happens before, between and after passes.
import { Failure, FunctionFlag, Limit } from "../abi/ir";
import { Counter, Pass, Room } from "../abi/passes";
import { invalidateAnalyses } from "../analysis/cache";
import { inferPhysicalLiveness } from "../analysis/registers";
import { inferEdges } from "../ir/cfg";
import { edits } from "../ir/edit";
import { compactFunction, packFunction, prefetchFunction } from "../ir/function";
import { blocks, fn, instrs, operands } from "../ir/tables";
import { brief, scratch } from "../store/arena";
import { fail } from "../store/fail";
import { forgetClasses } from "../verify/classes";
import { checkForm } from "../verify/form";
import { runConstantPass } from "./constants";
import { removeCommonSubexpressions } from "./cse";
import { makeDigests } from "./cse/digest";
import { removeDeadCode } from "./dead-code";
import { removeLoadsAtJoins } from "./join-loads";
import { hoistInvariants } from "./licm";
import { sinkIntoLoops } from "./loop-sink";
import { hoistAfterAllocation } from "./post-ra-licm";
import { runScalarPass } from "./scalar";
import { counters } from "./settings";
import { sinkToColdCode } from "./sink";
import { unrollLoops } from "./unroll";

let isRunning = false;

/**
 * Completes a function that has been built, and fails if it is malformed. The analyses that this needed stay cached
 * only if `runFollows`.
 */
export function finishFunction(runFollows: bool): void {
  if (instrs.count > u32(Limit.Instructions + 1)) fail(Failure.TooLarge, Limit.Instructions);
  if (blocks.count > u32(Limit.Blocks + 1)) fail(Failure.TooLarge, Limit.Blocks);
  if (operands.count > u32(Limit.Operands + 1)) fail(Failure.TooLarge, Limit.Operands);
  inferEdges();
  scratch.reset();
  compactFunction(true);
  checkForm();
  if (!(fn.flags & FunctionFlag.LivenessGiven)) inferPhysicalLiveness();
  if (!runFollows) {
    invalidateAnalyses();
    makeDigests();
    packFunction();
  }
  scratch.reset();
}

/**
 * Runs one pass with the current options, and returns a bit for each counter that is not 0.
 * Analyses stay for the next pass of the same run.
 */
export function runPass(pass: Pass): u32 {
  for (let counter = 0; counter < Room.Counters; counter++) counters[counter] = 0;
  if (!fn.entry) return 0;
  if (!isRunning) prefetchFunction();
  isRunning = true;
  const editsBefore = edits;
  switch (pass) {
    case Pass.Licm:
      hoistInvariants();
      break;
    case Pass.Cse:
      removeCommonSubexpressions();
      break;
    case Pass.PostRaLicm:
      hoistAfterAllocation();
      break;
    case Pass.LoopSink:
      sinkIntoLoops();
      break;
    case Pass.Sink:
      sinkToColdCode();
      break;
    case Pass.JoinLoads:
      removeLoadsAtJoins();
      break;
    case Pass.DeadCode:
      removeDeadCode();
      break;
    case Pass.Unroll:
      unrollLoops();
      break;
    default:
      if (pass >= Pass.FirstScalar) runScalarPass(pass);
      else runConstantPass(pass);
  }
  counters[Counter.Edits] = edits - editsBefore;
  scratch.reset();
  let counted: u32 = 0;
  for (let counter = 0; counter < Room.Counters; counter++) counted |= u32(counters[counter] != 0) << counter;
  return counted;
}

export function endRun(): void {
  isRunning = false;
  forgetClasses();
  invalidateAnalyses();
  scratch.reset();
  brief.reset();
}
