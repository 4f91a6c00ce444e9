import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, WindlassError } from "windlass";
import { TOY } from "../support/toy.js";

const engine = createEngine();
const toy = defineTarget(TOY);
const verify = { verify: true };
const opcodes = (fn) => fn.read().map(({ instructions }) => instructions.map(({ opcode }) => opcode).join(" "));

function start(target = toy) {
  const fn = engine.createFunction(target);
  const entry = fn.block();
  return { fn, entry, a: entry.emit("any") };
}

describe("reading back", () => {
  test("every kind of operand comes back as it went in, and outlives the function", () => {
    const { fn, entry, a } = start();
    const inputs = [a, 0, -1, 2 ** 31, -(2 ** 53) + 1, 2n ** 62n, "r1", fn.slot(8), fn.symbol("a b"), fn.symbol("a b")];
    const [x, y] = entry.emit("pair", inputs, { tag: "mine", reads: ["r2"], writes: ["r3"] });
    entry.emit("call", [5n, 2n ** 64n - 1n], { into: ["r0"], convention: "keeps_some" });
    const exit = fn.block();
    entry.emit("jmp", [exit]);
    const code = fn.read();
    fn.dispose();
    expect(code.map(({ block }) => block)).toEqual([entry, exit]);
    const [, pair, call, jump] = code[0].instructions;
    expect(pair).toEqual({ opcode: "pair", results: [x, y], inputs, tag: "mine", reads: ["r2"], writes: ["r3"] });
    pair.inputs.forEach((input, at) => expect(input).toBe(inputs[at]));
    expect(call).toEqual({
      opcode: "call",
      results: ["r0"],
      inputs: [5, -1],
      tag: undefined,
      convention: "keeps_some",
    });
    expect(jump.inputs[0]).toBe(exit);
  });

  test("a tag follows its instruction into a new block, and onto its clones", () => {
    const { fn, entry, a } = start();
    const [loop, exit, one, other] = [fn.block(), fn.block(), fn.block(), fn.block()];
    const cold = entry.emit("sqrt", [a, 1], { tag: "cold" });
    entry.emit("br", [exit]);
    loop.emit("use", [loop.emit("sqrt", [a], { tag: "invariant" })]);
    loop.emit("br", [loop]);
    const neither = fn.block();
    exit.emit("br", [one, other, neither]);
    neither.emit("ret");
    one.emit("ret", [cold]);
    other.emit("ret", [cold]);
    expect(fn.run(["licm", "sink"], verify).licm.preheaders).toBe(1);
    const tags = fn.read().map(({ instructions }) => instructions.flatMap(({ tag }) => tag ?? []).join());
    expect(tags).toEqual(["", "invariant", "", "", "cold", "cold", ""]);
  });

  test("phis go to the top of their block, and can gain inputs after the function has been looked at", () => {
    const { fn, entry, a } = start();
    const loop = fn.block();
    const next = loop.emit("any");
    const phi = loop.phi();
    phi.addInput(a, entry);
    expect(fn.read()[1].instructions[0].inputs).toEqual([a, entry]);
    phi.addInput(next, loop);
    loop.emit("jmp", [loop]);
    fn.run([], verify);
    expect(fn.print()).toContain("%3:gpr = PHI %1, %bb.1, %2, %bb.2\n    %2:gpr = any");
  });
});

test("a copy and a phi take the class of their input, unless given one", () => {
  const { fn, entry } = start();
  const float = entry.emit("any", [], { class: "fpr" });
  const next = fn.block();
  const [same, given] = [next.phi(), next.phi({ class: "low" })];
  same.addInput(float, entry);
  given.addInput(float, entry);
  const values = [same, given, next.copy(float), next.copy(float, { class: "gpr" }), next.copy("r0")];
  expect(values.map((value) => fn.classOf(value))).toEqual(["fpr", "low", "fpr", "gpr", "gpr"]);
});

test("the facts of an access are those that its options held when it was built", () => {
  const { fn, entry, a } = start();
  const memory = { region: fn.region("cells"), size: 4, regionOffset: 0 };
  entry.emit("load", [a, 0], { memory });
  memory.regionOffset = 4;
  entry.emit("load", [a, 4], { memory });
  expect(fn.print().match(/\+ \d/g)).toEqual(["+ 0", "+ 4"]);
});

test("any number of equal loads merge into one that can still leave a loop", () => {
  const { any, use, load, store, jmp } = TOY.opcodes;
  const { fn, a } = start(defineTarget({ opcodes: { any, use, load, store, jmp } }));
  const [region, loop] = [fn.region("cells"), fn.block()];
  for (let n = 0; n < 20; n++) loop.emit("use", [loop.emit("load", [a, 0], { memory: { region, size: 4 } })]);
  loop.emit("jmp", [loop]);
  fn.run(["cse", "licm"], verify);
  expect(opcodes(fn)[0]).toBe("any load");
});

