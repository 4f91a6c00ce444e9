import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, WindlassError } from "windlass";

const engine = createEngine();
const control = { input: {}, again: { branch: true }, done: { returns: true } } as const;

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
  test("an opcode about which nothing is said is pure", () => expect(leavesGuardedBlock({})).toBe(true));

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
    const fn = engine.createFunction(defineTarget({ opcodes: { ...control, op: {} } }));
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
  const targets = [{}, { sideEffects: true }].map((op) => defineTarget({ opcodes: { ...control, op } }));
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
