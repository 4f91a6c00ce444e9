import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createEngine } from "windlass";
import { Jit } from "../../examples/riscv/jit.js";
import { Machine } from "../../examples/riscv/machine.js";

test("the emulator's program, compiled afresh, prints the same in QEMU and in the JIT", () => {
  const folder = mkdtempSync(join(tmpdir(), "windlass-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const elf = join(folder, "program.elf");
  execFileSync("examples/riscv/build.sh", ["examples/riscv/program.c", elf]);
  const machine = new Machine(readFileSync(elf));
  new Jit(createEngine(), machine).run();
  const expected = readFileSync("tests/examples/riscv-output.txt", "utf8");
  expect([execFileSync("qemu-riscv32", [elf], { encoding: "utf8" }), machine.output]).toEqual([expected, expected]);
});
