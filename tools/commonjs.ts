// `require` loads the ES modules themselves, so a program that uses both kinds has one windlass. TypeScript's `node16`
// lets a CommonJS file use only declarations that are CommonJS too, so those are a copy.
import { cpSync, writeFileSync } from "node:fs";

export function writeCommonJsTypes(): void {
  cpSync("dist/types", "dist/types-commonjs", { recursive: true });
  writeFileSync("dist/types-commonjs/package.json", '{ "type": "commonjs" }\n');
}
