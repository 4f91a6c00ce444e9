// The JIT's back end. It reads a function back and writes JavaScript, with one variable for each register.
import type { Block, Input, Instruction, IrFunction, Value } from "windlass";
import { allocate } from "./allocate.js";
import { type Machine, REGISTER_COUNT } from "./target.js";

/** Runs the code on the guest's memory, and returns how many instructions that took. */
export type Compiled = (memory: Int32Array, ...args: number[]) => number;

const isWide = (input: Input<Machine>): boolean => typeof input === "number" && (input < -2048 || input > 2047);

export function emit(fn: IrFunction<Machine>, registerCount = REGISTER_COUNT): Compiled {
  const code = fn.read({ phis: "copies" });
  const places = allocate(code, registerCount);
  const nameOf = (input: Input<Machine>): string => places.get(input as Value) ?? `${input}`;
  const goTo = (block: Input<Machine>): string => `{ block = ${(block as Block<Machine>).id}; continue; }`;

  /** A wide constant takes two instructions to build, wherever it stands, and a cell of the stack one to reach. */
  function stepsOf({ opcode, results, inputs }: Instruction<Machine>): number {
    if (opcode === "COPY" && nameOf(results[0]) === nameOf(inputs[0])) return 0;
    const building = 2 * inputs.filter(isWide).length;
    const reaching = [...results, ...inputs].filter((operand) => nameOf(operand).startsWith("s")).length;
    return reaching + (opcode === "constant" ? Math.max(1, building) : 1 + building);
  }

  function statement({ opcode, results, inputs, tag }: Instruction<Machine>): string {
    const [a, b, c] = inputs.map(nameOf);
    const define = (value: string): string => `var ${nameOf(results[0])} = ${value};`;
    switch (opcode) {
      case "argument":
        return define(`args[${a}]`);
      case "constant":
      case "COPY":
        return define(a);
      case "add":
        return define(`(${a} + ${b}) | 0`);
      case "multiply":
        return define(`Math.imul(${a}, ${b})`);
      case "divide":
        return `if (!${b}) throw new RangeError("line ${tag}: division by zero"); ${define(`(${a} / ${b}) | 0`)}`;
      case "load":
        return define(`memory[${a} + ${b}]`);
      case "store":
        return `memory[${b} + ${c}] = ${a};`;
      case "jump":
        return goTo(inputs[0]);
      case "branchIfLess":
        return `if (${a} < ${b}) ${goTo(inputs[2])} else ${goTo(inputs[3])}`;
      case "return":
        return "return steps;";
      case "PHI":
        throw new Error("the code was read without phis");
    }
  }

  // A block without a jump at its end, such as a preheader that windlass added, falls into the next case.
  const cases = code.map(({ block, instructions }) => {
    const steps = instructions.reduce((sum, instruction) => sum + stepsOf(instruction), 0);
    return `case ${block.id}: steps += ${steps};\n${instructions.map(statement).join("\n")}`;
  });
  const source = `let steps = 0; for (let block = ${code[0].block.id}; ; ) switch (block) {\n${cases.join("\n")}\n}`;
  return new Function("memory", "...args", source) as Compiled;
}
