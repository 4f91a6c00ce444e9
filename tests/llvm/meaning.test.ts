// What the reader must carry through the engine, and what must follow an instruction that moves or goes.
import { describe, expect, test } from "vitest";
import { respell } from "./respell.js";
import { bare, optimized } from "./sample.js";
import { ODD_LINES } from "./odd-lines.js";

const FRAME = "tracksRegLiveness: true\nstack:\n  - { id: 2, size: 8 }\nfixedStack:\n  - { id: 0, size: 8 }\n";

test.each(ODD_LINES)("the engine holds all of %j", (line) => {
  const { written, printed } = respell(bare(`bb.0:\n%0:gr64 = COPY $rdi\n%1:vr128 = COPY $xmm0\n${line}`, FRAME));
  expect(written.length).toBeGreaterThan(2);
  expect(printed).toEqual(written);
});

describe("operands that the engine only compares", () => {
  const count = (first: string, second: string) =>
    optimized(
      bare(`bb.0:
        %0:gr64 = MOV64ri ${first}
        %1:gr64 = MOV64ri ${second}
        RET 0, implicit %0, implicit %1`),
    ).match(/MOV64ri/g)?.length;

  test.each([
    ["@a + 8", "@a + 16"],
    ["@a", "target-flags(x86-gotpcrel) @a"],
    ['@"a  b"', '@"a b"'],
    ["@a", "&a"],
    ["%const.1", "%jump-table.1"],
    ["blockaddress(@f, %ir-block.1)", "blockaddress(@f, %ir-block.2)"],
    ["9007199254740992", "9007199254740993"],
    ["4294967295", "-1"],
  ])("%s is not %s", (first, second) => {
    expect([count(first, first), count(first, second)]).toEqual([1, 2]);
  });

  test("blanks between words do not matter", () => expect(count("@a + 8", "@a  +\t8")).toBe(1));
});

const LOOP = `bb.0:
  liveins: $rdi
  %0:gr64 = COPY $rdi
  CALL64pcrel32 @g, csr_64, implicit $rsp
  TEST64rr %0, %0, implicit-def $eflags
  JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
  %1:gr64 = IMUL64rr %0, %0, implicit-def dead $eflags, debug-instr-number 7, debug-location !9
  $rdi = COPY %1
  CALL64pcrel32 @h, csr_64, implicit $rsp, implicit $rdi, implicit-def $eflags
  JCC_1 %bb.1, 5, implicit $eflags
  bb.2:
  RET 0`;
const MODERN = { run: { licm: { policy: "modern" } } };

test("a hoisted instruction keeps its number for the debugger, and loses its line", () => {
  expect(optimized(bare(LOOP), ["licm"], MODERN)).toMatch(
    /bb\.3:\n.*\n\s+%1:gr64 = IMUL64rr .*, debug-instr-number 7\n/,
  );
});

const RISCV = { target: "riscv64" };
const skipTo = (block: number) => `bb.0:\n%0:gpr = COPY $x10\nPseudoBR %bb.${block}`;
/** `unswitch` copies this loop, and then removes the blocks that nothing reaches. */
const SWITCHED = `bb.10:
  %2:gpr = LD %0, 0
  BEQ %0, %0, %bb.12
  bb.11:
  SD %2, %0, 0
  bb.12:
  BNE %2, %0, %bb.10
  bb.13:
  PseudoRET`;

describe("call sites", () => {
  const SITES =
    "callSites:\n  - { bb: 0, offset: 1, fwdArgRegs: [] }\n  - { bb: 1, offset: 2, fwdArgRegs: \n      - { arg: 0, reg: '$rdi' } }\n";

  test("follow their calls past a new block and a hoisted instruction", () => {
    expect(optimized(bare(LOOP, SITES), ["licm"], MODERN)).toContain(
      SITES.replace("bb: 1, offset: 2", "bb: 2, offset: 1"),
    );
  });

  test("may name blocks by number, as llc writes them, and come back by position, as it reads them", () => {
    const text = bare(LOOP.replaceAll("bb.1", "bb.7"), SITES.replace("bb: 1", "bb: 7"));
    expect(optimized(text, ["licm"], MODERN)).toContain(SITES.replace("bb: 1, offset: 2", "bb: 2, offset: 1"));
  });

  test("must name calls", () => {
    expect(() => optimized(bare(LOOP, SITES.replace("offset: 2", "offset: 1")))).toThrow(/^f\.mir:6:3: .*name a call$/);
  });

  const CALL = "PseudoCALL @g, csr_ilp32d_lp64d";
  test.each([
    ["\n  - { bb: 1, offset: 0 }\n  - { bb: 2, offset: 0 }\n", "\n  - { bb: 1, offset: 0 }\nbody"],
    ["\n  - bb: 2\n    offset: 0\n  - bb: 1\n    offset: 0\n", "\n  - bb: 1\n    offset: 0\n  \nbody"],
    [" [{ bb: 2, offset: 0 }, { bb: 1, offset: 0 }]\n", " [{ bb: 1, offset: 0 }, ]\nbody"],
  ])("go with their calls: %j", (list, left) => {
    const text = bare(`${skipTo(2)}\nbb.1:\n${CALL}\nbb.2:\n${CALL}\n${SWITCHED}`, `callSites:${list}`);
    expect(optimized(text, ["unswitch"], RISCV)).toContain(`callSites:${left}`);
  });
});

