// LLVM IR as people have it: respelt, damaged, or something else altogether.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createEngine } from "windlass";
import { readIr, SourceError } from "windlass/llvm";
import { engine, LIKE_LLVM, optimized } from "./optimized.js";

const SAMPLE = readFileSync(new URL("sample.ll", import.meta.url), "utf8");
const TRIPLE = 'target triple = "x86_64-linux-gnu"\n';
const both = (text: string) => optimized(text, ["const-hoist", "phi-constants"]);

test("without passes, the text comes back as it was", () => {
  expect(optimized(SAMPLE, [])).toBe(SAMPLE);
});

describe("a respelt file gives the clean file's result", () => {
  const clean = both(SAMPLE);
  const inBody = (change: (body: string) => string) => (text: string) => text.replace(/^entry:.*?^(?=\})/ms, change);
  const renamed = (from: string, to: string) => (text: string) =>
    text.replace(new RegExp(`(?<=[%@])${from}\\b|^${from}(?=:)`, "gm"), () => to);

  test("the clean file changes", () => expect(clean.match(/%const\w* = /g)!.length).toBeGreaterThan(3));

  test.each([
    ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\uFEFF${SAMPLE}`],
    ["both", `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`],
  ])("%s", (_, text) => expect(both(text)).toBe(clean));

  test.each<[string, (text: string) => string]>([
    ["RUN lines", (text) => `; RUN: opt -S < %s | FileCheck %s\n; CHECK: define {{.*}} "\n${text}`],
    ["a rule of dashes in a comment", (text) => `/*\n--- notes ---\n*/\n${text}`],
    ["no line end at the end", (text) => text.trimEnd()],
    ["tabs for indentation", (text) => text.replace(/^ +/gm, "\t")],
    ["no indentation", (text) => text.replace(/^ +/gm, "")],
    ["every line indented", (text) => text.replace(/^(?=.)/gm, "    ")],
    ["a quoted value", renamed("next", '"the next; \\22one\\22"')],
    ["a quoted block", renamed("loop", '"a loop {"')],
    ["names that are not ASCII", (text) => renamed("mix", '"混ぜる"')(renamed("state", '"état"')(text))],
    ["a name with a dollar and dots", renamed("again", "$.a-gain")],
    ["a block named like an instruction", renamed("done", "define")],
  ])("%s", (_, respell) => expect(both(respell(SAMPLE))).toBe(respell(clean)));

  const tokens = (text: string) =>
    text.replace(/"[^"]*"|;.*|\/\*.*?\*\//g, (found) => (found[0] === '"' ? found : "")).replace(/\s+/g, "");

  test.each<[string, (text: string) => string]>([
    ["trailing spaces", (text) => text.replaceAll("\n", " \t\n")],
    ["blank lines", (text) => text.replaceAll("\n", "\n\n")],
    ["a comment after every line", (text) => text.replaceAll("\n", ' ; } "it\'s" (50%\n')],
    ["comments within lines", inBody((body) => body.replaceAll(", ", ", /* ] */ "))],
    ["tabs between words", inBody((body) => body.replaceAll(" ", "\t"))],
    ["no spaces after commas", inBody((body) => body.replaceAll(", ", ","))],
    ["a line for each operand", inBody((body) => body.replaceAll(", ", ",\n"))],
    ["a body on one line", inBody((body) => body.replaceAll("\n", " "))],
    ["a brace on its own line", (text) => text.replace("@handler {", "@handler\n{")],
  ])("%s", (_, respell) => expect(tokens(both(respell(SAMPLE)))).toBe(tokens(clean)));

  test("a name that is spelt in two ways", () => {
    const respell = (text: string) => text.replace("%seeded =", '%"s\\65eded" =').replace("again:", '"again":');
    expect(both(respell(SAMPLE))).toBe(respell(clean));
  });

  test("an integer that is written without its sign, or in hexadecimal", () => {
    const file = (first: string) =>
      `${TRIPLE}define i64 @f(i64 %a) {\n  %x = xor i64 %a, ${first}\n  ret i64 -5000000000\n}\n`;
    const results = ["-5000000000", "18446744068709551616", "u0xFFFFFFFED5FA0E00"].map((first) =>
      optimized(file(first), ["const-hoist"], LIKE_LLVM),
    );
    expect(results[0]).toContain("ret i64 %const");
    expect(new Set(results).size).toBe(1);
  });

  test("values and blocks whose numbers are not written", () => {
    const body =
      "  xor i64 %0, 5000000000\n  br label %3\n  phi i64 [ %2, %1 ]\n  xor i64 %4, 5000000000\n  ret i64 %5\n";
    expect(optimized(`${TRIPLE}define i64 @f(i64) {\n${body}}`, ["const-hoist"], LIKE_LLVM)).toContain(
      `  %const = bitcast i64 5000000000 to i64\n${body.replaceAll("5000000000", "%const")}`,
    );
  });
});

