// What a user's own target leaves out promises nothing, and a word that windlass/wasm also has is safe in its meaning there.
import { describe, expect, test } from "vitest";
import { createEngine, defineTarget } from "windlass";
import { record } from "windlass/report";

const opcodes = {
  argument: { pure: true },
  add: { computes: "i32.add" },
  use: { pure: true, results: 0, never: ["merge", "hoist", "sink"] },
  unknown: {},
  load: { plainLoad: true, address: { base: 0, offset: 1 }, readsBack: [{ store: "store" }] },
  store: { stores: true, address: { base: 1, offset: 2 }, storedInput: 0 },
  call: { call: true, results: 0 },
  jump: { jump: true },
  dispatch: { jump: true, indirect: true },
  leave: { jump: true, indirect: true, returns: true },
  branch: { branch: true },
  return: { returns: true },
};
const plain = defineTarget({ opcodes } as any);
const withRegisters = defineTarget({
  opcodes: {
    ...opcodes,
    compare: { results: 0, writes: ["flags"] },
    carry: { reads: ["flags"] },
    top: { reads: ["hp"] },
  },
  registers: { r0: {}, r1: {}, flags: { allocatable: false }, hp: { reserved: true } },
  conventions: { leaf: ["hp"] },
} as any);
const PASSES = ["fold", "licm", "cse", "load-pre", "dse", "promote", "sink", "dce"];

function start(target = plain) {
  const engine = createEngine();
  const recording = record(engine);
  const fn = engine.createFunction(target) as any;
  const entry = fn.block();
  const [p, q] = [0, 1].map((at) => entry.emit("argument", [at]));
  const run = (passes = PASSES) => fn.run(passes, { verify: true });
  /** The ids of the blocks that hold the opcode, once for each time. */
  const places = (opcode) =>
    fn
      .read()
      .flatMap(({ block, instructions }) => instructions.filter((it) => it.opcode === opcode).map(() => block.id));
  return { fn, entry, p, q, run, places, remarks: () => recording.remarks() };
}

/** Builds one block that returns what `build` gives, and counts what is left of an opcode. */
function left(opcode, build, target = plain) {
  const built = start(target);
  built.entry.emit("return", build(built) ?? []);
  built.run();
  return built.places(opcode).length;
}

describe("an undescribed opcode", () => {
  test("is neither merged nor removed, and remarks say what would help", () => {
    const { entry, run, places, remarks } = start();
    entry.emit("unknown", [7], { tag: "unused" });
    entry.emit("return", [entry.emit("unknown"), entry.emit("unknown", [], { tag: "repeat" })]);
    run();
    expect(places("unknown")).toHaveLength(3);
    const told = remarks().filter(({ kind }) => kind === "undescribed");
    expect(told.map(({ instruction, pass, declaration }) => [instruction.tag, pass, declaration])).toEqual([
      ["unused", "dce", "pure"],
      ["repeat", "cse", "pure"],
    ]);
  });

  test("may write memory", () => {
    const around = ({ entry, p }) => {
      const load = () => entry.emit("load", [p, 0], { memory: {} });
      return [load(), entry.emit("unknown"), load()];
    };
    expect(left("load", around)).toBe(2);
  });

  test.each([
    [undefined, 2],
    [{ writes: [] }, 1],
  ])("may write any register, given %j", (options, count) => {
    const twice = ({ entry, p, q }) =>
      [0, 1].map(() => {
        entry.emit("compare", [p, q]);
        const carry = entry.emit("carry");
        entry.emit("unknown", [], options);
        return carry;
      });
    expect(left("compare", twice, withRegisters)).toBe(count);
  });
});

