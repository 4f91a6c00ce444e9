// Shows that the differential tests can fail, by breaking the engine's legality checks one at a time. No source
// file is changed. npm run mutations -- [--functions COUNT] [--only WORDS]
import { existsSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import asc from "assemblyscript/asc";
import { build } from "esbuild";
import { moduleOf, pack } from "../../tools/pack/index.js";
import { mutatedSources, SWITCH } from "./sources.js";

const [ENGINE, HUNT] = ["build/mutations/engine.wasm", "build/mutations/hunt.mjs"];
const { values } = parseArgs({
  options: { functions: { type: "string", default: "100000" }, only: { type: "string", default: "" } },
});

const sources = mutatedSources().set("switch.ts", SWITCH);
const { error } = await asc.main(
  [
    "assembly/entry/full.ts",
    "switch.ts",
    "--target",
    "quick",
    "--optimizeLevel",
    "0",
    "--use",
    "MACHINE=1",
    "--outFile",
    ENGINE,
  ],
  {
    stderr: process.stderr,
    readFile(name, folder) {
      const path = relative(".", join(folder, name)).replaceAll(sep, "/");
      return sources.get(path) ?? (existsSync(path) ? readFileSync(path, "utf8") : null);
    },
  },
);
if (error) throw error;

const contents = moduleOf(pack(readFileSync(ENGINE)));
await build({
  entryPoints: ["tests/mutations/hunt.ts"],
  outfile: HUNT,
  bundle: true,
  format: "esm",
  external: ["node:*", "fast-check"],
  conditions: ["windlass-source"],
  plugins: [
    {
      name: "engine",
      setup: ({ onLoad }) => onLoad({ filter: /build.(full|wasm)-engine\.ts$/ }, () => ({ contents, loader: "ts" })),
    },
  ],
});

const { hunt } = await import(pathToFileURL(HUNT).href);
const outcome: Map<string, boolean> = hunt(Number(values.functions), values.only);
const missed = [...outcome.keys()].filter((fault) => !outcome.get(fault));
for (const fault of missed) console.log(`MISSED in ${values.functions} functions: ${fault}`);
console.log(`${outcome.size - missed.length} of ${outcome.size} broken checks were caught`);
process.exitCode = missed.length || !outcome.size ? 1 : 0;
