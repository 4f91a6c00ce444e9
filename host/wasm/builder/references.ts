// The builder's functions for tables and references.
import { Feature, ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { type Body, building, ValuePart } from "./body.js";
import { referenceClassNamed } from "./function-types.js";
import { branch, enter, labelOf, newLabel } from "./jumps.js";
import { ElementsPart, FunctionPart, TablePart } from "./parts.js";
import { classOfType, heapOf, isFunctionReference, isSubclass, nameOfClass, NON_NULL } from "./value-types.js";

/** A funcref that also serves where a reference of its function's own type is wanted. */
class FunctionValue extends ValuePart {
  constructor(
    position: number,
    body: Body,
    private readonly ownClass: ValueClass,
  ) {
    super(position, ValueClass.FuncRef, body.scope);
  }

  override get exactClass(): ValueClass {
    return this.ownClass;
  }
}

/** With a type, the table's elements must be of it. */
export function tableOf(body: Body, given: unknown, type: ValueClass, user: string): TablePart {
  const table = body.module.own(given, TablePart, user);
  if (type && !isSubclass(table.valueClass, type)) throw body.error(`${user} cannot take a table of ${table.type}`);
  return table;
}

/** An operation on one table. Among the letters of its inputs and result, a is an index and r one of the table's references. */
function onTable(
  op: Op,
  name: string,
  inputs: string,
  result: string,
): (table: unknown, ...values: unknown[]) => ValuePart | undefined {
  const user = `table.${name}`;
  return (given, ...values) => {
    const body = building();
    const table = tableOf(body, given, ValueClass.None, user);
    const typeOf = (letter: string): ValueClass => (letter === "a" ? table.addressClass : table.valueClass);
    const words = [table.symbol, ...[...inputs].map((letter, at) => body.use(values[at], typeOf(letter), user))];
    return result ? body.compute(op, typeOf(result), ...words) : void body.write(op, words);
  };
}

export const TABLES = {
  get: onTable(Op.TableGet, "get", "a", "r"),
  set: onTable(Op.TableSet, "set", "ar", ""),
  size: onTable(Op.TableSize, "size", "", "a"),
  grow: onTable(Op.TableGrow, "grow", "ra", "a"),
  fill: onTable(Op.TableFill, "fill", "ara", ""),

  copy(toTable: unknown, to: unknown, fromTable: unknown, from: unknown, count: unknown): void {
    const [body, user] = [building(), "table.copy"];
    const target = tableOf(body, toTable, ValueClass.None, user);
    const source = tableOf(body, fromTable, target.valueClass, user);
    const types = [target.addressClass, source.addressClass, Math.min(target.addressClass, source.addressClass)];
    body.write(Op.TableCopy, body.useAll([target.symbol, source.symbol], [to, from, count], types, user));
  },

  init(given: unknown, to: unknown, elements: unknown, from: unknown, count: unknown): void {
    const [body, user] = [building(), "table.init"];
    const segment = body.module.own(elements, ElementsPart, user);
    const table = tableOf(body, given, ValueClass.None, user);
    if (!isSubclass(segment.valueClass, table.valueClass))
      throw body.error(`${user} cannot take a table of ${table.type}`);
    const types = [table.addressClass, ValueClass.I32, ValueClass.I32];
    body.write(Op.TableInit, body.useAll([segment.index, table.symbol], [to, from, count], types, user));
  },
};

export function dropElements(elements: unknown): void {
  const body = building();
  body.write(Op.ElemDrop, [body.module.own(elements, ElementsPart, "elem.drop").index]);
}

function referenceOf(body: Body, given: unknown, user: string): ValuePart {
  const value = body.useAny(given, user);
  if (value.valueClass >= ValueClass.FirstReference) return value;
  throw body.error(`${user} needs a reference, but was given a value of type ${nameOfClass(value.valueClass)}`);
}

/** A reference to a function of a known type becomes one that is never null. The others keep their type. */
function asNonNull(body: Body, { id, exactClass }: ValuePart): ValuePart {
  body.module.features |= Feature.TypedReferences;
  const isTyped = isFunctionReference(exactClass) && exactClass !== ValueClass.FuncRef;
  return body.compute(Op.RefAsNonNull, isTyped ? exactClass | NON_NULL : exactClass, id);
}

export const REFERENCES = {
  null(given: unknown): ValuePart {
    const body = building();
    const type = referenceClassNamed(body.module, given, "ref.null");
    return body.compute(Op.RefNull, type, heapOf(type));
  },

  is_null: (given: unknown): ValuePart =>
    building().test(Op.RefIsNull, referenceOf(building(), given, "ref.is_null").id),
  as_non_null: (given: unknown): ValuePart => asNonNull(building(), referenceOf(building(), given, "ref.as_non_null")),

  func(given: unknown): ValuePart {
    const body = building();
    const { symbol, type } = body.module.own(given, FunctionPart, "ref.func");
    const ownClass = classOfType(type.index) | NON_NULL;
    (body.module.referenced ??= new Set()).add(symbol);
    return new FunctionValue(body.write(Op.RefFunc, [ownClass, symbol]), body, ownClass);
  },
};

function branchOnNull(user: string, leavesIfNull: boolean, given: unknown, block: unknown): ValuePart {
  const body = building();
  const reference = referenceOf(body, given, user);
  const [target, next] = [labelOf(body, block, user), newLabel(body)];
  branch(body, body.test(Op.RefIsNull, reference.id), leavesIfNull ? target : next, leavesIfNull ? next : target);
  enter(body, next);
  return reference;
}

export const NULL_BRANCHES = {
  br_on_null: (reference: unknown, block: unknown): ValuePart =>
    asNonNull(building(), branchOnNull("br_on_null", true, reference, block)),
  br_on_non_null: (reference: unknown, block: unknown): void =>
    void branchOnNull("br_on_non_null", false, reference, block),
};
