import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { createEngine, defineTarget, type RunOptions } from "windlass";
import { PIPELINES } from "../../host/runtime/pass-table.js";
import { build } from "../differential/build.js";
import { generate } from "../differential/generator.js";
import { targetFor } from "../differential/machine.js";
import { loops, optimizedText } from "./subjects.js";

test("a million functions, built, optimized and disposed, leave the engine's memory flat", () => {
  const engine = createEngine();
  const target = defineTarget({ opcodes: { one: { pure: true }, use: { returns: true } } });
  const alive = [];
  let [settled, removed] = [0, 0];
  for (let at = 0; at < 1_000_000; at++) {
    // Lifetimes overlap, and now and then a function is large enough to need blocks of its own.
    const fn = at % 100 ? engine.createFunction(target) : loops(engine, at % 20_000 ? 2 : 1000);
    if (at % 100) {
      const block = fn.block();
      block.emit("use", [block.emit("one", [at]), block.emit("one", [at])]);
    }
    removed += fn.run(at % 100 ? ["cse"] : undefined).cse.removed;
    alive[at % 7]?.dispose();
    alive[at % 7] = fn;
    if (at === 100_000) settled = engine.memoryBytes;
  }
  expect(removed).toBeGreaterThan(1_000_000);
  expect(engine.memoryBytes).toBe(settled);
});

test("the output depends on the input alone, whatever an engine has done before and holds beside it", () => {
  const start = (engine, program) => {
    const fn = engine.createFunction(targetFor(program.variant), program.options);
    build(fn, program.code);
    return fn;
  };
  const finish = (fn, { runs }) => [
    runs.map(({ passes, options }) => fn.run(passes, options)),
    fn.print(),
    fn.dispose(),
  ];
  const programs = Array.from({ length: 400 }, (_, seed) => generate(seed, seed % 4 === 0));
  const expected = programs.map((program) => finish(start(createEngine(), program), program));
  const engines = [createEngine(), createEngine()];
  const waiting = programs.map((program, at) => start(engines[at % 2], program));
  for (let at = programs.length; at--;) expect(finish(waiting[at], programs[at])).toEqual(expected[at]);
});

test("engines in workers give what one in the main thread gives", async () => {
  const contents = `
    import { parentPort, workerData } from "node:worker_threads";
    import { createEngine } from "windlass";
    import { optimizedText } from "./subjects.js";
    parentPort.postMessage(optimizedText(createEngine(), workerData));`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [bundle] = buildSync({
    stdin,
    bundle: true,
    platform: "node",
    conditions: ["windlass-source"],
    write: false,
  }).outputFiles;
  const sizes = [200, 300];
  const replies = sizes.map((workerData) => once(new Worker(bundle.text, { eval: true, workerData }), "message"));
  const expected = sizes.map((size) => optimizedText(createEngine(), size));
  expect((await Promise.all(replies)).flat()).toEqual(expected);
});

test("a pass's options last for one run", () => {
  const engine = createEngine();
  const textAfter = (options?: RunOptions) => {
    const fn = loops(engine, 3);
    fn.run(undefined, options);
    return fn.print();
  };
  const usual = textAfter();
  expect(textAfter({ licm: { hotnessGuard: "all", hotnessRatio: 0 } })).not.toBe(usual);
  expect(textAfter({ cse: {} })).toBe(usual);
  expect(textAfter()).toBe(usual);
});

test("functions that take turns never get each other's analyses", () => {
  const engine = createEngine();
  const functions = [loops(engine, 2), loops(engine, 5)];
  for (const pass of PIPELINES.ssa) for (const fn of functions) fn.run([pass]);
  expect(functions.map((fn) => fn.print())).toEqual([2, 5].map((count) => optimizedText(createEngine(), count)));
});
