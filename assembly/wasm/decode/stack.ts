// The two stacks of validation, as the specification's appendix has them: operands, each with its class and its
// position on the tape, and the blocks that are open.
import { Flaw, ValueClass } from "../../abi/wasm";
import { Column } from "../../store/column";
import { LARGE_TABLE, Table } from "../../store/table";
import { Type, Words } from "../module/entities";
import { reject, require } from "../module/input";
import { isReference, isSubclass } from "../module/types";

/** The most values that one operation may take. It is the JavaScript interface's limit for `array.new_fixed`. */
export const MOST_TAKEN: u32 = 10_000;

@unmanaged
class Operands extends Table<u32> {
  value: Column<u32, u32>;
  valueClass: Column<u32, ValueClass>;
}

/** A block that is open. Labels, variables and handlers are positions on the tape. */
@unmanaged
@final
export class Frame {
  /** The byte that has opened it, or its present arm. */
  opener: u32;
  type: Type;
  /** Operands below this belong to the blocks around it. */
  height: u32;
  /** After a jump, any operand can be taken from an empty stack. */
  isUnreachable: bool;
  /** Where branches to it go, with the variables that carry their values. None until there is such a branch. */
  label: u32;
  variables: u32;
  /** For an `if`: its branch, and the values that its `else` starts with. */
  branch: u32;
  params: Words;
  /** The handler that was in force outside it, and for a `try` the word that is to name its next clause. */
  outerHandler: u32;
  nextClause: u32;
  /** How many guarded calls came before it, and the clauses and values that it adds to each of those within it. */
  guardedBefore: u32;
  clauseWords: u32;
  /** How many locals that have no default had been set when it was opened. */
  setCount: u32;
  /** The offset of the last `br_table` that has passed it values. */
  passedAt: usize;
}

@unmanaged
class Frames extends Table<u32> {
  frame: Column<u32, Frame>;
}

const operands = changetype<Operands>(memory.data(offsetof<Operands>()));
export const frames = changetype<Frames>(memory.data(offsetof<Frames>()));
/** The innermost frame. */
export let top = changetype<Frame>(0);
/** The values that `takeAll` has taken last. */
export const taken = changetype<Words>(memory.data(MOST_TAKEN * sizeof<u32>()));

export function clearStacks(): void {
  if (operands.capacity > LARGE_TABLE) operands.free();
  operands.reset(offsetof<Operands>());
  frames.reset(offsetof<Frames>());
}

export function pushFrame(frame: Frame): void {
  const at = frames.add();
  frames.frame[at] = top = frame;
  frame.height = operands.count;
}

export function popFrame(): void {
  top = frames.frame[--frames.count - 1];
}

export function push(value: u32, valueClass: ValueClass): void {
  const at = operands.add();
  operands.value[at] = value;
  operands.valueClass[at] = valueClass;
}

export function pushAll(values: Words, classes: Words, count: u32): void {
  for (let at: u32 = 0; at < count; at++) push(values[at], classes[at]);
}

/** The class of the operand that has `depth` others above it. */
export function classAt(depth: u32): ValueClass {
  if (operands.count - top.height > depth) return operands.valueClass[operands.count - 1 - depth];
  require(top.isUnreachable, Flaw.StackHeight);
  return ValueClass.None;
}

export function referenceClassOnTop(): ValueClass {
  const valueClass = classAt(0);
  require(!valueClass || isReference(valueClass), Flaw.Mismatch);
  return valueClass;
}

/** The operand that has `depth` others above it. */
export function peek(depth: u32, expected: ValueClass): u32 {
  const found = inline.always(classAt(depth));
  if (found != expected && !isSubclass(found, expected)) reject(Flaw.Mismatch);
  return found ? operands.value[operands.count - 1 - depth] : 0;
}

export function drop(count: u32): void {
  operands.count -= min(count, operands.count - top.height);
}

export function take(expected: ValueClass): u32 {
  const value = inline.always(peek(0, expected));
  drop(1);
  return value;
}

export function peekAll(classes: Words, count: u32): void {
  for (let at: u32 = 0; at < count; at++) taken[at] = peek(count - 1 - at, classes[at]);
}

export function takeAll(classes: Words, count: u32): void {
  peekAll(classes, count);
  drop(count);
}

export function requireEmpty(): void {
  require(operands.count == top.height, Flaw.StackHeight);
}

export function becomeUnreachable(): void {
  operands.count = top.height;
  top.isUnreachable = true;
}
