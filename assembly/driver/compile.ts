// One call compiles a module: each function in turn is lifted, optimized and emitted, and then the module is written.
// Only one function is in SSA form at a time, and its tape or its bytes are the way back from whatever goes too far.
import { Compiled, Event, WasmLimit } from "../abi/wasm";
import { Outcome } from "../abi/passes";
import { Setting } from "../abi/tape";
import { copiesCode, Pass } from "../generated/passes";
import { clearFunction, createFunction, releaseFunction } from "../ir/function";
import { trimLargeFunction } from "../ir/large";
import { Column } from "../store/column";
import { List } from "../store/list";
import { verifyFunction } from "../verify";
import { emitBody } from "../wasm/emit";
import { encoder } from "../wasm/emit/encode";
import { locals } from "../wasm/emit/locals";
import { lift, origins, prepareLifting } from "../wasm/lift";
import { checkUses } from "../wasm/lift/check";
import { assembleModule } from "../wasm/module/assemble";
import { addOrigin, clearMarks, marks } from "../wasm/module/code";
import { clearPlaces } from "../wasm/module/declare";
import { clearModule, Func, module, moduleArena, newList } from "../wasm/module/entities";
import { clearNames } from "../wasm/module/names";
import { readSections } from "../wasm/module/read";
import { readRequest } from "../wasm/module/request";
import { rewriteModule } from "../wasm/module/rewrite";
import { isInPipeline, request } from "../wasm/module/settings";
import { notify } from "../wasm/notify";
import { needOperations } from "../wasm/operations";
import { clearOutput, cursor, start, takeBack, written } from "../wasm/output";
import { surveyModule } from "../wasm/survey";
import { allowGrowth, isOverBudget, isWorthItsSize, noteCostBefore, resetGrowth } from "../wasm/worth";
import { listNeededFunctions, needed, needFunction } from "../wasm/worklist";
import { endRun, runPass } from "./run";

const compiled = changetype<Column<Compiled, usize>>(memory.data(Compiled.Count * sizeof<usize>()));

/** The function whose tables serve the whole module, or 0. */
let handle: usize = 0;

/** Returns the address of so many bytes for the host to fill. `endModule` must follow, whatever happens. */
export function beginModule(bytes: usize): usize {
  handle = createFunction(needOperations(), 0);
  clearModule();
  clearPlaces();
  return allocateInput(bytes);
}

export function allocateInput(bytes: usize): usize {
  return moduleArena.take(bytes);
}

/** Gives back what a module has taken, also after a failure. */
export function endModule(): void {
  endRun(false);
  if (handle) releaseFunction(handle);
  handle = 0;
  moduleArena.reset();
  clearOutput();
}

export function checkTape(first: usize, end: usize): void {
  clearFunction();
  checkUses(first, end);
}

export function readModule(first: usize, end: usize): void {
  module.start = first;
  module.end = end;
  clearNames();
  readSections();
}

export function originsAddress(): usize {
  return origins.address;
}

/** The arguments are those of `readRequest`. Returns the address of a `Compiled` record. */
export function compileModule(records: usize, tapes: usize, bytes: usize): usize {
  readRequest(records, tapes, bytes);
  prepareLifting();
  clearMarks();
  resetGrowth();
  const definedCount = module.functions.count - module.importedFunctionCount;
  // A builder's only function may call itself, and then its body must correct what it declares.
  const declaresEffects = definedCount == 1 && !!module.functions[module.importedFunctionCount].effects;
  if (request.passCount && (module.start || definedCount > 1 || declaresEffects)) surveyModule();
  listNeededFunctions(module.isFullyKnown && isInPipeline(Pass.Inline));
  const skips = newList<u32>();
  let hasChanged = false;
  for (let at: u32 = 0; at < needed.count; at++) {
    const func = needed[at];
    if (!func.skip) compileFunction(func, request.passCount != 0, !module.start || allowGrowth(func));
    if (func.isRewritten) hasChanged = true;
    else keepOriginal(func, skips);
  }
  writeModule(hasChanged || needed.count < definedCount);
  compiled[Compiled.Skips] = skips.address;
  compiled[Compiled.SkipCount] = skips.count >> 1;
  compiled[Compiled.Origins] = marks.origins.address;
  compiled[Compiled.OriginCount] = marks.origins.count / 3;
  return changetype<usize>(compiled);
}

