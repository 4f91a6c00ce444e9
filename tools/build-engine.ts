// Compiles assembly/ to build/engine.wasm, and embeds that in build/engine.ts for the host to import.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MODULE = "build/engine.ts";

function digestOfInputs(target: string): string {
  const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const paths = ["asconfig.json", "package-lock.json", ...sources.sort().map((name) => join("assembly", name))];
  const hash = createHash("sha256").update(target);
  for (const path of paths.filter(existsSync)) hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

/** Compiling takes far longer than the rest of a build, so it is skipped while its inputs stay the same. */
export async function buildEngine(target: string): Promise<void> {
  const heading = `// Generated from inputs with the digest ${digestOfInputs(target)}.\n`;
  if (existsSync(MODULE) && readFileSync(MODULE, "utf8").startsWith(heading)) return;
  const { main } = await import("assemblyscript/asc");
  const { error } = await main(["--target", target], { stdout: process.stdout, stderr: process.stderr });
  if (error) throw error;
  const base64 = readFileSync("build/engine.wasm", "base64");
  writeFileSync(MODULE, `${heading}export const engineBase64: string = "${base64}";\n`);
}
