// A function of the benchmarks' target as LLVM IR, with the same graph and the same flow of values.
import type { BlockCode, Input, Instruction, Value } from "windlass";
import type { Spec } from "../target.js";

function nameOf(input: Input<Spec>): string {
  if (typeof input !== "object") return typeof input === "string" ? `%${input}` : `${input}`;
  return `%${input.kind}${(input as Value).id}`;
}

/** Constants count up with the size. Left small, those of the smaller size would fit their instructions, and be no work. */
const costly = (constant: string): number => Number(constant) + 0x12345;

function linesOf({ opcode, results, inputs }: Instruction<Spec>, next: string, unique: number): string[] {
  const names = inputs.map(nameOf);
  const [a, b, c] = names;
  const define = (text: string): string => `${nameOf(results[0])} = ${text}`;
  const address = (base: string, offset: string): string[] => [
    `%base${unique} = inttoptr i64 ${base} to ptr`,
    `%address${unique} = getelementptr i8, ptr %base${unique}, i64 ${costly(offset)}`,
  ];
  switch (opcode) {
    case "COPY":
      return [define(`add i64 ${a}, 0`)];
    case "LUI":
      return [define(`or i64 %x8, ${Number(a) * 4096 + 1}`)];
    case "ADDI":
      return [define(`add i64 ${a}, ${costly(b)}`)];
    case "ADD":
    case "XOR":
    case "MUL":
      return [define(`${opcode.toLowerCase()} i64 ${a}, ${b}`)];
    case "LD":
      return [...address(a, b), define(`load i64, ptr %address${unique}`)];
    case "SD":
      return [...address(b, c), `store i64 ${a}, ptr %address${unique}`];
    case "PHI":
      return [
        define(`phi i64 ${names.flatMap((name, at) => (at % 2 ? `[ ${names[at - 1]}, ${name} ]` : [])).join(", ")}`),
      ];
    case "PseudoBR":
      return [`br label ${a}`];
    case "BNE":
      return [`%test${unique} = icmp ne i64 ${a}, ${b}`, `br i1 %test${unique}, label ${c}, label ${next}`];
    case "PseudoBRIND":
      return [`switch i64 ${a}, label ${b} [`, ...names.slice(2).map((name, at) => `  i64 ${at}, label ${name}`), "]"];
    case "PseudoRET":
      return ["ret void"];
  }
}

export function irOf(code: readonly BlockCode<Spec>[]): string {
  let unique = 0;
  const blocks = code.map(({ block, instructions }, at) => {
    const next = code[at + 1] && nameOf(code[at + 1].block);
    const lines = instructions.flatMap((instruction) => linesOf(instruction, next, unique++));
    if (!/^(br |ret |\])/.test(lines.at(-1) ?? "")) lines.push(`br label ${next}`);
    return `${nameOf(block).slice(1)}:\n  ${lines.join("\n  ")}\n`;
  });
  return `define void @f(i64 %x8, i64 %x9) {\n${blocks.join("")}}\n`;
}
