// Which accesses promotion takes out of a Wasm loop, and why it leaves the others.
import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { record } from "windlass/report";
import { wasmModule } from "windlass/wasm";

type Parts = Record<string, any>;

/** The remarks of `promote` on a loop, as "load promoted" or "store observed by call". */
function remarksOn(body: (parts: Parts) => void, { shared = false, inBounds = true } = {}): string[] {
  const engine = createEngine();
  const recording = record(engine);
  const module = wasmModule(engine);
  const memory = module.importMemory("env", "memory", { initial: Number(inBounds), maximum: 1, shared });
  const [state, heap] = [memory.region("state", { inBounds }), memory.region("heap")];
  const callee = (name: string, effects?: object) => module.importFunction("env", name, [], [], { effects });
  const calls = {
    anything: callee("anything"),
    watch: callee("watch", { reads: [state], writes: [], alwaysReturns: true }),
    mayThrow: callee("mayThrow", { reads: [], writes: [heap] }),
    harmless: callee("harmless", { reads: [], writes: [heap], alwaysReturns: true }),
  };
  module.exportFunction("run", ["i32"], [], (f, count) => {
    const { add, sub, and, load, store, const: k } = f.i32;
    const left = f.variable(count);
    const bump = (address = 0) => store(state, k(address), add(load(state, k(address)), left.get()));
    f.loop(() => {
      body({
        f,
        ...calls,
        state,
        heap,
        bump,
        i: left.get(),
        sometimes: (run: () => void) => f.if(and(left.get(), k(1)), run),
      });
      left.set(sub(left.get(), k(1)));
      f.if(f.i32.eqz(left.get()), () => f.break());
    });
  });
  module.compile({ options: { verify: true } });
  const nounOf = (text: string) => /load|store|call/.exec(text)?.[0];
  return recording
    .remarks()
    .filter(({ pass }) => pass === "promote")
    .map(
      ({ kind, instruction, other }) =>
        `${nounOf(instruction.text)} ${kind}${other ? ` by ${nounOf(other.text)}` : ""}`,
    );
}

const BOTH = ["load promoted", "store promoted"];

test.each<[string, (parts: Parts) => void, string[]]>([
  ["alone", ({ bump }) => bump(), BOTH],
  ["on some paths", ({ bump, sometimes }) => sometimes(bump), BOTH],
  ["beside a rare call", ({ f, bump, sometimes, anything }) => (bump(), sometimes(() => f.call(anything))), BOTH],
  ["beside a call that cannot see it", ({ f, bump, harmless }) => (bump(), f.call(harmless)), BOTH],
  ["beside a call that reads it", ({ f, bump, watch }) => (bump(), f.call(watch)), [BOTH[0], "store observed by call"]],
  [
    "beside a call that may throw",
    ({ f, bump, mayThrow }) => (bump(), f.call(mayThrow)),
    [BOTH[0], "store trap-intervenes by call"],
  ],
  [
    "beside a store that may trap",
    ({ f, bump, heap, i }) => (bump(), f.i32.store(heap, i, i)),
    [BOTH[0], "store trap-intervenes by store"],
  ],
  [
    "beside a store into its region",
    ({ f, bump, state, i }) => (bump(), f.i32.store(state, i, i)),
    ["load clobbered by store", "store observed by store"],
  ],
])("a counter %s", (_, body, expected) => expect(remarksOn(body)).toEqual(expected));

test("without inBounds, a counter is promoted only if the first trip is sure to access it", () => {
  expect(remarksOn(({ bump }) => (bump(), bump(4)), { inBounds: false })).toEqual([...BOTH, ...BOTH]);
  expect(remarksOn(({ bump, sometimes }) => sometimes(bump), { inBounds: false })).toEqual(["store may-trap"]);
});

test("a loop's locations are taken 64 at a time, up to 256", () => {
  const remarks = remarksOn(({ bump }) => Array.from({ length: 257 }, (_, at) => bump(4 * at)));
  expect(remarks.filter((remark) => remark.endsWith("promoted"))).toHaveLength(512);
  expect(remarks.slice(-2)).toEqual(["load over-budget", "store over-budget"]);
});
