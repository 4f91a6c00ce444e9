// Constant expressions: the first value of a global, and the place of a segment.
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { WindlassError } from "../../runtime/errors.js";
import { wordsOf } from "./constants.js";
import { FunctionPart, GlobalPart, type ModuleState } from "./parts.js";
import { classOfType, heapOf, isNonNull, isSubclass, nameOfClass, NON_NULL } from "./value-types.js";

const OPERATIONS: Readonly<Record<string, readonly Op[] | undefined>> = {
  add: [Op.I32Add, Op.I64Add],
  sub: [Op.I32Sub, Op.I64Sub],
  mul: [Op.I32Mul, Op.I64Mul],
};

/** Its words in a request. With nothing given, it is zero or null. */
export function expressionOf(module: ModuleState, given: unknown, type: ValueClass, user: string): number[] {
  const refusal = (found: string): Error =>
    new WindlassError(`${user} needs a value of type ${nameOfClass(type)}, but was given ${found}`);
  if (given instanceof GlobalPart) {
    const { isMutable, valueClass, symbol } = module.own(given, GlobalPart, user);
    if (isMutable) throw refusal("a mutable global");
    if (!isSubclass(valueClass, type)) throw refusal(`a global of type ${given.type}`);
    return [Op.GlobalGet, valueClass, symbol];
  }
  if (given instanceof FunctionPart) {
    const { symbol } = module.own(given, FunctionPart, user);
    if (!isSubclass(classOfType(given.type.index) | NON_NULL, type)) throw refusal(`the function "${given.name}"`);
    return [Op.RefFunc, type, symbol];
  }
  if (type >= ValueClass.FirstReference) {
    if ((given ?? null) !== null || isNonNull(type)) throw refusal(String(given));
    return [Op.RefNull, type, heapOf(type)];
  }
  const [name, ...others] = typeof given === "object" && given && !ArrayBuffer.isView(given) ? Object.keys(given) : [];
  const op = Object.hasOwn(OPERATIONS, name) && !others.length && OPERATIONS[name]?.[type - ValueClass.I32];
  const inputs: unknown = op && (given as Record<string, unknown>)[name];
  if (op && Array.isArray(inputs) && inputs.length === 2) {
    return [...inputs.flatMap((input: unknown) => expressionOf(module, input ?? null, type, user)), op];
  }
  return [
    type,
    ...wordsOf(type, given === undefined ? (type === ValueClass.V128 ? new Uint8Array(16) : 0) : given, user),
  ];
}
