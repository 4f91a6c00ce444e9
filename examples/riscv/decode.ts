// RV32IM's instruction words, taken apart for the interpreter and the JIT alike.

// Each list is indexed by the word's funct3 field.
const ARITHMETIC = ["add", "sll", "slt", "sltu", "xor", "srl", "or", "and"] as const;
const MULTIPLYING = ["mul", "mulh", "mulhsu", "mulhu", "div", "divu", "rem", "remu"] as const;
const BRANCHES = ["beq", "bne", "illegal", "illegal", "blt", "bge", "bltu", "bgeu"] as const;
const LOADS = ["lb", "lh", "lw", "illegal", "lbu", "lhu", "illegal", "illegal"] as const;
const STORES = ["sb", "sh", "sw", "illegal", "illegal", "illegal", "illegal", "illegal"] as const;

type Listed = (typeof ARITHMETIC | typeof MULTIPLYING | typeof BRANCHES | typeof LOADS | typeof STORES)[number];

export interface Instruction {
  readonly name: Listed | "sub" | "sra" | "jal" | "jalr" | "ecall";
  /** 0 if it has no result. */
  readonly rd: number;
  readonly rs1: number;
  /** -1 if the second input is the immediate. */
  readonly rs2: number;
  /** For `jal` and the branches, the target's address. */
  readonly immediate: number;
}

export function decode(word: number, pc: number): Instruction {
  const bits = (low: number, count: number): number => (word >>> low) & ((1 << count) - 1);
  const [rd, funct3, rs1, rs2, sign] = [bits(7, 5), bits(12, 3), bits(15, 5), bits(20, 5), word >> 31];
  const arithmetic = funct3 === 5 && bits(30, 1) ? "sra" : ARITHMETIC[funct3];
  switch (bits(0, 7)) {
    case 0x37: // lui
      return { name: "add", rd, rs1: 0, rs2: -1, immediate: word & ~0xfff };
    case 0x17: // auipc
      return { name: "add", rd, rs1: 0, rs2: -1, immediate: (pc + (word & ~0xfff)) | 0 };
    case 0x0f: // fence, which orders nothing on one processor
      return { name: "add", rd: 0, rs1: 0, rs2: -1, immediate: 0 };
    case 0x13:
      return { name: arithmetic, rd, rs1, rs2: -1, immediate: word >> 20 };
    case 0x33: {
      const name = bits(25, 1) ? MULTIPLYING[funct3] : funct3 === 0 && bits(30, 1) ? "sub" : arithmetic;
      return { name, rd, rs1, rs2, immediate: 0 };
    }
    case 0x03:
      return { name: LOADS[funct3], rd, rs1, rs2: -1, immediate: word >> 20 };
    case 0x23:
      return { name: STORES[funct3], rd: 0, rs1, rs2, immediate: ((word >> 25) << 5) | rd };
    case 0x63: {
      const distance = (sign << 12) | (bits(7, 1) << 11) | (bits(25, 6) << 5) | (bits(8, 4) << 1);
      return { name: BRANCHES[funct3], rd: 0, rs1, rs2, immediate: pc + distance };
    }
    case 0x6f: {
      const distance = (sign << 20) | (bits(12, 8) << 12) | (bits(20, 1) << 11) | (bits(21, 10) << 1);
      return { name: "jal", rd, rs1: 0, rs2: -1, immediate: pc + distance };
    }
    case 0x67:
      return { name: "jalr", rd, rs1, rs2: -1, immediate: word >> 20 };
    default:
      return { name: word === 0x73 ? "ecall" : "illegal", rd: 0, rs1: 0, rs2: -1, immediate: 0 };
  }
}
