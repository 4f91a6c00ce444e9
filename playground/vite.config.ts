import { fileURLToPath } from "node:url";
import { defaultClientConditions, defineConfig } from "vite";

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export default defineConfig({
  base: "./",
  cacheDir: fromRoot("build/vite"),
  resolve: {
    conditions: ["windlass-source", ...defaultClientConditions],
  },
  // Vite's scan does not reach the worker, and finding these later would reload the page.
  optimizeDeps: { include: ["@assemblyscript/loader", "acorn", "eel-wasm", "wabt"] },
  worker: { format: "es" },
  build: { outDir: fromRoot("build/playground"), emptyOutDir: true, target: "es2022", chunkSizeWarningLimit: 2000 },
});
