import type { Computation } from "../../host/machine/target/computes.js";
import type { OpcodeSpec } from "../../host/machine/target/spec.js";
import type { Architecture, OpcodeFacts } from "./facts.js";
import { ACCESS_BYTES, AARCH64_RULES } from "./aarch64-rules.js";

/** `LDRWui` scales its offset by the size of the access, and `LDURWi` does not. */
function memoryForm(name: string): OpcodeSpec {
  const [, kind, unscaled, width] = /^(LD|ST)(U?)R([A-Z]+)u?i$/.exec(name) ?? [];
  if (!(width in ACCESS_BYTES)) return {};
  const scale = unscaled ? 1 : ACCESS_BYTES[width];
  if (kind === "ST") return { address: { base: 1, offset: 2, scale }, storedInput: 0 };
  const readsBack = width.length === 1 ? [{ store: `STR${width}ui` }, { store: `STUR${width}i` }] : undefined;
  return { address: { base: 0, offset: 1, scale }, plainLoad: true, readsBack };
}

const CONDITIONS = {
  0: "eq",
  1: "ne",
  2: "ge_u",
  3: "lt_u",
  8: "gt_u",
  9: "le_u",
  10: "ge_s",
  11: "lt_s",
  12: "gt_s",
  13: "le_s",
} as const;

function counting(name: string): OpcodeSpec {
  const bits = /W|32/.test(name) ? 32 : 64;
  if (name === "Bcc") return { takenIf: { input: 0, codes: CONDITIONS } };
  if (/^CBN?Z[WX]$/.test(name)) return { takenIf: { bits, condition: name.includes("N") ? "ne" : "eq" } };
  if (/^MOVi(?:32|64)imm$/.test(name)) return { sum: { bits, factors: [1] } };
  return /^(?:ADD|SUB)S?[WX]r[ri]$/.test(name) ? { sum: { bits, factors: [1, name.startsWith("ADD") ? 1 : -1] } } : {};
}

/** Shifts by a register take their amount modulo the width, as Wasm's do. */
const OPERATIONS: Record<string, string> = {
  ...{ ADD: "add", SUB: "sub", AND: "and", ORR: "or", EOR: "xor" },
  ...{ LSLV: "shl", LSRV: "shr_u", ASRV: "shr_s", RORV: "rotr", CLZ: "clz", CBZ: "eqz" },
};

function computationOf(name: string): OpcodeSpec {
  if (name === "CBNZW") return { computes: "br_if" };
  if (/^MOVi(?:32|64)imm$/.test(name)) return { computes: name.includes("32") ? "i32.const" : "i64.const" };
  const [, stem, width] = /^([A-Z]+)([WX])r{0,2}$/.exec(name) ?? [];
  return stem in OPERATIONS ? { computes: `i${width === "W" ? 32 : 64}.${OPERATIONS[stem]}` as Computation } : {};
}

function refine({ name }: OpcodeFacts): OpcodeSpec {
  return {
    ...memoryForm(name),
    ...counting(name),
    ...computationOf(name),
    ...(/^MOVi(?:32|64)imm$/.test(name) && { cheap: "if-short" }),
    ...(/^(?:MOVaddr(?:JT|CP|BA|TLS|EXT)?|LOADgot)$/.test(name) && { cost: 2 }),
    ...(name === "ADDXri" && { addsImmediate: true }),
    ...(/^(?:(?:ADDS?|ANDS?|ORR|EOR)[WX]rr|M(?:ADD|SUB)[WX]rrr|[SU]MADDLrrr|[SU]MULHrr|F(?:ADD|MUL)[SD]rr)$/.test(
      name,
    ) && { commutes: true }),
    ...(/^(?:[SU]DIV[WX]r|FDIV[SD]rr|FSQRT[SD]r)$/.test(name) && { latency: 10 }),
  };
}

export const aarch64: Architecture = {
  triple: "aarch64-linux-gnu",
  features: "",
  probeFeatures: "",
  jump: "B",
  files: ["gpr64", "fpr64", "ppr"],
  convention: "csr_aarch64_aapcs",
  controlRegisters: ["fpcr", "fpmr", "vg"],
  sometimesAllocatable: /^(?:fp|w29)$/,
  rules: AARCH64_RULES,
  refine,
};
