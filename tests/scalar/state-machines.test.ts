import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { record } from "windlass/report";
import { optimize, wasmModule } from "windlass/wasm";
import { AS_WRITTEN, compile, OPTIMIZED } from "../wasm/support.js";
import { observeStateMachine, stateMachineOf } from "./state-machines.js";

const SEEDS = 200;

test.each(["the builder", "bytes"])("loops round a table of cases keep their behaviour, from %s", (source) => {
  const engine = createEngine();
  const recording = record(engine);
  for (let seed = 1; seed <= SEEDS; seed++) {
    const written = compile(stateMachineOf(seed), AS_WRITTEN);
    const options = { ...OPTIMIZED, passes: seed % 2 ? undefined : (["dispatch"] as const) };
    const module = wasmModule(engine);
    stateMachineOf(seed)(module);
    const optimized = source === "bytes" ? optimize(engine, written, options) : module.compile(options);
    expect(observeStateMachine(optimized), `seed ${seed}`).toEqual(observeStateMachine(written));
  }
  const threaded = recording.remarks().filter(({ pass, kind }) => pass === "dispatch" && kind === "threaded");
  expect(threaded.length).toBeGreaterThan(SEEDS / 2);
});
