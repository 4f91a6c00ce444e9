import type { OpcodeSpec, TargetSpec } from "windlass";
import type { Computation } from "../../host/machine/target/computes.js";
import { goldenTests } from "../support/golden.js";
import { TOY } from "../support/toy.js";

const NAMES = "add sub mul and or xor shl shr_u shr_s eqz eq ne lt_s lt_u ge_s ge_u".split(" ");
const plain = NAMES.map((name): [string, OpcodeSpec] => [name, { computes: `i32.${name}` as Computation }]);

/** The toy target, with Wasm's names for the operations on an i32. */
const COMPUTING: TargetSpec = {
  ...TOY,
  traps: "keep",
  opcodes: {
    ...TOY.opcodes,
    ...Object.fromEntries(plain),
    const: { ...TOY.opcodes.const, computes: "i32.const" },
    div_s: { mayTrap: true, computes: "i32.div_s" },
    zext8: { computes: "i32.extend8_u" },
    add64: { computes: "i64.add" },
    select: { computes: "select" },
    bnz: { branch: true, computes: "br_if" },
    blt: { branch: true, computes: "i32.lt_s" },
  },
};

goldenTests(new URL(".", import.meta.url), { computing: COMPUTING });
