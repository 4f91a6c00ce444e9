import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatRemark, htmlReport, record, type Remark, wasmText } from "windlass/report";
import { createEngine, optimize } from "windlass/wasm";
import { assemble, DECLARED, KERNEL } from "./modules.js";

const engine = createEngine();

function recorded(bytes: Uint8Array, options?: any) {
  const recording = record(engine);
  try {
    return { output: optimize(engine, bytes, options), recording, remarks: recording.remarks() };
  } finally {
    recording.stop();
  }
}

/** A module whose function "run" has a loop that may not run, round these statements. */
const looping = (statements: string, more = "") =>
  assemble(`(module
    (import "env" "get" (func $get (param i32) (result i32)))
    (import "env" "log" (func $log (param i32)))
    (memory (export "memory") 1 2)
    (global $g (export "g") (mut i32) (i32.const 0))
    ${more}
    (func $peek (export "peek") (param i32) (result i32) (i32.load offset=4 (local.get 0)))
    (func $run (export "run") (param $p i32) (param $q i32) (param $i i32) (result i32) (local $sum i32)
      (block $done (loop $next
        (br_if $done (i32.ge_u (local.get $i) (i32.const 4000)))
        ${statements}
        (local.set $i (i32.add (local.get $i) (i32.const 4)))
        (br $next)))
      (local.get $sum)))`);

const add = (value: string) => `(local.set $sum (i32.add (local.get $sum) ${value}))`;
const sometimes = (statement: string) => `(if (i32.and (local.get $i) (i32.const 8)) (then ${statement}))`;
const bump = (address: string) => `(i32.store ${address} (i32.add (i32.load ${address}) (i32.const 1)))`;
const FILL = "(i32.store (local.get $i) (local.get $sum))";
const declarationsIn = (remarks: Remark[]) => [...new Set(remarks.flatMap(({ declaration }) => declaration ?? []))];

/** Adds to `options` what the hint says, and nothing else. */
function following({ declaration, hint = "", instruction, other }: Remark, options: any) {
  const name = /"([\w.]+)"/.exec(hint)![1];
  if (declaration === "inBounds") return { ...options, inBounds: [...(options.inBounds ?? []), name] };
  if (declaration === "cells") {
    const parameter = /`parameter: (\d+)`/.exec(hint)?.[1];
    const cells = { functions: [name], ...(parameter && { parameter: Number(parameter) }) };
    return { ...options, cells: [...(options.cells ?? []), cells] };
  }
  const [, member] = name.split(".");
  const alwaysReturns = hint.includes("alwaysReturns") || options.imports?.env[member]?.alwaysReturns;
  const effects = hint.includes('"none"') ? "none" : { reads: [], writes: [], alwaysReturns };
  expect(instruction.text + other?.text).toContain(member);
  return { ...options, imports: { env: { ...options.imports?.env, [member]: effects } } };
}

/** Follows one hint after another, and returns their options. Each must take its own remark away. */
function followAll(bytes: Uint8Array, choose = 0) {
  const followed: string[] = [];
  for (let options = {}, { remarks } = recorded(bytes); ;) {
    const hinted = remarks.filter(({ hint }) => hint);
    if (!hinted.length) return followed;
    const remark = hinted[choose % hinted.length];
    ({ remarks } = recorded(bytes, (options = following(remark, options))));
    const isSame = ({ pass, kind, instruction, other }: Remark) =>
      [pass, kind, instruction.offset, other?.offset].join() ===
      [remark.pass, remark.kind, remark.instruction.offset, remark.other?.offset].join();
    expect(remarks.filter(isSame).map(formatRemark), `${formatRemark(remark)}\n${wasmText(bytes)}`).toEqual([]);
    expect(followed.push(remark.declaration!)).toBeLessThan(20);
  }
}

