import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

test.each([
  ["assembly/passes/x.ts", "../analysis/loops", true],
  ["assembly/passes/licm/x.ts", "./hoist", true],
  ["assembly/passes/x.ts", "./licm/hoist", false],
  ["assembly/machine/x.ts", "../passes/licm/hoist", false],
  ["assembly/entry/full.ts", "../verify", true],
  ["assembly/analysis/x.ts", "../driver/run", false],
  ["assembly/verify/x.ts", "../driver/run", false],
  ["host/runtime/x.ts", "../../assembly/abi/ir.js", true],
  ["host/runtime/x.ts", "../../assembly/ir/tables.js", false],
  ["host/runtime/x.ts", "../wasm/index.js", false],
  ["host/wasm/x.ts", "../llvm/index.js", false],
  ["host/cli/x.ts", "node:fs", true],
  ["host/llvm/x.ts", "node:fs", false],
  ["examples/x.ts", "../host/index.js", false],
])("whether %s may import %s: %s", async (filePath, source, isAllowed) => {
  const [{ messages }] = await eslint.lintText(`import "${source}";\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isAllowed ? [] : [expect.stringMatching(/imports$/)]);
});
