// Hands a request to the engine and takes the module back. The builder and `optimize` both end here.
import { Outcome } from "../../assembly/abi/passes.js";
import { Declaration, Setting } from "../../assembly/abi/tape.js";
import { Compiled, Event, WasmLimit } from "../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "../runtime/errors.js";
import { Fault } from "../runtime/fault.js";
import { needsFullEngine, PASS_NAMES } from "../runtime/pass-layout.js";
import type { PassName, RunOptions } from "../runtime/pass-table.js";
import { checkOptions, setOptions, stageMismatch } from "../runtime/passes.js";
import { needsFull, NONE_OPEN, type Runtime } from "../runtime/runtime.js";
import { callback, type Check, oneOf } from "../runtime/shape.js";
import { type Effort, PIPELINES } from "./pipeline.js";
import { headerOf, type Request } from "./request.js";

/** What `compile` and `optimize` have in common. */
export interface PipelineOptions<Origin = unknown> {
  /** `"quick"` leaves out the passes that take longest. Default: `"full"`. */
  readonly effort?: Effort;
  /** The passes to run on each function, in place of those that `effort` chooses. With `[]`, none run. */
  readonly passes?: readonly PassName[];
  readonly options?: RunOptions;
  /** Is given a function that turns an offset in the new module, as a stack trace has it, into where that code came from. */
  onOrigins?(originAt: (offset: number) => Origin | undefined): void;
}

const checkedLater: Check = () => {};

export const PIPELINE_CHECKS: Record<keyof PipelineOptions, Check> = {
  effort: oneOf("quick", "full"),
  passes: checkedLater,
  options: checkedLater,
  onOrigins: callback,
};

/** A module, as errors and recordings speak of it. */
export interface Source {
  functionName(index: number): string;
  /** For a number that the engine has kept with an instruction. */
  originOf(origin: number): unknown;
}

const LIMITED: Record<WasmLimit, string> = {
  [WasmLimit.Locals]: "locals",
  [WasmLimit.FunctionBytes]: "bytes of code",
  [WasmLimit.TableTargets]: "ways into one cycle of blocks",
};

const encoder = new TextEncoder();

/** Throws unless the engine can run these passes with these options. */
export function pipelineOf(runtime: Runtime, given: PipelineOptions | undefined): readonly PassName[] {
  if (given?.options !== undefined) checkOptions(given.options, "options");
  const passes = given?.passes;
  const mismatch = passes !== undefined && stageMismatch(passes, ["wasm", "ssa"]);
  if (!runtime.isFull && given) refuseMachineWork(Array.isArray(passes) ? passes : [], given.options);
  if (mismatch) throw new WindlassError(mismatch);
  return passes ?? PIPELINES[given?.effort ?? "full"];
}

function refuseMachineWork(passes: readonly PassName[], options: RunOptions = {}): void {
  const pass = passes.find(needsFullEngine);
  const policy = [options.licm?.policy, options.cse?.policy].find((name) => name && name !== "weighed");
  if (pass || policy) throw needsFull(pass ? `the pass "${pass}"` : `the policy "${policy}"`);
}

/**
 * Runs `work` on the module that it begins. With no passes it must succeed even where the engine is full or has stopped,
 * since that is a JIT's way back, so it then borrows another instance.
 */
export function withEngine<Result>(runtime: Runtime, isWayBack: boolean, work: (runtime: Runtime) => Result): Result {
  try {
    runtime.checkUsable();
    return work(runtime);
  } catch (caught) {
    const error = runtime.explain(caught);
    if (isWayBack && (runtime.trap || error === runtime.exhaustion))
      return withEngine(runtime.borrowAnother(), false, work);
    throw error;
  } finally {
    runtime.open = NONE_OPEN;
    runtime.listener = undefined;
    if (!runtime.trap) runtime.exports.endModule();
  }
}

