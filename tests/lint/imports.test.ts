import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

test.each([
  ["assembly/passes/x.ts", "../analysis/loops", true],
  ["assembly/index.ts", "./verify", true],
  ["assembly/analysis/x.ts", "../passes/run", false],
  ["assembly/verify/x.ts", "../passes/run", false],
  ["host/x.ts", "../assembly/abi/ir.js", true],
  ["host/x.ts", "../assembly/ir/tables.js", false],
  ["host/x.ts", "./wasm/index.js", false],
  ["host/wasm/x.ts", "../llvm/index.js", false],
  ["host/cli/x.ts", "node:fs", true],
  ["host/llvm/x.ts", "node:fs", false],
  ["examples/x.ts", "../host/index.js", false],
])("whether %s may import %s: %s", async (filePath, source, isAllowed) => {
  const [{ messages }] = await eslint.lintText(`import "${source}";\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isAllowed ? [] : [expect.stringMatching(/imports$/)]);
});
