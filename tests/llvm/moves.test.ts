// What LLVM's facts allow, and what they only seem to. Each case that must stay has a twin that moves.
import { describe, expect, test } from "vitest";
import { machineTarget } from "../../host/llvm/targets/load.js";
import { optimized } from "./sample.js";

const TYPES = `!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"long", !1, i64 0}
!3 = !{!"double", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 8}
!5 = !{!"box", !2, i64 0, !4, i64 8}
!11 = !{!1, !1, i64 0}
!12 = !{!2, !2, i64 0}
!13 = !{!3, !3, i64 0}
!14 = !{!4, !2, i64 0}
!15 = !{!4, !1, i64 0}
!16 = !{!4, !2, i64 8}
!17 = !{!5, !2, i64 16}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}`;

interface Around {
  triple?: string;
  ir?: string;
  keys?: string;
}

function file(
  body: string,
  { triple = "riscv64-linux-gnu", ir = "define void @f() {\nret void\n}", keys = "" }: Around,
) {
  const indented = (text: string) => text.replace(/^\s*/gm, "  ");
  const module = indented(`target triple = "${triple}"\n${ir}\n${TYPES}`);
  return `--- |\n${module}\n...\n---\nname: f\ntracksRegLiveness: true\n${keys}\nbody: |\n${indented(body)}\n...\n`;
}

/** The labels of the blocks that hold a line with this text afterwards. */
function blocksWith(text: string, body: string, passes: string[], around: Around = {}): string {
  const blocks = optimized(file(body, around), passes).split(/^ *bb\./m);
  return blocks
    .slice(1)
    .flatMap((block) => (block.includes(text) ? parseInt(block) : []))
    .join();
}

const ENTRY = "liveins: $x10, $x11\n%p:gpr = COPY $x10\n%q:gpr = COPY $x11";
const SLOTS = "stack:\n  - { id: 0, size: 16, alignment: 8 }\n  - { id: 1, size: 16, alignment: 8 }";

describe("sinking a load", () => {
  const sinks = (load: string, between: string, around?: Around) =>
    blocksWith(
      "= LD",
      `bb.0:\nsuccessors: %bb.1(1), %bb.2(9)\n${ENTRY}\n%x:gpr = LD ${load}\n${between}\nBEQ %p, %q, %bb.2
       bb.1:\nPseudoRET implicit %x\nbb.2:\nPseudoRET`,
      ["sink"],
      { keys: SLOTS, ...around },
    ) === "1";
  const LONG = "%p, 0 :: (load (s64), !tbaa !12)";
  const INVARIANT = "%p, 0 :: (dereferenceable invariant load (s64))";

  test.each([
    ["a store to other bytes", LONG, "SD %q, %p, 8 :: (store (s64))", true],
    ["a store of another type", LONG, "SD %q, %q, 0 :: (store (s64), !tbaa !13)", false],
    ["the end of a lifetime", "%stack.0, 0 :: (load (s64))", "LIFETIME_END %stack.0", false],
    ["a copy to an ordinary register", LONG, "$x12 = COPY %q", true],
    ["a restore of the stack pointer", LONG, "$x2 = COPY %q", false],
    ["any store, if it is invariant", INVARIANT, "SD %q, %q, 0 :: (store (s64))", true],
    ["a call, which may free what is invariant", INVARIANT, "PseudoCALL @f, csr_ilp32d_lp64d", false],
  ])("past %s", (_, load, between, moves) => expect(sinks(load, between)).toBe(moves));

  test.each([false, true])("of an argument past a store to it, where hasTailCall is %s", (hasTailCall) => {
    const keys = `frameInfo:\n  hasTailCall: ${hasTailCall}\nfixedStack:
  - { id: 0, size: 8, alignment: 8, isImmutable: true }\n  - { id: 1, size: 8, alignment: 8 }`;
    const store = "SD %q, %fixed-stack.1, 0 :: (store (s64) into %fixed-stack.1)";
    expect(sinks("%fixed-stack.0, 0 :: (load (s64) from %fixed-stack.0)", store, { keys })).toBe(!hasTailCall);
  });

  test.each([
    ["LD %p, 0 :: (load unordered (s64))", "0"],
    ["LD %p, 0 :: (load (s64))", "0"],
    ["LD %p, 0 :: (dereferenceable invariant load (s64))", "1,3"],
  ])("to two places: %s", (load, expected) => {
    const body = `bb.0:\nsuccessors: %bb.1(1), %bb.2(20)\n${ENTRY}\n%x:gpr = ${load}\nBEQ %p, %q, %bb.2
      bb.1:\n$x12 = COPY %x\nbb.2:\nsuccessors: %bb.3(1), %bb.4(20)\nBLT %p, %q, %bb.4
      bb.3:\n$x13 = COPY %x\nbb.4:\nPseudoRET`;
    expect(blocksWith("= LD", body, ["sink"])).toBe(expected);
  });

  test.each([
    ["bb.0.test", ", !make.implicit !{}", "1"],
    ["bb.0 (%ir-block.0)", ", !make.implicit !{}", "1"],
    ["bb.0.test", "", "2"],
    ["bb.0.other", ", !make.implicit !{}", "2"],
  ])("away from the test in %s%s", (label, mark, expected) => {
    const name = label.includes("%") ? "" : "test:";
    const ir = `define void @f() {\n${name}\nbr i1 poison, label %other, label %other${mark}\nother:\nret void\n}`;
    const body = `${label}:\n${ENTRY}\nBEQ %p, $x0, %bb.3
      bb.1:\nsuccessors: %bb.2(1), %bb.3(9)\n%x:gpr = LD ${LONG}\nBEQ %p, %q, %bb.3
      bb.2:\nPseudoRET implicit %x\nbb.3:\nPseudoRET`;
    expect(blocksWith("= LD", body, ["sink"], { ir })).toBe(expected);
  });
});