describe("a misuse is refused, and leaves the function as it was", () => {
  const foreign = start();
  test.each([
    [({ entry }) => entry.emit("ad"), 'unknown opcode "ad"'],
    [({ entry }) => entry.emit("PHI"), "use block.phi()"],
    [({ entry, a }) => entry.emit("add", a), "must be an array"],
    [({ entry, a }) => entry.emit("add", [a, undefined]), 'input 1 of "add" is undefined'],
    [({ entry, a }) => entry.emit("add", [a, 1.5]), "is 1.5, but must be a safe integer"],
    [({ entry, a }) => entry.emit("add", [a, 2n ** 64n]), "at most 64 bits"],
    [({ entry, a }) => entry.emit("add", [a, { kind: "value", id: 1 }]), "did not come from this builder"],
    [({ entry, a }) => entry.emit("load", [a], { memory: { region: "heap" } }), 'use fn.region("heap")'],
    [({ entry, a }) => entry.emit("add", [a, foreign.a]), "belongs to another function"],
    [({ entry }) => entry.emit("jmp", [foreign.entry]), "belongs to another function"],
    [({ entry, fn }) => entry.emit("sub", [fn.region("r")]), "a region, which cannot go there"],
    [({ entry }) => entry.emit("sub", ["r9"]), 'unknown register "r9"'],
    [({ entry }) => entry.emit("sub", [entry]), "must be a jump or a branch"],
    [({ entry }) => entry.emit("jmp"), "must name a block"],
    [({ entry }) => entry.emit("sub", [], null), "options must be an object"],
    [({ entry }) => entry.emit("sub", [], { tags: 1 }), 'unknown property "tags"'],
    [({ entry }) => entry.emit("sub", [], { class: "vector" }), 'unknown class "vector"'],
    [({ entry }) => entry.emit("sub", [], { into: "r0" }), "into must be an array"],
    [({ entry }) => entry.emit("pair", [], { into: ["r0"] }), "has 2 results"],
    [({ entry }) => entry.emit("sub", [], { effects: {} }), "is not a call"],
    [({ entry }) => entry.emit("sub", [], { memory: {} }), "neither loads nor stores"],
    [({ entry }) => entry.emit("call", [], { convention: "c" }), 'unknown convention "c"'],
    [({ entry, a }) => entry.emit("load", [a, 0], { memory: { volatil: true } }), 'unknown property "volatil"'],
    [({ entry, a }) => entry.emit("load", [a, 0], { memory: { size: 0 } }), "size must be a whole number"],
    [({ entry, a }) => entry.emit("load", [a, 0], { memory: { offset: "4" } }), "offset must be a whole number"],
    [({ entry, a }) => entry.emit("load", [a, 0], { memory: { scopes: [32] } }), "scopes[0] must be"],
    [({ entry, a, fn }) => entry.emit("load", [a, 0], { memory: fn.region("r") }), "unknown property"],
    [({ entry, a }) => entry.emit("store", [a, a, 0], { memory: { readOnly: true } }), "read-only"],
    [({ entry }) => entry.copy(5), "the source of a copy is 5"],
    [({ entry }) => entry.phi({ into: ["r0"] }), 'unknown property "into"'],
    [({ entry }) => entry.addSuccessor(entry, "1"), "must be a number"],
    [({ fn }) => fn.run(["licn"]), 'there is no pass "licn"'],
    [({ fn }) => fn.run("licm"), "must be an array"],
    [({ fn }) => fn.run(["licm"], { licm: { policy: "best" } }), "policy must be one of"],
    [({ fn }) => fn.run(["post-ra-licm"]), "does not apply"],
  ])("%s", (misuse, message) => {
    const built = start();
    const before = built.fn.print();
    expect(() => misuse(built)).toThrow(message);
    expect(() => misuse(built)).toThrow(WindlassError);
    expect(built.fn.print()).toBe(before);
    built.entry.emit("ret", [built.a]);
    built.fn.run(undefined, verify);
    expect(opcodes(built.fn)).toEqual(["any ret"]);
  });

  test("building past the end of a block, or after a run", () => {
    const { fn, entry } = start();
    entry.emit("br", [entry]);
    expect(() => entry.emit("any")).toThrow("bb.1, which has already ended");
    entry.emit("ret");
    expect(() => entry.emit("ret")).toThrow("has already ended");
    fn.run();
    expect(() => fn.block()).toThrow("cannot be built on after a run");
  });

  test("a successor that nothing leads to", () => {
    const { fn, entry } = start();
    const [next, far] = [fn.block(), fn.block()];
    entry.addSuccessor(next, 9);
    entry.addSuccessor(far);
    expect(() => fn.run()).toThrow("bb.1 has no way to its successor bb.3");
    entry.emit("br", [far]);
    far.emit("ret");
    expect(fn.run([], verify).changed).toBe(false);
  });

  test("any use after dispose", () => {
    const { fn, entry, a } = start();
    const phi = entry.phi();
    fn.dispose();
    fn.dispose();
    const successor = start();
    const uses = [fn.block, fn.read, fn.print, fn.run].map((method) => () => method.call(fn));
    uses.push(
      () => entry.emit("any"),
      () => phi.addInput(a, entry),
      () => fn.classOf(a),
      () => fn.slot(4),
    );
    for (const use of uses) expect(use).toThrow("has been disposed");
    expect(opcodes(successor.fn)).toEqual(["any"]);
  });
});

test("functions of different targets can be built in turns", () => {
  const tiny = defineTarget({ opcodes: { any: { pure: true }, twice: { pure: true }, ret: { returns: true } } });
  const both = [start(), start(tiny)];
  for (let n = 0; n < 300; n++) both.forEach((it, at) => (it.a = it.entry.emit(at ? "twice" : "sqrt", [it.a])));
  for (const { entry, a } of both) entry.emit("ret", [a]);
  for (const { fn } of both) fn.run(undefined, verify);
  expect(both.map(({ fn }) => opcodes(fn)[0])).toEqual([
    `any ${"sqrt ".repeat(300)}ret`,
    `any ${"twice ".repeat(300)}ret`,
  ]);
});

test("an empty function runs, prints and reads", () => {
  const fn = engine.createFunction(toy);
  expect([fn.run(undefined, verify).changed, fn.print(), fn.read()]).toEqual([false, "", []]);
});
