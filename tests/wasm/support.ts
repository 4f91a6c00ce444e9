import { type CompileOptions, createEngine, type WasmModule, wasmModule } from "windlass/wasm";

export const engine = createEngine();

export const AS_WRITTEN: CompileOptions = { passes: [], options: { verify: true } };
export const OPTIMIZED: CompileOptions = { options: { verify: true } };
export const BOTH = [
  ["as written", AS_WRITTEN],
  ["optimized", OPTIMIZED],
] as const;

export function compile(define: (module: WasmModule) => void, options = OPTIMIZED) {
  const module = wasmModule(engine);
  define(module);
  return module.compile(options);
}

export type Exports = Record<string, any>;

export function instantiate(bytes: Uint8Array<ArrayBuffer>, env: WebAssembly.ModuleImports = {}): Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports;
}

export function start(define: (module: WasmModule) => void, options = OPTIMIZED, env?: WebAssembly.ModuleImports) {
  return instantiate(compile(define, options), env);
}
