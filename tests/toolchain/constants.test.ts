// The passes on constants beside LLVM's own: `opt` accepts all that they write, and the policy llvm agrees with it.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { costFile } from "../constants/costs.js";
import { GOLDEN_CASES } from "../constants/golden-cases.js";
import { optimized } from "../constants/optimized.js";
import { randomModule } from "../constants/random-ir.js";
import { RECIPES } from "../constants/recipes.js";

const opt = (input: string, ...flags: string[]) =>
  execFileSync("opt-22", ["-S", ...flags], { input, encoding: "utf8", maxBuffer: 2 ** 26, stdio: "pipe" });

/** For each function, the block and the type of each base, in no particular order. */
function basesOf(text: string) {
  return text.split(/^ *define /m).map((body) =>
    body
      .split(/^(?= *\w+:)/m)
      .flatMap((block) =>
        Array.from(
          block.matchAll(/%const\d* = bitcast (\w+)/g),
          ([, type]) => `${/^ *(\w+):/.exec(block)?.[1]} ${type}`,
        ),
      )
      .sort(),
  );
}

describe.each(["x86_64", "aarch64", "riscv64"] as const)("%s", (target) => {
  test("LLVM finds the same operands costly", () => {
    const { text, expected, found } = costFile(target);
    expect(found(opt(text, "-passes=consthoist"))).toEqual(expected);
  });

  test("without frequencies, LLVM builds as many bases in the same blocks", () => {
    const text = randomModule(target, 1, 400);
    const ours = basesOf(optimized(text, ["const-hoist"], { "const-hoist": { policy: "llvm", useFrequency: false } }));
    expect(ours.flat().length).toBeGreaterThan(100);
    expect(ours).toEqual(basesOf(opt(text, "-passes=consthoist", "-consthoist-with-block-frequency=false")));
  });

  test("LLVM's verifier accepts the result of every recipe", () => {
    const files = RECIPES.map(([passes, options], seed) =>
      optimized(randomModule(target, seed, 10), passes, options).replaceAll("@f", `@r${seed}f`),
    );
    const joined = files.map((text, at) => (at ? text.slice(text.indexOf("define ")) : text)).join("");
    expect(opt(joined, "-passes=verify").match(/^define /gm)).toHaveLength(10 * RECIPES.length);
  });
});

test.each(GOLDEN_CASES.filter(({ input, expected }) => input !== expected))(
  "LLVM's verifier accepts $title",
  ({ prelude, expected }) => {
    // It drops debug information that is wrong, and goes on.
    expect(opt(prelude + expected, "-passes=verify").includes("!dbg")).toBe(expected.includes("!dbg"));
  },
);
