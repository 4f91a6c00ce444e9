import type { TargetSpec } from "windlass";
import { goldenTests } from "../../support/golden.js";
import { TOY } from "../../support/toy.js";

/** The toy target, with opcodes that say what they compute, and with traps as behaviour. */
const COMPUTING: TargetSpec = {
  ...TOY,
  traps: "keep",
  opcodes: {
    ...TOY.opcodes,
    const: { ...TOY.opcodes.const, computes: "i32.const" },
    add: { commutes: true, computes: "i32.add" },
    sub: { computes: "i32.sub" },
    mul: { commutes: true, computes: "i32.mul" },
    and: { commutes: true, computes: "i32.and" },
    shl: { computes: "i32.shl" },
    div: { mayTrap: true, computes: "i32.div_s" },
    less: { computes: "i32.lt_s" },
    addf: { writes: ["flags"], computes: "i32.add" },
    zext8: { computes: "i32.extend8_u" },
    dconst: { computes: "f64.const" },
    dadd: { computes: "f64.add" },
    ddiv: { computes: "f64.div" },
    dsub: { computes: "f64.sub" },
    bnz: { branch: true, computes: "br_if" },
    blt: { branch: true, computes: "i32.lt_s" },
    cases: { branch: true, computes: "br_table" },
  },
};

goldenTests(new URL(".", import.meta.url), { computing: COMPUTING, uniform: { ...COMPUTING, uniformMemory: true } });
