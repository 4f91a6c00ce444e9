// Files that llc writes or accepts, which windlass must read, and files that have been cut short, which it must not.
import { describe, expect, test } from "vitest";
import { readMir } from "windlass/llvm";
import { bare, CLEAN, engine, optimized } from "./sample.js";

describe("a file that is cut short", () => {
  const second = CLEAN.slice(CLEAN.indexOf("---\n")).replace("scale", "next");
  const FROM_LLC = `${CLEAN}${second}`
    .replace("--- |\n", "$&  ; ModuleID = 'f.ll'\n")
    .replace("\n...\n", "\n  define void @next() {\n    ret void\n  }\n$&");

  test("is refused wherever the cut is, if llc wrote it", () => {
    expect(optimized(FROM_LLC, [])).toBe(FROM_LLC);
    for (let end = 0; end < FROM_LLC.length - 1; end++)
      expect(() => optimized(FROM_LLC.slice(0, end), []), `${end}`).toThrow(/^f\.mir:\d+:\d+: /);
    expect(() => optimized(FROM_LLC.slice(0, -second.length))).toThrow('cut short: its IR defines "next", which has');
  });

  test("is refused if it stops before a body, whoever wrote it", () => {
    for (const stop of ["  declare", "frameInfo"])
      expect(() => optimized(CLEAN.slice(0, CLEAN.indexOf(stop)))).toThrow("the file is cut short");
  });

  test('is not one that was written by hand without the last "..."', () => {
    expect(optimized(CLEAN.slice(0, -4))).toBe(optimized(CLEAN).slice(0, -4));
  });
});

test("GlobalISel may leave registers without a class in the list, and their numbers stay taken", () => {
  const keys = "registers:\n  - { id: 0, class: gr64 }\n  - { id: 1, class: _ }\n  - { id: 2, class: gpr }\n";
  const text = bare("bb.0:\n%0 = MOV64ri 1\nRET 0, implicit %0", keys);
  expect(optimized(text)).toBe(text);
  expect(() => optimized(text.replace("%0 =", "%2 ="))).toThrow("generic (GlobalISel) MIR");
  const debugged = text.replace("RET", "DBG_VALUE %2:gpr, $noreg, !1, !DIExpression()\n    RET");
  expect(optimized(debugged)).toBe(debugged);
});

test("CATCHRET names a block that is not its successor", () => {
  const text = bare(`bb.0:\nsuccessors: %bb.1, %bb.2\nJMP_1 %bb.2
    bb.1 (landing-pad, ehfunclet-entry):\nsuccessors: %bb.2\nCATCHRET %bb.2, %bb.0\nbb.2:\nRET 0`);
  expect(optimized(text)).toBe(text);
});

test("a frame pointer need not be live to be read, unlike an ordinary register", () => {
  const text = bare("bb.0:\n%0:gr64 = COPY $rbp\nRET 0, implicit %0", "tracksRegLiveness: true\n");
  expect(optimized(text)).toBe(text);
  expect(() => optimized(text.replace("rbp", "r12"))).toThrow("$r12 is read, but is neither live in nor set");
  optimized(text.replace("rbp", "r12").replace("%s", "-mattr=+reserve-r12 %s"));
});

test("an instruction or a list may follow a label on its line", () => {
  const text = bare(`bb.0: %0:gr64 = MOV64ri 1\nbb.1: successors: %bb.2\n%1:gr64 = MOV64ri 2
    bb.2: %2:gr64 = MOV64ri 3\nRET 0, implicit %1, implicit %2`);
  expect(optimized(text, [])).toBe(text);
  expect(optimized(text, ["dce"])).toBe(
    bare(
      "bb.0:\nbb.1:\nsuccessors: %bb.2\n%1:gr64 = MOV64ri 2\nbb.2:\n%2:gr64 = MOV64ri 3\nRET 0, implicit %1, implicit %2",
    ),
  );
});

test.each([
  ["isSSA: true\n", "post-ra-licm"],
  ["isSSA: true\nnoVRegs: true\n", "post-ra-licm"],
  ["isSSA: true\nnoVRegs: false\n", "licm"],
])("code without virtual registers gets the pipeline of its stage: %j", (keys, pass) => {
  const module = readMir(engine, bare("bb.0:\nRET 0", keys));
  expect(module.functions[0].run()).toHaveProperty(pass);
  module.dispose();
});

test("a message quotes only the ends of a long token", () => {
  expect(() => optimized(bare(`bb.0:\n${"X".repeat(1e6)}`))).toThrow(/^.{0,700}$/);
});
