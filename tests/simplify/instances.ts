// The rules of the simplifier, once for each type that they apply to.
import { type Expression, parseRules, type Rule, termsOf } from "../../tools/generate/rule-syntax.js";

const CHOICES: Record<string, string[]> = { int: ["i32", "i64"], f: ["f32", "f64"], any: ["i32", "i64", "f32", "f64"] };

export function instancesOf(rule: Rule): (Rule & { type: string })[] {
  const variable = termsOf(rule.pattern).find(({ type }) => type in CHOICES)?.type;
  return (variable ? CHOICES[variable] : [rule.pattern.type]).map((type) => {
    const fix = (term: Expression): Expression => ({
      name: term.name,
      type: term.type in CHOICES ? type : term.type,
      inputs: term.inputs.map(fix),
    });
    const { text, pattern, replacement, condition } = rule;
    return { text, type, pattern: fix(pattern), replacement: fix(replacement), condition: fix(condition) };
  });
}

export const INSTANCES = parseRules().flatMap(instancesOf);