test.each([
  ["%q, 0", "0"],
  ["%p, 8", ""],
])("a store that is overwritten with another type, after a load from %s", (address, kept) => {
  const body = `bb.0:\n${ENTRY}\nSD $x0, %p, 0 :: (store (s64), !tbaa !12)\n%x:gpr = LD ${address} :: (load (s64), !tbaa !12)
    SD %q, %p, 0 :: (store (s64), !tbaa !13)\nPseudoRET implicit %x`;
  expect(blocksWith("SD $x0", body, ["dse"])).toBe(kept);
});

describe("hoisting a load", () => {
  const hoists = (before: string, load: string, store: string) =>
    blocksWith(
      "= LD",
      `bb.0:\n${ENTRY}\n${before}\nbb.1:\n%x:gpr = LD ${load}\n${store}\nBEQ %x, %q, %bb.1\nbb.2:\nPseudoRET`,
      ["licm"],
      { keys: SLOTS },
    ) === "0";

  test.each([
    ["another type", 12, 13, true],
    ["another field", 14, 16, true],
    ["the same field with a wider access type", 15, 14, false],
    ["the same field with a narrower access type", 14, 15, false],
    ["the same field within another struct", 16, 17, false],
    ["another field within another struct", 14, 17, true],
    ["bytes", 14, 11, false],
  ])("past a store of %s", (_, loaded, stored, moves) => {
    const store = `SD %x, %q, 0 :: (store (s64), !tbaa !${stored})`;
    expect(hoists("", `%p, 0 :: (load (s64), !tbaa !${loaded})`, store)).toBe(moves);
  });

  test.each([
    ["%base, 8 :: (store (s64))", true],
    ["%base, 16 :: (store (s64))", false],
    ["%base, -8 :: (store (s64))", false],
    ["%q, 0 :: (store (s64) into %stack.1 + 8)", true],
    ["%q, 0 :: (store (s64) into %stack.1 + 16)", false],
  ])("from one slot, past a store that is reached from another: %s", (place, moves) => {
    const load = "%stack.0, 0 :: (load (s64) from %stack.0)";
    expect(hoists("%base:gpr = ADDI %stack.1, 0", load, `SD %x, ${place}`)).toBe(moves);
  });

  test.each([
    ["%p, 0 :: (dereferenceable load (s64) from @wide)", true],
    ["%p, 0 :: (dereferenceable load (s64) from @wide + 1)", false],
    ["%p, 0 :: (dereferenceable load (s64) from @wide + 1, align 1)", true],
    ["%p, 0 :: (dereferenceable load (s64) from @narrow)", false],
    ["%stack.0, 8 :: (load (s64))", true],
    ["%stack.0, 4 :: (load (s64))", false],
    ["%stack.0, 4 :: (load (s64), align 4)", true],
    ["%stack.0, 0 :: (load (s64), align 16)", false],
  ])("above a test, which may be of its alignment: %s", (load, moves) => {
    const ir = "@wide = global [16 x i8] zeroinitializer, align 8\n@narrow = global [16 x i8] zeroinitializer, align 2";
    const body = `bb.0:\n${ENTRY}\nbb.1:\nBEQ %p, %q, %bb.3\nbb.2:\n%x:gpr = LD ${load}\nBEQ %x, %q, %bb.4
      bb.3:\nBLT %p, %q, %bb.1\nbb.4:\nPseudoRET`;
    expect(blocksWith("= LD", body, ["licm"], { ir, keys: SLOTS })).toBe(moves ? "0" : "2");
  });
});

