// Checks of the shape of what plain JavaScript hands in. A misspelt `stores` would otherwise be a miscompile.
import { listOf, WindlassError } from "./errors.js";

/** Throws unless `value` is fit. `path` says where it is, for the error. */
export type Check = (value: unknown, path: string) => void;

function expecting(what: string, test: (value: unknown) => boolean): Check {
  return (value, path) => {
    if (test(value)) return;
    const given = typeof value === "string" ? `"${value}"` : Array.isArray(value) ? "an array" : String(value);
    throw new WindlassError(`${path} must be ${what}, not ${given}`);
  };
}

export const flag = expecting("true or false", (value) => typeof value === "boolean");
export const name = expecting("a name", (value) => typeof value === "string" && value !== "");
const object = expecting("an object", (value) => typeof value === "object" && value !== null && !Array.isArray(value));

export function whole(least: number, most: number): Check {
  const fits = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
  return expecting(`a whole number from ${least} to ${most}`, fits);
}

export function oneOf(...choices: unknown[]): Check {
  return expecting(`one of ${listOf(choices.map((choice) => JSON.stringify(choice)))}`, (value) =>
    choices.includes(value),
  );
}

export function listWith(check: Check, least = 0, most = Infinity): Check {
  const size = most === Infinity ? "" : least === most ? ` of ${most}` : ` of at most ${most}`;
  const list = expecting(
    `an array${size}`,
    (value) => Array.isArray(value) && value.length >= least && value.length <= most,
  );
  return (value, path) => {
    list(value, path);
    (value as unknown[]).forEach((item, at) => check(item, `${path}[${at}]`));
  };
}

export function recordOf(check: Check): Check {
  return (value, path) => {
    object(value, path);
    for (const [key, item] of Object.entries(value as object)) check(item, `${path}.${key}`);
  };
}

export function shape<T>(fields: Record<keyof T, Check>, ...required: (keyof T & string)[]): Check {
  return (value, path) => {
    object(value, path);
    const given = value as Record<string, unknown>;
    for (let at = 0; at < required.length; at++) fields[required[at]](given[required[at]], `${path}.${required[at]}`);
    for (const key in given) {
      if (!Object.hasOwn(fields, key)) {
        throw new WindlassError(
          `${path} has the unknown property "${key}"; it may have ${listOf(Object.keys(fields))}`,
        );
      }
      if (given[key] !== undefined && !required.includes(key as keyof T & string))
        fields[key as keyof T](given[key], `${path}.${key}`);
    }
  };
}
