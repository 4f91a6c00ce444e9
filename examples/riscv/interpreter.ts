// The reference: one instruction at a time, each decoded once.
import { decode, type Instruction } from "./decode.js";
import { HALTED, type Machine, RAM_SIZE } from "./machine.js";

const highHalf = (a: number, b: number): number => Number((BigInt(a) * BigInt(b)) >> 32n);

export function interpret(machine: Machine): void {
  const { registers, view } = machine;
  const decoded = Array<Instruction | undefined>(RAM_SIZE / 4);
  let retired = 0;
  for (let pc = machine.reset(); pc !== HALTED; retired++) {
    const { name, rd, rs1, rs2, immediate } = (decoded[pc >> 2] ??= decode(view.getInt32(pc, true), pc));
    const a = registers[rs1];
    const b = rs2 < 0 ? immediate : registers[rs2];
    const address = (a + immediate) & (RAM_SIZE - 1);
    let next = pc + 4;
    let result = next;
    // prettier-ignore
    switch (name) {
      case "add": result = a + b; break;
      case "sub": result = a - b; break;
      case "and": result = a & b; break;
      case "or": result = a | b; break;
      case "xor": result = a ^ b; break;
      case "sll": result = a << b; break;
      case "srl": result = a >>> b; break;
      case "sra": result = a >> b; break;
      case "slt": result = Number(a < b); break;
      case "sltu": result = Number(a >>> 0 < b >>> 0); break;
      case "beq": if (a === b) next = immediate; break;
      case "bne": if (a !== b) next = immediate; break;
      case "blt": if (a < b) next = immediate; break;
      case "bge": if (a >= b) next = immediate; break;
      case "bltu": if (a >>> 0 < b >>> 0) next = immediate; break;
      case "bgeu": if (a >>> 0 >= b >>> 0) next = immediate; break;
      case "lb": result = view.getInt8(address); break;
      case "lbu": result = view.getUint8(address); break;
      case "lh": result = view.getInt16(address, true); break;
      case "lhu": result = view.getUint16(address, true); break;
      case "lw": result = view.getInt32(address, true); break;
      case "sb": view.setInt8(address, b); break;
      case "sh": view.setInt16(address, b, true); break;
      case "sw": view.setInt32(address, b, true); break;
      case "mul": result = Math.imul(a, b); break;
      case "mulh": result = highHalf(a, b); break;
      case "mulhsu": result = highHalf(a, b >>> 0); break;
      case "mulhu": result = highHalf(a >>> 0, b >>> 0); break;
      case "div": result = b ? a / b : -1; break;
      case "divu": result = b ? (a >>> 0) / (b >>> 0) : -1; break;
      case "rem": result = b ? a % b : a; break;
      case "remu": result = b ? (a >>> 0) % (b >>> 0) : a; break;
      case "jal": next = immediate; break;
      case "jalr": next = address & ~1; break;
      case "ecall": next = machine.systemCall(pc); break;
      case "illegal": throw new Error(`illegal instruction at 0x${pc.toString(16)}`);
    }
    if (rd) registers[rd] = result;
    pc = next;
  }
  machine.retired[0] = BigInt(retired);
}
