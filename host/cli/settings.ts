// Pass options and counters as the command line spells them: `licm.hoist-cheap` for `licm: { hoistCheap }`.
import { listOf, WindlassError } from "../errors.js";
import { type OptionDefinition, PASSES, type PassName, type PassOptions } from "../passes/table.js";
import { checkOptions, checkPassNames } from "../run.js";

export const hyphenated = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const optionsOf = (pass: PassName): [string, OptionDefinition][] => Object.entries(PASSES[pass].options);
const WORDS: Readonly<Record<string, boolean>> = { on: true, true: true, off: false, false: false };

export function parsePasses(list: string): PassName[] {
  const names = list === "none" ? [] : list.split(",").map((name) => name.trim());
  checkPassNames(names);
  return [...names];
}

/** Each setting is `PASS.OPTION=VALUE`. */
export function parseSettings(settings: readonly string[]): PassOptions {
  const options: Record<string, Record<string, unknown>> = {};
  for (const setting of settings) {
    const [, pass, name, text] = /^([^.=]+)\.([^=]+)=(.+)$/.exec(setting) ?? [];
    if (!pass) throw new WindlassError(`--set takes PASS.OPTION=VALUE, not "${setting}"`);
    const known = optionsOf(parsePasses(pass)[0] ?? "dce");
    const [key, definition] = known.find(([candidate]) => hyphenated(candidate) === name) ?? [];
    if (!key)
      throw new WindlassError(
        `the pass "${pass}" has no option "${name}"; it has ${listOf(known.map(([other]) => hyphenated(other)))}`,
      );
    const kind = typeof definition?.initial;
    (options[pass] ??= {})[key] =
      kind === "boolean" ? (WORDS[text] ?? text) : kind === "number" && /^\d+$/.test(text) ? Number(text) : text;
  }
  checkOptions(options, "--set");
  return options;
}

export function describePasses(): string {
  const valuesOf = ({ choices, initial }: OptionDefinition): string => {
    if (typeof initial === "boolean") return initial ? "on|off" : "off|on";
    return choices
      ? [initial, ...Object.keys(choices).filter((choice) => choice !== initial)].join("|")
      : String(initial);
  };
  const lines = (Object.keys(PASSES) as PassName[]).flatMap((pass) => [
    `  ${pass}`,
    ...optionsOf(pass).map(([name, definition]) => `      ${pass}.${hyphenated(name)}=${valuesOf(definition)}`),
  ]);
  return `\nPasses, and their options for --set (the default comes first):\n${lines.join("\n")}`;
}
