// The builder object, which the callbacks of all functions share.
import { FAMILIES } from "#wasm-families";
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { arithmetic, select, shuffle } from "./arithmetic.js";
import { building } from "./body.js";
import { CALLS, GLOBALS } from "./calls.js";
import { constantOf, i32Constant } from "./constants.js";
import { EXCEPTIONS } from "./exceptions.js";
import { JUMPS } from "./jumps.js";
import { access, BULK_MEMORY, dropData, fence } from "./memory.js";
import { dropElements, NULL_BRANCHES, REFERENCES, TABLES } from "./references.js";
import { STATEMENTS } from "./statements.js";
import { variable } from "./variables.js";

type Family = Record<string, unknown>;

function tag(given: unknown): void {
  const body = building();
  (body.tags ??= []).push([body.tape.length, given]);
}

/** What the families have besides the operations of the table. The empty name is the builder itself. */
const membersByFamily = (): Record<string, Family | undefined> => ({
  "": { select, variable, tag, ...CALLS, ...STATEMENTS, ...JUMPS, ...EXCEPTIONS, ...NULL_BRANCHES },
  i32: { const: i32Constant },
  i64: { const: constantOf(ValueClass.I64) },
  f32: { const: constantOf(ValueClass.F32) },
  f64: { const: constantOf(ValueClass.F64) },
  v128: { const: constantOf(ValueClass.V128) },
  i8x16: { shuffle },
  memory: BULK_MEMORY,
  atomic: { fence },
  data: { drop: dropData },
  elem: { drop: dropElements },
  global: GLOBALS,
  table: TABLES,
  ref: REFERENCES,
});

const SCALARS = ["i32", "i64", "f32", "f64"];

let ownMembers: Record<string, Family | undefined> | undefined;
let paths: string[] | undefined;

function addOperations(members: Family, path: string, [first, rows]: [number, string]): void {
  let [op, inputs, result] = [first, "", ""];
  for (const word of rows.split(" ")) {
    if (word.includes(":")) [inputs, result] = word.split(":");
    else members[word] = (inputs[0] === "m" ? access : arithmetic)(inputs, result, op++, `${path}.${word}`);
  }
}

/** A JIT uses few families, so each is made when it is first asked for. All functions share it, so none may change it. */
function assemble(path: string, ready?: Family): Family {
  const members = { ...(ownMembers ??= membersByFamily())[path], ...ready };
  if (FAMILIES[path]) addOperations(members, path, FAMILIES[path]);
  // A copy has faster properties than an object built key by key.
  const family = { ...members };
  for (const inner of (paths ??= Object.keys({ ...ownMembers, ...FAMILIES }))) {
    const dot = inner.lastIndexOf(".");
    if (!inner || inner.slice(0, Math.max(0, dot)) !== path || ready?.[inner]) continue;
    let made: Family | undefined;
    Object.defineProperty(family, inner.slice(dot + 1), { enumerable: true, get: () => (made ??= familyAt(inner)) });
  }
  return Object.freeze(family);
}

const families: Record<string, Family | undefined> = {};
const familyAt = (path: string): Family => (families[path] ??= assemble(path));

let builder: Family | undefined;

/** The first function makes only the families that it uses. Later ones reach the usual four without a getter's call. */
export function theBuilder(): unknown {
  if (builder) return builder;
  if (!families[""]) return familyAt("");
  return (builder = assemble("", Object.fromEntries(SCALARS.map((type) => [type, familyAt(type)]))));
}
