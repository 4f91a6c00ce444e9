// What a user knows about a module's bytes, with its names resolved, as a request to the engine.
import { Declaration } from "../../assembly/abi/tape.js";
import { External, NameKind } from "../../assembly/abi/wasm.js";
import { listOf, WindlassError } from "../runtime/errors.js";
import { groupBy } from "../runtime/group.js";
import { type Check, listWith, recordOf, refusal, shape, whole } from "../runtime/shape.js";
import { checkEffects, type EffectsOn, effectWords } from "./effects.js";
import type { ModuleBytes, Name } from "./module-bytes.js";
import { halvesOf, Request } from "./request.js";

/** A function of the module: its index, or its exported or recorded name. */
export type FunctionName = number | string;

/** Bytes of the first memory that are in bounds, and that are reached only at constant addresses. */
export interface Cells {
  /** Default: 0. */
  readonly start?: number;
  /** The first byte after them. Default: the end of the memory. */
  readonly end?: number;
  /** The functions in which that holds. Default: all. */
  readonly functions?: readonly FunctionName[];
  /** A constant address is then this parameter plus a constant, and the range counts from the parameter. */
  readonly parameter?: number;
}

/** What you know about a module. windlass believes it, and a false declaration gives wrong code. */
export interface Declarations {
  /**
   * The effects of imported functions, by module and name. Their lists name memories and globals: by an export's name, by
   * an import's `"module.name"`, or as `"memory"` for the first memory.
   */
  readonly imports?: { readonly [module: string]: { readonly [name: string]: "none" | EffectsOn<string> } };
  readonly cells?: readonly Cells[];
  /** No access that runs is out of bounds, in any function or in these. */
  readonly inBounds?: boolean | readonly FunctionName[];
}

const ALL = -1;
const MOST_LISTED = 20;

const index = whole(0, 2 ** 31 - 1);
const address = whole(0, Number.MAX_SAFE_INTEGER);
const functions = listWith((value, path) => typeof value === "string" || index(value, path));
const effectsByName = recordOf(checkEffects);

export const DECLARATION_CHECKS: Record<keyof Declarations, Check> = {
  imports: recordOf((value, path) => {
    // A remark writes an import as "env.sin", which invites a key of that form.
    if (typeof value !== "object")
      throw refusal(value, path, 'the imports of one module, as in { env: { sin: "none" } }');
    effectsByName(value, path);
  }),
  cells: listWith(shape<Cells>({ start: address, end: address, functions, parameter: index })),
  inBounds: (value, path) => {
    if (Array.isArray(value)) functions(value, path);
    else if (typeof value !== "boolean") throw refusal(value, path, "true, false or an array of functions");
  },
};

const pathOf = ({ kind, from, name }: Name): string => (kind === NameKind.Imported ? `${from}.${name}` : name);

function noSuch(path: string, wanted: string, what: string, names: readonly string[]): WindlassError {
  const all = [...new Set(names)].map((name) => `"${name}"`);
  if (all.length > MOST_LISTED) all.splice(MOST_LISTED, Infinity, `${all.length - MOST_LISTED} more`);
  return new WindlassError(`${path} names "${wanted}", but the module has no such ${what}; it has ${listOf(all)}`);
}

export function requestFor(module: ModuleBytes, { imports, cells = [], inBounds }: Declarations = {}): Request {
  const request = new Request();
  if (imports) declareImports(request, module, imports);
  let own: Map<string, Name[]> | undefined;
  const indicesOf = (listed: readonly FunctionName[] | undefined, path: string): number[] =>
    listed?.map((wanted) => indexOfFunction(module, (own ??= ownFunctionsOf(module)), wanted, path)) ?? [ALL];
  cells.forEach(({ start = 0, end = Number.MAX_SAFE_INTEGER, functions, parameter = -1 }, at) => {
    if (end < start) throw new WindlassError(`cells[${at}] ends at ${end}, before its start, ${start}`);
    for (const func of indicesOf(functions, `cells[${at}].functions`)) {
      request.add(Declaration.Cells, [func, parameter, ...halvesOf(start), ...halvesOf(end)]);
    }
  });
  for (const func of inBounds ? indicesOf(inBounds === true ? undefined : inBounds, "inBounds") : []) {
    request.add(Declaration.InBounds, [func]);
  }
  return request;
}

function ownFunctionsOf(module: ModuleBytes): Map<string, Name[]> {
  const isOwn = ({ external, index }: Name): boolean =>
    external === External.Function && index >= module.importedFunctionCount;
  return groupBy(module.names().filter(isOwn), pathOf);
}

function indexOfFunction(module: ModuleBytes, own: Map<string, Name[]>, wanted: FunctionName, path: string): number {
  const { importedFunctionCount: first, functionCount: end } = module;
  if (typeof wanted === "number") {
    if (wanted >= first && wanted < end) return wanted;
    const present = first < end ? `are ${first} to ${end - 1}` : "are none";
    throw new WindlassError(`${path} names the function ${wanted}, but the module's own functions ${present}`);
  }
  const [found, ...others] = new Set(own.get(wanted)?.map(({ index }) => index));
  if (found === undefined) throw noSuch(path, wanted, "function of its own", [...own.keys()]);
  if (others.length)
    throw new WindlassError(
      `${path} names "${wanted}", which may be function ${found} or ${others[0]}; give its index`,
    );
  return found;
}

function declareImports(request: Request, module: ModuleBytes, imports: NonNullable<Declarations["imports"]>): void {
  const names = module.names();
  const hasMemory = module.memoryCount > 0;
  const imported = names.filter(({ kind, external }) => kind === NameKind.Imported && external === External.Function);
  const byName = groupBy(imported, ({ from, name }) => JSON.stringify([from, name]));
  const storage = groupBy(
    names.filter(({ external }) => external === External.Memory || external === External.Global),
    pathOf,
  );
  const wordsOf = (place: string, path: string): number[] => {
    const found = storage.get(place)?.map(({ external, index }) => (external === External.Global ? ~index : index));
    if (place === "memory" && hasMemory) return [0, ...(found ?? [])];
    if (!found) throw noSuch(path, place, "memory or global", [...(hasMemory ? ["memory"] : []), ...storage.keys()]);
    return found;
  };
  for (const [from, members] of Object.entries(imports)) {
    if (!imported.some((one) => one.from === from))
      throw noSuch(
        "imports",
        from,
        "module of functions",
        imported.map((one) => one.from),
      );
    for (const [name, effects] of Object.entries(members)) {
      const found = byName.get(JSON.stringify([from, name]));
      if (!found) throw noSuch("imports", `${from}.${name}`, "imported function", imported.map(pathOf));
      const words = effectWords(effects, (place) => wordsOf(place, `imports.${from}.${name}`));
      for (const { index } of found) request.add(Declaration.Effects, [index, ...words]);
    }
  }
}
