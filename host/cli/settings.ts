// Pass options and counters as the command line spells them: `licm.hoist-cheap` for `licm: { hoistCheap }`.
import { listOf, WindlassError } from "../runtime/errors.js";
import { layoutOf, type OptionLayout, PASS_NAMES } from "../runtime/pass-layout.js";
import type { PassName, PassOptions } from "../runtime/pass-table.js";
import { checkPassNames } from "../runtime/passes.js";

export const hyphenated = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const WORDS: Readonly<Record<string, boolean>> = { on: true, true: true, off: false, false: false };

export function parsePasses(list: string): PassName[] {
  const names = list === "none" ? [] : list.split(",").map((name) => name.trim());
  checkPassNames(names);
  return [...names];
}

export function parseFilter(pattern: string): (name: string) => boolean {
  if (pattern.startsWith("--")) throw new WindlassError(`--filter takes a regular expression, not the flag ${pattern}`);
  try {
    const expression = new RegExp(pattern);
    return (name) => expression.test(name);
  } catch (error) {
    throw new WindlassError(`--filter takes a regular expression. ${(error as SyntaxError).message}`);
  }
}

/** Each setting is `PASS.OPTION=VALUE`. */
export function parseSettings(settings: readonly string[]): PassOptions {
  const options: Record<string, Record<string, unknown>> = {};
  for (const setting of settings) {
    const [, pass, name, text] = /^([^.=]+)\.([^=]+)=(.+)$/.exec(setting) ?? [];
    if (!pass) throw new WindlassError(`--set takes PASS.OPTION=VALUE, not "${setting}"`);
    const named = [pass];
    checkPassNames(named);
    const known = layoutOf(named[0]).options;
    const [key, definition] = known.find(([candidate]) => hyphenated(candidate) === name) ?? [];
    if (!key || !definition)
      throw new WindlassError(
        `the pass "${pass}" has no option "${name}"; it has ${listOf(known.map(([other]) => hyphenated(other)))}`,
      );
    (options[pass] ??= {})[key] = parseValue(text, definition, `${pass}.${name}`);
  }
  return options;
}

function parseValue(text: string, { initial, choices }: OptionLayout, name: string): boolean | number | string {
  const refuse = (expected: string): never => {
    throw new WindlassError(`--set ${name} takes ${expected}, not "${text}"`);
  };
  if (choices) return Object.hasOwn(choices, text) ? text : refuse(`one of ${listOf(Object.keys(choices))}`);
  if (typeof initial === "boolean") return Object.hasOwn(WORDS, text) ? WORDS[text] : refuse("on or off");
  return /^\d+$/.test(text) && Number(text) < 2 ** 31 ? Number(text) : refuse(`a whole number below ${2 ** 31}`);
}

export function describePasses(): string {
  const valuesOf = ({ choices, initial }: OptionLayout): string => {
    if (typeof initial === "boolean") return initial ? "on|off" : "off|on";
    return choices
      ? [initial, ...Object.keys(choices).filter((choice) => choice !== initial)].join("|")
      : String(initial);
  };
  const lines = PASS_NAMES.flatMap((pass) => [
    `  ${pass}`,
    ...layoutOf(pass).options.map(([name, definition]) => `      ${pass}.${hyphenated(name)}=${valuesOf(definition)}`),
  ]);
  return `\nPasses, and their options for --set (the default comes first):\n${lines.join("\n")}`;
}
