import { describe, expect, test } from "vitest";
import { createEngine, defineTarget, WindlassError } from "windlass";
import { readMir } from "windlass/llvm";
import { OperandKind, View } from "../../assembly/abi/ir.js";
import { runtimeOf } from "../../host/runtime/engine.js";
import { readFunction } from "../support/read-function.js";
import { TOY } from "../support/toy.js";
import { tamper } from "./tamper.js";

/** Instructions are separated by semicolons. */
const read = (code, engine = createEngine()) =>
  readFunction(
    engine,
    TOY,
    code
      .split(/; */)
      .map((line) => `${line.startsWith("bb.") ? "  " : "    "}${line}\n`)
      .join(""),
  );

const DIAMOND = "bb.0:; %a = any; br %bb.2; bb.1:; %b = any; bb.2:";

describe("malformed code is refused without the option", () => {
  test.each([
    [`${DIAMOND}; use %b; ret`, "bb.2 at `use %b`: %b is not defined on every path to this use [dominance]"],
    ["bb.0:; use %a; %a = any; ret", "%a is not defined on every path"],
    ["bb.0:; %a = COPY %a; ret", "%a is not defined on every path"],
    ["bb.0:; jmp %bb.2; bb.1:; %a = any; bb.2:; use %a; ret", "%a is not defined on every path"],
    [`${DIAMOND}; %c = PHI %b, %bb.0, %b, %bb.1; ret`, "%b is not defined on every path"],
    ["bb.0:; use %a:gpr; ret", "%a is never defined [single-definition]"],
    [`${DIAMOND}; %c = PHI %a, %bb.0; ret`, "no input from the predecessor bb.1 [phi-inputs]"],
    [`${DIAMOND}; %c = PHI %a, %bb.0, %b, %bb.1, %a, %bb.2; ret`, "bb.2 is not a predecessor"],
    [`${DIAMOND}; %c = PHI %a, %bb.0, %b, %bb.1, %a, %bb.1; ret`, "different inputs from bb.1"],
    [`${DIAMOND}; use %a; %c = PHI %a, %bb.0, %b, %bb.1; ret`, "a phi must come before"],
    ["bb.0:; %a = PHI %a, %bb.0; br %bb.0; bb.1:; ret", "the entry block cannot have a phi"],
    ["bb.0:; br %bb.1; %a = any; bb.1:; ret", "only a terminator can follow a terminator"],
    ["bb.0:; successors: %bb.1; jmp %bb.2; bb.1:; ret; bb.2:; ret", "bb.2 is not among the block's successors"],
    ["bb.0:; %a = any; %b = add %a; ret", "names an input that is missing [operands]"],
    ["bb.0:; %a = any; %b = select %a, %a; ret", "names an input that is missing"],
    ["bb.0:; %a = any; store %a, %a, implicit $sp; ret", "names an input that is missing"],
  ])("%s", (code, message) => {
    expect(() => read(code)).toThrow(message);
  });

  test.each([
    "bb.0:; use undef %a:gpr; ret",
    "bb.0:; DEBUG %a; %a = any; ret",
    "bb.0:; ret; bb.1:; %a = sub %a, 1; jmp %bb.1",
    `${DIAMOND}; %c = PHI %a, %bb.0, %b, %bb.1, %b, %bb.1; use %c; ret`,
    "bb.0:; %a = any; bb.1:; %b = PHI %a, %bb.0, %c, %bb.1; %c = PHI %a, %bb.0, %b, %bb.1; br %bb.1; bb.2:; ret %b",
  ])("but not %s", (code) => {
    expect(read(code).run(undefined, { verify: true })).toHaveProperty("changed");
  });

  test("in MIR, the error has the line and column", () => {
    const text = "---\nname: f\nbody: |\n  bb.0:\n    %1:gr32 = COPY %0\n    %0:gr32 = MOV32ri 1\n...\n";
    expect(() => readMir(createEngine(), text, { target: "x86_64", fileName: "f.mir" })).toThrow(
      /^f\.mir:5:5: error: in "f", bb\.0 at `%1:gr32 = COPY %0`: .* \[dominance\]$/,
    );
  });

  test("from the builder, the error's cause is the instruction's tag, and the function can still be read", () => {
    const fn = createEngine().createFunction(defineTarget(TOY), { name: "loop" });
    const [entry, body] = [fn.block(), fn.block()];
    body.phi({ tag: "counter" }).addInput(entry.emit("any"), entry);
    body.emit("jmp", [body]);
    const before = fn.print();
    for (let attempt = 0; attempt < 2; attempt++) {
      expect(() => fn.run()).toThrow(
        expect.objectContaining({
          message: expect.stringMatching(/^in "loop", bb\.2 at .*PHI.*predecessor bb\.2/),
          cause: "counter",
        }),
      );
    }
    expect(fn.print()).toBe(before);
  });
});