describe("registers", () => {
  test.each([
    ["call", undefined, 1],
    ["unknown", undefined, 1],
    ["call", { reads: ["r0"] }, 1],
    ["call", { reads: ["r1"] }, 0],
    ["call", { reads: [] }, 0],
  ])("%s with %j leaves %i copies into r0", (opcode, options, count) => {
    const { entry, p, q, run, places } = start(withRegisters);
    entry.copy(p, { into: ["r0"] });
    entry.emit(opcode, [q], options);
    entry.emit("return", [], { reads: [] });
    run();
    expect(places("COPY")).toHaveLength(count);
  });

  test.each([
    [undefined, 2],
    ["leaf", 1],
  ])("a reserved register survives a call only by its convention: %s", (convention, count) => {
    const around = ({ entry }) => {
      const before = entry.emit("top");
      entry.emit("call", [], { convention });
      return [before, entry.emit("top")];
    };
    const { entry, fn, places } = start(withRegisters);
    entry.emit("return", around({ entry }));
    fn.run(["cse"], { cse: { policy: "modern", aggressive: true } });
    expect(places("top")).toHaveLength(count);
  });
});

describe("effects", () => {
  const loadsAround = (effectsOf) =>
    left("load", ({ fn, entry, p }) => {
      const load = () => entry.emit("load", [p, 0], { memory: { region: fn.region("a") } });
      const before = load();
      entry.emit("call", [], { effects: effectsOf(fn.region("a"), fn.region("b")) });
      return [before, load()];
    });

  test("without writes, a call may write anything", () => {
    expect([() => ({}), () => ({ reads: [] }), (a, b) => ({ reads: [b] })].map(loadsAround)).toEqual([2, 2, 2]);
  });

  test("with them, it writes nothing else", () => {
    const lists = [() => ({ writes: [] }), (a, b) => ({ reads: [a], writes: [b] }), (a) => ({ writes: [a] })];
    expect(lists.map(loadsAround)).toEqual([1, 1, 2]);
  });
});

describe("long lists of effects", () => {
  const many = (fn, count, within?) => Array.from({ length: count }, (_, n) => fn.region(`r${n}`, { within }));

  test("overlap exactly what their regions do", () => {
    const { fn, entry, p, run, places } = start();
    const root = fn.region("root");
    const parent = fn.region("parent", { within: root });
    const children = many(fn, 60, parent);
    const writes = children.filter((_, n) => n % 2).reverse();
    const loadsOf = (regions) =>
      regions.map((region, n) => entry.emit("load", [p, n], { memory: { region }, tag: region }));
    entry.emit("call", [], { effects: { reads: children, writes } });
    const later = (n) => fn.region("later", { within: children[n] });
    const [changed, spared] = [
      [root, parent, later(1), ...writes],
      [fn.region("other"), later(0), ...children.filter((child) => !writes.includes(child))],
    ];
    const before = loadsOf([...changed, ...spared]);
    entry.emit("call", [], { effects: { reads: children, writes } });
    entry.emit("return", [...before, ...loadsOf([...changed, ...spared])]);
    run(["cse"]);
    const tags = fn.read()[0].instructions.flatMap(({ tag }) => tag ?? []);
    expect(tags.slice(before.length).map((region) => changed.indexOf(region))).toEqual([...changed.keys()]);
    expect(places("call")).toHaveLength(2);
  });

  test("are read again when they have changed", () => {
    const around = ({ fn, entry, p }) => {
      const [region, writes] = [fn.region("cell"), many(fn, 20)];
      entry.emit("call", [], { effects: { writes } });
      const before = entry.emit("load", [p, 0], { memory: { region } });
      writes[7] = region;
      entry.emit("call", [], { effects: { writes } });
      return [before, entry.emit("load", [p, 0], { memory: { region } })];
    };
    expect(left("load", around)).toBe(2);
  });

  test("cannot write what is read-only", () => {
    const { fn, entry } = start();
    const writes = [...many(fn, 20), fn.region("rom", { readOnly: true })];
    expect(() => entry.emit("call", [], { effects: { writes } })).toThrow("read-only");
  });

  test("take the engine's memory once, however many calls share them", () => {
    const engine = createEngine();
    const fn = engine.createFunction(plain) as any;
    const [block, effects] = [fn.block(), { reads: [], writes: many(fn, 2000) }];
    for (let count = 0; count < 2000; count++) block.emit("call", [], { effects });
    expect(engine.memoryBytes).toBeLessThan(4 << 20);
  });
});

