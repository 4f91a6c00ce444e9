// The builder object, which the callbacks of all functions share.
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { arithmetic, checkLane } from "./arithmetic.js";
import { building, type ValuePart } from "./body.js";
import { call, callIndirect, GLOBALS } from "./calls.js";
import { constantOf, i32Constant } from "./constants.js";
import { JUMPS } from "./jumps.js";
import { access, BULK_MEMORY, dropData, fence } from "./memory.js";
import { operationsOf } from "./operations.js";
import { dropElements, REFERENCES, TABLES } from "./references.js";
import { STATEMENTS } from "./statements.js";
import { firstOpcodes } from "./target.js";
import { TYPE_CODES } from "./value-types.js";
import { variable } from "./variables.js";

type Family = Record<string, unknown>;

function select(a: unknown, b: unknown, condition: unknown): ValuePart {
  const body = building();
  const { id, valueClass: type } = body.useAny(a, "select");
  const other = body.use(b, type, "select");
  const choice = body.use(condition, ValueClass.I32, "select");
  if (type <= ValueClass.V128) {
    return body.made(body.engine.wasmCompute(body.here(), WasmOp.Select, type, id, other, choice), type);
  }
  // For references the instruction has a list of one type.
  const [made] = body.begin([type]);
  for (const input of [id, other, choice]) body.input(input);
  body.immediate(1);
  body.immediate(TYPE_CODES[type]);
  body.end(WasmOp.TypedSelect);
  return made;
}

function shuffle(a: unknown, b: unknown, lanes: unknown): ValuePart {
  const body = building();
  const user = "i8x16.shuffle";
  if (!Array.isArray(lanes) || lanes.length !== 16) throw body.error(`${user} needs an array of 16 lanes`);
  const [made] = body.begin([ValueClass.V128]);
  for (const vector of [a, b]) body.input(body.use(vector, ValueClass.V128, user));
  for (const lane of lanes) body.immediate(checkLane(body, lane, 32, user));
  body.end(WasmOp.Shuffle);
  return made;
}

function tag(given: unknown): void {
  building().tag = given;
}

/** What the families have besides the operations of the table. The empty name is the builder itself. */
const MEMBERS: Record<string, Family | undefined> = {
  "": { select, call, call_indirect: callIndirect, variable, tag, ...STATEMENTS, ...JUMPS },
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
};

const PATHS = Object.keys({ ...MEMBERS, ...firstOpcodes });

const SCALARS = ["i32", "i64", "f32", "f64"];

/** A JIT uses few families, so each is made when it is first asked for. All functions share it, so none may change it. */
function assemble(path: string, ready?: Family): Family {
  const members = { ...MEMBERS[path], ...ready };
  let opcode = firstOpcodes[path];
  for (const operation of opcode ? operationsOf(path) : []) {
    members[operation.member] = (operation.alignment < 0 ? arithmetic : access)(operation, opcode++, operation.name);
  }
  // A copy has faster properties than an object built key by key.
  const family = { ...members };
  for (const inner of PATHS) {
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
