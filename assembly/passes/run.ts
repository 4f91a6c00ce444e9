// The driver: what happens before, between and after passes.
import { Failure, FunctionFlag, Limit } from "../abi/ir";
import { Counter, Outcome, Pass } from "../abi/passes";
import { inferPhysicalLiveness } from "../analysis/registers";
import { invalidateAnalyses } from "../ir/cache";
import { inferEdges } from "../ir/cfg";
import { edits } from "../ir/edit";
import { packFunction, prefetchFunction } from "../ir/function";
import { trimLargeFunction } from "../ir/large";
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
import { counters, loadSettings, outcome } from "./settings";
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
  const isSound = (fn.flags & FunctionFlag.Checked) != 0;
  if (!isSound) {
    invalidateAnalyses();
    inferEdges();
    scratch.reset();
  }
  trimLargeFunction();
  if (!isSound) checkForm();
  if (!isSound && !(fn.flags & FunctionFlag.LivenessGiven)) inferPhysicalLiveness();
  fn.lastBuilt = instrs.count - 1;
  if (!runFollows) {
    invalidateAnalyses();
    makeDigests();
    packFunction();
  }
  scratch.reset();
}

/** Runs one pass. Analyses stay for the next. */
export function runPass(pass: Pass): Outcome {
  loadSettings(pass);
  if (!fn.entry) return Outcome.Nothing;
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
  return outcome();
}

/** One that has failed may have left an analysis half made. */
export function endRun(hasFinished: bool): void {
  isRunning = false;
  forgetClasses();
  if (!hasFinished) invalidateAnalyses();
  scratch.reset();
  brief.reset();
}