test.each([
  ["", "0"],
  [", !alias.scope !22", "0,2"],
])("a load merges across a loop only if one kind of fact clears the store for both: %j", (scope, expected) => {
  const later = scope ? `!tbaa !11${scope}` : "!tbaa !12";
  const body = `bb.0:\n${ENTRY}\n%x:gpr = LD %p, 0 :: (load (s64), !tbaa !12)\n$x12 = COPY %x
    bb.1:\nBEQ %p, %q, %bb.3\nbb.2:\n%y:gpr = LD %p, 0 :: (load (s64), ${later})\n$x12 = COPY %y
    bb.3:\nSD %p, %q, 0 :: (store (s64), !tbaa !13, !noalias !22)\nBLT %p, %q, %bb.1\nbb.4:\nPseudoRET`;
  expect(blocksWith("= LD", body, ["cse"])).toBe(expected);
});

test.each([
  ["!13", "1"],
  ["!12", "1"],
])("a store stays in a loop with another that may retype its memory: %s", (type, expected) => {
  const body = `bb.0:\n${ENTRY}\nbb.1:\nSD %q, %p, 0 :: (store (s64), !tbaa !12)\nSW %p, %q, 0 :: (store (s32), !tbaa ${type})
    BLT %p, %q, %bb.1\nbb.2:\nPseudoRET`;
  expect(blocksWith("SD %q", body, ["promote"])).toBe(expected);
});

describe.each([
  ["no setjmp", {}, true],
  ["setjmp", { keys: "exposesReturnsTwice: true" }, false],
  ["the built-in setjmp", { ir: "define void @f() {\ncall i32 @llvm.eh.sjlj.setjmp(ptr null)\nret void\n}" }, false],
])("in a function with %s", (_, around, crosses) => {
  const CALL = "PseudoCALL @g, csr_ilp32d_lp64d";
  const loop = (line: string) =>
    `bb.0:\n${ENTRY}\nbb.1:\n%x:gpr = DIV %p, %q\n${line}\nBLT %x, %q, %bb.1\nbb.2:\nPseudoRET`;

  test("an instruction sinks past a call only if that is safe", () => {
    const body = `bb.0:\nsuccessors: %bb.1(1), %bb.2(9)\n${ENTRY}\n%x:gpr = XORI %p, 5\n${CALL}\nBEQ %q, $x0, %bb.2
      bb.1:\nPseudoRET implicit %x\nbb.2:\nPseudoRET`;
    expect(blocksWith("XORI", body, ["sink"], around)).toBe(crosses ? "1" : "0");
  });

  test("the same holds for a merge", () => {
    const body = `bb.0:\n${ENTRY}\n%x:gpr = DIV %p, %q\n${CALL}\nbb.1:\n%y:gpr = DIV %p, %q\nPseudoRET implicit %x, implicit %y`;
    expect(blocksWith("DIV", body, ["cse"], around)).toBe(crosses ? "0" : "0,1");
  });

  test("and for leaving a loop with a call", () => {
    expect(blocksWith("DIV", loop(CALL), ["licm"], around)).toBe(crosses ? "0" : "1");
    expect(blocksWith("DIV", loop(""), ["licm"], around)).toBe("0");
  });
});

