import { readdirSync } from "node:fs";

const entries = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".spec.ts"))
  .map((file) => `tests/engine/${file}`);
// Left to itself, as-pect passes when it finds nothing to run.
if (!entries.length) throw new Error("no spec found in tests/engine");

export default {
  entries,
  include: ["node_modules/@as-pect/assembly/assembly/index.ts"],
  instantiate(memory, createImports, instantiate, binary) {
    const fail = (failure) => {
      throw new Error(`the engine failed with code ${failure}`);
    };
    return instantiate(binary, createImports({ env: { memory }, fail: { fail } }));
  },
};
