// In Node, `require` resolves to the ES modules themselves, so a program that uses both kinds has one windlass.
// TypeScript's `node16` lets a CommonJS file use only declarations that are CommonJS too, so those are a copy. Tools that
// know nothing of `module-sync` expect a CommonJS file beside them, which only requires the ES module.
import { cpSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import manifest from "../package.json" with { type: "json" };

export function writeCommonJsEntries(): void {
  for (const entry of Object.values(manifest.exports)) {
    if (typeof entry === "string") continue;
    writeFileSync(entry.require.default, `module.exports = require("./${basename(entry.default.default)}");\n`);
  }
}

export function writeCommonJsTypes(): void {
  cpSync("dist/types", "dist/types-commonjs", { recursive: true });
  writeFileSync("dist/types-commonjs/package.json", '{ "type": "commonjs" }\n');
}
