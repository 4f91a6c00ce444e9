// The one builder object, which every function's callback is given.
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { arithmetic, checkLane } from "./arithmetic.js";
import { building, type ValuePart } from "./body.js";
import { call, callIndirect, GLOBALS } from "./calls.js";
import { constantOf, i32Constant } from "./constants.js";
import { JUMPS } from "./jumps.js";
import { access, BULK_MEMORY, dropData, fence } from "./memory.js";
import { dropElements, REFERENCES, TABLES } from "./references.js";
import { STATEMENTS } from "./statements.js";
import { FIRST_OPERATION, TYPE_CODES, wasmTarget } from "./target.js";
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

/** All functions share it, so none may change it. A copy also has faster properties than one built key by key. */
function frozen(family: Family): Family {
  for (const key in family) if (typeof family[key] === "object") family[key] = frozen(family[key] as Family);
  return Object.freeze({ ...family });
}

function assemble(): Family {
  const root: Family = {
    i32: { const: i32Constant },
    i64: { const: constantOf(ValueClass.I64) },
    f32: { const: constantOf(ValueClass.F32) },
    f64: { const: constantOf(ValueClass.F64) },
    v128: { const: constantOf(ValueClass.V128) },
    i8x16: { shuffle },
    memory: { ...BULK_MEMORY },
    atomic: { fence },
    data: { drop: dropData },
    elem: { drop: dropElements },
    global: GLOBALS,
    table: TABLES,
    ref: REFERENCES,
    select,
    call,
    call_indirect: callIndirect,
    variable,
    tag,
    ...STATEMENTS,
    ...JUMPS,
  };
  const { operations, description } = wasmTarget();
  let family = root;
  operations.forEach((operation, at) => {
    if (operation.family !== operations[at - 1]?.family) {
      family = operation.family.split(".").reduce((outer, name) => (outer[name] ??= {}) as Family, root);
    }
    const opcode = FIRST_OPERATION + at;
    const make = operation.alignment < 0 ? arithmetic : access;
    family[operation.member] = make(operation, opcode, description.opcodes.list[opcode]);
  });
  return frozen(root);
}

let builder: Family | undefined;

export function theBuilder(): unknown {
  return (builder ??= assemble());
}