describe("regions", () => {
  const loadsAround = (first, second) =>
    left("load", ({ fn, entry, p, q }) => {
      const load = () => entry.emit("load", [p, 0], { memory: { region: first(fn) } });
      const before = load();
      entry.emit("store", [p, q, 0], { memory: { region: second(fn) } });
      return [before, load()];
    });
  const named = (name, parent?) => (fn) => fn.region(name, { within: parent && fn.region(parent) });

  test("one name under one parent is one region", () => {
    expect(loadsAround(named("heap"), named("heap"))).toBe(2);
    expect(loadsAround(named("cell", "heap"), named("cell", "heap"))).toBe(2);
    expect(loadsAround(named("cell", "heap"), named("cell", "stack"))).toBe(1);
  });

  test("its promises cannot change", () => {
    const { fn } = start();
    const rom = fn.region("rom", { readOnly: true });
    expect(fn.region("rom")).toBe(rom);
    expect(fn.region("rom", { readOnly: true, unshared: false })).toBe(rom);
    expect(() => fn.region("rom", { readOnly: false })).toThrow("another value of readOnly");
    expect(() => fn.region("rom", { neverTraps: true })).toThrow("another value of neverTraps");
  });
});

describe("one opcode for several kinds of access", () => {
  test.each([
    [{ size: 4 }, { size: 4 }, 1],
    [{ size: 1 }, { size: 4 }, 2],
    [{ size: 4 }, {}, 2],
    [{ size: 4, offset: 0 }, { size: 4 }, 1],
    [{ size: 4, offset: 8 }, { size: 4, offset: 8 }, 1],
    [{ size: 4, offset: 8 }, { size: 4 }, 2],
    [{ size: 4, offset: 8 }, { size: 4, offset: 16 }, 2],
  ])("loads with %j and %j leave %i", (first, second, count) => {
    const both = ({ entry, p }) => [first, second].map((memory) => entry.emit("load", [p, 0], { memory }));
    expect(left("load", both)).toBe(count);
  });

  test.each([
    [{ size: 4 }, { size: 4 }, 0],
    [{ size: 1 }, { size: 4 }, 1],
    [{ size: 4 }, { size: 1 }, 1],
    [{ size: 4, offset: 8 }, { size: 4 }, 1],
  ])("a store with %j and a load with %j leave %i", (stored, loaded, count) => {
    const both = ({ entry, p, q }) => {
      entry.emit("store", [q, p, 0], { memory: stored });
      return [entry.emit("load", [p, 0], { memory: loaded })];
    };
    expect(left("load", both)).toBe(count);
  });

  test("a store is not dead for one at another offset", () => {
    const both = ({ entry, p, q }) =>
      [4, 8].forEach((offset) => entry.emit("store", [q, p, 0], { memory: { size: 4, offset } }));
    expect(left("store", both)).toBe(2);
  });

  test.each([
    ["offsets from two pointers", ({ q }) => [q, 0], { offset: 8 }, { offset: 16 }, 2],
    ["an offset that equals an input", ({ p }) => [p, 8], { offset: 8 }, {}, 2],
    ["an input that the address does not name", ({ p, q }) => [p, 8, q], {}, {}, 2],
    ["offsets in the region", ({ q }) => [q, 0], { regionOffset: 8 }, { regionOffset: 16 }, 1],
    ["offsets as inputs", ({ p }) => [p, 8], {}, {}, 1],
  ])("a store between two loads: %s", (_, addressOf, loaded, stored, count) => {
    const around = (built) => {
      const { fn, entry, p } = built;
      const common = { region: fn.region("heap"), size: 4 };
      const load = () => entry.emit("load", [p, 0], { memory: { ...common, ...loaded } });
      const before = load();
      entry.emit("store", [p, ...addressOf(built)], { memory: { ...common, ...stored } });
      return [before, load()];
    };
    expect(left("load", around)).toBe(count);
  });
});

