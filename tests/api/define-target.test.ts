import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, WindlassError } from "windlass";

const engine = createEngine();
const control = { input: { pure: true }, again: { branch: true }, done: { returns: true } } as const;

/** Whether licm takes `op`, described by `facts`, out of a block of a loop that may not run. */
function leavesGuardedBlock(facts: object, rest: object = {}): boolean {
  const fn = engine.createFunction(defineTarget({ opcodes: { ...control, op: facts }, ...rest } as any)) as any;
  const [entry, header, guarded, latch, exit] = Array.from({ length: 5 }, () => fn.block());
  const input = entry.emit("input");
  header.emit("again", [input, latch]);
  const result = guarded.emit("op", [input]);
  guarded.emit("again", [result ?? input, latch]);
  latch.emit("again", [input, header]);
  exit.emit("done");
  return fn.run(["licm"], { verify: true }).licm.hoisted === 1;
}

describe("defaults", () => {
  test.each([
    {},
    { latency: 3 },
    { cost: 2, cheap: true },
    { loads: false, reads: [] },
    { never: ["sink"] },
    { pure: false },
  ])("%j says nothing of purity, so the opcode stays", (facts) => expect(leavesGuardedBlock(facts)).toBe(false));

  test.each([{ pure: true }, { computes: "i32.clz" }, { rematerializable: true }, { sum: { bits: 32, factors: [1] } }])(
    "%j lets it move",
    (facts) => expect(leavesGuardedBlock(facts)).toBe(true),
  );

  test.each(["i32.div_s", "i64.div_u", "i32.rem_s", "i64.rem_u"])("what computes %s may trap", (computes) =>
    expect(leavesGuardedBlock({ computes })).toBe(false),
  );

  test.each(["loads", "stores", "call", "sideEffects", "mayTrap", "fpException", "convergent"])(
    "one word, %s, keeps it in place",
    (word) => expect(leavesGuardedBlock({ [word]: true })).toBe(false),
  );

  test("a register about which nothing is said may change", () => {
    expect(leavesGuardedBlock({ reads: ["r"] }, { registers: { r: {} } })).toBe(false);
    expect(leavesGuardedBlock({ reads: ["r"] }, { registers: { r: { constant: true } } })).toBe(true);
  });

  test.each([
    [undefined, 0],
    ["avoid", 1],
  ] as const)("with traps: %s, dce removes %i unused divisions", (traps, removed) => {
    const fn = engine.createFunction(defineTarget({ traps, opcodes: { ...control, divide: { mayTrap: true } } }));
    const block = fn.block();
    block.emit("divide", [1, 0]);
    block.emit("done");
    expect(fn.run(["dce"]).dce.removed).toBe(removed);
  });

  test("a target without a jump gets no new block, and its code stays right", () => {
    const fn = engine.createFunction(defineTarget({ opcodes: { ...control, op: { pure: true } } }));
    const [entry, loop, exit] = [fn.block(), fn.block(), fn.block()];
    const input = entry.emit("input");
    entry.emit("again", [input, exit]);
    loop.emit("again", [loop.emit("op", [input]), loop]);
    exit.emit("done");
    expect(fn.run(["licm"], { verify: true }).changed).toBe(false);
  });

  test("the target's own names for a phi and a copy are used", () => {
    const fn = engine.createFunction(defineTarget({ opcodes: { ...control, mov: { role: "copy" } } }));
    const block = fn.block();
    block.emit("done", [block.copy(block.emit("input"))]);
    expect(fn.read()[0].instructions.map(({ opcode }) => opcode)).toEqual(["input", "mov", "done"]);
  });
});

test("a description that is changed afterwards has no effect", () => {
  const spec = { opcodes: { ...control, op: { results: 1 } } };
  const target = defineTarget(spec);
  spec.opcodes.op.results = 2;
  expect(engine.createFunction(target).block().emit("op")).toHaveProperty("kind", "value");
});

