// The JIT's back end. It reads a function back and writes JavaScript, with one variable for each register.
import type { Block, BlockCode, Input, Instruction, Value } from "windlass";
import type { Machine } from "./target.js";

/** Runs the code on the guest's memory, and returns how many instructions that took. */
export type Compiled = (memory: Int32Array, ...args: number[]) => number;

const nameOf = (input: Input<Machine>): string => (typeof input === "object" ? `r${(input as Value).id}` : `${input}`);

const isWide = (input: Input<Machine>): boolean => typeof input === "number" && (input < -2048 || input > 2047);

/** A wide constant takes two instructions to build, wherever it stands. */
function stepsOf({ opcode, inputs }: Instruction<Machine>): number {
  const building = 2 * inputs.filter(isWide).length;
  return opcode === "PHI" ? 0 : opcode === "constant" ? Math.max(1, building) : 1 + building;
}

export function emit(code: BlockCode<Machine>[]): Compiled {
  const phisOf = new Map(
    code.map(({ block, instructions }) => [block, instructions.filter(({ opcode }) => opcode === "PHI")]),
  );

  /** A jump gives the phis of its destination their values, all at once. */
  function goTo(to: Input<Machine>, from: Block<Machine>): string {
    const phis = phisOf.get(to as Block<Machine>) ?? [];
    const results = phis.map(({ results }) => nameOf(results[0]));
    const values = phis.map(({ inputs }) => nameOf(inputs[inputs.indexOf(from) - 1]));
    return `{ var [${results}] = [${values}]; block = ${(to as Block<Machine>).id}; continue; }`;
  }

  function statement({ opcode, results, inputs, tag }: Instruction<Machine>, block: Block<Machine>): string {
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
        return goTo(inputs[0], block);
      case "branchIfLess":
        return `if (${a} < ${b}) ${goTo(inputs[2], block)} else ${goTo(inputs[3], block)}`;
      case "return":
        return "return steps;";
      case "PHI":
        return "";
    }
  }

  const cases = code.map(({ block, instructions }, at) => {
    const statements = instructions.map((instruction) => statement(instruction, block)).filter(Boolean);
    const steps = instructions.reduce((sum, instruction) => sum + stepsOf(instruction), 0);
    // A block without a jump at its end, such as a preheader that windlass added, goes on to the next.
    const fallThrough = code[at + 1] ? goTo(code[at + 1].block, block) : "";
    return `case ${block.id}: steps += ${steps};\n${statements.join("\n")}\n${fallThrough}`;
  });
  const source = `let steps = 0; for (let block = ${code[0].block.id}; ; ) switch (block) {\n${cases.join("\n")}\n}`;
  return new Function("memory", "...args", source) as Compiled;
}
