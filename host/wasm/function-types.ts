// Value types by name, and the function types of a module, of which it has each once.
import type { ValueClass } from "../../assembly/abi/wasm.js";
import { listOf, WindlassError } from "../runtime/errors.js";
import { LONGEST_SEARCH, MOST_PARAMS, MOST_RESULTS } from "./limits.js";
import { describe, type FunctionType, type Parts } from "./parts.js";
import { VALUE_TYPES } from "./value-types.js";

/** Up to so many values, a type's key is a number with a digit for each, since making and hashing a string is slow. */
const LONGEST_NUMBERED = 8;

export function classNamed(type: unknown): ValueClass {
  const found = VALUE_TYPES.indexOf(type as "i32") + 1;
  if (!found) throw new WindlassError(`${describe(type)} is not a type; the types are ${listOf(VALUE_TYPES)}`);
  return found;
}

function classesOf(types: unknown, most: number, what: string): ValueClass[] {
  if (!Array.isArray(types) || types.length > most) {
    throw new WindlassError(`the ${what} must be an array of at most ${most} types, such as ["i32"]`);
  }
  const classes = Array<ValueClass>(types.length);
  for (let at = 0; at < types.length; at++) classes[at] = classNamed(types[at]);
  return classes;
}

export function typeOf(parts: Parts, givenParams: unknown, givenResults: unknown): FunctionType {
  const params = classesOf(givenParams, MOST_PARAMS, "parameters");
  const results = classesOf(givenResults, MOST_RESULTS, "results");
  let digits = 0;
  for (let at = 0; at < params.length; at++) digits = digits * 8 + params[at];
  digits *= 8;
  for (let at = 0; at < results.length; at++) digits = digits * 8 + results[at];
  const key = params.length + results.length > LONGEST_NUMBERED ? `${params.join("")} ${results.join("")}` : digits;

  const { types } = parts;
  const index = types.length;
  for (let at = 0; at < index && at < LONGEST_SEARCH; at++) if (types[at].key === key) return types[at];
  const known = parts.typesByKey?.get(key);
  if (known) return known;
  const type = (types[index] = { index, key, params, results });
  if (index >= LONGEST_SEARCH) (parts.typesByKey ??= new Map()).set(key, type);
  return type;
}
