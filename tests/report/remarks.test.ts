import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, type Engine } from "windlass";
import { readIr, readMir } from "windlass/llvm";
import { formatRemark, htmlReport, record, type Recording } from "windlass/report";
import { WORDINGS } from "../../host/report/wording.js";
import { callerIn } from "../../host/report/locations.js";
import { IR, lineOf, mirOf } from "./inputs.js";

const specWith = (limit: number) =>
  ({
    opcodes: {
      argument: { pure: true },
      add: { pure: true },
      mul: { pure: true, latency: 3 },
      load: { loads: true },
      store: { stores: true },
      call: { call: true, results: 0 },
      jump: { jump: true },
      branch: { branch: true },
      return: { returns: true },
    },
    classes: { r: { limit, preserved: limit } },
  }) as const;

/** A loop that may not run, round what `fill` emits. `fill` returns a value for the loop to add up. */
function loop(engine: Engine, fill: (body: any, base: any, fn: any) => any, limit = 16) {
  const fn = engine.createFunction(defineTarget(specWith(limit)), { name: "kernel" });
  const [entry, header, body, exit] = [fn.block(), fn.block(), fn.block(), fn.block()];
  const base = entry.emit("argument", [0]);
  entry.emit("jump", [header]);
  const sum = header.phi();
  header.emit("branch", [sum, base, body, exit]);
  sum.addInput(base, entry);
  sum.addInput(body.emit("add", [sum, fill(body, base, fn)]), body);
  body.emit("jump", [header]);
  exit.emit("return", [sum]);
  return fn;
}

function remarksOn(fill: Parameters<typeof loop>[1], passes: any = ["licm"], limit?: number) {
  const engine = createEngine();
  const recording = record(engine);
  const fn = loop(engine, fill, limit);
  fn.run(passes);
  fn.dispose();
  return recording.remarks();
}

const kindsIn = (recording: Recording) => recording.remarks().map((remark) => `${remark.function} ${remark.kind}`);

describe("each hint names the declaration that lets the load leave", () => {
  const withStore = (isApart: boolean) => (body: any, base: any, fn: any) => {
    const region = fn.region("a", { neverTraps: true });
    const value = body.emit("load", [base, 0], { tag: "the load", memory: { region } });
    body.emit("store", [value, value], { tag: "culprit", memory: { region: isApart ? fn.region("b") : region } });
    return value;
  };
  const withCall = (hasEffects: boolean) => (body: any, base: any, fn: any) => {
    const value = body.emit("load", [base], {
      tag: "the load",
      memory: { region: fn.region("a", { neverTraps: true }) },
    });
    body.emit("call", [value], { tag: "culprit", effects: hasEffects ? { writes: [fn.region("b")] } : undefined });
    return value;
  };
  const trapping = (neverTraps: boolean) => (body: any, base: any, fn: any) =>
    body.emit("load", [base], { tag: "the load", memory: { region: fn.region("a", { neverTraps }) } });
  const undescribed = (isDescribed: boolean) => (body: any, base: any) =>
    body.emit("load", [base], { tag: "the load", memory: isDescribed ? { neverTraps: true } : undefined });

  test.each([
    ["region", 'different regions (both use "a")', "clobbered", "culprit", withStore],
    ["effects", "`effects`", "clobbered", "culprit", withCall],
    ["neverTraps", "even where the program skips it, declare it `neverTraps`", "may-trap", undefined, trapping],
    ["memory", "`memory`", "ordered", undefined, undescribed],
  ])("%s", (declaration, words, kind, culprit, build) => {
    const about = (isDeclared: boolean) =>
      remarksOn(build(isDeclared)).filter(({ instruction }) => instruction.tag === "the load");
    expect(about(false)).toMatchObject([
      { outcome: "missed", kind, declaration, hint: expect.stringContaining(words) },
    ]);
    expect(about(false)[0].other?.tag).toBe(culprit);
    expect(about(true)).toMatchObject([{ outcome: "changed", kind: "hoisted", pass: "licm" }]);
  });

  test("`noalias`, in MIR", () => {
    const kindOfLoad = (attribute: string) => {
      const engine = createEngine();
      const recording = record(engine);
      readMir(engine, mirOf(["f"], attribute)).functions[0].run(["licm"]);
      return recording.remarks().find(({ instruction }) => instruction.text.includes("LDRWui"))?.kind;
    };
    expect([kindOfLoad(""), kindOfLoad("noalias")]).toEqual(["clobbered", "hoisted"]);
  });
});

