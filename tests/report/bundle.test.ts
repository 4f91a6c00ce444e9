import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";

async function bundled(contents: string) {
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  const { outputFiles } = await build({
    stdin: { contents, resolveDir },
    bundle: true,
    format: "esm",
    write: false,
    logLevel: "error",
  });
  const holds = (words: string) => outputFiles[0].text.includes(words);
  return {
    remarks: holds("may be overwritten by"),
    page: holds("dagre"),
    text: holds("catch_all_ref") && holds("custom section"),
  };
}

const JIT = 'export * from "windlass"; export * from "windlass/wasm";';

test.each([
  ["", { remarks: false, page: false, text: false }],
  ['export { record } from "windlass/report";', { remarks: true, page: false, text: true }],
  ['export { record, htmlReport } from "windlass/report";', { remarks: true, page: true, text: true }],
])("a JIT's bundle of dist/ holds only what it imports (%#)", async (imports, expected) => {
  expect(await bundled(JIT + imports)).toEqual(expected);
});
