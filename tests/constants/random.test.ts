// The passes only build values and use them. So if each new value is worked out and written back in the place of its
// name, the input must come back, to the letter. The verifier shows that each is built before it is used.
import { expect, test } from "vitest";
import { optimized } from "./optimized.js";
import { randomModule } from "./random-ir.js";
import { RECIPES } from "./recipes.js";

const NEW_NAME = /%const\w*/g;
const PART = /^getelementptr inbounds \(i8, ptr @table, i64 (\d+)\)$/;

function foldFunction(body: string): string {
  const definitions = new Map(Array.from(body.matchAll(/^ *(%const\w*) = (.*)$/gm), ([, name, code]) => [name, code]));
  const valueOf = (name: string): string => {
    const code = definitions.get(name)!.replace(NEW_NAME, valueOf);
    let found;
    if ((found = /^bitcast (\w+) (.*) to \1$/.exec(code))) return found[2];
    if ((found = /^add i(\d+) (\S+), (\S+)$/.exec(code)))
      return String(BigInt.asIntN(Number(found[1]), BigInt(found[2]) + BigInt(found[3])));
    if ((found = /^inttoptr (i64 \S+ to ptr)$/.exec(code))) return `inttoptr (${found[1]})`;
    const [, base, offset] = /^getelementptr i8, ptr (.*), i32 (\S+)$/.exec(code)!;
    return `getelementptr inbounds (i8, ptr @table, i64 ${Number(PART.exec(base)![1]) + Number(offset)})`;
  };
  return body.replace(/^ *%const\w* = .*\n/gm, "").replace(NEW_NAME, valueOf);
}

/** The clone of a cast has another name than its original, so both sides write casts of constants in place. */
function inlineCasts(body: string): string {
  const casts = new Map(Array.from(body.matchAll(/(%v\d+) = inttoptr (.*)/g), ([, name, cast]) => [name, cast]));
  return body.replace(/%v\d+\b(?! =)/g, (name) => (casts.has(name) ? `inttoptr (${casts.get(name)})` : name));
}

const folded = (text: string) => text.split(/^(?=define)/m).map((body) => inlineCasts(foldFunction(body)));

test.each(["x86_64", "aarch64", "riscv64"] as const)("every use keeps its value on %s", (target) => {
  RECIPES.forEach(([passes, options], seed) => {
    const text = randomModule(target, seed, 25);
    const result = optimized(text, passes, options);
    expect(result).not.toBe(text);
    expect(folded(result), JSON.stringify([seed, passes, options])).toEqual(folded(text));
  });
});

test("the comparison sees a wrong offset", () => {
  const text = randomModule("aarch64", 1, 25);
  const wrong = optimized(text).replace(/(= add i64 %const\d*, -?)/, (start) => `${start}1`);
  expect(folded(wrong)).not.toEqual(folded(text));
});

test("after phi-constants, phis take only registers", () => {
  const phis = optimized(randomModule("riscv64", 2, 50), ["phi-constants"]).match(/ = phi .*/g)!;
  expect(phis.length).toBeGreaterThan(50);
  expect(phis.filter((phi) => /\[ [^%]/.test(phi))).toEqual([]);
});