test.each([
  [{ inBounds: true }, 3],
  [{ neverTraps: true }, 1],
])("a guarded load with %j ends in block %i", (promise, block) => {
  for (const isOfRegion of [false, true]) {
    const { fn, p, q, run, places } = start();
    const [head, guarded, latch, exit] = Array.from({ length: 4 }, () => fn.block());
    head.emit("branch", [q, latch]);
    const memory = isOfRegion ? { region: fn.region("table", promise), size: 4 } : { ...promise, size: 4 };
    guarded.emit("use", [guarded.emit("load", [p, 0], { memory })]);
    latch.emit("branch", [p, head]);
    exit.emit("return");
    run();
    expect(places("load")).toEqual([block]);
  }
});

describe("a function that contradicts itself is refused", () => {
  test.each([
    ["an ordinary instruction", ({ entry, p }) => entry.emit("use", [p])],
    ["a call", ({ entry }) => entry.emit("call")],
    ["a branch that may not be taken", ({ fn, p }) => ((loop) => loop.emit("branch", [p, loop]))(fn.block())],
    ["nothing", ({ fn, entry }) => entry.emit("jump", [fn.block()])],
  ])("its last block ends in %s", (_, build) => {
    const built = start();
    build(built);
    expect(built.run).toThrow("is the last block, but has no end");
  });

  test("unless nothing leads to that block", () => {
    const { fn, entry, p, run, places } = start();
    entry.emit("leave", [p]);
    fn.block();
    run();
    expect(places("leave")).toEqual([1]);
  });

  test("an indirect jump has no successor", () => {
    const { fn, entry, p, run } = start();
    entry.emit("dispatch", [p]);
    fn.block().emit("return");
    expect(run).toThrow("declare where it goes with addSuccessor");
  });

  test("an access excludes its own scope, or a spill slot has its address taken", () => {
    const { fn, entry, p } = start();
    expect(() => entry.emit("load", [p, 0], { memory: { scopes: [1], excludes: [0, 1] } })).toThrow("own scopes");
    expect(() => entry.emit("add", [fn.slot(4, { spill: true }), 0])).toThrow("address of a spill slot");
  });
});

describe("the advice to use two regions", () => {
  function adviceFor(addressOf, stored = {}, loaded = {}) {
    const { fn, entry, p, q, run, remarks } = start();
    const [loop, exit] = [fn.block(), fn.block()];
    const walker = loop.phi();
    const region = fn.region("heap");
    const value = loop.emit("load", [p, 4], { memory: { region, size: 4, ...loaded }, tag: "load" });
    loop.emit("store", [value, ...addressOf({ p, q, walker })], { memory: { region, size: 8, ...stored } });
    walker.addInput(p, entry);
    walker.addInput(loop.emit("add", [walker, 64]), loop);
    loop.emit("branch", [q, loop]);
    exit.emit("return");
    run(["licm"]);
    const { kind, declaration } = remarks().find(({ instruction }) => instruction.tag === "load");
    expect(kind).toBe("clobbered");
    return declaration;
  }

  test("is given for accesses that may be apart", () => expect(adviceFor(({ q }) => [q, 0])).toBe("region"));

  test("is not given for accesses that are sure to share a byte", () => {
    expect(adviceFor(({ p }) => [p, 4])).toBeUndefined();
    expect(adviceFor(({ p }) => [p, 0])).toBeUndefined();
    expect(adviceFor(({ p }) => [p, 6], { size: undefined })).toBeUndefined();
    expect(adviceFor(({ walker }) => [walker, 0])).toBeUndefined();
    expect(adviceFor(({ q }) => [q, 0], { regionOffset: 0 }, { regionOffset: 4 })).toBeUndefined();
  });
});
