// The same function, as people save and type it.
import { describe, expect, test } from "vitest";
import { readMir } from "windlass/llvm";
import { bare, CLEAN, engine, IR, optimized, REGISTERS } from "./sample.js";

const LOAD = "    %4:gr64 = MOV64rm %1, 1, $noreg, 0, $noreg :: (load (s64) from %ir.factor)\n";
const EXPECTED = CLEAN.replace(LOAD, "")
  .replace("COPY $rdx\n", () => `COPY $rdx\n${LOAD}`)
  .replace(/ +%6:gr64 = .*\n/, "")
  .replace("%5, %6", "%5, %5");

test("the clean file changes only where the passes did something", () => {
  expect(optimized(CLEAN)).toBe(EXPECTED);
  expect(optimized(CLEAN, [])).toBe(CLEAN);
});

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  ["a byte-order mark", `\uFEFF${CLEAN}`],
])("%s gives the very same output", (_, text) => {
  expect(optimized(text)).toBe(EXPECTED);
});

const inBody = (change: (body: string) => string) => (text: string) =>
  text.replace(/(?<=body: +\|\n)[^]*(?=\.\.\.)/, change);

const FORMS: Record<string, (text: string) => string> = {
  "RUN lines and comments between the keys": (text) =>
    `# RUN: llc -mtriple=aarch64 %s | FileCheck %s\n\n${text.replace(/^(?:stack|registers|body):/gm, "# a key: |\n$&")}# end\n`,
  "comments after values": (text) => text.replace(/^(?:---$|name:|isSSA:|body:|stack:|\.\.\.).*/gm, "$& # why"),
  "comments in the IR": (text) =>
    text.replace("  define", "  ; define @scale() {\n  define").replace("%count) {", "$& ; }"),
  "comments in the body": inBody((body) =>
    body.replace(/^( +)(bb\.\d.*|%[38].*|%7.*)/gm, "$1$2 ; it's (so\n$1; CHECK: %9 = X"),
  ),
  "comments among the operands": inBody((body) => body.replace("%bb.1, 5,", "%bb.1, 5 /* CC_NE, or so */,")),
  "trailing spaces": (text) => text.replace(/(?<=\S) *$/gm, "  \t"),
  "tabs for indentation": inBody((body) => body.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2))),
  "tabs between words": inBody((body) => body.replace(/(?<=\S) /g, "\t")),
  "no blanks after commas": inBody((body) => body.replaceAll(", ", ",")),
  "no blank lines": (text) => text.replace(/^ *\n/gm, ""),
  'no closing "..."': (text) => text.replaceAll("...\n", ""),
  "no final newline": (text) => text.replace(/\n\.\.\.\n$/, ""),
  "no successors, as with -simplify-mir": (text) => text.replace(/ +successors:.*\n/g, ""),
  "no weights": (text) => text.replace(/\(0x\w+\)/g, ""),
  "no list of registers": (text) => text.replace(REGISTERS, ""),
  "classes only in the list": inBody((body) => body.replace(/(%[0-6]|%8):gr64/g, "$1")),
  "lists in YAML's block style": (text) =>
    text
      .replace(/^ {2}- \{ (id: \d), (class: gr64).*/gm, "- $1\n  $2")
      .replace("- { reg: '$rdi', virtual-reg: '%0' }", "- reg: $rdi"),
  "no promises about the function": (text) => text.replace(/^(?:isSSA|tracksRegLiveness).*\n/gm, ""),
  "named registers": (text) => inBody((body) => body.replace(/%(\d)/g, "%value_$1"))(text.replace(REGISTERS, "")),
  "registers with large numbers": (text) => text.replace(/(%|id: )(?=\d[,: \n])(?!0, name)/g, "$1100000000"),
  "quoted names": (text) =>
    text
      .replace("@scale", '@"a scale; or #1"')
      .replace(/name: +scale/, "name: 'a scale; or #1'")
      .replace(/(%(?:ir\.)?)factor/g, '$1"the (factor), really"'),
  "names beyond ASCII": (text) =>
    text
      .replace("@scale", String.raw`@"gr\C3\B6\C3\9Fe"`)
      .replace(/name: +scale/, 'name: "größe"')
      .replace(/(%(?:ir\.)?)factor/g, '$1"因子"'),
  "a second function": (text) => `${text}---\nname: other\nbody: |\n  bb.0:\n    RET 0\n...\n`,
};

/** A line that was changed is printed in the usual way, whatever its form was. */
const withUsualAddition = (text: string) =>
  text.replace(
    /(?<=\n[ \t]+)%(\w+)(?::gr64)?\s=\sADD64rr\s%(\w+),\s?%\w+,\s?implicit-def\sdead\s\$eflags\s*?(;.*)?$/m,
    (_, to, from, comment) =>
      `%${to}:gr64 = ADD64rr %${from}, %${from}, implicit-def dead $eflags${comment ? ` ${comment}` : ""}`,
  );

describe("a file keeps its form, and gets the clean file's result", () => {
  test.each(Object.entries(FORMS))("%s", (_, reshape) => {
    const text = reshape(CLEAN);
    expect(text).not.toBe(CLEAN);
    expect(optimized(text, [])).toBe(text);
    expect(optimized(text).trimEnd()).toBe(withUsualAddition(reshape(EXPECTED)).trimEnd());
  });
});

describe("without the IR", () => {
  const withoutIr = (text: string) => text.replace(IR, "");

  test("nothing is known about pointers, so the load stays", () => {
    const merged = EXPECTED.replace(LOAD, "").replace("    %5:gr64", () => `${LOAD}    %5:gr64`);
    expect(optimized(withoutIr(CLEAN), undefined, { target: "x86_64" })).toBe(withoutIr(merged));
  });

  test.each([
    ["-mtriple=x86_64-linux-gnu", "x86_64"],
    ["-march=x86-64", "x86_64"],
    ["-mtriple arm64-apple-ios", "aarch64"],
    ["-mtriple=riscv32 %s\n# RUN: llc -mtriple=riscv64", "riscv64"],
  ])("a RUN line with %s gives the target", (flags, target) => {
    expect(readMir(engine, bare("bb.0:").replace("-mtriple=x86_64--", flags)).target).toBe(target);
  });
});

test("a file with only IR has no functions", () => {
  expect(readMir(engine, IR).functions).toEqual([]);
});