describe("a register that one function reserves", () => {
  const withFeature = (feature: string) =>
    `define void @f() #0 {\nret void\n}\nattributes #0 = { "target-features"="${feature}" }`;
  const RISCV = (line: string) =>
    `bb.0:\nliveins: $x26, $x27\nbb.1:\nliveins: $x26\n${line}\nPseudoCALL @g, csr_ilp32d_lp64d\nBEQ $x26, $x0, %bb.1\nbb.2:\nPseudoRET`;
  const AARCH64 = (register: string) =>
    `bb.0:\nliveins: $x0\nbb.1:\nliveins: $x0\n$${register} = MOVi64imm 7\nCBZX $x0, %bb.1\nbb.2:\nRET_ReallyLR`;

  test.each([
    ["+m", "0"],
    ["+m,+reserve-x27,+c", "1"],
  ])("is neither written nor read early, with %s", (feature, expected) => {
    const ir = withFeature(feature);
    expect(blocksWith("ADDI", RISCV("$x27 = ADDI $x0, 7"), ["post-ra-licm"], { ir })).toBe(expected);
    const reading = RISCV("$x25 = ADDI $x27, 1").replace("liveins: $x26\n", "liveins: $x26, $x27\n");
    expect(blocksWith("ADDI", reading, ["post-ra-licm"], { ir })).toBe(expected);
  });

  test.each([
    ["x18", "aarch64-linux-gnu", "", "0"],
    ["x18", "aarch64-linux-gnu", "+reserve-x18", "1"],
    ["x18", "arm64-apple-macosx", "", "1"],
    ["x18", "aarch64-windows-msvc", "", "1"],
    ["x18", "aarch64-linux-android", "", "1"],
    ["lr", "aarch64-linux-gnu", "+reserve-x30", "1"],
  ])("$%s on %s %s", (register, triple, feature, expected) => {
    expect(blocksWith("MOVi", AARCH64(register), ["post-ra-licm"], { triple, ir: withFeature(feature) })).toBe(
      expected,
    );
  });

  test.each([
    ["", "0"],
    ["declare i64 @llvm.read_register.i64(metadata)", "1"],
  ])("the thread pointer may be a global variable: %j", (declaration, expected) => {
    const body = `bb.0:\n${ENTRY}\nbb.1:\n%x:gpr = MUL %p, $x4\nPseudoCALL @g, csr_ilp32d_lp64d\nBLT %x, %q, %bb.1\nbb.2:\nPseudoRET`;
    expect(blocksWith("MUL", body, ["licm"], { ir: `${declaration}\n${withFeature("")}` })).toBe(expected);
  });
});

test("an unfolded load needs no extension that its instruction does not", () => {
  const { specs, opcodes } = machineTarget("x86_64");
  const unfolds = specs.flatMap(({ unfold }, id) => (unfold ? [[opcodes.list[id], unfold.load, unfold.class]] : []));
  const isAvx512 = (name: string) => /^K|Z(?:128|256)?(?:[a-z]|$)/.test(name.replace(/^[^VK].*/, ""));
  const isShort = (name: string) => /Z(?:128|256)/.test(name);
  const tooNew = unfolds.filter(
    ([name, load, regClass]) =>
      (load.startsWith("V") && !name.startsWith("V")) ||
      (isAvx512(load) && !/x$|^vk|512/.test(regClass)) ||
      (isShort(load) && !isShort(name)),
  );
  expect(tooNew).toEqual([]);
  expect(Object.fromEntries(unfolds)).toMatchObject({
    ADDSDrm: "MOVSDrm_alt",
    VADDPSYrm: "VMOVUPSYrm",
    VADDSSrm: "VMOVSSrm_alt",
    VADDPSZ256rm: "VMOVUPSZ256rm",
    VCVTPS2PDZrm: "VMOVUPSYrm",
  });
});