describe("remarks on bytes", () => {
  test("point at the bytes of their instructions, and leave the result as it is", () => {
    const bytes = assemble(KERNEL);
    const { output, remarks, recording } = recorded(bytes);
    const { instruction, other, function: name } = remarks.find(({ pass }) => pass === "licm")!;
    expect([name, bytes[instruction.offset!], bytes[other!.offset!]]).toEqual(["fill", 0x2b, 0x10]);
    expect(recording.explain("fill")).toContain(`offset 0x${instruction.offset!.toString(16)}: %4:f64 = f64.load`);
    expect(output).toEqual(optimize(engine, bytes));
    expect(recorded(bytes, DECLARED).output).toEqual(optimize(engine, bytes, DECLARED));
  });

  test("tell what was folded as the function was read, even if no pass does anything", () => {
    const sum = "(i32.add (local.get 0) (local.get 1))";
    const bytes = assemble(`(module (func (export "f") (param i32 i32) (result i32)
      (i32.or (i32.mul ${sum} (i32.sub (i32.const 7) (i32.const 2))) ${sum})))`);
    const { remarks, recording } = recorded(bytes, { passes: ["licm"] });
    expect(remarks.map(({ pass, instruction }) => [pass, bytes[instruction.offset!], instruction.text])).toEqual([
      ["read", 0x6b, expect.stringContaining("i32.sub 7, 2")],
      ["read", 0x6a, expect.stringContaining("i32.add %0, %1")],
    ]);
    expect(recording.explain()).toMatch(/^f: 2 folded\./);
  });

  test("say in which function an inlined instruction was written", () => {
    const bytes = looping(sometimes(add("(call $peek (local.get $p))")));
    const { remarks } = recorded(bytes);
    expect(bytes[remarks.find(({ kind }) => kind === "inlined")!.instruction.offset!]).toBe(0x10);
    const stuck = remarks.find(({ kind, pass }) => kind === "may-trap" && pass === "licm")!;
    expect(formatRemark(stuck)).toMatch(/^offset 0x\w+ in peek: .* no access of "peek" .* \[licm in run\]$/);
  });

  test("claim no change for a function that keeps its old code", () => {
    // Inlining saves one call beside a long loop, and takes more bytes than the call.
    const callee = `(func $mix (export "mix") (param i32) (result i32)
      (i32.xor (i32.mul (local.get 0) (i32.const 0x12345677)) (i32.rotl (local.get 0) (i32.const 13))))`;
    const bytes = assemble(`(module (import "env" "log" (func $log (param i32) (result i32))) ${callee}
      (func $run (export "run") (param i32) (result i32)
        (loop $next (br_if $next (call $log (call $log (call $log (local.get 0)))))) (call $mix (local.get 0))))`);
    const { output, recording } = recorded(bytes, { passes: ["inline"] });
    expect(wasmText(output)).toContain("call $mix");
    expect(recording.remarks("run")).toMatchObject([{ pass: "emit", outcome: "missed", kind: "no-gain", amount: 1 }]);
    expect(recording.explain("run")).toMatch(/^run: no change\. [^→]*\n {2}The function keeps its old code/);
  });

  test("outlive the bytes, and a module that fails leaves none", () => {
    const bytes = assemble(KERNEL);
    const recording = record(engine);
    optimize(engine, bytes.slice());
    const page = htmlReport(recording);
    recording.clear();
    optimize(engine, bytes);
    const last = bytes.lastIndexOf(0x20, bytes.indexOf(0x6e, bytes.indexOf(0x49)));
    expect(() => optimize(engine, bytes.with(last + 1, 9))).toThrow("in function 2");
    recording.stop();
    bytes.fill(0);
    expect(htmlReport(recording)).toBe(page);
  });
});

