// Builds dist/ from the sources: the engine, the bundles around it, and their type declarations.
// With --engine it stops after the engines and the report's viewer,
// which are all that programs need that import the sources. With --no-types it leaves out the declarations.
// With --asserting it also builds engines with their assertions, which `vitest --mode asserting` uses.
// WINDLASS_BUILD is "release", "profile" (the same with all names kept) or "quick" (hardly optimized).
// WINDLASS_ENGINE is "wasm" or "full", to leave the other engine as it was last built.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build, type BuildOptions } from "esbuild";
import { buildEngines } from "./build-engine.js";
import { buildViewer } from "./build-viewer.js";
import { writeCommonJsEntries, writeCommonJsTypes } from "./commonjs.js";
import { generateOperations } from "./generate/operations.js";
import { generatePasses } from "./generate/passes.js";
import { generateRules } from "./generate/rules.js";
import { generateTargetTables } from "./generate/target-tables.js";

generatePasses();
generateRules();
generateOperations();
const engines = (["wasm", "full"] as const).filter((engine) => (process.env.WINDLASS_ENGINE ?? engine) === engine);
await buildEngines(process.env.WINDLASS_BUILD ?? "release", engines);
if (process.argv.includes("--asserting")) await buildEngines("quick", engines, "asserting-");
generateTargetTables();
await buildViewer();

if (!process.argv.includes("--engine")) {
  const shared: BuildOptions = { bundle: true, format: "esm", target: "es2022", outdir: "dist", logLevel: "warning" };
  rmSync("dist", { recursive: true, force: true });
  const { outputFiles } = await build({
    ...shared,
    write: false,
    entryPoints: {
      index: "host/index.ts",
      llvm: "host/llvm/index.ts",
      wasm: "host/wasm/index.ts",
      report: "host/report/index.ts",
      cli: "host/cli/main.ts",
    },
    splitting: true,
    // Parsing is a fifth of a cold start.
    minify: process.env.WINDLASS_BUILD !== "profile",
    // Node prints the whole line that an uncaught error comes from.
    lineLimit: 120,
    platform: "neutral",
    // The engine's loader is bundled, since finding and reading one more package is a tenth of a cold start.
    external: ["commander", "node:*"],
  });
  mkdirSync("dist");
  // No module has side effects, so a chunk that is imported for those alone would only slow the start, and make bundlers warn.
  for (const { path, text } of outputFiles)
    writeFileSync(path, text.replace(/\bimport\s*"\.\/chunk-(?:\w|\\\n)+\.js";/g, ""));
  writeCommonJsEntries();
  if (!process.argv.includes("--no-types")) {
    const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { stdio: "inherit" });
    writeCommonJsTypes();
  }
}
