import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, liveRanges } from "windlass";
import { TOY } from "../support/toy.js";

const engine = createEngine();
const toy = defineTarget(TOY);

function start(target = toy) {
  const fn = engine.createFunction(target) as any;
  const entry = fn.block();
  const find = (opcode) => fn.read().flatMap(({ instructions }) => instructions.filter((it) => it.opcode === opcode));
  return { fn, entry, a: entry.emit("any"), find };
}

describe("what an emitter needs comes back", () => {
  test("an access, as it was when it was built", () => {
    const { fn, entry, a, find } = start();
    const region = fn.region("rom", { readOnly: true });
    const memory = { region, size: 2, offset: 6, scopes: [3, 31], volatile: true };
    entry.emit("load", [a, 0], { memory });
    entry.emit("load", [a, 0]);
    const expected = { ...memory, readOnly: true };
    memory.size = 4;
    expect(find("load").map((load) => load.memory)).toEqual([expected, undefined]);
    expect(find("load")[0].memory.region).toBe(region);
  });

  test("a merged load has the facts of both, and a forwarded one has none", () => {
    const { fn, entry, a, find } = start();
    const loads = [
      { inBounds: true, region: fn.region("x"), regionOffset: 0 },
      { region: fn.region("y"), regionOffset: 0 },
    ].map((facts) => entry.emit("load", [a, 0], { memory: { ...facts, size: 4, unshared: true } }));
    entry.emit("store8", [a, a, 8], { memory: { size: 1 } });
    entry.emit("ret", [...loads, entry.emit("load8", [a, 8], { memory: { size: 1 } })]);
    fn.run(["cse"]);
    expect(find("load").map(({ memory }) => memory)).toEqual([{ size: 4, unshared: true }]);
    expect(find("zext8").map(({ memory }) => memory)).toEqual([undefined]);
  });

  test("a load that serves for very many keeps its extent", () => {
    const { fn, entry, a, find } = start();
    const load = (_, n) => entry.emit("load", [a, 0], { memory: { region: fn.region(`r${n}`), size: 2, offset: 4 } });
    entry.emit("ret", Array.from({ length: 12 }, load));
    fn.run(["cse"]);
    expect(find("load")[0].memory).toEqual({ size: 2, offset: 4 });
  });

  test("a call's registers, convention and effects", () => {
    const { fn, entry, find } = start();
    const options = { reads: ["r0"], writes: ["r1"], convention: "keeps_some", effects: { writes: [fn.region("x")] } };
    entry.emit("call", [], options);
    entry.emit("ret");
    fn.run();
    expect(find("call")).toEqual([{ opcode: "call", results: [], inputs: [], ...options }]);
  });

  test("edges, before a run and after it", () => {
    const { fn, entry, a } = start();
    const [next, far, pad] = [fn.block(), fn.block(), fn.block({ landingPad: true })];
    entry.emit("call");
    entry.addSuccessor(pad);
    entry.emit("br", [a, far]);
    next.emit("br", [a, far, next]);
    for (const block of [far, pad]) block.emit("ret");
    const ids = (blocks) => blocks.map(({ id }) => id).join();
    const edges = () => fn.read().map(({ successors, predecessors }) => `${ids(predecessors)} > ${ids(successors)}`);
    expect(edges()).toEqual([" > 3,2,4", "1,2 > 3,2", "1,2 > ", "1 > "]);
    fn.run([]);
    expect(edges()).toEqual([" > 3,2,4", "1,2 > 3,2", "1,2 > ", "1 > "]);
  });
});

describe("phis as copies", () => {
  const { any, sub, br, ret } = TOY.opcodes;
  const count = { branch: true, results: 1 };
  const withoutJump = defineTarget({ opcodes: { any, sub, br, ret, count }, classes: { gpr: {}, fpr: {} } });
  const spell = (operand) => (operand.kind === "block" ? "bb." : "%") + operand.id;
  const text = (code) =>
    code.map(({ instructions }) =>
      instructions
        .map(({ opcode, results, inputs }) => [opcode, ...[...results, ...inputs].map(spell)].join(" "))
        .join("; "),
    );

  function loop(target, returnsOld: boolean) {
    const { fn, entry, a } = start(target);
    const [body, exit] = [fn.block(), fn.block()];
    const phi = body.phi({ class: "fpr" });
    const next = body.emit("sub", [phi]);
    body.emit("br", [body]);
    phi.addInput(a, entry);
    phi.addInput(next, body);
    exit.emit("ret", [returnsOld ? phi : next]);
    return fn;
  }

  test("go before the branch where nothing needs the old value", () => {
    expect(text(loop(toy, false).read({ phis: "copies" }))).toEqual([
      "any %1; COPY %2 %1",
      "sub %3 %2; COPY %2 %3; br bb.2",
      "ret %3",
    ]);
  });

  test("get a block of their own where something does", () => {
    const fn = loop(toy, true);
    const before = fn.print();
    const code = fn.read({ phis: "copies" });
    expect(text(code).slice(1)).toEqual(["sub %3 %2; br bb.4", "ret %2", "COPY %2 %3; jmp bb.2"]);
    expect(code[1].predecessors.map(spell)).toEqual(["bb.1", "bb.4"]);
    expect(() => code[3].block.emit("ret")).toThrow("added by read()");
    expect(fn.print()).toBe(before);
  });

  test("go through a new value on a target that has no jump", () => {
    const fn = loop(withoutJump, true);
    const code = fn.read({ phis: "copies" });
    expect(text(code)).toEqual(["any %1; COPY %4 %1", "COPY %2 %4; sub %3 %2; COPY %4 %3; br bb.2", "ret %2"]);
    expect(fn.classOf(code[0].instructions[1].results[0])).toBe("fpr");
  });

  test("are refused where no place exists", () => {
    const { fn, entry, a } = start(withoutJump);
    const body = fn.block();
    const phi = body.phi();
    phi.addInput(a, entry);
    phi.addInput(body.emit("count", [phi, body]), body);
    fn.block().emit("ret");
    expect(() => fn.read({ phis: "copies" })).toThrow("needs a block between the two");
  });

  test("stay right for values that live through too many blocks to follow", () => {
    const { fn, entry, a } = start();
    const body = Array.from({ length: 600 }, () => fn.block());
    const [phi, exit] = [body[0].phi(), fn.block()];
    for (const block of body.slice(0, -1)) block.emit("use", block === body[300] ? [a] : []);
    phi.addInput(entry.emit("any"), entry);
    phi.addInput(body[599].emit("sub", [phi]), body[599]);
    body[599].emit("br", [body[0]]);
    exit.emit("br", [fn.block()]);
    const last = fn.block();
    last.emit("ret", [phi]);
    const code = fn.read({ phis: "copies" });
    expect(text(code).at(-1)).toBe("COPY %2 %4; jmp bb.2");
    const count = code.flatMap(({ instructions }) => instructions).length;
    expect(liveRanges(code).find(({ value }) => value === a)).toMatchObject({ start: 0, end: 2 * count - 1 });
  });

  test("are what liveRanges needs", () => {
    expect(() => liveRanges(loop(toy, true).read())).toThrow('phis: "copies"');
    const ranges = liveRanges(loop(toy, false).read({ phis: "copies" }));
    expect(ranges.map(({ value, start, end }) => [value.id, start, end])).toEqual([
      [1, 1, 2],
      [2, 3, 9],
      [3, 5, 10],
    ]);
  });
});
