// The driver: what happens before, between and after passes.
import { Failure, FunctionFlag, Limit } from "../abi/ir";
import { mayReturnTwice } from "../analysis/calls";
import { inferPhysicalLiveness } from "../analysis/registers";
import { Outcome } from "../abi/passes";
import { Pass } from "../generated/passes";
import { dispatch } from "../generated/dispatch";
import { invalidateAnalyses } from "../ir/cache";
import { inferEdges } from "../ir/cfg";
import { edits } from "../ir/edit";
import { packFunction, prefetchFunction } from "../ir/function";
import { trimLargeFunction } from "../ir/large";
import { blocks, fn, instrs, operands } from "../ir/tables";
import { temporary, scratch } from "../store/arena";
import { fail } from "../store/fail";
import { forgetClasses } from "../verify/classes";
import { checkForm } from "../verify/form";
import { makeDigests } from "../analysis/digest";
import { resetBudget } from "../transform/budget";
import { hasCounted, loadSettings } from "../transform/settings";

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
  if (!fn.entry || (mayReturnTwice() && !allowsForSecondReturn(pass))) return Outcome.Nothing;
  if (!isRunning) prefetchFunction();
  isRunning = true;
  const editsBefore = edits;
  resetBudget();
  dispatch(pass);
  scratch.reset();
  return edits != editsBefore ? Outcome.Changed : hasCounted() ? Outcome.Counted : Outcome.Nothing;
}

/** These make no value live across a call in a function where one may return twice. */
function allowsForSecondReturn(pass: Pass): bool {
  return pass == Pass.Licm || pass == Pass.Cse || pass == Pass.Unroll || pass == Pass.Dce;
}

/** One that has failed may have left an analysis half made. */
export function endRun(hasFinished: bool): void {
  isRunning = false;
  forgetClasses();
  if (!hasFinished) invalidateAnalyses();
  scratch.reset();
  temporary.reset();
}
