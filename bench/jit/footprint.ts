// What a JIT pays for its compiler before the first function: bytes to download, and time to start.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** One minified ES module with these exports of a package, or with all of them. */
export function bundleOf(from: string, ...names: string[]): string {
  const contents = `export ${names.length ? `{ ${names.join()} }` : "*"} from "${from}";`;
  const options = { bundle: true, minify: true, format: "esm", write: false } as const;
  return buildSync({ ...options, external: ["node:*"], stdin: { contents, resolveDir: ROOT } }).outputFiles[0].text;
}

export const gzippedBytes = (text: string): number => gzipSync(text, { level: 9 }).length;

/** Each makes `bytes`: a function that counts a word in memory up to its argument. */
export const FIRST_FUNCTION = {
  windlass: `
    const { createEngine, wasmModule } = await import("windlass/wasm");
    const module = wasmModule(createEngine());
    const cell = module.memory({ initial: 1 }).region("cell", { inBounds: true });
    module.exportFunction("run", ["i32"], [], (f, limit) => {
      const count = () => f.i32.load(cell, f.i32.const(0));
      f.while(() => f.i32.lt_u(count(), limit), () => f.i32.store(cell, f.i32.const(0), f.i32.add(count(), f.i32.const(1))));
    });
    const bytes = module.compile();`,
  binaryen: `
    const { default: binaryen } = await import("binaryen");
    const module = new binaryen.Module();
    const { i32, local } = module;
    module.setMemory(1, 1);
    const count = () => i32.load(0, 0, i32.const(0));
    const round = module.block(null, [i32.store(0, 0, i32.const(0), i32.add(count(), i32.const(1))), module.br("again")]);
    const loop = module.loop("again", module.if(i32.lt_u(count(), local.get(0, binaryen.i32)), round));
    module.addFunction("run", binaryen.i32, binaryen.none, [], loop);
    module.addFunctionExport("run", "run");
    module.runPasses(["licm", "local-cse", "const-hoisting"]);
    const bytes = module.emitBinary();`,
};

/** The median over new processes of the milliseconds from before the import to the bytes. */
export function coldStart(program: string, processes: number): number {
  const timed = `const start = performance.now(); ${program}
    const time = performance.now() - start;
    new WebAssembly.Module(bytes);
    console.log(time);`;
  // A file, as any real program is. Under `node -e` the first import also starts Node's own file loader.
  const file = join(ROOT, "build/cold-start.mjs");
  writeFileSync(file, timed);
  const once = (): number => Number(execFileSync(process.execPath, [file]));
  return Array.from({ length: processes }, once).sort((a, b) => a - b)[processes >> 1];
}