describe("following a hint removes its reason", () => {
  test.each([
    ["inBounds", sometimes(add("(i32.load (local.get $p))"))],
    ["inBounds", add("(i32.load (local.get $p))")],
    ["inBounds", sometimes(add("(call $peek (local.get $p))"))],
    ["cells", add("(i32.load (i32.const 8))") + FILL],
    ["cells", bump("(i32.add (local.get $p) (i32.const 8))") + FILL],
    ["imports", add("(call $get (local.get $p))")],
    ["imports", `${bump("(i32.const 8)")} (call $log (local.get $i))`],
  ])("%s (%#)", (declaration, statements) => {
    expect(followAll(looping(statements))).toContain(declaration);
  });

  test("in random loops", () => {
    const address = fc.constantFrom(
      ...["(i32.const 8)", "(i32.const 16)", "(i32.const 70000)", "(i32.add (i32.const 8) (i32.const 16))"],
      ...["(local.get $p)", "offset=8 (local.get $p)", "(i32.add (local.get $q) (i32.const 4))", "(local.get $i)"],
      "(i32.load (local.get $q))",
    );
    const statement = fc.oneof(
      address.map((at) => add(`(i32.load ${at})`)),
      address.map((at) => `(i32.store ${at} (local.get $sum))`),
      address.map(bump),
      fc.constantFrom(
        ...["(call $get (local.get $p))", "(call $peek (local.get $q))", "(global.get $g)"].map(add),
        ...["(call $log (local.get $i))", "(global.set $g (local.get $sum))"],
        "(memory.fill (local.get $q) (i32.const 0) (local.get $i))",
      ),
    );
    const body = fc.array(fc.oneof(statement, statement.map(sometimes)), { minLength: 1, maxLength: 4 });
    const seen = new Set<string>();
    const property = fc.property(body, fc.nat(), (statements, choice) => {
      for (const declaration of followAll(looping(statements.join("\n")), choice)) seen.add(declaration);
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.HINT_RUNS ?? 150) });
    expect([...seen].sort()).toEqual(["cells", "imports", "inBounds"]);
  });
});

describe("no hint asks for what cannot be true, or cannot help", () => {
  test.each([
    [
      "cells",
      "for bytes that overlap",
      `${add("(i32.load (local.get $p))")} (i32.store8 offset=1 (local.get $p) (local.get $i))`,
    ],
    [
      "cells",
      "for a pointer that starts at the cell",
      `(i32.store (local.get $sum) (local.get $i)) ${add("(i32.load (i32.const 0))")}`,
    ],
    [
      "cells",
      "against a bulk write",
      `${add("(i32.load (i32.const 8))")} (memory.fill (i32.const 0) (local.get $i) (i32.const 64))`,
    ],
    ["cells", "in a second memory", `${add("(i32.load 1 (i32.const 8))")} (i32.store 1 (local.get $i) (local.get $i))`],
    ["cells", "for an inlined access", add("(call $peek (local.get $p))") + FILL],
    ["cells", "past the memory's maximum", add("(i32.load (i32.const 131072))") + FILL],
    ["inBounds", "past the memory's maximum", sometimes(add("(i32.load (i32.const 131072))"))],
    ["inBounds", "for a division", sometimes(add("(i32.div_u (local.get $p) (local.get $q))"))],
  ])("%s %s", (declaration, _, statements) => {
    const { remarks } = recorded(looping(statements, statements.includes("load 1") ? "(memory $second 1)" : ""));
    expect(remarks.some(({ outcome }) => outcome === "missed")).toBe(true);
    expect(declarationsIn(remarks)).not.toContain(declaration);
  });

  test("imports, for a function that is declared to write the memory, or gives no result", () => {
    const bytes = looping(`${add("(i32.load (i32.const 8))")} ${add("(call $get (local.get $p))")}`);
    const { remarks } = recorded(bytes, { imports: { env: { get: { reads: [], writes: ["memory"] } } } });
    expect([remarks.some(({ kind }) => kind === "clobbered"), declarationsIn(remarks)]).toEqual([true, []]);
    expect(declarationsIn(recorded(looping("(call $log (local.get $p))")).remarks)).toEqual([]);
  });
});
