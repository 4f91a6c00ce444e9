// The kinds of input, and the sample that each starts with.
import type { Language } from "./editor.js";
import type { Tab } from "./messages.js";
import custom from "./samples/custom.js?raw";
import ir from "./samples/device.ll?raw";
import wasm from "./samples/kernel.js?raw";
import declarations from "./samples/mix.json?raw";
import module from "./samples/mix.wat?raw";
import mir from "./samples/tint.mir?raw";

export const TABS: Record<Tab, { label: string; language: Language; sample: string; declarations?: string }> = {
  module: { label: "Wasm module", language: "wat", sample: module, declarations },
  wasm: { label: "Wasm builder", language: "script", sample: wasm },
  custom: { label: "Custom target", language: "script", sample: custom },
  mir: { label: "MIR", language: "llvm", sample: mir },
  ir: { label: "LLVM IR", language: "llvm", sample: ir },
};
