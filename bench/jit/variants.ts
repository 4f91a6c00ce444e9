// The ways to get from a kernel to running code.
import { createEngine, type CompileOptions, wasmModule } from "windlass/wasm";
import { compileWithBinaryen } from "./binaryen.js";
import { type Kernel, PAGES, prepare } from "./kernels.js";
import type { Style } from "./record.js";

const engine = createEngine();

function compile(kernel: Kernel, style: Style, options?: CompileOptions): BufferSource {
  const module = wasmModule(engine);
  kernel(module, style);
  return module.compile(options);
}

export const VARIANTS = {
  ideal: (kernel) => compile(kernel, "ideal", { passes: [] }),
  "as written": (kernel) => compile(kernel, "naive", { passes: [] }),
  binaryen: (kernel) => compileWithBinaryen((module) => kernel(module, "naive"), "quick"),
  "binaryen -O3": (kernel) => compileWithBinaryen((module) => kernel(module, "naive"), "-O3"),
  windlass: (kernel) => compile(kernel, "naive"),
} satisfies Record<string, (kernel: Kernel) => BufferSource>;

export type Variant = keyof typeof VARIANTS;

export function instantiate(bytes: BufferSource): { run: () => void; memory: Buffer } {
  const memory = new WebAssembly.Memory({ initial: PAGES });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: prepare(memory) });
  return { run: exports.run as () => void, memory: Buffer.from(memory.buffer) };
}
