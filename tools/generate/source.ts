// Writing the generated part of the engine's source.
import { mkdirSync, writeFileSync } from "node:fs";

const FOLDER = "assembly/generated";

/** `load-pre`, `hoistLoads` and `i32.lt_u` become `LoadPre`, `HoistLoads` and `I32LtU`. */
export const pascalCase = (name: string): string =>
  name.replace(/(?:^|[-_.])(\w)/g, (_, letter: string) => letter.toUpperCase());

/** An enum that numbers these names from 0, and ends in their count. */
export function enumOf(name: string, members: readonly string[]): string {
  return `export const enum ${name} {\n${[...members.map(pascalCase), "Count"].map((member) => `  ${member},\n`).join("")}}\n`;
}

export function writeGenerated(file: string, from: string, parts: readonly string[]): void {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${FOLDER}/${file}`, `// The build makes this file from ${from}.\n${parts.join("\n")}`);
}
