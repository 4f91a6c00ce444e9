// Puts LLVM's target tables into a module, so that they go wherever a bundler takes the code.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

const TABLES = "host/llvm/targets/tables";

/** Each stays a string until its target is used, since skipping a string is far quicker than parsing an object. */
export function generateTargetTables(): void {
  const texts = readdirSync(TABLES)
    .sort()
    .map((file) => [basename(file, ".json"), readFileSync(`${TABLES}/${file}`, "utf8").trim()]);
  const literal = JSON.stringify(Object.fromEntries(texts));
  writeFileSync("build/target-tables.ts", `export const TABLES: Readonly<Record<string, string>> = ${literal};\n`);
}
