// Compiles assembly/ to build/engine.wasm, and embeds that in build/engine.ts for the host to import.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pack, UNPACKER } from "./pack.js";

const ENGINE = "build/engine.wasm";
const MODULE = "build/engine.ts";
const FOLDERS = ["assembly", "tools/tighten"];
const SETTINGS = ["asconfig.json", "package-lock.json", "tools/pack.ts"];

function digestOfInputs(target: string): string {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const paths = [...SETTINGS, ...sources.filter((name) => name.endsWith(".ts")).sort()];
  const hash = createHash("sha256").update(target);
  for (const path of paths.filter(existsSync)) hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

/** Compiling takes far longer than the rest of a build, so it is skipped while its inputs stay the same. */
export async function buildEngine(target: string): Promise<void> {
  const heading = `// Generated from inputs with the digest ${digestOfInputs(target)}.\n`;
  if (existsSync(MODULE) && readFileSync(MODULE, "utf8").startsWith(heading)) return;
  const { main } = await import("assemblyscript/asc");
  const unpacker = ["assembly/entry/unpack.ts", "--config", "tools/unpack.asconfig.json", "-o", UNPACKER];
  for (const args of [["--target", target === "profile" ? "release" : target], unpacker]) {
    const { error } = await main(args, { stdout: process.stdout, stderr: process.stderr });
    if (error) throw error;
  }
  if (target !== "quick") {
    const { tighten } = await import("./tighten/index.js");
    writeFileSync(ENGINE, tighten(readFileSync(ENGINE), target === "profile"));
  }
  writeFileSync(MODULE, heading + pack(readFileSync(ENGINE)));
}
