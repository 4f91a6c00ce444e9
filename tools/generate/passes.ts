// The engine's half of the table of passes: its numbers, its default options, and the call of each pass.
import {
  choiceNames,
  counterNames,
  encodeOption,
  layoutOf,
  needsFullEngine,
  optionNames,
  PASS_NAMES,
} from "../../host/runtime/pass-layout.js";
import { PASSES, type PassName } from "../../host/runtime/pass-table.js";
import { enumOf, pascalCase, writeGenerated } from "./source.js";

const TABLE = "host/runtime/pass-table.ts";

function defaultsOf(pass: PassName): number[] {
  const row = optionNames().map(() => 0);
  for (const [, option] of layoutOf(pass).options) row[option.number] = encodeOption(option);
  return row;
}

function importOf(pass: PassName): string {
  const folder = needsFullEngine(pass) ? "machine" : layoutOf(pass).stage === "wasm" ? "wasm/passes" : "passes";
  return `import { run as run${pascalCase(pass)} } from "../${folder}/${pass}";`;
}

function caseOf(pass: PassName): string {
  const name = pascalCase(pass);
  return `    case Pass.${name}:\n      ${needsFullEngine(pass) ? "if (MACHINE) " : ""}run${name}();\n      break;`;
}

export function generatePasses(): void {
  const withChoices = optionNames().filter((option) => choiceNames(option).length);
  const copying = PASS_NAMES.filter((pass) => "copiesCode" in PASSES[pass]).map(
    (pass) => `pass == Pass.${pascalCase(pass)}`,
  );
  writeGenerated("passes.ts", TABLE, [
    enumOf("Pass", PASS_NAMES),
    enumOf("Option", optionNames()),
    enumOf("Counter", counterNames()),
    ...withChoices.map((option) => enumOf(pascalCase(option), choiceNames(option))),
    `export function copiesCode(pass: Pass): bool {\n  return ${copying.join(" || ")};\n}\n`,
    `export const OPTIONS_BY_PASS = memory.data<u32>(${JSON.stringify(PASS_NAMES.flatMap(defaultsOf))});\n`,
  ]);
  writeGenerated("dispatch.ts", TABLE, [
    ...PASS_NAMES.map(importOf),
    'import { Pass } from "./passes";\n',
    "export function dispatch(pass: Pass): void {\n  switch (pass) {",
    ...PASS_NAMES.map(caseOf),
    "  }\n}\n",
  ]);
}
