// The instruction set that the benchmarks build for. Its opcodes and registers are a few of RISC-V's under LLVM's
// names, so that a printed function is also input for the MIR reader.
import { defineTarget, type Target } from "windlass";

export const REGISTERS = Array.from({ length: 24 }, (_, at) => `x${at + 8}`);

export const target = defineTarget({
  name: "bench",
  traps: "avoid",
  opcodes: {
    LUI: { cheap: true, rematerializable: true },
    ADDI: { addsImmediate: true },
    ADD: { commutes: true },
    XOR: { commutes: true },
    MUL: { commutes: true, latency: 3 },
    LD: { plainLoad: true, address: { base: 0, offset: 1 }, readsBack: [{ store: "SD" }] },
    SD: { stores: true, address: { base: 1, offset: 2 }, storedInput: 0 },
    PseudoBR: { jump: true },
    BNE: { branch: true },
    PseudoBRIND: { branch: true },
    PseudoRET: { returns: true },
  },
  registers: Object.fromEntries(REGISTERS.map((name) => [name, {}])),
  classes: { gpr: { limit: 28, preserved: 12 } },
});

export type Spec = typeof target extends Target<infer Described> ? Described : never;
