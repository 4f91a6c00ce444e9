import type { Computation } from "../../host/machine/target/computes.js";
import type { OpcodeSpec, ReadBackSpec } from "../../host/machine/target/spec.js";
import type { Architecture, OpcodeFacts } from "./facts.js";
import { RISCV64_RULES } from "./riscv64-rules.js";

const READS_BACK: Record<string, ReadBackSpec[]> = {
  LD: [{ store: "SD" }],
  LW: [{ store: "SW", convert: "ADDIW", immediates: [0] }],
  LBU: [{ store: "SB", convert: "ANDI", immediates: [255] }],
  FLW: [{ store: "FSW" }],
  FLD: [{ store: "FSD" }],
};

const COUNTING: Record<string, OpcodeSpec> = {
  ADD: { sum: { bits: 64, factors: [1, 1] } },
  ADDI: { sum: { bits: 64, factors: [1, 1] } },
  ADDW: { sum: { bits: 32, factors: [1, 1] } },
  ADDIW: { sum: { bits: 32, factors: [1, 1] } },
  LUI: { sum: { bits: 32, factors: [1 << 12] } },
  BEQ: { takenIf: { bits: 64, condition: "eq" } },
  BNE: { takenIf: { bits: 64, condition: "ne" } },
  BLT: { takenIf: { bits: 64, condition: "lt_s" } },
  BGE: { takenIf: { bits: 64, condition: "ge_s" } },
  BLTU: { takenIf: { bits: 64, condition: "lt_u" } },
  BGEU: { takenIf: { bits: 64, condition: "ge_u" } },
};

/** The forms for words extend their result, which no operation of Wasm does. `ADDI` also takes slots and symbols. */
const COMPUTES: Record<string, Computation> = {
  ...{ ADD: "i64.add", SUB: "i64.sub", MUL: "i64.mul" },
  ...{ AND: "i64.and", ANDI: "i64.and", OR: "i64.or", ORI: "i64.or", XOR: "i64.xor", XORI: "i64.xor" },
  ...{ SLL: "i64.shl", SLLI: "i64.shl", SRL: "i64.shr_u", SRLI: "i64.shr_u", SRA: "i64.shr_s", SRAI: "i64.shr_s" },
  ...{ BEQ: "i64.eq", BNE: "i64.ne", BLT: "i64.lt_s", BGE: "i64.ge_s", BLTU: "i64.lt_u", BGEU: "i64.ge_u" },
};

function refine({ name }: OpcodeFacts): OpcodeSpec {
  return {
    ...COUNTING[name],
    computes: COMPUTES[name],
    ...(/^(?:L[BHW]U?|LD|FL[HWD])$/.test(name) && {
      address: { base: 0, offset: 1 },
      plainLoad: true,
      readsBack: READS_BACK[name],
    }),
    ...(/^(?:S[BHWD]|FS[HWD])$/.test(name) && { address: { base: 1, offset: 2 }, storedInput: 0 }),
    ...(/^(?:ADDI|ORI|XORI|FSGNJ_[HSD])$/.test(name) && { cheap: "as-move" }),
    ...(/^Pseudo(?:LLA|LGA|LA|LA_TLS_IE|LA_TLS_GD)$/.test(name) && { cost: 2 }),
    ...(name === "ADDI" && { addsImmediate: true }),
    ...(/^(?:QC|TH)_/.test(name) && { commutes: undefined }),
    ...(/^(?:(?:DIV|REM)U?W?|F(?:DIV|SQRT)_[SD])$/.test(name) && { latency: 10 }),
  };
}

export const riscv64: Architecture = {
  triple: "riscv64-linux-gnu",
  features: "+m,+a,+f,+d,+c",
  probeFeatures: "+m,+a,+f,+d,+c",
  jump: "PseudoBR",
  files: ["gpr", "fpr64", "vr"],
  convention: "csr_ilp32d_lp64d",
  controlRegisters: ["frm", "vxrm", "vl", "vtype"],
  sometimesAllocatable: /^$/,
  rules: RISCV64_RULES,
  refine,
};
