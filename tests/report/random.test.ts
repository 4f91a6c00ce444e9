// On random programs, a recording changes no result, and all that it says is whole and about the user's instructions.
import { expect, test } from "vitest";
import { createEngine, type Engine } from "windlass";
import { formatRemark, htmlReport, record } from "windlass/report";
import { wasmModule } from "windlass/wasm";
import { build } from "../differential/build.js";
import { generate } from "../differential/generator.js";
import { targetFor } from "../differential/machine.js";
import { scramble } from "../differential/random.js";
import { programOf } from "../scalar/programs.js";

function throughBuilder(engine: Engine, seed: number) {
  const { variant, options, code, runs } = generate(seed, seed % 5 === 0);
  const fn = engine.createFunction(targetFor(variant), options);
  build(fn, code);
  for (const run of runs) fn.run(run.passes as any, run.options);
  return fn.print();
}

function throughWasm(engine: Engine, seed: number) {
  const module = wasmModule(engine);
  const choices = Array.from({ length: 500 }, (_, at) => (scramble(seed, at) >>> 0) % 5040);
  new Function("module", programOf(choices, [choices]).source)(module);
  return module.compile().join();
}

test.each([
  ["the builder", throughBuilder, 50],
  ["windlass/wasm", throughWasm, 25],
])("through %s", (_, optimize, count) => {
  const [plain, watched] = [createEngine(), createEngine()];
  const recording = record(watched);
  for (let seed = 1; seed <= count; seed++) expect(optimize(watched, seed), `seed ${seed}`).toBe(optimize(plain, seed));
  const remarks = recording.remarks();
  expect(new Set(remarks.map(({ kind }) => kind)).size).toBeGreaterThan(10);
  const lines = [...remarks.map(formatRemark), ...recording.explain().split("\n")];
  expect(lines.filter((line) => /undefined|left alone|\[object/.test(line))).toEqual([]);
  expect(remarks.filter(({ hint, declaration }) => !hint !== !declaration)).toEqual([]);
  expect(htmlReport(recording)).toContain('id="function-0"');
});