test("a jump table goes with its blocks, and another stays", () => {
  const tables = (first: string) =>
    `jumpTable:\n  kind: block-address\n  entries:\n    - id: 0\n      blocks: ${first}\n    - id: 1\n      blocks: [ '%bb.4' ]\n`;
  const body = `${skipTo(3)}
    bb.1:
    successors: %bb.2, %bb.4
    PseudoBRIND %0, 0
    bb.2:
    PseudoRET
    bb.3:
    successors: %bb.4
    PseudoBRIND %0, 0
    bb.4:
    ${SWITCHED}`;
  expect(optimized(bare(body, tables("[ '%bb.2',\n        '%bb.4' ]")), ["unswitch"], RISCV)).toContain(tables("[]"));
});

test.each([
  ["", "debugValueSubstitutions:\n  - NEW\nbody"],
  ["debugValueSubstitutions: []\n", "debugValueSubstitutions:\n  - NEW\nbody"],
  ["debugValueSubstitutions:\n  - { srcinst: 8 }\n", "  - { srcinst: 8 }\n  - NEW\nbody"],
  ["debugValueSubstitutions: [{ srcinst: 8 }]\n", "[NEW, { srcinst: 8 }]\nbody"],
])("the debugger is sent from a merged instruction to its survivor: %j", (list, expected) => {
  const body = `bb.0:
    %0:gr64 = MOV64ri @a, debug-instr-number 1
    %1:gr64 = MOV64ri @a, debug-instr-number 2
    DBG_INSTR_REF !5, !DIExpression(DW_OP_LLVM_arg, 0), dbg-instr-ref(2, 0), debug-location !6
    RET 0, implicit %0, implicit %1, debug-instr-number 3`;
  const substitution = "{ srcinst: 2, srcop: 0, dstinst: 1, dstop: 0, subreg: 0 }";
  expect(optimized(bare(body, list))).toContain(expected.replace("NEW", substitution));
  // Without a higher number in the function, llc would use this one again.
  expect(optimized(bare(body.replace(", debug-instr-number 3", ""), list))).not.toContain("srcinst: 2");
});

test("a narrowed class reaches the list of registers", () => {
  const list = (first: string) => `registers:\n  - { id: 0, class: ${first} }\n  - { id: 1, class: gr64_nosp }\n`;
  const text = bare("bb.0:\n%0:gr64 = MOV64ri @a\n%1 = MOV64ri @a\nRET 0, implicit %0, implicit %1", list("gr64"));
  expect(optimized(text)).toContain(`${list("gr64_nosp")}body: |\n  bb.0:\n    %0:gr64_nosp = MOV64ri @a\n    RET`);
});

test("a function that gains a phi no longer says that it has none", () => {
  const body = `bb.0:
    %0:gpr = COPY $x10
    %1:gpr = COPY $x11
    BEQ %0, %1, %bb.2
    bb.1:
    SD %1, %0, 0 :: (store (s64))
    PseudoBR %bb.3
    bb.2:
    SD %0, %0, 0 :: (store (s64))
    bb.3:
    %2:gpr = LD %0, 0 :: (load (s64))
    PseudoRET implicit %2`;
  expect(optimized(bare(body, "noPhis: true\n"), ["load-pre"], RISCV)).toMatch(/noPhis: false\n[^]* = PHI /);
});

test("a bundle stays whole, and code moves past it", () => {
  const bundle = "BUNDLE implicit-def $rax {\n    $rax = MOV64ri 5\n    NOOP\n    }\n";
  const text = bare(LOOP.replace("bb.1:\n", `$&${bundle}`));
  expect(optimized(text, ["licm"], MODERN)).toContain(`bb.1:\n    ${bundle}`);
  expect(optimized(text, ["licm"], MODERN)).toMatch(/IMUL64rr[^]*bb\.1:/);
});
