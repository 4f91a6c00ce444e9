// The names of types, and the numbers by which the engine knows them.
import { Heap, ValueClass } from "../../../assembly/abi/wasm.js";

export const CLASSES: Readonly<Record<string, ValueClass | undefined>> = {
  i32: ValueClass.I32,
  i64: ValueClass.I64,
  f32: ValueClass.F32,
  f64: ValueClass.F64,
  v128: ValueClass.V128,
  funcref: ValueClass.FuncRef,
  externref: ValueClass.ExternRef,
  exnref: ValueClass.ExnRef,
};

/** The lowest bit of a reference's class says that it is never null. */
export const NON_NULL = 1;
const FIRST_DEFINED = ValueClass.FirstReference + 2 * Heap.FirstDefined;

export const classOfType = (index: number): ValueClass => FIRST_DEFINED + 2 * index;
export const heapOf = (reference: ValueClass): Heap => (reference - ValueClass.FirstReference) >> 1;
export const isNonNull = (type: ValueClass): boolean => type > FIRST_DEFINED && (type & NON_NULL) !== 0;
export const isFunctionReference = (type: ValueClass): boolean => type === ValueClass.FuncRef || type >= FIRST_DEFINED;

export function isSubclass(below: ValueClass, above: ValueClass): boolean {
  return below === above || (below >= FIRST_DEFINED && (above === ValueClass.FuncRef || above === (below & ~NON_NULL)));
}

export function nameOfClass(type: ValueClass): string {
  const name = Object.keys(CLASSES).find((key) => CLASSES[key] === type);
  return name ?? `(ref ${isNonNull(type) ? "" : "null "}${heapOf(type) - Heap.FirstDefined})`;
}
