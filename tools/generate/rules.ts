// Encodes the rules of the simplifier as abi/rules.ts describes, and checks that rewriting by them ends.
import { Computes } from "../../assembly/abi/computes.js";
import { RuleByte, Term } from "../../assembly/abi/rules.js";
import {
  type Expression,
  FACTS,
  isConstant,
  isOperation,
  isValue,
  operationOf,
  parseRules,
  type Rule,
  RULES,
  termsOf,
} from "./rule-syntax.js";
import { writeGenerated } from "./source.js";

/** In the order of `NumberType` and `TypeVariable`. */
const TYPES = ["", "i32", "i64", "f32", "f64", "int", "f", "any"];
const COMMUTES = /^(add|mul|and|or|xor|eq|ne)$/;

/** Operations in rising order of weight. Two weigh more than any one. */
const BY_WEIGHT = [
  /^(eqz|extend32_u)$/,
  /^(eq|ne|extend_i32_u)$/,
  /^(add|and|sh[lr].*)$/,
  /^(?!mul|div|rem)/,
  /^mul$/,
  /_u$/,
  /_s$/,
];

function weightOf(expression: Expression): number {
  const operations = termsOf(expression).filter((term) => isOperation(term) && !isConstant(term));
  return operations.reduce((sum, { name }) => sum + BY_WEIGHT.length + BY_WEIGHT.findIndex((it) => it.test(name)), 0);
}

export function checkTermination({ text, pattern, replacement }: Rule): void {
  const uses = (expression: Expression, name: string): number =>
    termsOf(expression).filter((term) => term.name === name).length;
  const repeats = [..."xyz"].some((name) => uses(replacement, name) > uses(pattern, name));
  if (repeats || weightOf(replacement) >= weightOf(pattern)) throw new Error(`rewriting may not end with ${text}`);
}

/** The engine puts a constant second, so only an operation on two other inputs needs both orders. */
function ordersOf(pattern: Expression): Expression[] {
  if (!isOperation(pattern)) return [pattern];
  let lists: Expression[][] = [[]];
  for (const input of pattern.inputs) lists = lists.flatMap((list) => ordersOf(input).map((one) => [...list, one]));
  if (COMMUTES.test(pattern.name) && !pattern.inputs.some(isConstant)) {
    lists = lists.flatMap(([a, b]) => [
      [a, b],
      [b, a],
    ]);
  }
  return lists.map((inputs) => ({ ...pattern, inputs }));
}

/** `variables` numbers the names as they come, so that two orders which say the same get the same bytes. */
function encode(term: Expression, variables: string[], marksConstants: boolean): number[] {
  const { name, type, inputs } = term;
  if (marksConstants && isConstant(term)) return [Term.Calculated, ...encode(term, variables, false)];
  const rest = inputs.flatMap((input) => encode(input, variables, marksConstants));
  if (isOperation(term)) return [operationOf(term), TYPES.indexOf(type), ...rest];
  if (inputs.length) return [Term.Ones + FACTS.indexOf(name), ...rest];
  if (name === "W") return [Term.Width];
  if (name === "once") return [Term.Once];
  if (/^[ABC]$/.test(name)) return [Term.Constant + "ABC".indexOf(name)];
  if (isValue(term))
    return [Term.Value + (variables.includes(name) ? variables.indexOf(name) : variables.push(name) - 1)];
  if (!(Math.abs(Number(name)) < 128)) throw new Error(`${name} is neither a variable nor a small number`);
  return [Term.Literal, Number(name) & 0xff];
}

function filterOf(input: Expression | undefined): number {
  if (!input || isValue(input)) return 0;
  return isOperation(input) ? operationOf(input) : Computes.Constant;
}

function encodeRule(pattern: Expression, { condition, replacement }: Rule): number[] {
  const variables: string[] = [];
  const body = [pattern, condition, replacement].flatMap((part) => encode(part, variables, part === replacement));
  return [RuleByte.Count + body.length, filterOf(pattern.inputs[0]), filterOf(pattern.inputs[1]), ...body];
}

export function generateRules(): void {
  const byOperation = Array.from({ length: Computes.Count }, () => new Map<string, number[]>());
  for (const rule of parseRules()) {
    checkTermination(rule);
    for (const pattern of ordersOf(rule.pattern)) {
      const bytes = encodeRule(pattern, rule);
      byOperation[operationOf(pattern)].set(bytes.join(), bytes);
    }
  }
  const bytes = [0];
  const starts = byOperation.map((rules) => {
    const start = rules.size && bytes.length;
    if (start) bytes.push(...[...rules.values()].flat(), 0);
    return start;
  });
  writeGenerated("rules.ts", RULES, [
    `export const RULE_BYTES = memory.data<u8>(${JSON.stringify(bytes)});`,
    `export const FIRST_RULES = memory.data<u16>(${JSON.stringify(starts)});\n`,
  ]);
}
