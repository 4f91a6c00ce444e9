// Reads or builds the input, runs the chosen passes under a recording, and answers with the report's data.
import { createEngine, defineTarget, type Engine, type IrFunction, type PassName } from "windlass";
import { readIr, readMir, SourceError } from "windlass/llvm";
import { wasmModule } from "windlass/wasm";
import { runtimeOf } from "../host/runtime/engine.js";
import { layoutOf, PASS_NAMES } from "../host/runtime/pass-layout.js";
import { PIPELINES, type Stage } from "../host/runtime/pass-table.js";
import { Recorder } from "../host/report/recorder.js";
import type { MachineFunction } from "../host/machine/function.js";
import { PIPELINES as WASM_PIPELINES } from "../host/wasm/pipeline.js";
import type { Answer, Job } from "./messages.js";
import { race } from "./race.js";
import { faultOf, runScript } from "./script.js";

const answer = (message: Answer): void => postMessage(message);

/** The passes on offer for one kind of code, and those of them that run. */
class Plan {
  readonly offered: (readonly [PassName, boolean])[];
  readonly passes: PassName[];

  constructor({ choices }: Job, stages: readonly Stage[], pipeline = PIPELINES[stages[0]]) {
    const applies = (name: PassName): boolean => stages.includes(layoutOf(name).stage);
    const others = PASS_NAMES.filter((name) => applies(name) && !pipeline.includes(name));
    const isOn = (name: PassName): boolean => choices[name] ?? pipeline.includes(name);
    this.offered = [...new Set([...pipeline, ...others])].map((name) => [name, isOn(name)]);
    this.passes = [...pipeline, ...others].filter(isOn);
  }
}

/** Only a MachineFunction knows which passes suit it, and only an observer is shown one. */
class Watcher extends Recorder {
  latest: MachineFunction | undefined;

  override beforeRun(func: MachineFunction): void {
    super.beforeRun((this.latest = func));
  }
}

function optimize(job: Job, recorder: Watcher, functions: readonly Pick<IrFunction, "run">[]): Plan | undefined {
  return functions.map((fn) => {
    fn.run([], { verify: true });
    const { stages } = recorder.latest as MachineFunction;
    const plan = new Plan(job, stages);
    fn.run(plan.passes);
    return plan;
  })[0];
}

function compileKernel({ text }: Job, engine: Engine, passes: readonly PassName[]): Uint8Array {
  const module = wasmModule(engine);
  runScript(text, { module });
  return module.compile({ passes });
}

function work(job: Job): void {
  const engine = createEngine();
  const runtime = runtimeOf(engine);
  const recorder = (runtime.observer = new Watcher(runtime));
  const report = (plan: Plan | undefined): void => {
    const { functions, load } = recorder.report();
    answer({ kind: "optimized", passes: plan?.offered ?? [], functions, data: functions.map((_, at) => load(at)) });
  };
  if (job.tab === "wasm") {
    const plan = new Plan(job, ["wasm", "ssa"], WASM_PIPELINES.full);
    const optimized = compileKernel(job, engine, plan.passes);
    report(plan);
    answer({ kind: "timed", times: race(compileKernel(job, createEngine(), []), optimized) });
  } else if (job.tab === "custom") {
    const built = runScript(job.text, { engine, defineTarget }) as IrFunction | undefined;
    if (typeof built?.run !== "function") throw new Error("End with `return fn`, to hand over what you have built.");
    report(optimize(job, recorder, [built]));
  } else {
    report(optimize(job, recorder, (job.tab === "mir" ? readMir : readIr)(engine, job.text).functions));
  }
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  try {
    work(data);
  } catch (error) {
    const isLocated = error instanceof SourceError;
    const fault = isLocated ? { message: error.reason, line: error.line, column: error.column } : faultOf(error);
    answer({ kind: "fault", fault });
  }
  answer({ kind: "done" });
});
answer({ kind: "done" });
