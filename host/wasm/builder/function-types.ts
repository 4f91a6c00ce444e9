// Value types as users name them, and the function types of a module, of which it has each once.
import { Declaration } from "../../../assembly/abi/tape.js";
import { Feature, ValueClass } from "../../../assembly/abi/wasm.js";
import { listOf, WindlassError } from "../../runtime/errors.js";
import { MOST_PARAMS, MOST_RESULTS } from "./limits.js";
import { describe, type FunctionType, type ModuleState, TypePart } from "./parts.js";
import { CLASSES } from "./value-types.js";

export function classNamed(module: ModuleState, type: unknown): ValueClass {
  const found = typeof type === "string" ? CLASSES[type] : undefined;
  if (typeof found === "number") return found;
  if (!(type instanceof TypePart)) {
    throw new WindlassError(
      `${describe(type)} is not a type; the types are ${listOf([...Object.keys(CLASSES), "signatures"])}`,
    );
  }
  module.features |= Feature.TypedReferences;
  return module.own(type, TypePart, "a type").valueClass;
}

/** One that may be null. */
export function referenceClassNamed(module: ModuleState, type: unknown, user: string): ValueClass {
  const found = type instanceof TypePart || String(type).endsWith("ref") ? classNamed(module, type) : ValueClass.None;
  if (found >= ValueClass.FirstReference && !(found & 1)) return found;
  throw new WindlassError(
    `${user} needs "funcref", "externref", "exnref" or a signature, but was given ${describe(type)}`,
  );
}

function classesOf(module: ModuleState, types: unknown, most: number, what: string): ValueClass[] {
  if (!Array.isArray(types) || types.length > most) {
    throw new WindlassError(`the ${what} must be an array of at most ${most} types, such as ["i32"]`);
  }
  const classes: ValueClass[] = [];
  for (let at = 0; at < types.length; at++) classes.push(classNamed(module, types[at]));
  return classes;
}

export function typeOf(module: ModuleState, givenParams: unknown, givenResults: unknown): FunctionType {
  const params = classesOf(module, givenParams, MOST_PARAMS, "parameters");
  const results = classesOf(module, givenResults, MOST_RESULTS, "results");
  const words = [params.length, ...params, ...results];
  const key = words.join();
  let type = module.types.get(key);
  if (type) return type;
  module.types.set(key, (type = { index: module.countOneMore("types"), params, results }));
  module.request.add(Declaration.Type, words);
  return type;
}
