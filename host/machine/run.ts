// One run on a function: checking the request and the code, running the passes, and going back if anything fails.
import { WindlassError } from "../runtime/errors.js";
import { Fault } from "../runtime/fault.js";
import { type PassName, PIPELINES, type RunOptions, type RunResult } from "../runtime/pass-table.js";
import { checkOptions, stageMismatch } from "../runtime/passes.js";
import { NONE_OPEN } from "../runtime/runtime.js";
import { explainFault } from "./faults.js";
import type { MachineFunction } from "./function.js";
import { runPasses } from "./pipeline.js";
import { recycle, restoreFunction, saveFunction } from "./snapshot.js";

/** Ends building, and throws if the function is malformed. A front end need not call it before `runFunction`. */
export function finishFunction(func: MachineFunction, runFollows = false): void {
  // No pass applies to such code, and the rules of SSA do not hold in it.
  if (func.isFinished || func.stages[0] === "neither") return;
  const exports = func.open();
  func.isSealed = true;
  try {
    exports.finishFunction(runFollows);
  } catch (error) {
    exports.endRun(false);
    throw explain(error, func);
  }
  func.isFinished = true;
}

/**
 * A run that throws changes nothing. `refuse` makes the error for passes that do not apply, so that a front end can say
 * where the function is. `complete` is the front end's last chance to build, once the request has proved sound.
 */
export function runFunction(
  func: MachineFunction,
  passes: readonly string[] | undefined,
  options: RunOptions | undefined,
  refuse?: (reason: string) => Error,
  complete?: () => void,
): RunResult {
  const { runtime } = func;
  runtime.checkUsable();
  const exports = func.open();
  const names = (passes ?? PIPELINES[func.stages[0]]) as readonly PassName[];
  const mismatch = passes === undefined ? undefined : stageMismatch(names, func.stages);
  if (options !== undefined) checkOptions(options, "options");
  if (mismatch) throw refuse?.(mismatch) ?? new WindlassError(mismatch);
  if (!func.isSealed) complete?.();
  finishFunction(func, true);
  // A function from a file has its text to go back to.
  const isSaved = !func.provenance?.source;
  let saved: Int32Array | undefined;
  try {
    if (options?.verify && func.stages[0] !== "neither") exports.verifyFunction();
    if (isSaved && names.length) saved = saveFunction(runtime);
    runtime.observer?.beforeRun(func);
  } catch (error) {
    exports.endRun(false);
    throw explain(error, func);
  }
  try {
    const verify = options?.verify ? (pass: string) => verifyAfter(pass, func) : undefined;
    const result = runPasses(runtime, names, options, func.isExempt, verify);
    if (result.changed) func.hasChanged = true;
    if (saved) recycle(saved);
    return result;
  } catch (error) {
    if (!isSaved) {
      func.isLost = true;
      func.hasChanged = false;
    } else if (names.length) {
      restoreFunction(runtime, saved);
    }
    runtime.open = NONE_OPEN;
    throw explain(error, func);
  }
}

function verifyAfter(pass: string, func: MachineFunction): void {
  try {
    func.runtime.exports.verifyFunction();
  } catch (error) {
    throw error instanceof Fault ? explainFault(error, func, pass) : error;
  }
}

function explain(error: unknown, func: MachineFunction): unknown {
  return error instanceof Fault ? explainFault(error, func) : func.runtime.explain(error, ` in "${func.name}"`);
}
