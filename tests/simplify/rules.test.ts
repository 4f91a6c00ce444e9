// Both sides of every rule, with V8 doing each operation, on boundary and random values. Bits and traps must agree.
import { expect, test } from "vitest";
import { type Expression, parseRules, type Rule, termsOf } from "../../tools/generate/rule-syntax.js";
import { checkTermination } from "../../tools/generate/rules.js";
import { Random } from "../differential/random.js";
import { INSTANCES, instancesOf } from "./instances.js";
import { anyNumber, normalized, outcomeOf, v8, widthOf } from "./numbers.js";

/** A rule is tried until its condition has held this often. */
const WANTED = 400;
const MOST_TRIES = 100_000;

/** A fact is as exact as can be, which lets through all that a weaker one would. */
function valueOf({ name, type, inputs }: Expression, values: Record<string, bigint>): bigint {
  if (name === "W") return BigInt(widthOf(type));
  if (!inputs.length) return normalized(values[name] ?? BigInt(name), type);
  const [a, b = 0n, c] = inputs.map((input) => valueOf(input, values));
  if (name === "select") return c ? a : b;
  return /^(ones|least|most|test)$/.test(name) ? a : v8[`${type}.${name}`](a, b);
}

function faultOf({ pattern, replacement, condition }: Rule): string | undefined {
  const random = new Random(1);
  const variables = termsOf(pattern).filter(({ name }) => /^[a-z]$/i.test(name));
  let held = 0;
  for (let tries = 0; tries < MOST_TRIES && held < WANTED; tries++) {
    const values: Record<string, bigint> = { once: 1n };
    for (const { name, type } of variables) values[name] = anyNumber(random, type);
    if (!valueOf(condition, values)) continue;
    held++;
    const [before, after] = [pattern, replacement].map((side) => outcomeOf(() => valueOf(side, values)));
    if (pattern.name === "test" ? !before !== !after : before !== after)
      return `wrong for ${Object.entries(values).join(" ")}`;
  }
  return held < WANTED ? `its condition held only ${held} times` : undefined;
}

test.each(INSTANCES)("$text, for $type", (rule) => {
  expect(faultOf(rule)).toBeUndefined();
});

test.each([
  "(div_s x A) => (shr_s x (ctz A)) if (eq (popcnt A) 1)",
  "(shl (shl x A) B) => (shl x (add A B))",
  "(div_s x -1) => (sub 0 x)",
  "(i32.eqz (f.lt x y)) => (f.ge x y)",
  "(f.add x 0) => x",
  "(f32.demote_f64 (f64.promote_f32 x)) => x",
])("the check refutes %s", (text) => {
  for (const rule of parseRules(text).flatMap(instancesOf)) expect(faultOf(rule)).toMatch(/^wrong/);
});

test.each(["(add x y) => (add y x)", "(add x A) => (sub x (sub 0 A))", "(mul x 2) => (add x x)"])(
  "the build refuses %s, with which rewriting might not end",
  (text) => expect(() => checkTermination(parseRules(text)[0])).toThrow("may not end"),
);
