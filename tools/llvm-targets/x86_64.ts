import type { Computation } from "../../host/machine/target/computes.js";
import type { OpcodeSpec, UnfoldSpec } from "../../host/machine/target/spec.js";
import type { Architecture, OpcodeFacts } from "./facts.js";
import { X86_64_RULES } from "./x86_64-rules.js";

/** Base, scale, index, displacement and segment. */
const ADDRESS_INPUTS = 5;

const STORES_READ_BACK: Record<string, string[]> = {
  MOV8rm: ["MOV8mr"],
  MOV16rm: ["MOV16mr"],
  MOV32rm: ["MOV32mr"],
  MOV64rm: ["MOV64mr"],
  MOVSSrm_alt: ["MOVSSmr"],
  MOVSDrm_alt: ["MOVSDmr"],
  MOVAPSrm: ["MOVAPSmr", "MOVUPSmr"],
  MOVUPSrm: ["MOVUPSmr", "MOVAPSmr"],
};
const PLAIN_STORES = new Set(Object.values(STORES_READ_BACK).flat());

/** These reach memory that their address and size do not describe. */
const WANDERING = /GATHER|SCATTER|^(?:LOCK_)?BT[CRS]?(?:16|32|64)(?:mr|rm)|TILE/;

/** These may leave some of their bytes as they are. */
const MASKED_STORE = /MASKMOV|COMPRESS|^CFCMOV|k$/;

/** By class: the load of the least processor that has an instruction with such an operand, from AVX on. */
const VECTOR_LOADS: Record<string, string | undefined> = {
  fr32: "VMOVSSrm_alt",
  fr64: "VMOVSDrm_alt",
  vr128: "VMOVUPSrm",
  vr256: "VMOVUPSYrm",
};

/**
 * LLVM chooses the load by the processor's features, and was asked with all of them. This gives one that every processor
 * has that has the instruction itself, so it is legal in any function that holds that.
 */
function portableUnfold(name: string, unfold: UnfoldSpec): UnfoldSpec | undefined {
  // A broadcast loads less than its register holds, and its own load may need a further extension.
  if (/BROADCAST|DDUP/.test(unfold.load)) return undefined;
  if (!unfold.load.startsWith("V")) return unfold;
  // The upper 16 registers can be loaded with less than 512 bits only by an extension, which these names imply.
  const regClass = /Z(?:128|256)/.test(name) ? unfold.class : unfold.class.replace(/^(vr\d+)x$/, "$1");
  return { ...unfold, class: regClass, load: VECTOR_LOADS[regClass] ?? unfold.load };
}

const CONDITIONS = {
  2: "lt_u",
  3: "ge_u",
  4: "eq",
  5: "ne",
  6: "le_u",
  7: "gt_u",
  12: "lt_s",
  13: "ge_s",
  14: "le_s",
  15: "gt_s",
} as const;

function counting(name: string): OpcodeSpec {
  if (name === "JCC_1") return { takenIf: { input: 1, codes: CONDITIONS } };
  const [, operation, width, form] = /^(ADD|SUB|CMP|MOV|INC|DEC)(32|64)(r[ri0]?|ri32|ri64)$/.exec(name) ?? [];
  const bits = width === "32" ? 32 : 64;
  if (!operation) return {};
  if (operation === "MOV") return { sum: { bits, factors: form === "r0" ? [] : [1] } };
  if (form === "r") return { sum: { bits, factors: [1], plus: operation === "INC" ? 1 : -1 } };
  return { sum: { bits, factors: [1, operation === "ADD" ? 1 : -1] } };
}

/** Arithmetic sets the flags as well, so it computes more than any operation of Wasm. `combine` has its rules. */
const COMPUTES: Record<string, Computation> = {
  MOV32ri: "i32.const",
  MOV64ri: "i64.const",
  MOVSX64rr32: "i64.extend_i32_s",
};

function refine({ name, memoryInputs, loads, stores, commutes, unfold }: OpcodeFacts): OpcodeSpec {
  const [base] = memoryInputs;
  const isIrregular = WANDERING.test(name) || (stores && MASKED_STORE.test(name));
  const hasAddress = (loads || stores) && memoryInputs.length === ADDRESS_INPUTS && !isIrregular;
  return {
    ...counting(name),
    computes: COMPUTES[name],
    address: hasAddress ? { base, offset: base + 3, inputs: ADDRESS_INPUTS } : undefined,
    unfold: hasAddress && unfold ? portableUnfold(name, unfold) : undefined,
    // It releases the arguments and results of a call.
    ...(name.startsWith("ADJCALLSTACKUP") && { sideEffects: true }),
    // Only a condition code is known to flip in the same way for all its values.
    ...(commutes?.flips && !/^CMOV\d+rr/.test(name) && { commutes: undefined }),
    // LLVM calls a division's trap a side effect, which would also keep loads from passing it.
    ...(/^I?DIV(?:8|16|32|64)[rm]$/.test(name) && { sideEffects: undefined, mayTrap: true }),
    ...(name === "ADD64ri32" && { addsImmediate: true }),
    ...(PLAIN_STORES.has(name) && { storedInput: ADDRESS_INPUTS }),
    ...(name in STORES_READ_BACK && { plainLoad: true, readsBack: STORES_READ_BACK[name].map((store) => ({ store })) }),
  };
}

export const x86_64: Architecture = {
  triple: "x86_64-linux-gnu",
  features: "",
  probeFeatures: "+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512fp16,+fma",
  jump: "JMP_1",
  files: ["gr64", "vr128", "vk1"],
  convention: "csr_64",
  controlRegisters: ["mxcsr", "fpcw"],
  sometimesAllocatable: /^(?:[xyz]mm\d+|r\d\d[bwd]?)$/,
  rules: X86_64_RULES,
  refine,
};