function keepOriginal(func: Func, skips: List<u32>): void {
  for (let at: u32 = 0; func.callees && at < func.callees.count; at++) needFunction(func.callees[at]);
  if (!func.skip) return;
  skips.push(func.index);
  skips.push(func.skip);
}

/** A module of which no function has changed keeps all its bytes, and with them its debug information. */
function writeModule(hasChanged: bool): void {
  const first = written();
  const isCopied = module.start != 0 && !hasChanged;
  if (isCopied) addOrigin(first, u32(module.end - module.start), 0);
  else if (module.start) rewriteModule();
  else assembleModule();
  compiled[Compiled.Start] = isCopied ? module.start : start + first;
  compiled[Compiled.End] = isCopied ? module.end : cursor;
  compiled[Compiled.OriginBase] = first;
}

/** Whether the pass is in the default pipeline a second time, only for what the one before it leaves. */
function followsUp(pass: Pass, previous: Pass): bool {
  if (!(request.settings & Setting.DefaultPipeline)) return false;
  return previous == Pass.Promote ? pass == Pass.Cse : previous == Pass.Rotate && pass == Pass.Promote;
}

function compileFunction(func: Func, optimizes: bool, mayGrow: bool): void {
  const globalCount = module.globals.count;
  const isObserved = optimizes && (request.settings & Setting.Observed) != 0;
  clearFunction();
  if (!lift(func, optimizes, mayGrow)) return;
  trimLargeFunction();
  if (isObserved) notify(Event.Lifted, func.index, 0, 0);
  if (module.start && optimizes) noteCostBefore();
  if (request.settings & Setting.Verify) verifyFunction();
  let outcome = Outcome.Nothing;
  for (let at: u32 = 0; optimizes && at < request.passCount; at++) {
    const pass = request.passes[at];
    const isNeedless = at != 0 && outcome != Outcome.Changed && followsUp(pass, request.passes[at - 1]);
    outcome = !isNeedless && (mayGrow || !copiesCode(pass)) ? runPass(pass) : Outcome.Nothing;
    if (request.settings & (Setting.Observed | Setting.Verify)) notify(Event.PassRan, at, outcome, func.index);
    if (request.settings & Setting.Verify) verifyFunction();
  }
  func.bodyStart = written();
  func.firstMark = marks.words.count;
  emitBody(func.signature.paramCount);
  const size = written() - func.bodyStart;
  const limit = limitPassedBy(size);
  func.isRewritten = !limit && (!module.start || isWorthItsSize(func, size, optimizes));
  // Without the passes that copy code, the gains of the others may still be had.
  const triesAgain = !func.isRewritten && module.start != 0 && optimizes && mayGrow && isOverBudget(func, size);
  if (optimizes && request.settings & (Setting.Observed | Setting.Verify))
    notify(Event.Finished, u32(func.isRewritten), u32(triesAgain), 0);
  endRun(true);
  if (!func.isRewritten) {
    takeBack(size);
    marks.words.count = func.firstMark;
    module.globals.count = globalCount;
  }
  func.bodyEnd = written();
  func.endMark = marks.words.count;
  if (triesAgain) return compileFunction(func, true, false);
  if (!limit || module.start) return;
  // Hoisting and sharing keep more values alive, so the function may still fit as it was written.
  if (optimizes) compileFunction(func, false, false);
  else
    notify(
      Event.PastLimit,
      func.index,
      limit,
      limit == WasmLimit.Locals ? locals.count : limit == WasmLimit.TableTargets ? encoder.longestTable : size,
    );
}

/** 0 if the body that has just been emitted keeps within all of them. */
function limitPassedBy(size: u32): WasmLimit {
  if (locals.count > u32(WasmLimit.Locals)) return WasmLimit.Locals;
  if (encoder.longestTable > u32(WasmLimit.TableTargets)) return WasmLimit.TableTargets;
  return size > u32(WasmLimit.FunctionBytes) ? WasmLimit.FunctionBytes : 0;
}
