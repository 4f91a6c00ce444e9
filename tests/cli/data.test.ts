// The command loses no data: bytes come back as they were, and no file is overwritten by mistake.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { CLEAN, optimized } from "../llvm/sample.js";

const COMMAND = fileURLToPath(new URL(`../../${manifest.bin.windlass}`, import.meta.url));
const TRIPLE = 'target triple = "x86_64-unknown-linux-gnu"\n';
const FILES = { "a.mir": CLEAN, "b.mir": CLEAN, "a.ll": TRIPLE, "a.c": "int main() {}\n", Makefile: "all:\n" };

let folder: string;
const read = (name: string) => readFileSync(join(folder, name), "latin1");
const write = (name: string, bytes: string) => writeFileSync(join(folder, name), bytes, "latin1");
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "windlass-"));
  for (const [name, text] of Object.entries(FILES)) write(name, text);
});
afterEach(() => rmSync(folder, { recursive: true }));

function shell(script: string) {
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  const line = `opt() { "$NODE" "$COMMAND" opt "$@"; }\n${script}`;
  return spawnSync("sh", ["-c", line], { cwd: folder, env, encoding: "latin1" });
}

describe.skipIf(process.platform === "win32")("the command", () => {
  const allBytes = String.fromCharCode(...Array(256).keys()).replace(/["\\]/g, "");

  test.each([
    ["every byte", allBytes],
    ["UTF-8", "\xC3\xA9\xEF\xBF\xBD"],
    ["line ends", "a\rb\r\nc"],
  ])("keeps %s in a string constant", (_, bytes) => {
    const text = `${TRIPLE}; a " in a comment\n@s = constant [${bytes.length} x i8] c"${bytes}"\n`;
    write("s.ll", text);
    expect(shell("opt - < s.ll; opt s.ll -o s.ll")).toMatchObject({ status: 0, stdout: text, stderr: "" });
    expect(read("s.ll")).toBe(text);
  });

  test("keeps bytes that are not UTF-8 in a file that it changes, after a byte-order mark", () => {
    write("a.mir", `\xEF\xBB\xBF${CLEAN}# caf\xE9\n`);
    expect(shell("opt a.mir -p licm,cse").stdout).toBe(`${optimized(CLEAN)}# caf\xE9\n`);
  });

  test.each([
    ["ln -s . here; opt a.mir --html here/a.mir", "would overwrite the input"],
    ["ln -s a.mir page.html; opt a.mir --html page.html", "would overwrite the input"],
    ["ln a.mir page.html; opt a.mir --html page.html", "would overwrite the input"],
    ["opt - --html a.mir < a.mir", "would overwrite the input"],
    ["opt a.mir --html /dev/fd/3 3>> a.mir", "would overwrite the input"],
    ["opt --html b.mir a.mir", "would overwrite b.mir, which is not a report"],
    ["opt --html Makefile a.mir", "would overwrite Makefile"],
    ["ln -s a.c page.html; opt a.mir --html page.html", "would overwrite page.html"],
    ["opt -o a.c a.mir", "would overwrite a.c, which is not MIR"],
    ["opt -o a.ll a.mir", "would overwrite a.ll, which is not MIR"],
    ["opt -o b.mir a.ll", "would overwrite b.mir, which is not LLVM IR"],
    ["ln -s new link; opt a.mir -o new --html link", "would overwrite the report"],
    ["opt a.mir --html page.html > page.html", "would overwrite the report"],
    ["opt a.mir --html /dev/stdout", "cannot both go to standard output"],
    ["opt a.mir -o --stats", "The name of the file is missing"],
    ["opt a.mir --html -o b.mir", "The name of the file is missing"],
    ['opt a.mir -o ""', "The name of the file is empty"],
    ["opt a.mir --filter --remarks", "not the flag --remarks"],
  ])("refuses `%s`", (script, message) => {
    expect(shell(script)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
    for (const [name, text] of Object.entries(FILES)) expect(read(name)).toBe(text);
    expect(readdirSync(folder).filter((name) => name.startsWith("-"))).toEqual([]);
  });

  test("replaces its own results, whatever their names", () => {
    const twice = "for n in 1 2; do opt a.mir -p licm,cse -o result.txt --html report.txt || exit; done";
    expect(shell(twice)).toMatchObject({ status: 0, stderr: "" });
    expect([read("result.txt"), read("report.txt").slice(0, 15)]).toEqual([optimized(CLEAN), "<!doctype html>"]);
  });

  test("writes where the system says that a link leads", () => {
    const script = "mkdir -p x/y; ln -s x/y deep; ln -s deep/../b.mir out.mir; opt a.mir -p licm,cse -o out.mir";
    expect(shell(script).status).toBe(0);
    expect([read("b.mir"), read("x/b.mir")]).toEqual([CLEAN, optimized(CLEAN)]);
  });
});
