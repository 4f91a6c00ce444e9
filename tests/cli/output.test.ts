// The output file is replaced whole or not at all, and whatever is no regular file is written directly.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { CLEAN, optimized } from "../llvm/sample.js";

const COMMAND = fileURLToPath(new URL(`../../${manifest.bin.windlass}`, import.meta.url));
/** More than a pipe holds. */
const INPUT = CLEAN + "# padding\n".repeat(30_000);
const RESULT = optimized(INPUT);
const QUIET = { status: 0, stdout: "", stderr: "" };

let folder: string;
const path = (name: string) => join(folder, name);
const holds = (name: string, text: string) => readFileSync(path(name), "utf8") === text;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "windlass-"));
  writeFileSync(path("in.mir"), INPUT);
});
afterEach(() => rmSync(folder, { recursive: true }));

function shell(script: string) {
  const opt = `opt() { "$NODE" "$COMMAND" opt in.mir -p licm,cse "$@"; }`;
  const env = { ...process.env, NODE: process.execPath, COMMAND };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", `${opt}\n${script}`], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

describe.skipIf(process.platform === "win32")("the output", () => {
  test("may be the input, which keeps its permissions", () => {
    expect(shell("chmod 640 in.mir; opt -o in.mir")).toEqual(QUIET);
    expect(holds("in.mir", RESULT)).toBe(true);
    expect([statSync(path("in.mir")).mode & 0o777, readdirSync(folder)]).toEqual([0o640, ["in.mir"]]);
  });

  test("stays as it was when writing fails halfway", () => {
    const stderr = "windlass: error: cannot write in.mir: file too large\n";
    expect(shell("ulimit -f 20; opt -o in.mir")).toEqual({ status: 1, stdout: "", stderr });
    expect([holds("in.mir", INPUT), readdirSync(folder)]).toEqual([true, ["in.mir"]]);
  });

  test("goes through links, even to a file that is not there yet", () => {
    expect(shell("mkdir deep; ln -s ../new.mir deep/link; ln -s deep/link out; opt -o out")).toEqual(QUIET);
    expect([readlinkSync(path("out")), holds("new.mir", RESULT)]).toEqual(["deep/link", true]);
  });

  test("may have the longest name that a file can have", () => {
    expect(shell(`opt -o ${"n".repeat(255)}`)).toEqual(QUIET);
    expect(holds("n".repeat(255), RESULT)).toBe(true);
  });

  test("may be a named pipe", () => {
    expect(shell("mkfifo pipe; cat pipe > copy & opt -o pipe; wait")).toEqual(QUIET);
    expect([statSync(path("pipe")).isFIFO(), holds("copy", RESULT)]).toEqual([true, true]);
  });

  test("may be a descriptor that adds to a file", () => {
    expect(shell("echo first > log; opt -o /dev/fd/3 3>> log")).toEqual(QUIET);
    expect(holds("log", `first\n${RESULT}`)).toBe(true);
  });

  test.each([
    ["standard output", "{ opt; echo $? > status; } | head -c 3"],
    ["a named pipe", "mkfifo pipe; head -c 3 pipe & opt -o pipe; echo $? > status; wait"],
  ])("is quiet when the reader of %s stops early", (_, script) => {
    expect(shell(script)).toEqual({ ...QUIET, stdout: "---" });
    expect(holds("status", "0\n")).toBe(true);
  });

  test("cannot be a folder", () => {
    expect(shell("opt -o .")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^windlass: error: cannot write \.: .*directory\n$/),
    });
  });
});