describe("an error names the place and the cause", () => {
  const inFunction = (body: string) => `${TRIPLE}define i32 @f(i32 %a, i1 %c) {\nentry:\n${body}\n}\n`;

  test.each([
    ["", "1:1: error: the file is empty"],
    [" \n\t\n", "1:1: error: the file is empty"],
    [Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14]).toString(), "1:1: error: this is LLVM bitcode"],
    [Buffer.from([0xde, 0xc0, 0x17, 0x0b, 0, 0]).toString(), "1:1: error: this is LLVM bitcode"],
    [Buffer.from(`\uFEFF${TRIPLE}`, "utf16le").toString(), "1:1: error: this is not UTF-8"],
    ["--- |\n  define void @f() { ret void }\n...\n", "1:1: error: this is MIR"],
    ["# RUN: llc\n---\nname: f\n", "1:1: error: this is MIR"],
    ["int main(void) {}\n", '1:1: error: expected a function, a global, a type or metadata, not "int"'],
    ["define void @f() {\n  ret void\n}\n", "1:1: error: the file has no target triple"],
    ['\ntarget triple = "wasm32-unknown-unknown"\n', '2:18: error: unsupported target triple "wasm32-unknown-unknown"'],
    [`${TRIPLE}define void @f() {\n  ret void\n`, '2:18: error: this "{" is never closed'],
    [`${TRIPLE}@s = constant [1 x i8] c"a\n`, "2:25: error: this string is never closed"],
    [`${TRIPLE}define void @f(i8* %p) {\n  ret void\n}`, "2:18: error: typed pointers are from before LLVM 17"],
    [inFunction("  %x = frob i32 %a\n  ret i32 %x"), '4:8: error: LLVM 22 has no instruction "frob"'],
    [inFunction("  %x = add i32 %a 1\n  ret i32 %x"), '4:19: error: expected ",", not "1"'],
    [inFunction("  %é = add i32 %a, 1\n  ret i32 %a"), "4:3: error: a name with"],
    [inFunction("  %x = add i32 %a, 1"), "5:1: error: the block %entry does not end in a terminator"],
    [inFunction("  %x\u00a0= add i32 %a, 1\n  ret i32 %x"), '4:5: error: expected "=", not the character U+00A0'],
    [inFunction("  ret i32 %b"), "4:11: error: there is no value %b"],
    [inFunction("  br label %exit"), "4:12: error: there is no block %exit"],
    [inFunction("  br label %entry"), "4:12: error: nothing may branch to a function's first block"],
    [inFunction("  %a = add i32 1, 1\n  ret i32 %a"), "4:3: error: the name %a is defined twice"],
    [
      inFunction("  %x = add i32 %y, 1\n  %y = add i32 1, 1\n  ret i32 %x"),
      '4:3: error: in "f", %entry at `%x = add i32 %y, 1`: %y is not defined on every path',
    ],
    [
      inFunction("  br label %b\nb:\n  %x = phi i32 [ 1, %b ]\n  ret i32 %x"),
      '6:3: error: in "f", %b at `%x = phi i32 [ 1, %b ]`: %b is not a predecessor',
    ],
  ])("%j", (text, message) => {
    expect(() => optimized(text)).toThrow(`in.ll:${message}`);
  });

  test("a pass for machine code names those that apply", () => {
    expect(() => optimized(SAMPLE, ["licm"])).toThrow(
      /^in\.ll:13:1: error: .*"licm" does not apply to LLVM IR; the passes that do: const-hoist.*phi-constants/,
    );
  });
});

test("a target that is given stands in for the triple", () => {
  const module = readIr(engine, SAMPLE.replace("aarch64", "sparc"), { target: "riscv64" });
  expect([module.target, module.functions[0].name]).toEqual(["riscv64", "mix"]);
});

test("a damaged file ends in a result or in a located error, and leaves no storage behind", () => {
  const pieces = SAMPLE.match(/\s+|[-\w.%@!#$]+|./g)!;
  const strangers = [
    "-0",
    "i0",
    "i1",
    "i129",
    "i99999999999",
    "9".repeat(60),
    "u0x",
    "\0",
    "é",
    "/*",
    "%0",
    "!9",
    "...",
  ];
  const edit = fc.tuple(
    fc.nat(pieces.length),
    fc.nat(3),
    fc.option(fc.constantFrom(...pieces, ...strangers), { nil: "" }),
  );
  const own = createEngine();
  let results = 0;
  const attempt = (text: string) => {
    let module;
    try {
      module = readIr(own, text, { fileName: "in.ll" });
    } catch (error) {
      expect(error).toBeInstanceOf(SourceError);
      return void expect((error as Error).message).toMatch(/^in\.ll:\d+:\d+: error: \S/);
    }
    for (const fn of module.functions)
      fn.run(["const-hoist", "phi-constants"], { verify: true, "const-hoist": { gep: true } });
    // What windlass wrote, it can read.
    readIr(own, module.print()).dispose();
    module.dispose();
    results++;
  };
  attempt(SAMPLE);
  const bytes = own.memoryBytes;
  fc.assert(
    fc.property(fc.noBias(fc.array(edit, { minLength: 1, maxLength: 3 })), (edits) => {
      const damaged = [...pieces];
      for (const [at, removed, inserted] of edits) damaged.splice(at, removed, inserted);
      attempt(damaged.join(""));
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) },
  );
  for (let end = 0; end < SAMPLE.length; end += 7) attempt(SAMPLE.slice(0, end));
  expect(results).toBeGreaterThan(100);
  expect(own.memoryBytes).toBe(bytes);
});
