import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { createEngine } from "windlass";
import { formatRemark, record } from "windlass/report";
import { wasmModule } from "windlass/wasm";

interface Kit {
  f: any;
  module: any;
  memory: any;
  /** A region that is in bounds. */
  data: any;
  /** The loop's counter, and the parameter that ends it. */
  i: any;
  count: any;
  k: (value: number) => any;
}

/** Compiles a loop that may not run, round what `fill` builds. All of that has the tag "subject" at first. */
function compiled(fill: (kit: Kit) => void, request?: any, isRecorded = true) {
  const engine = createEngine();
  const recording = record(engine, { filter: () => isRecorded });
  const module = wasmModule(engine);
  const memory = module.importMemory("env", "memory");
  const data = memory.region("data", { inBounds: true });
  module.exportFunction("run", ["i32"], [], (f, count) => {
    const i = f.variable(f.i32.const(0));
    const trip = () => {
      f.tag("subject");
      fill({ f, module, memory, data, i: i.get(), count, k: f.i32.const });
      f.tag(undefined);
      i.set(f.i32.add(i.get(), f.i32.const(1)));
    };
    f.while(() => f.i32.lt_u(i.get(), count), trip);
  });
  const bytes = module.compile(request);
  const of = (pass: string) =>
    recording.remarks().filter((remark) => remark.pass === pass && remark.instruction.tag === "subject");
  return { bytes, recording, of };
}

/** On every other trip, stores what `read` gives. */
const sometimes = (kit: Kit, read: () => any) => {
  const { f, data, i, k } = kit;
  f.tag(undefined);
  f.if(f.i32.and(i, k(1)), () => {
    f.tag("subject");
    const value = read();
    f.tag("culprit");
    f.i32.store(data, i, value);
  });
};

/** Adds to a counter in memory, and then does `after`. */
const counting = ({ f, memory, k }: Kit, after: () => void) => {
  const state = memory.region("state", { inBounds: true });
  f.tag(undefined);
  const next = f.i32.add(f.i32.load(state, k(0)), k(1));
  f.tag("subject");
  f.i32.store(state, k(0), next);
  f.tag("culprit");
  after();
};

const HINTS: Record<
  string,
  [pass: string, kind: string, declaration: string, (kit: Kit, isDeclared: boolean) => void]
> = {
  'different regions (both use "data")': [
    "licm",
    "clobbered",
    "region",
    (kit, yes) =>
      sometimes(kit, () => kit.f.i32.load(yes ? kit.memory.region("a", { inBounds: true }) : kit.data, kit.k(64))),
  ],
  'if no access to "a" ever traps, declare the region `inBounds`': [
    "licm",
    "may-trap",
    "inBounds",
    (kit, inBounds) => sometimes(kit, () => kit.f.i32.load(kit.memory.region("a", { inBounds }), kit.k(0))),
  ],
  'if "rand" depends only on its arguments and always returns, declare it with `effects: "none"`': [
    "licm",
    "has-effects",
    "effects",
    (kit, yes) =>
      sometimes(kit, () =>
        kit.f.call(kit.module.importFunction("env", "rand", [], ["i32"], yes ? { effects: "none" } : {})),
      ),
  ],
  'if no access to "out" ever traps': [
    "promote",
    "trap-intervenes",
    "inBounds",
    (kit, inBounds) => counting(kit, () => kit.f.i32.store(kit.memory.region("out", { inBounds }), kit.i, kit.i)),
  ],
  'list the regions that "log" reads and writes': [
    "promote",
    "observed",
    "effects",
    (kit, yes) =>
      counting(kit, () =>
        kit.f.call(
          kit.module.importFunction(
            "env",
            "log",
            [],
            [],
            yes ? { effects: { reads: [], writes: [], alwaysReturns: true } } : {},
          ),
        ),
      ),
  ],
  'if "log" never throws, add `alwaysReturns`': [
    "promote",
    "trap-intervenes",
    "effects",
    (kit, alwaysReturns) =>
      counting(kit, () =>
        kit.f.call(
          kit.module.importFunction("env", "log", [], [], { effects: { reads: [], writes: [], alwaysReturns } }),
        ),
      ),
  ],
  'if no access to "in" ever traps': [
    "dse",
    "trap-intervenes",
    "inBounds",
    ({ f, memory, data, i }, inBounds) => {
      f.i32.store(data, i, i);
      f.tag("culprit");
      f.i32.store(data, i, f.i32.load(memory.region("in", { inBounds }), i, { offset: 4096 }));
    },
  ],
};