describe("a remark points at the user's own instruction", () => {
  test("from the builder: its tag, its text as built, and the call that made it", () => {
    const tag = { pc: 4 };
    const [remark, ...rest] = remarksOn(
      (body, base) => {
        const first = body.emit("mul", [base, base], { tag: "first" });
        return body.emit("add", [first, body.emit("mul", [base, base], { tag })]);
      },
      ["cse"],
    );
    expect(rest).toEqual([]);
    expect(remark).toMatchObject({ function: "kernel", kind: "merged", other: { tag: "first" } });
    expect(remark.instruction.tag).toBe(tag);
    expect(remark.instruction.text).toBe("%4:r = mul %1, %1");
    const file = fileURLToPath(import.meta.url);
    const line = lineOf(readFileSync(file, "utf8"), '{ tag: "first" }');
    expect([remark.other?.location, remark.instruction.location]).toMatchObject([
      { file, line },
      { file, line: line + 1 },
    ]);
  });

  test("from a file with Windows line ends and a byte-order mark: its line and column", () => {
    const text = mirOf(["f"]);
    const engine = createEngine();
    const recording = record(engine);
    readMir(engine, `\uFEFF${text.replaceAll("\n", "\r\n")}`, { fileName: "f.mir" }).functions[0].run(["cse"]);
    expect(recording.remarks()[0].instruction).toEqual({
      text: "%second:gpr32 = ADDWrr %a, %a",
      location: { file: "f.mir", line: lineOf(text, "%second:"), column: 5 },
    });
  });

  test("from LLVM IR: the use of a constant, and the base that a pass made for it", () => {
    const engine = createEngine();
    const recording = record(engine);
    readIr(engine, IR, { fileName: "f.ll" }).functions[0].run();
    const at = (part: string) => ({ location: { file: "f.ll", line: lineOf(IR, part), column: 3 } });
    const other = { text: "%const = bitcast i64 7046029254386353131 to i64" };
    expect(recording.remarks()).toMatchObject([
      { kind: "constant-shared", instruction: at("%x ="), other },
      { kind: "rebased", instruction: at("%y ="), other, amount: 8 },
      { kind: "constant-shared", instruction: at("%z ="), other },
    ]);
  });

  test("with no location, the text stands in for it", () => {
    const engine = createEngine();
    const fn = loop(engine, (body, base) => body.emit("mul", [base, base]));
    const recording = record(engine);
    fn.run(["licm"]);
    expect(recording.remarks().map(formatRemark)).toEqual([
      "`%3:r = mul %1, %1`: remark: hoisted out of the loop, to bb.1 [licm in kernel]",
    ]);
  });

  test.each([
    ["    at make (file:///w/dist/a.js:1:1)\n    at f (file:///my%20jit/a.js:3:9)", "/my jit/a.js"],
    [
      "    at make (/w/host/report/a.ts:1:1)\n    at /w/host/b.ts:2:2\n    at /Files (x86)/a.js:3:9",
      "/Files (x86)/a.js",
    ],
    ["make@https://x.test/w/a.js:1:1\n@https://x.test/@me/a.js:3:9", "https://x.test/@me/a.js"],
    ["    at make (/app/all.js:1:1)\n    at f (/app/all.js:3:9)\n    at run (node:internal/main:3:9)", undefined],
  ])("the caller in a stack (%#)", (stack, file) => {
    expect(callerIn({ stack } as Error)).toEqual(file && { file, line: 3, column: 9 });
  });
});

test("a volatile access is named as the cause, with no hint", () => {
  const fill = (body: any, base: any, fn: any) => {
    body.emit("load", [base, 8], { memory: { volatile: true } });
    return body.emit("load", [base], { tag: 1, memory: { region: fn.region("a", { neverTraps: true }) } });
  };
  const [remark] = remarksOn(fill).filter(({ instruction }) => instruction.tag);
  expect([remark.message.replace(/\d+/, "N"), remark.hint]).toEqual([
    "not hoisted: may not pass the load at line N, which is volatile or atomic",
    undefined,
  ]);
});