/** The module must have begun, unless `begins`. Returns the index in the engine's words of a `Compiled` record. */
export function compile(
  runtime: Runtime,
  request: Request,
  source: Source,
  passes: readonly PassName[],
  settings: Setting,
  given: PipelineOptions | undefined,
  begins: boolean,
): number {
  const { exports, observer } = runtime;
  const { tapes, data, names } = request;
  const tapesAt = request.words.length + 2 + passes.length;
  const namesAt = 4 * (tapesAt + request.tapeWords);
  // A code unit takes at most three bytes.
  let size = namesAt + 3 * names.length;
  for (let at = 0; at < data.length; at++) size += data[at].length;
  setOptions(runtime, given?.options);
  const start = begins ? exports.beginModule(size) : exports.allocateInput(size);
  const { words, bytes } = runtime;
  if (given?.options?.verify) settings |= Setting.Verify;
  if (!given?.passes) settings |= Setting.DefaultPipeline;
  if (given?.onOrigins) settings |= Setting.Origins;
  let cursor = (start >> 2) + request.words.length;
  words.set(request.words, start >> 2);
  words[cursor++] = headerOf(Declaration.Pipeline, 2 + passes.length);
  words[cursor++] = observer ? settings | Setting.Observed : settings;
  for (let at = 0; at < passes.length; at++) words[cursor++] = PASS_NAMES.indexOf(passes[at]);
  for (let at = 0; at < tapes.length; cursor += tapes[at++].length) words.set(tapes[at], cursor);
  cursor = start + namesAt;
  cursor += encoder.encodeInto(names, bytes.subarray(cursor)).written;
  for (let at = 0; at < data.length; cursor += data[at++].length) bytes.set(data[at], cursor);
  return listen(runtime, source, passes, () => exports.compileModule(start, start + 4 * tapesAt, start + namesAt) >> 2);
}

function listen(runtime: Runtime, source: Source, passes: readonly PassName[], run: () => number): number {
  const { observer, listener } = runtime;
  let latest = "";
  runtime.listener = (event, first, second, third) => {
    if (event === Event.Lifted) {
      observer?.beforeWasmFunction(source, first);
      observer?.beforePass();
    } else if (event === Event.PassRan) {
      latest = ` in "${source.functionName(third)}", after the pass "${passes[first]}"`;
      observer?.afterPass(passes[first], second === Number(Outcome.Changed));
      observer?.beforePass();
    } else if (event === Event.Finished) {
      latest = "";
      observer?.afterRun(!second, !first);
      observer?.beforeLifting();
    } else if (event === Event.PastLimit) {
      const what = `${third} ${LIMITED[second as WasmLimit]}`;
      throw new LimitError(
        `the function "${source.functionName(first)}" has ${what}, and Wasm engines allow ${second}`,
      );
    } else {
      listener?.(event, first, second, third);
    }
  };
  try {
    observer?.beforeLifting();
    return run();
  } catch (error) {
    observer?.afterRun(false);
    observer?.afterModule();
    if (!(error instanceof Fault)) throw error;
    throw new WindlassError(`internal error${latest}: ${error.message}`);
  }
}

/** Copies the module out of the engine. It comes with what is to be called once the engine is free again. */
export function takeModule(
  { words, bytes, observer }: Runtime,
  record: number,
  source: Source,
  given: PipelineOptions | undefined,
): [Uint8Array<ArrayBuffer>, (() => void)?] {
  const module = bytes.slice(words[record + Compiled.Start], words[record + Compiled.End]);
  observer?.afterModule(module);
  const onOrigins = given?.onOrigins;
  if (!onOrigins) return [module];
  const first = words[record + Compiled.Origins] >> 2;
  const triples = words.slice(first, first + 3 * words[record + Compiled.OriginCount]);
  const base = words[record + Compiled.OriginBase];
  const originAt = (offset: number): unknown => {
    let low = 0;
    for (let high = triples.length / 3; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (triples[3 * middle] - base <= offset) low = middle;
      else high = middle;
    }
    const distance = offset + base - triples[3 * low];
    return distance >= 0 && distance < triples[3 * low + 1]
      ? source.originOf(triples[3 * low + 2] + distance)
      : undefined;
  };
  return [module, () => onOrigins(originAt)];
}