test.each(Object.entries(HINTS))("the hint holds: %s", (words, [pass, kind, declaration, fill]) => {
  const location = { file: fileURLToPath(import.meta.url) };
  const hint = expect.stringContaining(words);
  const undeclared = (kit: Kit) => fill(kit, false);
  const declared = (kit: Kit) => fill(kit, true);
  expect(compiled(undeclared).of(pass)).toMatchObject([{ kind, declaration, hint, instruction: { location } }]);
  expect(compiled(declared).of(pass)).toMatchObject([{ outcome: "changed" }]);
  for (const either of [undeclared, declared])
    expect(compiled(either).bytes).toEqual(compiled(either, undefined, false).bytes);
});

test.each<[string, (kit: Kit) => void]>([
  ["one address", ({ f, data, k, i }) => f.i32.store(data, k(8), f.i32.add(f.i32.load(data, k(8)), i))],
  [
    "a global",
    ({ f, module, i }) => {
      const global = module.global("i32");
      f.global.set(global, f.i32.add(f.global.get(global), i));
    },
  ],
])("no region can separate two accesses to %s, so there is no hint", (_, fill) => {
  const [remark] = compiled(fill, { passes: ["licm"] }).of("licm");
  expect([remark.kind, remark.declaration, remark.hint]).toEqual(["clobbered", undefined, undefined]);
});

describe("each pass that copies or folds tells what it did, and why it did not", () => {
  const fork = ({ f, data, i, count, k }: Kit) => {
    f.tag(undefined);
    const condition = f.i32.and(count, k(1));
    f.tag("subject");
    f.if(condition, () => f.i32.store(data, i, i));
  };
  const lateLoad = ({ f, memory, data, i, k }: Kit) => {
    f.tag(undefined);
    f.i32.store(data, i, i);
    f.tag("subject");
    const value = f.i32.load(memory.region("a"), k(0));
    f.tag(undefined);
    f.i32.store(data, i, value, { offset: 64 });
  };

  test.each([
    ["unswitch", fork, "guard-hoisted"],
    ["peel", lateLoad, "hoisted"],
  ])("%s", (pass, fill, kind) => {
    expect(compiled(fill).of(pass)).toMatchObject([{ kind }]);
    const message = expect.stringContaining(`\`${pass}.limit\``);
    expect(compiled(fill, { options: { [pass]: { limit: 1 } } }).of(pass)).toMatchObject([
      { kind: "over-budget", message },
    ]);
  });

  test("fold", () => {
    const { of } = compiled(({ f, data, i, k }) => {
      f.i32.store(data, i, k(6));
      f.i32.store(data, k(0), f.i32.mul(f.i32.load(data, i), k(7)));
    });
    expect(of("fold")).toMatchObject([
      { kind: "folded", instruction: { text: expect.stringMatching(/= i32.mul %\d+, 7$/) } },
    ]);
  });
});

test("no hint advises what the code belies", () => {
  const hintsFor = (fill: (kit: Kit) => void) => {
    const missed = compiled(fill, { passes: ["licm"] })
      .of("licm")
      .filter(({ outcome }) => outcome === "missed");
    return missed.map(({ hint }) => hint);
  };
  const cleared = ({ f, data, i, k }: Kit) => {
    const value = f.i32.load(data, k(8));
    f.tag(undefined);
    f.memory.fill(data, k(0), f.i32.add(value, i), k(16));
  };
  const trapping = (kit: Kit) => {
    const own = kit.module.function("own", [], ["i32"], (f) => f.unreachable());
    sometimes(kit, () => kit.f.call(own));
  };
  expect([hintsFor(cleared), hintsFor(trapping)]).toEqual([[undefined], [undefined]]);
});

