import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createEngine } from "windlass";
import { interpret } from "../../examples/riscv/interpreter.js";
import { Jit } from "../../examples/riscv/jit.js";
import { Machine } from "../../examples/riscv/machine.js";

const engine = createEngine();
const START = 0x100;

/** An executable of one segment, which runs these words and exits. */
function executable(words: number[]) {
  const [exitNumber, ecall] = [0x05d00893, 0x73];
  const file = new Int32Array(START / 4 + words.length + 2);
  file.set([START, 52], 6);
  file[11] = 1;
  file.set([1, 0, 0, 0, file.byteLength], 13);
  file.set([...words, exitNumber, ecall], START / 4);
  return new Uint8Array(file.buffer);
}

const word = (opcode: number, rd: number, funct3: number, rs1: number, high: number) =>
  opcode | (rd << 7) | (funct3 << 12) | (rs1 << 15) | (high << 20);
const load = (rd: number, value: number) => [
  ((value + 0x800) & ~0xfff) | (rd << 7) | 0x37,
  word(0x13, rd, 0, rd, value),
];
const branch = (funct3: number, rs1: number, rs2: number, by: number) =>
  word(0x63, (by & 30) | ((by >> 11) & 1), funct3, rs1, rs2 | (by & 0x7e0) | ((by >> 1) & 0x800));

function interpreted(elf: Uint8Array) {
  const machine = new Machine(elf);
  interpret(machine);
  return machine;
}

describe.each([
  ["off", { passes: [] }],
  ["on", { options: { verify: true } }],
])("with passes %s", (_, options) => {
  function compiled(elf: Uint8Array) {
    const machine = new Machine(elf);
    new Jit(engine, machine, options).run();
    return machine;
  }

  test.each([
    ["mulh", 1, -2, 2 ** 31 - 1, -1],
    ["mulhsu", 2, -1, -1, -1],
    ["mulhu", 3, -1, -1, -2],
    ["div", 4, -7, 2, -3],
    ["div", 4, 7, 0, -1],
    ["div", 4, -(2 ** 31), -1, -(2 ** 31)],
    ["divu", 5, -1, 0, -1],
    ["divu", 5, -2, 2, 2 ** 31 - 1],
    ["rem", 6, -7, 0, -7],
    ["rem", 6, -(2 ** 31), -1, 0],
    ["remu", 7, -1, 10, 5],
  ])("%s (%d) of %d and %d is %d", (_, funct3, a, b, expected) => {
    const elf = executable([...load(5, a), ...load(6, b), word(0x33, 7, funct3, 5, 6 | 32)]);
    expect([interpreted(elf).registers[7], compiled(elf).registers[7]]).toEqual([expected, expected]);
  });

  test("random loops leave the memory that the interpreter leaves", () => {
    const [data, counter] = [30, 31];
    const register = fc.nat(6);
    const instruction = fc
      .tuple(fc.nat(5), register, fc.nat(7), register, register, fc.nat(31))
      .map(
        ([kind, rd, funct3, rs1, rs2, small]) =>
          [
            word(0x33, rd, funct3, rs1, rs2 | (small & 1 && [0, 5].includes(funct3) ? 1024 : 0)),
            word(0x33, rd, funct3, rs1, rs2 | 32),
            word(0x13, rd, funct3, rs1, small),
            word(0x03, rd, [0, 1, 2, 4, 5][funct3 % 5], data, small),
            word(0x23, small, funct3 % 3, data, rs2),
            branch([0, 1, 4, 5, 6, 7][funct3 % 6], rs1, rs2, 8),
          ][kind],
      );
    const starts = fc.array(fc.integer(), { minLength: 6, maxLength: 6 });
    const property = fc.property(starts, fc.array(instruction, { maxLength: 40, size: "max" }), (values, body) => {
      const elf = executable([
        ...[...values.flatMap((value, at) => load(at + 1, value)), ...load(data, 0x8000), ...load(counter, 5)],
        ...[...body, word(0x13, 0, 0, 0, 0), word(0x13, counter, 0, counter, -1)],
        branch(1, counter, 0, -4 * (body.length + 2)),
      ]);
      expect(Buffer.compare(compiled(elf).bytes, interpreted(elf).bytes)).toBe(0);
    });
    fc.assert(property, { seed: 32, numRuns: 60 });
  });

  test("a million calls and returns take no stack, and do not come back to JavaScript", () => {
    const [link, counter, sum] = [1, 5, 6];
    const callAhead = (by: number) => 0x6f | (link << 7) | (by << 20);
    const skip = (by: number) => 0x6f | (by << 20);
    const elf = executable([
      ...load(counter, 1_000_000),
      ...[callAhead(16), word(0x13, counter, 0, counter, -1), branch(1, counter, 0, -8), skip(12)],
      ...[word(0x13, sum, 0, sum, 3), word(0x67, 0, 0, link, 0)],
    ]);
    const lookUp = vi.spyOn(WebAssembly.Table.prototype, "get");
    const machine = compiled(elf);
    const lookUps = lookUp.mock.calls.length;
    lookUp.mockRestore();
    expect(machine.registers[sum]).toBe(3_000_000);
    expect(lookUps).toBeLessThan(20);
  });

  test("an illegal instruction is reported with its address", () => {
    for (const run of [interpreted, compiled]) {
      expect(() => run(executable([...load(5, 1), 0]))).toThrow("illegal instruction at 0x108");
    }
  });
});

test("the example's program runs the C program three ways, and they agree", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../../examples/riscv/main.js");
  const printed = log.mock.calls.map((words) => words.join(" ")).join("\n");
  log.mockRestore();
  expect(printed).toContain(readFileSync("tests/examples/riscv-output.txt", "utf8"));
  expect(printed).toMatch(
    /interpreter +\d+\nJIT, passes off +\d+ .*\nJIT, passes on +\d+ .*\nAll three leave the same/,
  );
});
