// Checks of the shape of what plain JavaScript hands in. A misspelt `stores` would otherwise be a miscompile.
import { listOf, WindlassError } from "./errors.js";

/** Throws unless `value` is fit. `path` says where it is, for the error. */
export type Check = (value: unknown, path: string) => void;

export function describeValue(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  return Array.isArray(value) ? "an array" : typeof value === "object" && value ? "an object" : String(value);
}

export function refusal(value: unknown, path: string, what: string): WindlassError {
  return new WindlassError(`${path} must be ${what}, not ${describeValue(value)}`);
}

export const flag: Check = (value, path) => {
  if (typeof value !== "boolean") throw refusal(value, path, "true or false");
};

export const name: Check = (value, path) => {
  if (typeof value !== "string" || !value) throw refusal(value, path, "a name");
};

export const callback: Check = (value, path) => {
  if (typeof value !== "function") throw refusal(value, path, "a function");
};

const object: Check = (value, path) => {
  if (typeof value !== "object" || !value || Array.isArray(value)) throw refusal(value, path, "an object");
};

export function whole(least: number, most: number): Check {
  return (value, path) => {
    if (Number.isInteger(value) && Number(value) >= least && Number(value) <= most) return;
    throw refusal(value, path, `a whole number from ${least} to ${most}`);
  };
}

export function oneOf(...choices: unknown[]): Check {
  return (value, path) => {
    if (choices.includes(value)) return;
    throw refusal(value, path, `one of ${listOf(choices.map((choice) => JSON.stringify(choice)))}`);
  };
}

export function listWith(check: Check, least = 0, most = Infinity): Check {
  return (value, path) => {
    if (!Array.isArray(value) || value.length < least || value.length > most) {
      const size = most === Infinity ? "" : least === most ? ` of ${most}` : ` of at most ${most}`;
      throw refusal(value, path, `an array${size}`);
    }
    value.forEach((item, at) => check(item, `${path}[${at}]`));
  };
}

export function recordOf(check: Check): Check {
  return (value, path) => {
    object(value, path);
    for (const [key, item] of Object.entries(value as object)) check(item, `${path}.${key}`);
  };
}

export function shape<T>(fields: Record<keyof T, Check>, ...required: (keyof T & string)[]): Check {
  const keys = Object.keys(fields);
  const checks = Object.values<Check>(fields);
  return (value, path) => {
    object(value, path);
    const given = value as Record<string, unknown>;
    for (let at = 0; at < required.length; at++) fields[required[at]](given[required[at]], `${path}.${required[at]}`);
    for (const key in given) {
      const at = keys.indexOf(key);
      if (at < 0) throw new WindlassError(`${path} has the unknown property "${key}"; it may have ${listOf(keys)}`);
      const item = given[key];
      // Flags are the commonest, and a sound one needs no path.
      if (item === undefined || (typeof item === "boolean" && checks[at] === flag)) continue;
      if (!required.includes(key as keyof T & string)) checks[at](item, `${path}.${key}`);
    }
  };
}