test.each([
  [131068, "inBounds"],
  [131072, undefined],
])("in a memory of at most two pages, the hint for the constant address %i is %s", (address, declaration) => {
  const { of } = compiled(
    (kit) => sometimes(kit, () => kit.f.i32.load(kit.module.memory({ initial: 1, maximum: 2 }), kit.k(address))),
    { passes: ["licm"] },
  );
  expect(of("licm").find(({ kind }) => kind === "may-trap")).toSatisfy((remark) => remark.declaration === declaration);
});

test("what has left an inner loop is said not to go further", () => {
  const { of } = compiled(
    ({ f, data, memory, i, k }) => {
      const j = f.variable(k(0));
      const inner = () => {
        f.i32.store(memory.region("out"), j.get(), f.i32.load(data, k(0)));
        j.set(f.i32.add(j.get(), k(4)));
      };
      f.while(() => f.i32.lt_u(j.get(), i), inner);
      f.i32.store(data, i, i);
    },
    { passes: ["licm"] },
  );
  expect(of("licm").map(({ message }) => message.split(/[,:]/)[0])).toEqual([
    "hoisted out of the loop",
    "not hoisted further",
  ]);
});

test("a reason lapses when a later pass takes away the input that it waited for", () => {
  const fill = ({ f, data, k }: Kit) => f.i32.store(data, k(8), f.i32.mul(f.i32.popcnt(f.i32.load(data, k(8))), k(3)));
  const kinds = (passes: string[]) =>
    compiled(fill, { passes })
      .of("licm")
      .map(({ kind }) => kind);
  expect(kinds(["licm"])).toEqual(["clobbered", "input-stays", "input-stays"]);
  expect(kinds(["licm", "promote"])).toEqual([]);
});

test("instructions read as their author wrote them, whatever a name holds", () => {
  const { recording } = compiled(
    ({ f, memory, data, i, k }) => {
      f.f64.mul(f.f64.load(data, i, { offset: 16 }), f.f64.const(-2));
      f.f32.add(f.f32.load(memory.region('%1 "x"', { inBounds: true }), k(0)), f.f32.const(0.1));
    },
    { passes: ["dce"] },
  );
  expect(recording.remarks().map(({ instruction }) => instruction.text.replace(/%\d+(?! \\)/g, "%v"))).toEqual([
    "%v:f64 = f64.load data[%v + 16]",
    "%v:f64 = f64.mul %v, -2.0",
    '%v:f32 = f32.load "%1 \\"x\\""[0]',
    "%v:f32 = f32.add %v, 0.1",
  ]);
});

test("tags tell instructions apart, and `explain` tells like remarks once, under their hint", () => {
  const { recording } = compiled(
    ({ f, data, i, k }) => {
      const loads = [0, 4, 8].map((at) => (f.tag(at), f.i32.load(data, k(64 + at))));
      f.tag("pc 12");
      f.i32.store(
        data,
        i,
        loads.reduce((sum, value) => f.i32.add(sum, value)),
      );
    },
    { passes: ["licm"] },
  );
  expect(formatRemark(recording.remarks()[1])).toMatch(
    /the store at line \d+ \(tag pc 12\); .* \[licm in run, tag 4\]$/,
  );
  expect(recording.explain("run").split("\n")).toEqual([
    expect.stringMatching(/^run: no change\. Estimated cost of a call: \d+$/),
    '  Hint: if the two never overlap, put them in different regions (both use "data")',
    expect.stringMatching(/^ {4}.*wasm\.test\.ts:\d+:\d+: %\d+:i32 = i32\.load data\[64\] \(tag 0, and 2 like it\)$/),
    expect.stringMatching(/^ {6}not hoisted: may be overwritten by the store at line \d+ \(tag pc 12\) \[licm\]$/),
    "  2 more stay only because an input does.",
  ]);
});

test("the estimate of the code as written does not depend on what is declared of a callee", () => {
  const [undeclared, pure] = [{}, { effects: "none" }].map((declared) => {
    const { recording } = compiled(({ f, module, data, count, k }) => {
      const gain = module.importFunction("env", "gain", ["i32"], ["i32"], declared);
      f.i32.store(data, k(0), f.call(gain, count));
    });
    return /Estimated cost of a call: (\d+)/.exec(recording.explain("run"))![1];
  });
  expect(pure).toBe(undeclared);
});
