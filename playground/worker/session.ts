// One job's engine, its recording, and the passes that it runs.
import { createEngine, type Engine, type PassName } from "windlass";
import type { MachineFunction } from "../../host/machine/function.js";
import { Recorder } from "../../host/report/recorder.js";
import { runtimeOf } from "../../host/runtime/engine.js";
import { layoutOf, needsFullEngine, PASS_NAMES } from "../../host/runtime/pass-layout.js";
import { PIPELINES, type Stage } from "../../host/runtime/pass-table.js";
import { PIPELINES as WASM_PIPELINES } from "../../host/wasm/pipeline.js";
import type { Job } from "../messages.js";

/** The passes on offer for one kind of code, and those of them that run. */
export interface Plan {
  readonly offered: (readonly [PassName, boolean])[];
  readonly passes: PassName[];
}

/** Recording is much slower than optimizing, so a large module's later functions are left out of the view. */
const RECORDING_MS = 3000;

export class Session extends Recorder {
  /** Only a MachineFunction knows which passes suit it, and only an observer is shown one. */
  latest: MachineFunction | undefined;
  /** The stack of the call that built what the verifier has refused. */
  blamedStack: Error | undefined;
  /** How many Wasm functions were optimized too late to be recorded. */
  unrecorded = 0;
  #deadline: number | undefined;

  constructor(
    readonly job: Job,
    readonly engine: Engine = createEngine(),
  ) {
    super(runtimeOf(engine), { filter: () => !this.unrecorded });
    runtimeOf(engine).observer = this;
  }

  override beforeRun(func: MachineFunction): void {
    super.beforeRun((this.latest = func));
  }

  override beforeWasmFunction(...given: Parameters<Recorder["beforeWasmFunction"]>): void {
    if (performance.now() > (this.#deadline ??= performance.now() + RECORDING_MS)) this.unrecorded++;
    super.beforeWasmFunction(...given);
  }

  refused(func: MachineFunction, instr: number): void {
    this.blamedStack = this.stackOf(func, instr);
  }

  planFor(stages: readonly Stage[]): Plan {
    const isWasm = stages[0] === "wasm";
    const pipeline = isWasm ? WASM_PIPELINES.full : PIPELINES[stages[0]];
    const applies = (name: PassName): boolean =>
      stages.includes(layoutOf(name).stage) && !(isWasm && needsFullEngine(name));
    const all = [...pipeline, ...PASS_NAMES.filter((name) => applies(name) && !pipeline.includes(name))];
    const isOn = (name: PassName): boolean => this.job.choices[name] ?? pipeline.includes(name);
    return { offered: [...new Set(all)].map((name) => [name, isOn(name)]), passes: all.filter(isOn) };
  }
}
