// The builder's functions for tables and references.
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { WindlassError } from "../runtime/errors.js";
import { type Body, building, type ValuePart } from "./body.js";
import { integers } from "./memory.js";
import { describe, ElementsPart, FunctionPart, TablePart } from "./parts.js";
import { TYPE_CODES } from "./value-types.js";

export function referenceClassOf(type: unknown, user: string): ValueClass {
  if (type === "funcref") return ValueClass.FuncRef;
  if (type === "externref") return ValueClass.ExternRef;
  throw new WindlassError(`${user} needs "funcref" or "externref", but was given ${describe(type)}`);
}

export function tableOf(body: Body, given: unknown, type: ValueClass, user: string): TablePart {
  const table = body.parts.own(given, TablePart, user);
  if (type && table.valueClass !== type) throw body.error(`${user} cannot take a table of ${table.type}`);
  return table;
}

/** An operation on one table. Among the letters of its inputs and result, i is an i32 and r one of the table's references. */
function onTable(
  opcode: WasmOp,
  name: string,
  inputs: string,
  result: string,
): (table: unknown, ...values: unknown[]) => ValuePart | undefined {
  const user = `table.${name}`;
  return (given, ...values) => {
    const body = building();
    const table = tableOf(body, given, ValueClass.None, user);
    const typeOf = (letter: string): ValueClass => (letter === "i" ? ValueClass.I32 : table.valueClass);
    const [made] = body.begin([...result].map(typeOf));
    body.symbol(table.symbol);
    [...inputs].forEach((letter, at) => body.input(body.use(values[at], typeOf(letter), user)));
    body.end(opcode);
    return made;
  };
}

export const TABLES = {
  get: onTable(WasmOp.TableGet, "get", "i", "r"),
  set: onTable(WasmOp.TableSet, "set", "ir", ""),
  size: onTable(WasmOp.TableSize, "size", "", "i"),
  grow: onTable(WasmOp.TableGrow, "grow", "ri", "i"),
  fill: onTable(WasmOp.TableFill, "fill", "iri", ""),

  copy(toTable: unknown, to: unknown, fromTable: unknown, from: unknown, count: unknown): void {
    const body = building();
    const target = tableOf(body, toTable, ValueClass.None, "table.copy");
    body.begin([]);
    body.symbol(target.symbol);
    body.symbol(tableOf(body, fromTable, target.valueClass, "table.copy").symbol);
    integers(body, "table.copy", to, from, count);
    body.end(WasmOp.TableCopy);
  },

  init(table: unknown, to: unknown, elements: unknown, from: unknown, count: unknown): void {
    const body = building();
    body.begin([]);
    body.immediate(body.parts.own(elements, ElementsPart, "table.init").index);
    body.symbol(tableOf(body, table, ValueClass.FuncRef, "table.init").symbol);
    integers(body, "table.init", to, from, count);
    body.end(WasmOp.TableInit);
  },
};

export function dropElements(elements: unknown): void {
  const body = building();
  body.begin([]);
  body.immediate(body.parts.own(elements, ElementsPart, "elem.drop").index);
  body.end(WasmOp.ElemDrop);
}

export const REFERENCES = {
  null(given: unknown): ValuePart {
    const body = building();
    const type = referenceClassOf(given, "ref.null");
    return body.made(body.engine.wasmNumbered(body.here(), WasmOp.RefNull, type, TYPE_CODES[type]), type);
  },

  is_null(given: unknown): ValuePart {
    const body = building();
    const { id, type } = body.useAny(given, "ref.is_null");
    referenceClassOf(type, "ref.is_null");
    return body.made(body.engine.wasmCompute(body.here(), WasmOp.RefIsNull, ValueClass.I32, id, 0, 0), ValueClass.I32);
  },

  func(given: unknown): ValuePart {
    const body = building();
    const callee = body.parts.own(given, FunctionPart, "ref.func");
    const [made] = body.begin([ValueClass.FuncRef]);
    body.symbol(callee.symbol);
    body.end(WasmOp.RefFunc);
    (body.parts.referenced ??= new Set()).add(callee);
    return made;
  },
};
