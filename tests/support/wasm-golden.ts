// Turns golden files of Wasm text into tests of `optimize`. README.md in this folder describes the format.
import binaryen from "binaryen";
import { expect, test } from "vitest";
import { createEngine, optimize } from "windlass/wasm";
import { parsePasses, parseSettings } from "../../host/cli/settings.js";
import { describeGoldenFiles, type GoldenCase } from "./golden-file.js";

const engine = createEngine();

/** Adds a test for each case of each `.golden` file in `folder`. */
export function wasmGoldenTests(folder: URL): void {
  describeGoldenFiles(folder, (golden, at) => test(golden.name, () => check(golden, at)));
}

function check({ settings, input, expected }: GoldenCase, at: string): void {
  const withFields = (text: string): string => [...(settings.module ?? []), text].join("\n");
  const run = settings.run?.join(",");
  const output = optimize(engine, assemble(withFields(input)), {
    ...JSON.parse(settings.declare?.join("") ?? "{}"),
    passes: run === "none" ? [] : run && parsePasses(run),
    options: { ...parseSettings(settings.set?.flatMap((line) => line.split(/\s+/)) ?? []), verify: true },
    onSkip: ({ reason }) => expect.fail(`${at}: a function was skipped, since ${reason}`),
  });
  expect(WebAssembly.validate(output), `${at}: whether the output is valid`).toBe(true);
  expect(disassemble(output), at).toBe(disassemble(assemble(withFields(expected))));
}

/** From the fields of a module, in the text format. */
export function assemble(fields: string): Uint8Array<ArrayBuffer> {
  const module = binaryen.parseText(`(module ${fields})`);
  module.setFeatures(FEATURES);
  const bytes = module.emitBinary();
  module.dispose();
  return bytes as Uint8Array<ArrayBuffer>;
}

const { BulkMemory, Multivalue, MutableGlobals, NontrappingFPToInt, ReferenceTypes, SignExt, SIMD128 } =
  binaryen.Features;
const FEATURES = BulkMemory | Multivalue | MutableGlobals | NontrappingFPToInt | ReferenceTypes | SignExt | SIMD128;

/** Locals and labels are named in the order in which they appear, so that a case need not know how they are numbered. */
function disassemble(bytes: Uint8Array): string {
  const module = binaryen.readBinary(bytes);
  const text = module.emitText();
  module.dispose();
  return text
    .split(/^(?= \(func )/m)
    .map((func) => {
      const names = [...func.matchAll(/\(param (\$\d+)/g)].map(([, name]) => name);
      const renamed = (name: string): number => (names.includes(name) ? names.indexOf(name) : names.push(name) - 1);
      const labels = [...new Set(func.match(/\$(block|label)\d*/g))];
      return func
        .replace(/^ *\(local .*\n/gm, "")
        .replace(/(?<=local\.\w+ )\$[\w$]+/g, (name) => `$${renamed(name)}`)
        .replace(/\$(block|label)\d*/g, (name) => `$label${labels.indexOf(name)}`);
    })
    .join("");
}
