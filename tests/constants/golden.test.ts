import { expect, test } from "vitest";
import { createEngine } from "windlass";
import { readIr } from "windlass/llvm";
import { tidy } from "../support/golden-file.js";
import { GOLDEN_CASES } from "./golden-cases.js";

const engine = createEngine();

for (const { title, prelude, input, expected, passes, options, counts } of GOLDEN_CASES) {
  test(title, () => {
    const module = readIr(engine, prelude + input);
    const result: any = module.functions[0].run(passes as undefined, { ...options, verify: true });
    expect(tidy(module.print())).toBe(tidy(prelude) + expected);
    expect(result.changed).toBe(input !== expected);
    for (const [pass, counter, count] of counts) expect(result[pass][counter], counter).toBe(Number(count));
  });
}
