import { expect, test } from "vitest";
import { SourceError } from "windlass/llvm";
import { bare, CLEAN, optimized } from "./sample.js";

/** `‸` stands where the error must point. */
function expectError(marked: string, reason: string, passes?: string[]) {
  const before = marked.slice(0, marked.indexOf("‸")).split("\n");
  const place = `f.mir:${before.length}:${before.at(-1)!.length + 1}: error: `;
  const read = () => optimized(marked.replace("‸", ""), passes);
  expect(read).toThrow(SourceError);
  expect(read).toThrow(place);
  expect(read).toThrow(reason);
}

test.each([
  ["‸", "the file is empty"],
  ["‸ \n\n", "the file is empty"],
  ["‸# RUN: llc\n", "the file holds no MIR"],
  ["‸BC\uFFFD\uFFFD5\x14\0\0", "this is LLVM bitcode"],
  ["‸\uFFFD\uFFFD-\0-\0-\0", "this is not text in UTF-8"],
  ["‸define void @f() {\n}\n", "this is LLVM IR, not MIR"],
  ["‸bb.0:\n  RET 0\n", 'expected "name:" and "body: |"'],
  ["‸name: f\nbody: |\n  bb.0:\n", "the file has no target triple"],
  ["# RUN: llc -mtriple=‸x86_64\n# RUN: llc -mtriple=aarch64\nname: f\n", "name both x86_64 and aarch64"],
])("the file %j", (text, reason) => expectError(text, reason));

test.each([
  [
    '"x86_64-unknown',
    '"‸mips64-unknown',
    'unsupported target triple "mips64-unknown-linux-gnu"; the targets are x86_64',
  ],
  ["  declare", "‸declare", "the lines of the LLVM IR must be indented"],
  ["name:            scale\nalignment", "‸alignment", 'a function needs a "name:"'],
  ["isSSA:           true", "‸isSSA: perhaps", "must be true or false"],
  ["frameInfo:", "‸name: next\nframeInfo:", 'is a "---" missing'],
  ["id: 1, class: gr64", "id: 1, class: ‸gr65", 'unknown register class "gr65" for x86_64'],
  ["id: 1, class", "id: ‸0, class", "%0 is listed twice"],
  ["size: 8", "size: ‸large", "expected a whole number"],
  ["  bb.2:", "‸bb.2:", "the lines of a body must be indented"],
  ["  bb.2:", "  ‸bb.1:", "bb.1 is defined twice"],
  ["%bb.2(0x04", "‸%bb.7(0x04", "unknown block %bb.7"],
  ["%stack.0.slot", "‸%stack.3", "unknown stack slot %stack.3"],
  ["$rax = COPY", "‸$rxa = COPY", 'unknown register "$rxa" for x86_64'],
  ["RET 0", "‸RETQ 0", 'unknown opcode "RETQ" for x86_64 in LLVM 22'],
  ["%6:gr64 =", "‸%5:gr64 =", 'with "isSSA: true", a register must be defined once'],
  ["%6:gr64 =", "%6:‸gr32 =", '%6 already has the class "gr64"'],
  ["%ir.factor)", "%ir.factor‸", 'expected ")"'],
  ["(load (s64)", "(‸laod (s64)", "expected a memory operand"],
  ["RET 0, $rax", "RET 0 ‸$rax", "expected a comma or the end of the line"],
  ["RET 0, $rax", "RET 0,‸", "expected an operand"],
  ["RET 0", "RET ‸18446744073709551616", "does not fit 64 bits"],
  ["RET 0", 'RET &‸"open', "this string is not closed"],
  ["%3:gr64 = PHI %2, %bb.0,", "‸%3:gr64 = PHI %2,", "a phi has one virtual result"],
  ["    RET 0", "    ‸liveins: $rax\n    RET 0", "must come before the block's instructions"],
])("%j turned into %j", (good, bad, reason) => {
  expect(CLEAN).toContain(good);
  expectError(
    CLEAN.replace(good, () => bad),
    reason,
  );
});

test.each([
  ["%0:‸_(s32) = G_CONSTANT i32 1", "generic (GlobalISel) MIR"],
  ["%0:‸gpr(s32) = COPY $edi", "generic (GlobalISel) MIR"],
  ["‸G_BR %bb.0", "generic (GlobalISel) MIR"],
  ["‸%0 = MOV32ri 1", "%0 has no register class"],
  ["NOOP\n‸}", "there is no bundle to close"],
  ["BUNDLE {\nBUNDLE ‸{", "bundles cannot be nested"],
])("%j", (code, reason) => expectError(bare(`bb.0:\n${code}`), reason));

test.each([
  ["%0:gr32 = MOV32ri 1", "post-ra-licm", "does not apply to machine code in SSA form"],
  ["%0:gr32 = MOV32ri 1", "const-hoist", "does not apply to machine code in SSA form"],
  ["%0:gr32 = MOV32ri 1\n%0 = MOV32ri 2", "licm", "machine code that has left SSA form"],
  ["$eax = MOV32ri 1", "cse", "does not apply to machine code after register allocation"],
])("%j is at the wrong stage for %s", (code, pass, reason) => {
  const keys = code.startsWith("$") ? "isSSA: false\n" : "";
  expectError(bare(`bb.0:\n${code}`, keys).replace("name:", "‸name:"), reason, [pass]);
});