describe("the option also checks liveness", () => {
  test.each([
    ["bb.0:; use $r0; ret", "$r0 is read, but is neither live in nor set"],
    ["bb.0:; cmp implicit-def dead $flags; use implicit $flags; ret", "$flags is read"],
    ["bb.0:; liveins: $r0; use killed $r0; use $r0; ret", "$r0 is read"],
    ["bb.0:; liveins: $r0; call keeps_some; use $r0; ret", "$r0 is read"],
    ["bb.0:; bb.1:; liveins: $r0; ret", "$r0 is live into a successor"],
    ["bb.0:; dead %a = any; use %a; ret", "%a is marked dead"],
    ["bb.0:; %a = any; use killed %a; use %a; ret", "%a is read after it was killed"],
  ])("%s", (code, message) => {
    expect(() => read(code).run([], { verify: true })).toThrow(message);
    expect(read(code).run([]).changed).toBe(false);
  });

  test("and accepts reserved registers, preserved ones, and the whole of one that is set in part", () => {
    const code = "bb.0:; liveins: $r2; call keeps_some; $hi = any; use $r2, $sp, $wide; ret";
    expect(read(code).run([], { verify: true }).changed).toBe(false);
  });
});

describe("damage done between passes is blamed on the pass", () => {
  const code = "bb.0:; %a:low = any; br %bb.2; bb.1:; %b = sub %a, 1; use %b; br %bb.1; bb.2:; use %a; bb.3:; ret";
  test.each([
    ["a new edge", ({ exports }) => exports.addEdge(1, 4, 1), "the cached dominators are stale"],
    ["a new back edge", ({ exports }) => exports.addEdge(2, 2, 1), "the cached loops are stale"],
    ["a new weight", ({ exports }) => exports.addEdge(1, 2, 9), "the cached frequencies are stale"],
    ["an edge in the wrong list", ({ set }) => set(View.EdgeTo, 1, 4), "the edges are broken"],
    ["a cycle of instructions", ({ set }) => set(View.InstrNext, 6, 6), "the layout is broken"],
    ["a use that moved unseen", ({ set }) => set(View.OperandValue, 4, 2), "the use list of %a is broken"],
    ["a wider class", ({ exports }) => exports.setClass(1, 1), "%a is not within the class"],
    ["no class", ({ exports }) => exports.setClass(1, 0), "%a has no register class"],
    ["a hidden register", ({ set }) => set(View.OperandInfo, 5, OperandKind.Physical), "hide a register"],
  ])("%s", (_, damage, message) => {
    const engine = createEngine();
    const fn = read(code, engine);
    tamper(runtimeOf(engine), 2, damage);
    const failure = () => fn.run(["sink", "dce"], { verify: true });
    expect(failure).toThrow(new RegExp(`^internal error: the pass "dce" left malformed code .*${message}`));
    expect(failure).toThrow(WindlassError);
  });
});