test("one target serves several engines, and one engine several targets", () => {
  const targets = [{ pure: true }, { sideEffects: true }].map((op) => defineTarget({ opcodes: { ...control, op } }));
  const functions = [engine, createEngine()].flatMap((each) => targets.map((target) => each.createFunction(target)));
  for (const fn of functions) {
    const block = fn.block();
    block.emit("done", [block.emit("op", [1]), block.emit("op", [1])]);
  }
  expect(functions.map((fn) => fn.run(["cse"]).cse.removed)).toEqual([1, 0, 1, 0]);
});

describe("a faulty description is refused, with the place and the cause", () => {
  const address = { base: 0 };
  test.each<[string, unknown, RegExp]>([
    ["nothing", undefined, /target must be an object/],
    ["no opcodes", {}, /target\.opcodes must be an object/],
    ["a list of opcodes", { opcodes: ["add"] }, /target\.opcodes must be an object/],
    [
      "a misspelt property",
      { opcodes: { st: { store: true } } },
      /opcodes\.st has the unknown property "store".*stores/,
    ],
    ["a misspelt section", { opcodes: {}, register: {} }, /unknown property "register".*registers/],
    ["a word for a flag", { opcodes: { ld: { loads: "yes" } } }, /opcodes\.ld\.loads must be true or false, not "yes"/],
    ["a negative latency", { opcodes: { a: { latency: -1 } } }, /opcodes\.a\.latency must be a whole number/],
    ["an unknown kind of trap", { opcodes: {}, traps: "ignore" }, /traps must be one of "keep" and "avoid"/],
    ["an unknown register", { opcodes: { a: { writes: ["flags"] } } }, /"a".*"flags"/],
    ["an unknown class", { opcodes: { a: { class: "fp" } } }, /"a".*"fp"/],
    ["an unknown opcode to commute to", { opcodes: { a: { commutes: { inputs: [0, 1], opcode: "b" } } } }, /"a".*"b"/],
    ["an unknown jump", { opcodes: {}, jump: "go" }, /jump.*"go"/],
    ["a jump that is none", { opcodes: { add: {} }, jump: "add" }, /"add".*jump/],
    ["an unknown part", { opcodes: {}, registers: { ax: { parts: ["al"] } } }, /"ax".*"al"/],
    ["registers within each other", { opcodes: {}, registers: { a: { parts: ["b"] }, b: { parts: ["a"] } } }, /itself/],
    ["an unknown superclass", { opcodes: {}, classes: { a: { subclassOf: ["b"] } } }, /"a".*"b"/],
    ["an unknown preserved register", { opcodes: {}, conventions: { c: ["r9"] } }, /"c".*"r9"/],
    ["a PHI that is no phi", { opcodes: { PHI: {} } }, /"PHI" must have the role "phi"/],
    ["an address without an access", { opcodes: { ld: { address } } }, /"ld".*neither loads nor stores/],
    ["a stored input without a store", { opcodes: { st: { storedInput: 0, loads: true, address } } }, /"st".*store/],
    [
      "an offset before its base",
      { opcodes: { ld: { loads: true, address: { base: 2, offset: 0 } } } },
      /"ld".*offset/,
    ],
    [
      "reading back a store whose value is not named",
      { opcodes: { st: { stores: true, address }, ld: { plainLoad: true, address, readsBack: [{ store: "st" }] } } },
      /"ld" reads back "st", which needs/,
    ],
  ])("%s", (_, spec, message) => {
    expect(() => defineTarget(spec as any)).toThrow(message);
    expect(() => defineTarget(spec as any)).toThrow(WindlassError);
  });
});

