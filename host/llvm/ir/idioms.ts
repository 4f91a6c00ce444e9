// Constants that instruction selection absorbs because of the instructions around them. They stay literal.
import type { TargetName } from "../targets/names.js";
import { type Body, Form, type Instruction, type Operand } from "./syntax.js";
import { sizeOf, widthOf } from "./types.js";

const MOST_STEPS = 6;

/** The integer's bits, or undefined if it is no integer. */
function bitsOf(operand: Operand | undefined): bigint | undefined {
  if (operand?.form !== Form.Integer) return undefined;
  return BigInt.asUintN(Math.min(128, widthOf(operand.type)), BigInt(operand.value));
}

const trailingZeros = (bits: bigint): number => (bits ? (bits & -bits).toString(2).length - 1 : 64);
const isRun = (bits: bigint): boolean => bits !== 0n && ((bits + (bits & -bits)) & bits) === 0n;
const isEquality = ({ opcode, detail }: Instruction): boolean =>
  opcode === "icmp" && (detail === "eq" || detail === "ne");
const isWide = ({ form, value }: Operand): boolean => form === Form.Integer && (value > 2047 || value < -2048);

/** Definitions and uses by name, which are only gathered for a function that has a candidate. */
class Surroundings {
  #definitions: Map<string | undefined, Instruction> | undefined;
  #users: Map<string, Instruction | null> | undefined;

  constructor(readonly instructions: readonly Instruction[]) {}

  definition({ form, name }: Operand): Instruction | undefined {
    this.#definitions ??= new Map(this.instructions.map((instruction) => [instruction.name, instruction]));
    return form === Form.Local ? this.#definitions.get(name) : undefined;
  }

  soleUser({ name = "" }: Instruction): Instruction | undefined {
    if (!this.#users) {
      const users = (this.#users = new Map<string, Instruction | null>());
      for (const user of this.instructions) {
        for (const { form, name } of user.operands)
          if (form === Form.Local) users.set(name, users.has(name) ? null : user);
      }
    }
    return this.#users.get(name) ?? undefined;
  }

  /** How many of the value's low bits are sure to be 0. */
  lowZeros(operand: Operand, stepsLeft = MOST_STEPS): number {
    const bits = bitsOf(operand);
    if (bits !== undefined) return trailingZeros(bits);
    const { opcode, operands = [] } = (stepsLeft && this.definition(operand)) || {};
    if (operands.length !== 2) return 0;
    const zeros = (at: number): number => this.lowZeros(operands[at], stepsLeft - 1);
    if (opcode === "shl") return zeros(0) + Number(bitsOf(operands[1]) ?? 0);
    if (opcode === "mul") return zeros(0) + zeros(1);
    if (opcode === "and") return Math.max(zeros(0), zeros(1));
    return ["or", "xor", "add", "sub"].includes(opcode ?? "") ? Math.min(zeros(0), zeros(1)) : 0;
  }
}

export function keepIdioms(body: Body, target: TargetName, features: ReadonlySet<string>): void {
  const around = new Surroundings(body.blocks.flatMap(({ instructions }) => instructions));
  for (const instruction of around.instructions) {
    const { opcode, operands, detail } = instruction;
    const [first, second] = operands as (Operand | undefined)[];
    if (!first || !second) continue;
    if (target === "x86_64" && isEquality(instruction) && second.type === "i64" && isWide(second)) {
      // The upper halves are compared after a shift.
      second.isLiteral ||= around.lowZeros(first) >= 32;
    } else if (target === "riscv64" && opcode === "and" && isWide(second)) {
      second.isLiteral ||= becomesShifts(instruction, around);
    } else if (target === "riscv64" && opcode === "store" && !features.has("unaligned-scalar-mem")) {
      // A misaligned store is split, and so is its value.
      first.isLiteral ||= detail !== "" && Number(detail) < sizeOf(first.type);
    }
  }
}

/** Whether an `and` with a run of ones merges with the shift before it, or with the test for equality after it. */
function becomesShifts(and: Instruction, around: Surroundings): boolean {
  const mask = bitsOf(and.operands[1]) ?? 0n;
  if (!isRun(mask)) return false;
  const lowest = BigInt(trailingZeros(mask));
  const shift = around.definition(and.operands[0]);
  if (shift?.opcode === "shl" && around.soleUser(shift) && bitsOf(shift.operands[1]) === lowest) return true;
  const test = around.soleUser(and);
  const compared = test && isEquality(test) ? bitsOf(test.operands[1]) : undefined;
  if (compared === undefined || compared & ~mask || mask >> 31n !== 1n) return false;
  const shifted = BigInt.asIntN(32, compared) >> lowest;
  return shifted >= -2048n && shifted <= 2048n;
}
