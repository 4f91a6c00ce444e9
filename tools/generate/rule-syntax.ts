// Reads the rules of the simplifier, whose syntax is explained at the top of their file, and gives each term its type.
import { readFileSync } from "node:fs";
import { Computes } from "../../assembly/abi/computes.js";
import { computations } from "../../host/machine/target/computes.js";

export const RULES = "assembly/transform/simplify.rules";

/** A variable, a literal or `W` if it has no inputs. */
export interface Expression {
  readonly name: string;
  /** Of an operation: a number type, or `int`, `f` or `any` for the rule's variable type. */
  readonly type: string;
  readonly inputs: readonly Expression[];
}

export interface Rule {
  readonly text: string;
  readonly pattern: Expression;
  readonly replacement: Expression;
  readonly condition: Expression;
}

export const FACTS = ["ones", "least", "most"];
const COMPARISON = /^(eqz?|ne|[lg][te](_[su])?)$/;

export const isValue = ({ name }: Expression): boolean => /^[xyz]$/.test(name);
export const isOperation = ({ name, inputs }: Expression): boolean => inputs.length > 0 && !FACTS.includes(name);
export const termsOf = (expression: Expression): Expression[] => [expression, ...expression.inputs.flatMap(termsOf)];
export const isConstant = (expression: Expression): boolean => !termsOf(expression).some(isValue);
export const resultTypeOf = ({ name, type }: Expression): string => (COMPARISON.test(name) ? "i32" : type);

export function inputTypeOf({ name, type }: Expression, position: number): string {
  return position === 2 ? "i32" : (/_([if]\d\d)/.exec(name)?.[1] ?? type);
}

export function operationOf({ name, type }: Expression): Computes {
  if (name === "test") return Computes.BranchIf;
  const word = computations().get(name === "select" ? name : `${{ int: "i64", f: "f64" }[type] ?? type}.${name}`);
  if (!word) throw new Error(`there is no operation ${type}.${name}`);
  return word & 0xff;
}

function expandLists(line: string, list: RegExp): string[] {
  const choices = [...line.matchAll(list)].map((match) => match[1].split(","));
  if (!choices.length) return [line];
  if (choices.some(({ length }) => length !== choices[0].length)) throw new Error("its lists differ in length");
  return choices[0].map((_, at) => line.replace(list, (_all, items: string) => items.split(",")[at]));
}

type Definitions = Map<string, { parameters: string[]; body: Expression }>;

function parse(tokens: string[], definitions: Definitions): Expression {
  const first = tokens.shift();
  if (!first) throw new Error("it ends too early");
  if (first !== "(") return { name: first, type: "", inputs: [] };
  const [name, type = ""] = String(tokens.shift()).split(".").reverse();
  const inputs: Expression[] = [];
  while (tokens[0] !== ")") inputs.push(parse(tokens, definitions));
  tokens.shift();
  const definition = definitions.get(name);
  if (!definition) return { name, type: name === "test" ? "i32" : type, inputs };
  const substitute = (term: Expression): Expression =>
    inputs[definition.parameters.indexOf(term.name)] ?? { ...term, inputs: term.inputs.map(substitute) };
  return substitute(definition.body);
}

/** In a pattern, a variable takes the type of its place. An operation without a prefix is of the variable type. */
function typePattern(term: Expression, wanted: string, variables: Map<string, string>): Expression {
  if (!term.inputs.length) {
    if (/^[a-z]$/i.test(term.name)) variables.set(term.name, wanted);
    return { ...term, type: wanted };
  }
  const typed = { ...term, type: term.type || "int" };
  return { ...typed, inputs: term.inputs.map((input, at) => typePattern(input, inputTypeOf(typed, at), variables)) };
}

/** Elsewhere, such an operation takes the type of its inputs, if they have one, or else that of its place. */
function typeResult(term: Expression, wanted: string, variables: Map<string, string>): Expression {
  const ownType = (inner: Expression): string | undefined => {
    if (!inner.inputs.length) return variables.get(inner.name);
    if (inner.type || COMPARISON.test(inner.name)) return resultTypeOf(inner);
    return inner.inputs.map(ownType).find(Boolean);
  };
  const typed = {
    ...term,
    type: term.type || (term.inputs.map(ownType).find(Boolean) ?? variables.get(term.name) ?? wanted),
  };
  const inputs = term.inputs.map((input, at) => typeResult(input, inputTypeOf(typed, at), variables));
  if (isValue(term) && typed.type !== wanted) throw new Error(`${term.name} has two types`);
  return { ...typed, inputs };
}

function ruleOf(text: string, tokens: string[], definitions: Definitions): Rule {
  const variables = new Map<string, string>();
  const pattern = typePattern(parse(tokens, definitions), "", variables);
  if (tokens.shift() !== "=>") throw new Error("it lacks =>");
  const replacement = typeResult(parse(tokens, definitions), resultTypeOf(pattern), variables);
  const condition = typeResult(parse(tokens.shift() === "if" ? tokens : ["1"], definitions), "i32", variables);
  if (tokens.length) throw new Error(`it goes on with ${tokens[0]}`);
  return { text, pattern, replacement, condition };
}

export function parseRules(source = readFileSync(RULES, "utf8")): Rule[] {
  const definitions: Definitions = new Map();
  const tokensOf = (text: string): string[] => text.match(/[()]|[^\s()]+/g) ?? [];
  return source.split("\n").flatMap((line, at) => {
    try {
      if (line.startsWith("define")) {
        const tokens = tokensOf(line).slice(1);
        const { name, inputs } = parse(tokens, definitions);
        definitions.set(name, { parameters: inputs.map((input) => input.name), body: parse(tokens, definitions) });
      }
      if (!line.startsWith("(")) return [];
      const texts = expandLists(line, /\{(.*?)\}/g).flatMap((text) => expandLists(text, /\[(.*?)\]/g));
      return texts.map((text) => ruleOf(text, tokensOf(text), definitions));
    } catch (cause) {
      throw new Error(`${RULES}:${at + 1}: ${(cause as Error).message}`, { cause });
    }
  });
}
