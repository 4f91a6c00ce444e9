import type { OpcodeSpec } from "../../host/target/spec.js";
import type { Architecture, OpcodeFacts } from "./facts.js";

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
  MOVUPSrm: ["MOVAPSmr", "MOVUPSmr"],
};
const PLAIN_STORES = new Set(Object.values(STORES_READ_BACK).flat());

/** These reach memory that their address and size do not describe. */
const WANDERING = /GATHER|SCATTER|^(?:LOCK_)?BT[CRS]?(?:16|32|64)(?:mr|rm)|TILE/;

function refine({ name, memoryInputs, loads, stores, commutes }: OpcodeFacts): OpcodeSpec {
  const [base] = memoryInputs;
  const hasAddress = (loads || stores) && memoryInputs.length === ADDRESS_INPUTS && !WANDERING.test(name);
  return {
    address: hasAddress ? { base, offset: base + 3, inputs: ADDRESS_INPUTS } : undefined,
    ...(!hasAddress && { unfold: undefined }),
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
  refine,
};
