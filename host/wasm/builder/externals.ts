// What the parts that can be imported and exported have in common: names, and a record that gives them a symbol.
import type { Declaration } from "../../../assembly/abi/tape.js";
import { WindlassError } from "../../runtime/errors.js";
import { describe, type ExternalPart } from "./parts.js";

export interface Import {
  readonly from: string;
  readonly name: string;
}

/** Half of a surrogate pair has no UTF-8, so two different names with one could come out alike. */
const LONE_SURROGATE = /\p{Cs}/u;

export function checkName(name: unknown, what: string): string {
  if (typeof name !== "string") throw new WindlassError(`${what} must be a string, not ${describe(name)}`);
  if (LONE_SURROGATE.test(name)) throw new WindlassError(`${what}, ${describe(name)}, is not well-formed Unicode`);
  return name;
}

export function importOf(from: unknown, name: unknown): Import {
  return { from: checkName(from, "an import's module"), name: checkName(name, "an import's name") };
}

/** `name` is for the name section. The declarations of these parts have the numbers of their `External`s. */
export function addExternal<Kind extends ExternalPart>(
  part: Kind,
  imported: Import | undefined,
  name: string,
  fields: readonly number[],
): Kind {
  const { module } = part;
  if (imported) module.countOneMore("imports");
  part.isImported = imported !== undefined;
  part.symbol = module.request.addNamed(
    part.external as number as Declaration,
    imported?.from,
    imported?.name ?? name,
    fields,
  );
  module.externals.push(part);
  return part;
}
