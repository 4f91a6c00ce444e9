import { expect, test } from "vitest";
import { record } from "windlass/report";
import { AS_WRITTEN, compile, engine } from "../wasm/support.js";
import { idiomsOf, observeIdioms } from "./idioms.js";

test("loops with stacks, boxes and late tests behave as they were written", () => {
  const recording = record(engine);
  for (let seed = 1; seed <= 150; seed++) {
    const expected = observeIdioms(compile(idiomsOf(seed), AS_WRITTEN));
    expect(observeIdioms(compile(idiomsOf(seed))), `seed ${seed}`).toEqual(expected);
  }
  const changers = recording.remarks().flatMap(({ outcome, pass }) => (outcome === "changed" ? [pass] : []));
  expect([...new Set(changers)]).toEqual(expect.arrayContaining(["promote", "rotate", "exit-stores", "narrow"]));
});