test("a lack of registers says how many the loop would need", () => {
  const invariants = (body: any, base: any) => {
    let chain = body.emit("load", [base]);
    for (let n = 0; n < 8; n++) chain = body.emit("add", [chain, body.emit("add", [base, n])]);
    return chain;
  };
  const short = (limit: number) => remarksOn(invariants, ["licm"], limit).filter(({ kind }) => kind === "pressure");
  expect(short(32)).toEqual([]);
  expect(short(7)[0]).toMatchObject({
    amount: 8,
    message: "not hoisted: would need an 8th register, and the target has 7",
  });
});

test.each([
  ["sink", "not sunk: may trap, and the trap must stay where it is"],
  ["loop-sink", "not sunk: may be overwritten by a store or a call"],
])("%s says why a load stays in front of the loop", (pass, message) => {
  const engine = createEngine();
  const recording = record(engine);
  const fn = engine.createFunction(defineTarget({ ...specWith(16), traps: "keep" }));
  const [entry, body, exit] = [fn.block(), fn.block(), fn.block()];
  const base = entry.emit("argument", [0]);
  const loaded = entry.emit("load", [base], { memory: {}, tag: "load" });
  entry.emit("jump", [body]);
  body.emit("branch", [base, base, body, exit]);
  exit.emit("return", [loaded]);
  fn.run([pass as "sink"]);
  expect(recording.remarks().filter(({ instruction }) => instruction.tag)).toMatchObject([{ pass, message }]);
});

describe("a recording", () => {
  const MIR = mirOf(["one", "two"]);

  test("takes only the functions that its filter picks, until it is cleared or stopped", () => {
    const engine = createEngine();
    const recording = record(engine, { filter: (name) => name === "two" });
    const run = () => readMir(engine, MIR).functions.forEach((fn) => fn.run(["cse"]));
    run();
    expect(kindsIn(recording)).toEqual(["two merged"]);
    recording.clear();
    expect(kindsIn(recording)).toEqual([]);
    run();
    recording.stop();
    run();
    expect(kindsIn(recording)).toEqual(["two merged"]);
    expect(kindsIn(record(engine))).toEqual([]);
  });

  test("says each thing once, however often a pass runs", () => {
    const engine = createEngine();
    const recording = record(engine);
    const [fn] = readMir(engine, MIR).functions;
    fn.run(["licm", "licm"]);
    fn.run(["cse", "licm"]);
    expect(kindsIn(recording)).toEqual(["one merged", "one clobbered", "one hoisted"]);
  });

  test("drops the reason for an instruction that a later pass removes", () => {
    const unused = (body: any, base: any, fn: any) => {
      const memory = { region: fn.region("a", { neverTraps: true }) };
      body.emit("load", [base], { memory });
      body.emit("store", [base, base], { memory });
      return base;
    };
    const kinds = (passes: string[]) =>
      remarksOn(unused, passes).flatMap(({ kind, instruction }) => (instruction.text.includes("= load") ? kind : []));
    expect([kinds(["licm"]), kinds(["licm", "dce"])]).toEqual([["clobbered"], ["dead"]]);
  });

  test("refuses misuse", () => {
    const engine = createEngine();
    expect(() => record(engine, { filter: "one" as any })).toThrow("options.filter must be a function");
    expect(() => record({} as any)).toThrow("expected an engine");
    const recording = record(engine);
    readMir(engine, MIR).functions.forEach((fn) => fn.run(["cse"]));
    expect(() => recording.explain("three")).toThrow(
      'no function "three" has been recorded; the latest: "one" and "two"',
    );
    expect(recording.remarks("two").map((remark) => remark.function)).toEqual(["two"]);
    expect(() => record(engine)).toThrow("being recorded already");
    expect(() => htmlReport(engine as any)).toThrow("expected a recording");
  });
});

test("the manual lists every kind of remark", () => {
  const manual = readFileSync(new URL("../../docs/remarks.md", import.meta.url), "utf8");
  expect(Object.values(WORDINGS).filter(({ name }) => !manual.includes(`\`${name}\``))).toEqual([]);
});