describe("contradictions", () => {
  const address = { base: 0, offset: 1 };
  const sum = (...factors) => ({ bits: 32, factors });
  const less = { bits: 32, condition: "lt_s" };
  const others = { greater: { computes: "i32.gt_s" }, above: { computes: "i32.gt_u" }, put: { stores: true } };
  const define = (op) => defineTarget({ opcodes: { ...others, op } } as any);

  test.each([
    [{ pure: true, loads: true }, "is pure, but has `loads`"],
    [{ pure: true, mayTrap: true }, "is pure, but has `mayTrap`"],
    [{ role: "copy", sideEffects: true }, 'has the role "copy"'],
    [{ rematerializable: true, call: true }, "is rematerializable"],
    [{ jump: true, branch: true }, "always jumps"],
    [{ stops: true, returns: true }, "stops, but has `returns`"],
    [{ indirect: true }, "does not end its block"],
    [{ computes: "i32.div_s", mayTrap: false }, "which may trap"],
    [{ computes: "i64.rem_u", pure: true }, "which may trap"],
    [{ computes: "i32.add", loads: true }, "but has `loads`"],
    [{ computes: "i32.add", sideEffects: true }, "but has `sideEffects`"],
    [{ computes: "i32.add", results: 2 }, "several results"],
    [{ computes: "i32.add", branch: true }, "decides no branch"],
    [{ computes: "br_if" }, "is no branch"],
    [{ computes: "i32.sub", addsImmediate: true }, "but adds an immediate"],
    [{ computes: "i32.sub", sum: sum(1, 1) }, "another sum"],
    [{ computes: "i64.add", sum: sum(1, 1) }, "another sum"],
    [{ addsImmediate: true, sum: sum(1, -1) }, "another sum"],
    [{ branch: true, computes: "i32.lt_u", takenIf: less }, 'is taken if "i32.lt_s"'],
    ...["i32.sub", "i64.shl", "f64.div", "f32.lt", "i32.le_u", "select"].map((computes) => [
      { computes, commutes: true },
      "does not commute",
    ]),
    [{ computes: "i32.add", commutes: { inputs: [0, 2] } }, "does not commute"],
    [{ computes: "i32.lt_s", commutes: { inputs: [0, 1], opcode: "above" } }, 'does not commute to "i32.gt_u"'],
    [{ sum: sum(1, -1), commutes: true }, "sum that does not commute"],
    [{ branch: true, takenIf: less, commutes: true }, "does not commute"],
    [{ commutes: { inputs: [1, 1] } }, "with itself"],
    [{ commutes: { inputs: [0, 1], flips: { input: 1, bits: 1 } } }, "also swaps"],
    [{ stores: true, address, storedInput: 1 }, "within its address"],
    [{ loads: true, address: { ...address, inputs: 1 } }, "beyond the inputs"],
    [{ loads: true, address, unfold: { load: "greater", compute: "above", class: "any", size: 4 } }, "does not load"],
    [{ loads: true, address, unfold: { load: "op", compute: "put", class: "any", size: 4 } }, "but has `stores`"],
  ])("%j is refused", (op, message) => expect(() => define(op)).toThrow(message));

  test.each([
    { computes: "f64.mul", commutes: true },
    { computes: "i32.lt_s", commutes: { inputs: [1, 0], opcode: "greater" } },
    { computes: "select", commutes: { inputs: [0, 1], flips: { input: 2, bits: 1 } } },
    { computes: "i32.sub", sum: sum(1, -1), pure: true, writes: [] },
    { computes: "i32.or", sum: sum(1) },
    { branch: true, computes: "i32.lt_s", takenIf: less },
    { branch: true, computes: "br_if", takenIf: { bits: 32, condition: "ne" } },
    { branch: true, returns: true },
  ])("%j is none", (op) => expect(define(op).name).toBe("target"));

  test.each([
    [{ registers: { zero: { constant: true, allocatable: true } } }, '"zero" is constant'],
    [{ registers: { sp: { reserved: true, allocatable: true } } }, '"sp" is allocatable'],
    [{ classes: { int: { limit: 4, preserved: 5 } } }, "has 4 registers, but preserves 5"],
  ])("%j is refused", (rest, message) => expect(() => defineTarget({ opcodes: {}, ...rest } as any)).toThrow(message));
});
