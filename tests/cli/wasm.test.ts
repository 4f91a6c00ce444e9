import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { createEngine, optimize } from "windlass/wasm";
import { DeclarationsFile } from "../../host/cli/declarations.js";
import manifest from "../../package.json" with { type: "json" };
import { mirOf } from "../report/inputs.js";
import { assemble, DECLARED, KERNEL } from "../report/modules.js";

const COMMAND = fileURLToPath(new URL(`../../${manifest.bin.windlass}`, import.meta.url));
const BYTES = Buffer.from(assemble(KERNEL));
const JSON_TEXT = JSON.stringify(DECLARED, null, 2);
const folder = mkdtempSync(join(tmpdir(), "windlass-"));
const write = (name: string, data: string | Uint8Array) => writeFileSync(join(folder, name), data);
const read = (name: string) => readFileSync(join(folder, name));
write("in.wasm", BYTES);
write("known.json", JSON_TEXT);
afterAll(() => rmSync(folder, { recursive: true }));

function windlass(line: string, input: string | Uint8Array = "") {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...line.split(" ")], { cwd: folder, input });
  return { status, stdout, stderr: String(stderr) };
}

const throughApi = (options?: any) => Buffer.from(optimize(createEngine(), BYTES, options));
const success = (stdout: Buffer) => ({ status: 0, stdout, stderr: "" });
const failure = (words: string) => ({ status: 1, stdout: Buffer.of(), stderr: expect.stringContaining(words) });

