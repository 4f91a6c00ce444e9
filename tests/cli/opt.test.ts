import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { createEngine } from "windlass";
import { readIr, readMir } from "windlass/llvm";
import manifest from "../../package.json" with { type: "json" };
import { IR, lineOf, mirOf } from "../report/inputs.js";

const COMMAND = fileURLToPath(new URL(`../../${manifest.bin.windlass}`, import.meta.url));
const MIR = mirOf(["alpha", "beta"]);
const folder = mkdtempSync(join(tmpdir(), "windlass-"));
const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
const read = (name: string) => readFileSync(join(folder, name), "utf8");
write("in.mir", MIR);
afterAll(() => rmSync(folder, { recursive: true }));

function windlass(line: string, input = "") {
  const options = { cwd: folder, input, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...line.split(" ")], options);
  return { status, stdout, stderr };
}

function throughApi(passes?: any, options?: any) {
  const module = readMir(createEngine(), MIR);
  for (const fn of module.functions) fn.run(passes, options);
  return module.print();
}

const success = (stdout: string) => ({ status: 0, stdout, stderr: "" });

describe("optimizing", () => {
  test("writes what the API prints, and nothing else", () => {
    expect(throughApi()).not.toBe(MIR);
    expect(windlass("opt in.mir")).toEqual(success(throughApi()));
  });

  test("-p chooses the passes, and -o the file", () => {
    expect(windlass("opt -p cse,dce in.mir -o out.mir --verify")).toEqual(success(""));
    expect(read("out.mir")).toBe(throughApi(["cse", "dce"]));
    expect(read("out.mir")).not.toBe(throughApi());
  });

  test("-p none copies standard input", () => {
    expect(windlass("opt - -p none", MIR)).toEqual(success(MIR));
  });

  test("LLVM IR is known by its name, or on standard input by its text", () => {
    const module = readIr(createEngine(), IR);
    for (const fn of module.functions) fn.run();
    expect(module.print()).toContain("bitcast");
    write("in.ll", IR);
    expect([windlass("opt in.ll"), windlass("opt -", IR)]).toEqual([success(module.print()), success(module.print())]);
  });

  test("--target stands in for a triple", () => {
    const bare = (text: string) => text.replace(/ *target triple.*\n/, "");
    expect(windlass("opt -", bare(MIR)).stderr).toMatch(/^<stdin>:1:1: error: .*--target/);
    expect(windlass("opt - --target aarch64", bare(MIR))).toEqual(success(bare(throughApi())));
  });

  test("--set reaches the pass", () => {
    const unaliased = mirOf(["alpha"], "noalias");
    const hoisted = (flags: string) =>
      /(\d+) licm\.hoisted\n/.exec(windlass(`opt - --stats${flags}`, unaliased).stderr)?.[1];
    expect([hoisted(""), hoisted(" --set cse.look-ahead=3 --set licm.hoist-loads=off")]).toEqual(["2", "1"]);
  });
});

