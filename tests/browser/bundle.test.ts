// One minified bundle of the built package must give the same module and results in Node, a page and a worker.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execFileSync } from "node:child_process";
import { buildSync } from "esbuild";
import { preview, type PreviewServer } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundleOf } from "../../bench/jit/footprint.js";
import { usePages } from "./pages.js";

const JIT = `
  import { createEngine, wasmModule } from "./windlass.mjs";
  import { KERNELS, PAGES, prepare } from "./kernels.mjs";

  const engine = createEngine();
  const hashOf = (bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 1);
  export const results = Object.values(KERNELS).map((kernel) => {
    const module = wasmModule(engine);
    kernel(module, "naive");
    const bytes = module.compile();
    const memory = new WebAssembly.Memory({ initial: PAGES });
    const env = { ...prepare(memory), exp: (x) => 1 + x };
    new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports.run();
    return [hashOf(bytes), hashOf(new Uint8Array(memory.buffer))];
  });`;

const folder = mkdtempSync(join(tmpdir(), "windlass-"));
const open = usePages();
let server: PreviewServer;
let inNode: number[][];

beforeAll(async () => {
  const files = {
    "windlass.mjs": bundleOf("windlass/wasm"),
    "jit.mjs": JIT,
    "worker.mjs": `import { results } from "./jit.mjs"; postMessage(results);`,
    "node.mjs": `import { results } from "./jit.mjs"; console.log(JSON.stringify(results));`,
    // It declares no encoding, which the embedded engine must not need.
    "index.html": `<!doctype html><link rel="icon" href="data:,">`,
    "strict.html": `<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src 'self'">
      <link rel="icon" href="data:,"><script type="module" src="start.mjs"></script>`,
    "start.mjs": `import { createEngine } from "./windlass.mjs";
      try { createEngine(); } catch (error) { document.title = error.name + " " + error.message; }`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  buildSync({
    entryPoints: ["bench/jit/kernels.ts"],
    bundle: true,
    format: "esm",
    outfile: join(folder, "kernels.mjs"),
  });
  inNode = JSON.parse(execFileSync(process.execPath, [join(folder, "node.mjs")], { encoding: "utf8" }));
  expect(inNode.length).toBeGreaterThan(0);
  server = await preview({ configFile: false, build: { outDir: folder }, preview: { port: 0 } });
});
afterAll(async () => {
  await server?.close();
  rmSync(folder, { recursive: true });
});

test.each([
  ["a page", `import("./jit.mjs").then(({ results }) => results)`],
  [
    "a worker",
    `new Promise((resolve, reject) => {
      const worker = new Worker("./worker.mjs", { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
    })`,
  ],
])("in %s it compiles and runs the kernels as it does in Node", async (_, script) => {
  const page = await open(server.resolvedUrls!.local[0]);
  expect(await page.evaluate(script)).toEqual(inNode);
});

test("under a content security policy, createEngine says what the policy must allow", async () => {
  const page = await open(`${server.resolvedUrls!.local[0]}strict.html`);
  expect(await page.title()).toMatch(/^WindlassError cannot start an engine .* must allow 'wasm-unsafe-eval'$/);
});
