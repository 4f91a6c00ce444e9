// Compiles assembly/ to the two engines, and embeds each in a module of build/ for the host to import.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { moduleOf, pack, UNPACKER } from "./pack/index.js";

type Engine = "wasm" | "full";

const FOLDERS = ["assembly", "tools/tighten", "tools/pack"];
const SETTINGS = ["asconfig.json", "package-lock.json", "tools/build-engine.ts"];
const PACKING_ROUNDS = 7;

function digestOfInputs(target: string): string {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const paths = [...SETTINGS, ...sources.filter((name) => name.endsWith(".ts")).sort()];
  const hash = createHash("sha256").update(target);
  for (const path of paths.filter(existsSync)) hash.update(`\0${path}\0`).update(readFileSync(path));
  return hash.digest("hex");
}

async function compile(args: readonly string[]): Promise<void> {
  const asc = "node_modules/assemblyscript/bin/asc.js";
  const { stderr } = await promisify(execFile)(process.execPath, [asc, ...args]).catch((error: { stderr: string }) =>
    Promise.reject(new Error(error.stderr)),
  );
  process.stderr.write(stderr);
}

async function buildEngine(engine: Engine, target: string, stem: string, heading: string): Promise<void> {
  const binary = `${stem}.wasm`;
  const flags = [
    "--target",
    target === "profile" ? "release" : target,
    "--use",
    `MACHINE=${Number(engine === "full")}`,
  ];
  await compile([`assembly/entry/${engine}.ts`, ...flags, "--outFile", binary]);
  if (target !== "quick") {
    const { tighten } = await import("./tighten/index.js");
    writeFileSync(binary, tighten(readFileSync(binary), target === "profile"));
  }
  writeFileSync(
    `${stem}.ts`,
    heading + moduleOf(pack(readFileSync(binary), target === "release" ? PACKING_ROUNDS : 1)),
  );
}

/** Compiling takes far longer than the rest of a build, so it is skipped while its inputs stay the same. */
export async function buildEngines(target: string, engines: readonly Engine[], prefix = ""): Promise<void> {
  const stemOf = (engine: Engine): string => `build/${prefix}${engine}-engine`;
  const heading = `// Generated from inputs with the digest ${digestOfInputs(target)}.\n`;
  const isCurrent = (path: string): boolean => existsSync(path) && readFileSync(path, "utf8").startsWith(heading);
  const stale = engines.filter((engine) => !isCurrent(`${stemOf(engine)}.ts`));
  if (stale.length)
    await compile(["assembly/entry/unpack.ts", "--config", "tools/unpack.asconfig.json", "-o", UNPACKER]);
  await Promise.all(stale.map((engine) => buildEngine(engine, target, stemOf(engine), heading)));
}