describe("seeing what happened", () => {
  test("--stats and --time-passes", () => {
    const { stdout, stderr } = windlass("opt in.mir -p licm,cse --stats --time-passes");
    expect(stdout).toBe(throughApi(["licm", "cse"]));
    expect(stderr).toMatch(/^ +2 functions\n +2 functions changed\n +2 licm\.hoisted\n/);
    expect(stderr).toMatch(/^ +2 cse\.removed$/m);
    const phases = [...stderr.matchAll(/^ +\d+\.\d\d ms +\d+\.\d% {2}(.*)$/gm)].map((found) => found[1]);
    expect(phases).toEqual(["(read)", "licm", "cse", "(print)", "total"]);
  });

  test("--remarks gives a located line for each, and leaves the result alone", () => {
    const { status, stdout, stderr } = windlass("opt --remarks in.mir --filter ^al");
    expect([status, stdout]).toEqual([0, throughApi()]);
    expect(stderr.split("\n")).toEqual([
      `in.mir:${lineOf(MIR, "%second:")}:5: remark: merged with the ADDWrr at line ${lineOf(MIR, "%first:")}, which has the same value [cse in alpha]`,
      `in.mir:${lineOf(MIR, "%loaded:")}:5: remark: not hoisted: may be overwritten by the store at line ${lineOf(MIR, "STRWui")}; if the two never overlap, say so with \`restrict\` (\`noalias\`) [licm in alpha]`,
      `in.mir:${lineOf(MIR, "%square:")}:5: remark: hoisted out of the loop, to bb.0 [licm in alpha]`,
      "",
    ]);
  });

  test("--remarks-format json gives an object a line", () => {
    const lines = windlass("opt - -p licm --remarks-format json", MIR).stderr.trimEnd().split("\n");
    const remarks = lines.map((line) => JSON.parse(line));
    expect(remarks.map((remark) => `${remark.function} ${remark.kind}`)).toEqual([
      "alpha clobbered",
      "alpha hoisted",
      "beta clobbered",
      "beta hoisted",
    ]);
    expect(remarks[0].other.location).toEqual({ file: "<stdin>", line: lineOf(MIR, "STRWui"), column: 5 });
  });

  test("--print-after shows the function as each pass left it", () => {
    const [, afterLicm, afterCse] = windlass("opt in.mir -p licm,cse --print-after all --filter beta").stderr.split(
      /^# /m,
    );
    expect(afterLicm).toMatch(/^beta after licm\n.*%second:.*%square:.*bb\.1:/s);
    expect(afterCse).toMatch(/^beta after cse\n/);
    expect(afterCse).not.toContain("%second");
    expect(windlass("opt in.mir --print-after licm").stderr.match(/^# .*/gm)).toEqual([
      "# alpha after licm",
      "# beta after licm",
    ]);
  });

  test("--html writes the report beside the result", () => {
    expect(windlass("opt in.mir --html report.html --filter beta")).toEqual(success(throughApi()));
    expect(read("report.html")).toContain("<title>in.mir (aarch64) · windlass</title>");
    expect(read("report.html").match(/"name":"(alpha|beta)"/g)).toEqual(['"name":"beta"']);
  });

  test("a filter that matches nothing says so", () => {
    expect(windlass("opt in.mir --remarks --filter gamma")).toMatchObject({
      status: 0,
      stderr: `windlass: warning: no function's name matches "gamma"\n`,
    });
  });
});

describe("refusing", () => {
  test("bad input is located, and leaves the output and the report as they were", () => {
    write("bad.mir", MIR.replace("ADDWrr", "ADDWRR"));
    write("kept.mir", "precious");
    const { status, stdout, stderr } = windlass("opt bad.mir -o kept.mir --html never.html");
    expect([status, stdout, read("kept.mir"), existsSync(join(folder, "never.html"))]).toEqual([
      1,
      "",
      "precious",
      false,
    ]);
    expect(stderr).toBe(`bad.mir:${lineOf(MIR, "ADDWrr")}:20: error: unknown opcode "ADDWRR" for aarch64 in LLVM 22\n`);
  });

  test("--verify finds what an ordinary run does not look for", () => {
    const faulty = MIR.replace("liveins: $x0, $x1, $w2", "liveins: $x0, $x1");
    expect(windlass("opt - -p none", faulty).status).toBe(0);
    expect(windlass("opt - -p none --verify", faulty)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^<stdin>:\d+:\d+: error: .*\$w2/),
    });
  });

  test.each([
    ["opt missing.mir", "cannot read missing.mir"],
    ["opt in.mir -p licm,lcim", 'there is no pass "lcim"; the passes are licm, '],
    ["opt in.mir -p post-ra-licm", '"post-ra-licm" does not apply'],
    ["opt in.mir --target mips", "x86_64, aarch64, riscv64"],
    ["opt in.mir --set licm.hoist-cheap=maybe", '--set licm.hoist-cheap takes on or off, not "maybe"'],
    ["opt in.mir --remarks --filter (", "--filter takes a regular expression"],
    ["opt in.mir --html -", "cannot both go to standard output"],
    ["opt in.mir --html ./in.mir", "would overwrite the input"],
    ["opt in.mir --html nowhere/report.html", "cannot write nowhere/report.html"],
    ["opt in.mir --remark", "Did you mean --remarks?"],
    ["opt", "missing required argument"],
    ["in.mir", "To optimize a file: windlass opt <input>"],
  ])("%s", (line, reason) => {
    expect(windlass(line)).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(reason) });
  });
});

test("--version", () => {
  expect(windlass("--version")).toEqual(success(`${manifest.version}\n`));
});

test("--help lists the passes, and the manual has every flag that it lists", () => {
  const { status, stdout } = windlass("opt --help");
  expect(status).toBe(0);
  for (const pass of ["licm", "cse", "post-ra-licm", "loop-sink", "const-hoist", "phi-constants"])
    expect(stdout).toContain(`\n  ${pass}\n`);
  expect(stdout).toContain("licm.hoist-cheap=off|on");
  const manual = readFileSync(new URL("../../docs/command-line.md", import.meta.url), "utf8");
  const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map((found) => found[1]);
  expect(flags).toContain("--html");
  expect(flags.filter((flag) => !manual.includes(`\`${flag}`))).toEqual([]);
});