describe("a Wasm module", () => {
  test("comes out as from the API, to a file or through pipes, whatever its name", () => {
    expect(throughApi(DECLARED)).not.toEqual(throughApi());
    expect(windlass("opt - --declare known.json", BYTES)).toEqual(success(throughApi(DECLARED)));
    write("misnamed.ll", BYTES);
    expect(windlass("opt misnamed.ll -o misnamed.ll --declare - --verify", JSON_TEXT)).toEqual(success(Buffer.of()));
    expect(read("misnamed.ll")).toEqual(throughApi(DECLARED));
  });

  test("takes passes, or an effort", () => {
    expect(windlass("opt in.wasm --declare known.json -p dce").stdout).toEqual(throughApi({ passes: ["dce"] }));
    const { stderr } = windlass("opt in.wasm --effort quick --stats");
    expect([stderr.includes("licm."), stderr.includes("inline.")]).toEqual([true, false]);
    expect(windlass("opt in.wasm --effort quick -p dce")).toEqual(failure("cannot be used with"));
  });

  test("is the same with every flag that shows what the passes did", () => {
    const flags = "--remarks --stats --time-passes --html page.html --print-after licm --filter fill";
    const { stdout, stderr } = windlass(`opt in.wasm --declare known.json ${flags}`);
    expect(stdout).toEqual(throughApi(DECLARED));
    expect(stderr).toMatch(/^in\.wasm: offset 0x\w+: remark: hoisted out of the loop.* \[licm in fill\]$/m);
    expect(stderr).toMatch(/^ +2 functions\n +1 functions changed$/m);
    expect(stderr).toMatch(/^ +[1-9]\d* licm\.hoisted$/m);
    expect(stderr).toMatch(/ \(read\)\n[^]* licm\n[^]* \(emit\)\n.* \(write\)\n/);
    expect(stderr).toMatch(/^# fill after licm\n[^#]*f64\.store memory\[/);
    expect(String(read("page.html"))).toContain("in.wasm (wasm)");
  });

  test("a function that is copied unread gets a warning", () => {
    write("old.wasm", assemble('(module (func $old (export "old") (try $t (do (nop)) (catch_all (rethrow $t)))))'));
    const { status, stdout, stderr } = windlass("opt old.wasm");
    expect([status, stdout]).toEqual([0, read("old.wasm")]);
    expect(stderr).toMatch(/^windlass: warning: function 0 \("old"\) is copied as it is, since .*rethrow/);
  });

  test("bad bytes get their offset, and the output stays as it was", () => {
    write("cut.wasm", BYTES.subarray(0, 70));
    write("kept.wasm", BYTES);
    expect(windlass("opt cut.wasm -o kept.wasm")).toEqual(failure("windlass: error: cut.wasm: at offset "));
    expect(read("kept.wasm")).toEqual(BYTES);
    write("text.wasm", KERNEL);
    expect(windlass("opt text.wasm -o new.wasm")).toEqual(failure("do not start as a Wasm module does"));
    expect(existsSync(join(folder, "new.wasm"))).toBe(false);
  });

  test("-o replaces neither a source file nor the declarations", () => {
    write("main.c", "int main;");
    write("known", JSON_TEXT);
    expect(windlass("opt in.wasm -o main.c")).toEqual(failure("main.c, which is not Wasm"));
    expect(windlass("opt in.wasm --declare known -o ./known")).toEqual(failure("would overwrite the declarations"));
    expect([read("main.c"), read("known")].map(String)).toEqual(["int main;", JSON_TEXT]);
  });

  test.each([
    ["opt in.wasm --target x86_64", "", "--target is for LLVM's files"],
    ["opt - --declare known.json", mirOf(["f"]), "--declare is for Wasm"],
    ["opt -", KERNEL, "is Wasm's text format"],
    ["opt - --declare -", "", "cannot both come from standard input"],
    ["opt in.wasm --declare none.json", "", "cannot read none.json: no such file"],
    ["opt in.wasm --declare -", '{"inBounds": ["fil"]}', '<stdin>:1:15: error: inBounds names "fil"'],
  ])("refuses %s (%#)", (line, input, words) => {
    expect(windlass(line, input)).toEqual(failure(words));
  });
});

describe("declarations", () => {
  test("read the same with a byte-order mark and Windows' line ends", () => {
    const text = `\ufeff${JSON_TEXT.replaceAll("\n", "\r\n")}`;
    expect(windlass("opt in.wasm --declare -", text)).toEqual(success(throughApi(DECLARED)));
  });

  // The place is marked with ^.
  test.each([
    ["^", "expected a value in JSON, but found the end"],
    ['{"inBounds": true,\r\n  ^}', "expected a name in double quotes"],
    ["{^inBounds: true}", 'but found "inBounds"'],
    ['{"inBounds": ^True}', "expected a value"],
    ['{"cells": [{"end": ^0x40}]}', "expected a value"],
    ['{"cells": [] ^"inBounds": true}', 'expected "," or "}"'],
    ["{} ^{}", "expected nothing more"],
    ['{"cells": [], ^"cells": []}', "is given twice"],
    ["^[]", "the file must be an object"],
    ['{"cells": [],\n ^"passes": []}', 'unknown property "passes"'],
    ['{"cells": [{}, {"end": 8, ^"begin": 0}]}', 'cells[1] has the unknown property "begin"'],
    ['{"cells": [{^"start": -1}]}', "cells[0].start must be a whole number"],
    ['{"cells": [{}, ^{"start": 8, "end": 4}]}', "before its start"],
    ['{"cells": [{"functions": ["fill", ^"nil"]}]}', 'it has "fill" and "same"'],
    ['{^"inBounds": [0]}', "own functions are 1 to 2"],
    ['{"imports": {^"math": {}}}', 'it has "env"'],
    ['{"imports": {"env": {"sin": "none", ^"cos": "none"}}}', 'it has "env.sin"'],
    ['{"imports": {"env": {"sin": {"reads": [^"heap"]}}}}', "no such memory or global"],
    ['{"imports": {"env": {^"sin": {"pure": true, "writes": ["memory"]}}}}', "cannot have writes"],
  ])("the fault in %s has its place", (marked, words) => {
    const before = marked.split("^")[0].split("\n");
    const place = `d.json:${before.length}:${before[before.length - 1].length + 1}: error: `;
    const use = () => {
      const file = new DeclarationsFile(marked.replace("^", ""), "d.json");
      try {
        throughApi(file.declarations);
      } catch (error) {
        throw file.placed(error);
      }
    };
    expect(use).toThrow(words);
    expect(use).toThrow(place);
  });
});
