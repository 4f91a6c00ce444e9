// The instruction set that the benchmarks build for. Its opcodes and registers are a few of RISC-V's under LLVM's
// names, so that a printed function is also input for the MIR reader.
import { defineTarget, type SpecOf } from "windlass";

export const REGISTERS = Array.from({ length: 24 }, (_, at) => `x${at + 8}`);

const SHORT = { signed: 12 };

export const target = defineTarget({
  name: "bench",
  traps: "avoid",
  opcodes: {
    LUI: { cheap: true, rematerializable: true, computes: "i64.const" },
    ADDI: { addsImmediate: true, sum: { bits: 64, factors: [1, 1] } },
    ADD: { commutes: true, computes: "i64.add", immediates: { 1: SHORT } },
    XOR: { commutes: true, computes: "i64.xor", immediates: { 1: SHORT } },
    MUL: { commutes: true, latency: 3, computes: "i64.mul" },
    LD: { plainLoad: true, address: { base: 0, offset: 1 }, readsBack: [{ store: "SD" }] },
    SD: { stores: true, address: { base: 1, offset: 2 }, storedInput: 0 },
    PseudoBR: { jump: true },
    BNE: { branch: true, computes: "i64.ne", takenIf: { bits: 64, condition: "ne" } },
    PseudoBRIND: { branch: true },
    PseudoRET: { returns: true },
  },
  registers: Object.fromEntries(REGISTERS.map((name) => [name, {}])),
  classes: { gpr: { limit: 28, preserved: 12 } },
  constants: { build: "LUI", costs: { cost: "shift-add" }, add: "ADDI", addImmediates: SHORT, addressOffsets: SHORT },
});

export type Spec = SpecOf<typeof target>;
